"""The numbered ways to settle a review stop: other words, other speakers, mends of a breach, and labels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from talkcue.document.model import Document, Gap, text_of
from talkcue.document.patch import Patch
from talkcue.document.speakers import interface_name
from talkcue.editing.history import Edit
from talkcue.editing.sound_labels import label_text
from talkcue.i18n import _
from talkcue.review.breach_remedies import breach_remedies
from talkcue.review.remedies import Remedy, apply_remedy, remedies_for
from talkcue.review.sound_stops import label_gap, sounds_for
from talkcue.review.speaker_stops import give_stop_to, other_speakers
from talkcue.review.stops import ReviewStop, StopReason, words_of
from talkcue.subtitles.rules import Rules
from talkcue.text.normalise import strip_punctuation


@dataclass(frozen=True, slots=True)
class StopChoice:
    """An edit that a digit makes at a stop."""

    text: str
    undo_title: str
    edit: Edit
    aside: str = ""  # what it does that its text would not show
    probability: float | None = None
    settles: bool = True  # a mend does not, since the cue may break another rule too
    is_fix: bool = False  # fixing the whole file would do the like


def choices_at(document: Document, stop: ReviewStop, rules: Mapping[str, Rules]) -> list[StopChoice]:
    """Return the stop's choices. Its remedies come first, in the order of `remedies_for`."""
    return [
        *_other_words(document, stop),
        *_other_speakers(document, stop),
        *_mends(document, stop, rules),
        *_labels(document, stop, rules),
    ]


def gap_of(document: Document, stop: ReviewStop) -> Gap | None:
    """Return the passage that the stop is about, if it is about one."""
    return next((gap for gap in document.gaps if gap.id == stop.subject), None)


def _other_words(document: Document, stop: ReviewStop) -> Iterator[StopChoice]:
    for remedy in remedies_for(document, stop):
        edit = partial(apply_remedy, stop=stop, remedy=remedy)
        aside = _reach_of(remedy, document, stop)
        yield StopChoice(remedy.text, _("Pick alternative"), edit, aside, remedy.probability)


def _reach_of(remedy: Remedy, document: Document, stop: ReviewStop) -> str:
    """Say if the remedy holds at several places, deletes words, or replaces more than the stop's."""
    if stop.place_count > 1:
        return _("everywhere")
    replaced = strip_punctuation(remedy.replaces)
    if not remedy.alternative.text:
        return _("delete “{words}”").format(words=replaced)
    if remedy.replaces not in text_of(words_of(document, stop)):
        return _("for “{words}”").format(words=replaced)
    return ""


def _other_speakers(document: Document, stop: ReviewStop) -> Iterator[StopChoice]:
    for speaker in other_speakers(document, stop):
        give = partial(give_stop_to, stop=stop, speaker=speaker)
        yield StopChoice(interface_name(speaker), _("Change of speaker"), give)


def _mends(document: Document, stop: ReviewStop, rules: Mapping[str, Rules]) -> Iterator[StopChoice]:
    if stop.reason is StopReason.RULE and (cue := document.cue(stop.cue)):
        for mend in breach_remedies(document, cue, rules[cue.language]):
            edit = _applying(mend.patch)
            yield StopChoice(mend.title, mend.title, edit, mend.outcome, settles=False, is_fix=mend.is_fix)


def _applying(patch: Patch) -> Edit:
    return lambda document: patch


def _labels(document: Document, stop: ReviewStop, rules: Mapping[str, Rules]) -> Iterator[StopChoice]:
    if gap := gap_of(document, stop):
        for sound in sounds_for(document, stop):
            own, *others = (label_text(sound, language, rules[language]) for language in document.languages)
            edit = partial(label_gap, gap=gap, sound=sound)
            yield StopChoice(own, _("Label sound"), edit, " ".join(others))
