"""Says in plain words what was learnt, and what it gained."""

from talkcue.i18n import _, ngettext, number, percent
from talkcue.learning.trial import FEWEST_WORDS_FOR_WORDING, Part, Trial
from talkcue.recognition.adaptation.model import Adaptation

_EXAMPLES = 3


def gain(trial: Trial) -> str:
    """Return the errors before and after, in a sentence or two."""
    before, after = trial.errors_before, trial.errors_after
    if after < before:
        message = _(
            "On speech that it had not learnt from, mistakes fell from {before} to {after} in {words} words: "
            "{share} fewer."
        )
    else:
        message = _("On speech that it had not learnt from, mistakes stayed at {before} in {words} words.")
    share = percent((before - after) / max(before, 1))
    return message.format(before=number(before), after=number(after), words=number(trial.words), share=share)


def details(trial: Trial) -> list[str]:
    """Return a line for each part, and then one on what the file gives away."""
    lines = [_part_line(part, trial) for part in Part]
    if trial.adaptation.wording:
        lines.append(
            _("The file holds every run of three words of the text. Share it only as you would the text.")
        )
    elif trial.kept:
        lines.append(_("The file holds names, corrections and single words from the text, but no sentences."))
    return lines


def _part_line(part: Part, trial: Trial) -> str:
    title = {
        Part.CORRECTIONS: _("Corrections that you keep making"),
        Part.TERMS: _("Names and terms"),
        Part.WORDING: _("The wording of your talks"),
        Part.RECORDS: _("Words that are often wrong"),
    }[part]
    mended = trial.mended.get(part)
    if mended is None:
        outcome = _("this takes at least {count} words").format(count=number(FEWEST_WORDS_FOR_WORDING))
    elif part not in trial.kept:
        is_empty = mended == 0 and part in (Part.CORRECTIONS, Part.TERMS)
        outcome = _("none found") if is_empty else _("no help, so left out")
    elif part is Part.RECORDS:
        outcome = _("they are flagged more surely")
    elif mended:
        outcome = ngettext("{count} mistake fewer", "{count} mistakes fewer", mended).format(
            count=number(mended)
        )
    else:
        outcome = _("kept for talks that have them")
    return _("{part}: {outcome}").format(part=title, outcome=outcome) + _examples(part, trial.adaptation)


def _examples(part: Part, adaptation: Adaptation) -> str:
    if part is Part.CORRECTIONS:
        texts = [f"{term.sounds_like[0]} → {term.text}" for term in adaptation.corrections]
    else:
        texts = [term.text for term in adaptation.terms] if part is Part.TERMS else []
    shown = [*texts[:_EXAMPLES], "…"] if len(texts) > _EXAMPLES else texts
    return f" ({', '.join(shown)})" if texts else ""


def nothing_helped() -> str:
    return _("Nothing helped, so no adaptation was made. Try again with more talks of the same kind.")
