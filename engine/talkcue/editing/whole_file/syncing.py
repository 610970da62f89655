"""Stretches and shifts all cues, to fit a video that starts elsewhere or runs at another speed.

As with a shift, words keep the times at which they are spoken in the project's recording. Times that a
subtitle file gave besides its cues', such as those of karaoke and drawings, move with the cues.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from talkcue.document.model import Cue, Document, Header
from talkcue.document.patch import Patch
from talkcue.editing.timing import refuse_if_locked
from talkcue.errors import TalkcueError
from talkcue.frame_rate import FrameRate
from talkcue.i18n import _
from talkcue.limits import LATEST_MS
from talkcue.subtitles.formats import substation, webvtt
from talkcue.subtitles.frame_timing import on_frames


@dataclass(frozen=True, slots=True)
class SyncPoint:
    """A time in the subtitles as they are, and when it should be."""

    old_ms: int
    new_ms: int


def sync(document: Document, languages: Iterable[str], points: Sequence[SyncPoint]) -> Patch:
    """Move two points to their new times, and all else in proportion. One point alone shifts every cue."""
    first, second, scale = points[0], points[-1], Fraction(1)
    if len(points) > 1:
        if second.old_ms == first.old_ms:
            raise TalkcueError(_("The two points are at the same time: choose one near each end."))
        scale = Fraction(second.new_ms - first.new_ms, second.old_ms - first.old_ms)
        if scale <= 0:
            raise TalkcueError(_("The later point must still be the later one at its new time."))
    return on_frames(document, Patch.of(document, _moved(document, languages, first, scale)))


def convert_frame_rate(document: Document, languages: Iterable[str], old: FrameRate, new: FrameRate) -> Patch:
    """Keep each cue on the same frames of a video that is now played at another rate.

    A project that is timed in frames is then timed at the new rate.
    """
    moved = _moved(document, languages, SyncPoint(0, 0), old.per_second / new.per_second)
    settings = replace(document.settings, frame_rate=new if document.settings.frame_rate else None)
    return on_frames(document, Patch.of(document, [settings, *moved]))


def _moved(
    document: Document, languages: Iterable[str], anchor: SyncPoint, scale: Fraction
) -> Iterator[Cue | Header]:
    refuse_if_locked(document)
    factor = float(scale)

    def move(ms: int) -> int:
        return max(0, anchor.new_ms + round(factor * (ms - anchor.old_ms)))

    for language in languages:
        yield from (_moved_cue(cue, number, move) for number, cue in enumerate(document.cues(language), 1))
        header = document.headers.get(language)
        if header and header.format in substation.DIALECTS:
            notes = (substation.with_event_moved(note, move) for note in header.notes)
            yield replace(header, notes=tuple(notes))


def _moved_cue(cue: Cue, number: int, move: Callable[[int], int]) -> Cue:
    end_ms, attributes = move(cue.end_ms), cue.attributes
    if end_ms == 0 and cue.end_ms > 0:
        message = _("That would move cue {number} to before the start of the recording.")
        raise TalkcueError(message.format(number=number))
    if end_ms > LATEST_MS:
        message = _("That would move cue {number} past the limit of {limit} hours.")
        raise TalkcueError(message.format(number=number, limit=LATEST_MS // 3_600_000))
    if attributes.has_word_times and attributes.markup and attributes.format == webvtt.VTT.name:
        attributes = attributes.changed(markup=webvtt.with_word_times_moved(attributes.markup, move))
    return replace(cue, start_ms=move(cue.start_ms), end_ms=end_ms, attributes=attributes)
