"""Says in plain words what was learnt, and what it gained."""

from talkcue.i18n import _, ngettext, number
from talkcue.learning.trial import Part, Trial
from talkcue.recognition.adaptation.model import Adaptation

_EXAMPLES = 3


def gain(trial: Trial) -> str:
    """Return what the test showed. It gives counts, since a share of so few would promise too much."""
    before, after = trial.errors_before, trial.errors_after
    if after < before:
        message = _(
            "In a test on {words} words of these talks, misheard words fell from {before} to {after}. "
            "A new talk may gain less."
        )
    else:
        message = _("In a test on {words} words of these talks, misheard words stayed at {before}.")
    return message.format(before=number(before), after=number(after), words=number(trial.words))


def details(trial: Trial) -> list[str]:
    """Return a line for each part, one on spellings, and one on what the file gives away."""
    lines = [_part_line(part, trial) for part in Part]
    if trial.respelt > 0:
        message = ngettext(
            "Besides, {count} more word was joined or divided as you write it.",
            "Besides, {count} more words were joined or divided as you write them.",
            trial.respelt,
        )
        lines.append(message.format(count=number(trial.respelt)))
    if trial.kept:
        lines.append(_("The file holds names, corrections and single words from the text, but no sentences."))
    return lines


def _part_line(part: Part, trial: Trial) -> str:
    title = {
        Part.CORRECTIONS: _("Corrections that you keep making"),
        Part.TERMS: _("Names and terms"),
        Part.RECORDS: _("Words that are often wrong"),
    }[part]
    mended = trial.mended[part]
    if part not in trial.kept:
        is_empty = mended == 0 and part in (Part.CORRECTIONS, Part.TERMS)
        outcome = _("none found") if is_empty else _("no help, so left out")
    elif part is Part.RECORDS:
        outcome = _("they are flagged more surely")
    elif mended:
        outcome = ngettext("{count} misheard word fewer", "{count} misheard words fewer", mended).format(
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
