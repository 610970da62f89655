"""Fits text to the characters that a format has. No character goes unless the report names it."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

from talkcue.i18n import _, ngettext
from talkcue.subtitles.formats.fit_report import FitReport
from talkcue.subtitles.formats.model import SubtitleEntry, SubtitleFile, TextRun, without_direction_marks

Repertoire = Callable[[str], bool]  # tells whether a format has a character

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Forms that read the same, the best first. A letter never loses its accent, and "²" never becomes "2".
_PLAINER_FORMS = {
    character: forms
    for characters, forms in {
        "’‘‚‛‹›ʼ′\u05f3": ("'",),  # the last of each of these three is Hebrew's
        "“”„‟«»″\u05f4": ('"',),
        "‐‑‒–−\u05be": ("-",),
        "—―": ("—", "--"),
        "…": ("...",),
        "♫♬♩": ("♪",),
        "\t\u2002\u2003\u2009\u200a\u3000": (" ",),
        "\u00a0\u2007\u202f": ("\u00a0", " "),
        "\u066a": ("%",),
        **{chr(0x0660 + value): (str(value),) for value in range(10)},  # Arabic's digits
        "\u00ad\u200b\u200e\u200f\u2060\ufe0f": ("",),
        "œ": ("oe",),
        "Œ": ("OE",),
        "ﬁ": ("fi",),
        "ﬂ": ("fl",),
        "ș": ("ş",),
        "Ș": ("Ş",),
        "ț": ("ţ",),
        "Ț": ("Ţ",),
    }.items()
    for character in characters
}
_SPACED_DASH = re.compile(r"(?<!\S)[—―]\s")  # as before a speaker's turn, where one hyphen is the custom
_CLOSING_MARKS = {"„": "“”", "‚": "‘"}  # which follow their opening mark into its plainer form


def fit_to_xml(subtitles: SubtitleFile, report: FitReport) -> SubtitleFile:
    """Refuse the cues with control characters, which XML cannot hold even as references."""
    for entry in subtitles.entries:
        speakers = "".join(run.style.voice for run in entry.runs)
        _refuse_characters(entry, _NOT_IN_XML.findall(entry.text + speakers), report)
    return subtitles


def fit_characters(entry: SubtitleEntry, repertoire: Repertoire, report: FitReport) -> SubtitleEntry | None:
    """Return the entry with plainer forms for the characters that the format lacks, or None if it is refused.

    The marks around right-to-left lines are for players of other formats, and are no part of the text.
    """
    unpaired = "".join(
        closing
        for opening, closing in _CLOSING_MARKS.items()
        if opening in entry.text and not repertoire(opening)
    )

    def is_usable(character: str) -> bool:
        return repertoire(character) and character not in unpaired

    runs = []
    lacking = []
    for run in entry.runs:
        pieces = []
        text = unicodedata.normalize("NFC", without_direction_marks(run.text))
        for index, character in enumerate(text):
            form = form_in(is_usable, character)
            if form == "--" and _SPACED_DASH.match(text, index):
                form = "-"
            if form is None:
                lacking.append(character)
            elif form != character:
                report.note(_describe_replacement(character, form), entry)
            pieces.append(form or "")
        runs.append(TextRun("".join(pieces), run.style))
    _refuse_characters(entry, lacking, report)
    return None if lacking else replace(entry, runs=tuple(runs))


def form_in(repertoire: Repertoire, character: str) -> str | None:
    """Return the character, or else a form of it that the format has, or else None."""
    if character == "\n" or repertoire(character):
        return character
    return next((form for form in _PLAINER_FORMS.get(character, ()) if all(map(repertoire, form))), None)


def _describe_replacement(character: str, form: str) -> str:
    if not form:
        message = _("the invisible character {character} is left out")
    elif form.isspace():
        message = _("{character} is written as a space")
    else:
        message = _("{character} is written as {form}")
    return message.format(character=_name(character), form=form)


def _refuse_characters(entry: SubtitleEntry, characters: list[str], report: FitReport) -> None:
    if names := list(map(_name, dict.fromkeys(characters))):
        message = ngettext(
            "{format} lacks the character {characters}.",
            "{format} lacks the characters {characters}.",
            len(names),
        )
        report.refuse(entry, message.format(format=report.title, characters=", ".join(names)))


def _name(character: str) -> str:
    code = f"U+{ord(character):04X}"
    return f"{character} ({code})" if character.isprintable() else code
