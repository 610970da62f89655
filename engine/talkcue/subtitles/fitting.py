"""Makes subtitles fit a strict format before they are written, and reports what that takes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from talkcue.document.model import Document
from talkcue.frame_rate import FrameRate
from talkcue.subtitles.formats.fit_report import FitReport
from talkcue.subtitles.formats.model import SubtitleFile, numbered
from talkcue.subtitles.formats.registry import writable_format, writer_for
from talkcue.subtitles.original_markup import without_stale_markup


def fit(subtitles: SubtitleFile, format: str) -> tuple[SubtitleFile, FitReport]:
    """Return the subtitles as the named format's writer takes them, which lack any cue that is refused."""
    report = FitReport(writable_format(format).title)
    subtitles = without_stale_markup(subtitles)
    fit_to_format = writer_for(format).fit
    if fit_to_format is None:
        return subtitles, report
    return fit_to_format(replace(subtitles, entries=numbered(subtitles.entries)), report), report


def fit_or_refuse(subtitles: SubtitleFile, format: str, on_notice: Callable[[str], None]) -> SubtitleFile:
    """Return the fitted subtitles, with a notice of each change. Raises Unwritable if a cue is refused."""
    fitted, report = fit(subtitles, format)
    report.raise_if_unwritable()
    for notice in report.notices():
        on_notice(notice)
    return fitted


def frame_rate_of(document: Document) -> FrameRate | None:
    """Return the rate at which to count a project's frames: its own, or else its video's."""
    media = document.settings.media_path
    return document.settings.frame_rate or (frame_rate_of_video(media) if media else None)


def frame_rate_of_video(path: Path) -> FrameRate | None:
    """Return a video's rate, as drop-frame if it can be, since such time codes keep up with the clock."""
    from talkcue.media.video_clock import read_video_clock  # loads PyAV

    clock = read_video_clock(path)
    return replace(clock.rate, drop_frame=clock.rate.can_drop_frames) if clock else None
