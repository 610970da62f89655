"""Makes subtitles for viewers who hear: the speech alone, without sound labels and speakers' names.

A dialogue keeps its dashes, and gets them where only names told its speakers apart. No time changes, and a
cue that held nothing else is left out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from talkcue.document.model import Cue, Document, Word, visible_words
from talkcue.i18n import _, number
from talkcue.subtitles.dialogue import with_dashes
from talkcue.subtitles.formats.model import SubtitleFile, numbered, runs_of
from talkcue.subtitles.reading import cues_of
from talkcue.subtitles.rules import DEFAULT_PROFILE, Rules, rules_or_default
from talkcue.text.sdh import Label, LabelFinder
from talkcue.text.words import TURN_DASH
from talkcue.writing_systems import one_line

_MOST_LISTED = 12
_DASH_AFTER_LABEL = re.compile(r"\s*[-–—]+(?=\s|$)")


@dataclass(slots=True)
class Omissions:
    """What was left out, so that a person can see that no speech is among it."""

    labels: Counter[str] = field(default_factory=Counter)
    speakers: set[str] = field(default_factory=set)  # who were data on the words

    def __bool__(self) -> bool:
        return bool(self.labels or self.speakers)

    def describe(self) -> str:
        """Return a sentence that lists the rarest labels first, since a mistake would be among those."""
        if not self:
            return _("There are no sound labels or speakers' names to leave out.")
        counts = sorted(self.labels.items(), key=lambda pair: pair[1])
        texts = [f"{text} ×{number(count)}" if count > 1 else text for text, count in counts]
        texts += sorted(self.speakers)
        listed = [*texts[:_MOST_LISTED], "…"] if len(texts) > _MOST_LISTED else texts
        return _("Left out: {labels}").format(labels=", ".join(listed))


def project_without_labels(document: Document) -> tuple[Document, Omissions]:
    """Return the project as it is to be exported without labels, in all its languages."""
    omissions = Omissions()
    changes: dict[int, Cue | None] = {}
    for language in document.languages:
        rules = rules_or_default(document.settings.profile, language)
        changes.update(_changes(document.cues(language), rules, omissions))
    return document.updated(changes), omissions


def file_without_labels(subtitles: SubtitleFile, language: str) -> tuple[SubtitleFile, Omissions]:
    """Return a file's subtitles without labels. The cues that had none keep their very markup."""
    omissions = Omissions()
    cues = cues_of(subtitles, language)
    changes = dict(_changes(cues, rules_or_default(DEFAULT_PROFILE, language), omissions))
    entries = []
    for entry, cue_id in zip(numbered(subtitles.entries), sorted(cue.id for cue in cues), strict=True):
        if cue_id not in changes:
            entries.append(entry)
        elif cue := changes[cue_id]:
            entries.append(replace(entry, runs=runs_of(cue.words, language), attributes=cue.attributes))
    return replace(subtitles, entries=tuple(entries)), omissions


def _changes(cues: Sequence[Cue], rules: Rules, omissions: Omissions) -> Iterator[tuple[int, Cue | None]]:
    """Yield the id of each cue that changes, with what is left of it, if anything."""
    if not cues:
        return
    speakers = {word.speaker for cue in cues for word in cue.words if word.speaker}
    omissions.speakers |= speakers
    finder = LabelFinder([cue.text for cue in cues], cues[0].language, speakers)
    previous_text = ""
    for cue in cues:
        text = cue.text
        labels = finder.labels(text, previous_text)
        omissions.labels.update(one_line(text[label.start : label.end]) for label in labels)
        plain = replace(cue, words=_speech_in(cue, labels, rules)) if labels else cue
        plain = _without_speakers(plain, rules)
        if plain is not cue:
            yield cue.id, plain if plain.words else None
        if not cue.sign:  # after a label, as after a pause, a sentence may start
            previous_text = "" if labels and labels[-1].end == len(text) else text


def _without_speakers(cue: Cue, rules: Rules) -> Cue:
    if not any(word.speaker for word in cue.words):
        return cue
    words = (replace(word, style=word.style.changed(voice="")) for word in with_dashes(cue, rules).words)
    return replace(cue, words=tuple(words), attributes=cue.attributes.changed(actor="", has_voices=False))


def _speech_in(cue: Cue, labels: Sequence[Label], rules: Rules) -> tuple[Word, ...]:
    """Return the cue's words without the labels, and with a dash for each turn only if several are left."""
    turns = [turn for turn in _turns(cue, labels) if turn]
    words: list[Word] = []
    for first, *others in turns:
        if len(turns) > 1:
            first = replace(first, text=_dash_of(cue, rules) + first.text, spacing="\n" if words else " ")
        words += [first, *others]
    return tuple(words)


def _turns(cue: Cue, labels: Sequence[Label]) -> Iterator[list[Word]]:
    """Yield what each speaker says, without the dash or the name that opens it. It may be nothing."""
    text = cue.text
    dropped = {at for label in labels for at in range(label.start, _end_with_dash(text, label))}
    turn: list[Word] = []
    starts_line = False
    end = 0
    for word in visible_words(cue.words):
        start = text.index(word.text, end)
        dash = TURN_DASH.match(word.text) if not end or word.spacing == "\n" else None
        end = start + len(word.text)
        if dash or any(label.is_name and start <= label.start < end for label in labels):
            yield turn
            turn = []
        kept = range(start + dash.end() if dash else start, end)
        spoken = "".join(text[at] for at in kept if at not in dropped).strip()
        starts_line = starts_line or word.spacing == "\n"
        if turn and spoken and spoken != word.text and not any(map(str.isalnum, spoken)):
            turn[-1] = replace(turn[-1], text=turn[-1].text + spoken)  # as the stop in "Yes (Laughter)."
        elif spoken and (spoken == word.text or any(map(str.isalnum, spoken))):
            turn.append(replace(word, text=spoken, spacing="\n" if starts_line else word.spacing))
            starts_line = False
    yield turn


def _end_with_dash(text: str, label: Label) -> int:
    """Return where a label ends, with the second of two dashes that set it off: "but — (Laughter) — we"."""
    follows_dash = text[: label.start].rstrip(" ").endswith(tuple("-–—"))
    dash = _DASH_AFTER_LABEL.match(text, label.end) if follows_dash else None
    return dash.end() if dash and "\n" not in dash[0] else label.end


def _dash_of(cue: Cue, rules: Rules) -> str:
    """Return the dash that the cue's dialogue has already, or else the profile's."""
    dashes = (TURN_DASH.match(line) for line in cue.text.splitlines())
    return next((dash[0] for dash in dashes if dash), rules.dialogue_dash)
