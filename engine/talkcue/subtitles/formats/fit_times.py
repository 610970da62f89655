"""Fits cues to formats that count frames, and that show one cue at a time."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from talkcue.frame_rate import FrameRate
from talkcue.i18n import _
from talkcue.subtitles.formats.fit_report import FitReport
from talkcue.subtitles.formats.model import SubtitleEntry, TextRun, row_of, tidy
from talkcue.subtitles.formats.programme_start import HOURS_IN_A_DAY

ASSUMED_RATE = FrameRate(25)
_SLIGHT_OVERLAP_MS = 250  # too short to read two cues in, so it is a slip and not meant
_MOST_AT_ONCE = 4


def choose_rate(wanted: FrameRate | None, possible: Sequence[FrameRate], report: FitReport) -> FrameRate:
    """Return the one of a format's rates that suits the video best. The report says so if it is another.

    That is the same rate, or else the highest whose frames all start on one of the video's, or the nearest.
    """
    if wanted is None:
        report.note(_("no frame rate is known, so frames are counted at {rate}").format(rate=ASSUMED_RATE))
        return ASSUMED_RATE
    if wanted in possible:
        return wanted
    dividing = [rate for rate in possible if wanted.per_second % rate.per_second == 0]
    chosen = min(
        dividing or possible,
        key=lambda rate: (abs(rate.per_second - wanted.per_second), rate.drop_frame != wanted.drop_frame),
    )
    change = _("frames are counted at {rate}, since there are no time codes at {wanted}")
    report.note(change.format(rate=chosen, wanted=wanted))
    return chosen


def on_frames(
    entries: Iterable[SubtitleEntry], rate: FrameRate, report: FitReport, *, zero_frame: int = 0
) -> list[SubtitleEntry]:
    """Return the entries in order of time, each on its nearest frames and at least a frame long.

    One whose time code, counting from `zero_frame`, would pass the end of the day is refused.
    """
    fitted = []
    for entry in sorted(entries, key=lambda entry: entry.start_ms):
        start = rate.nearest_frame(entry.start_ms)
        end = max(start + 1, rate.nearest_frame(entry.end_ms))
        if rate.timecode_of(zero_frame + end).hours >= HOURS_IN_A_DAY:
            report.refuse(entry, _("Time codes end at {hours} hours.").format(hours=HOURS_IN_A_DAY))
        else:
            fitted.append(replace(entry, start_ms=rate.ms_of(start), end_ms=rate.ms_of(end)))
    return fitted


def one_at_a_time(entries: Sequence[SubtitleEntry], report: FitReport) -> list[SubtitleEntry]:
    """Return entries that do not overlap, given some in order of time.

    A slight overlap is cut from the earlier cue. While cues overlap for longer, one entry holds them all.
    """
    entries = list(_without_slight_overlaps(entries, report))
    edges = sorted({edge for entry in entries for edge in (entry.start_ms, entry.end_ms)})
    starting = {ms: list(group) for ms, group in itertools.groupby(entries, lambda entry: entry.start_ms)}
    shown: list[SubtitleEntry] = []
    result = []
    for start_ms, end_ms in itertools.pairwise(edges):
        shown = [entry for entry in shown if entry.end_ms > start_ms] + starting.get(start_ms, [])
        for entry in shown[_MOST_AT_ONCE:]:
            report.refuse(entry, _("More than {count} cues are shown at once.").format(count=_MOST_AT_ONCE))
        del shown[_MOST_AT_ONCE:]
        if len(shown) > 1:
            report.note(_("cues that overlap share one subtitle for that time"), *shown)
        if shown:
            result.append(replace(_stacked(shown), start_ms=start_ms, end_ms=end_ms))
    return result


def _without_slight_overlaps(entries: Sequence[SubtitleEntry], report: FitReport) -> Iterator[SubtitleEntry]:
    for entry, following in itertools.pairwise(entries):
        overlap_ms = entry.end_ms - following.start_ms
        is_mostly_alone = following.start_ms - entry.start_ms > overlap_ms
        if 0 < overlap_ms <= _SLIGHT_OVERLAP_MS and is_mostly_alone:
            report.note(_("a cue that slightly overlaps the next ends where that starts"), entry)
            entry = replace(entry, end_ms=following.start_ms)
        yield entry
    yield from entries[-1:]


def _stacked(entries: Sequence[SubtitleEntry]) -> SubtitleEntry:
    """Return one entry with the lines of all, as they stood from top to bottom, in the lowest one's place."""
    from_top = sorted(entries, key=lambda entry: -row_of(entry.place))
    runs = (run for entry in from_top if entry.runs for run in (*entry.runs, TextRun("\n")))
    return replace(from_top[-1], runs=tidy(runs))
