"""The stop at a loud passage without speech, and the labels that settle it."""

from dataclasses import replace

from talkcue.document.model import Document, Gap
from talkcue.document.patch import Patch
from talkcue.doubts.priority import WORTHWHILE_PRIORITY
from talkcue.editing.sound_labels import relabel, room_for_label
from talkcue.i18n import _, number
from talkcue.review.stops import ReviewStop, StopReason
from talkcue.subtitles.rules import Rules
from talkcue.text.sound_labels import Sound

_WORTHWHILE_MS = 2000  # a shorter sound is more often a cough or a knock than something to label
_LONGEST_REPLAY_MS = 3000  # which is enough to tell what it is


def sound_stop(document: Document, gap: Gap, rules: Rules) -> ReviewStop | None:
    """Return a stop unless the sound has a cue already, or cannot be given one."""
    language, span = document.settings.language, (gap.start_ms, gap.end_ms)
    has_cue = any(
        gap.start_ms <= cue.middle_ms < gap.end_ms for cue in document.cues_between(language, *span)
    )
    if has_cue or document.settings.template or not room_for_label(document, language, span, rules):
        return None
    duration_ms = gap.end_ms - gap.start_ms
    note = _("{seconds} s of sound without speech. Label it in every language, or type what it is.")
    return ReviewStop(
        reason=StopReason.SOUND,
        subject=gap.id,
        priority=WORTHWHILE_PRIORITY * min(duration_ms / _WORTHWHILE_MS, 2),
        start_ms=gap.start_ms,
        end_ms=min(gap.end_ms, gap.start_ms + _LONGEST_REPLAY_MS),
        language=language,
        sentence=gap.id,
        notes=(note.format(seconds=number(duration_ms / 1000, 1)),),
    )


def sounds_for(document: Document, stop: ReviewStop) -> tuple[Sound, ...]:
    """Return the sounds that the stop may be. What was taken for speech without words is often laughter."""
    may_be_sound = stop.reason in (StopReason.SOUND, StopReason.GAP) and stop.subject in document.items
    return tuple(Sound) if may_be_sound and not document.settings.template else ()


def label_gap(document: Document, gap: Gap, sound: Sound) -> Patch:
    """Write the sound's label in the gap, in place of any earlier one. That settles its stop."""
    patch = relabel(document, sound, (gap.start_ms, gap.end_ms))
    return patch.then(Patch.of(document, [replace(gap, reviewed=True)]))
