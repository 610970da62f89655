"""Turns `--format`, `--fps` and `--no-labels` into the content of a subtitle file."""

from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Self

from talkcue.frame_rate import FrameRate, parse_frame_rate
from talkcue.subtitles.export import render_subtitle_file
from talkcue.subtitles.formats.definition import FileContent
from talkcue.subtitles.formats.model import SubtitleFile
from talkcue.subtitles.formats.registry import format_for, writable_format
from talkcue.subtitles.losses import report_losses
from talkcue.subtitles.without_labels import file_without_labels
from talkcue_app.cli.console import say


@dataclass(frozen=True, slots=True)
class Delivery:
    """How a command is to write its subtitles."""

    format: str
    frame_rate: FrameRate | None
    labels: bool

    @classmethod
    def of(cls, args: Namespace) -> Self:
        """Read the options. Raises TalkcueError for an unknown format or rate."""
        format = writable_format(args.format.lower()).name if args.format else format_for(args.output)
        return cls(format, None if args.fps is None else parse_frame_rate(args.fps), args.labels)

    def render(self, subtitles: SubtitleFile) -> FileContent:
        """Return the file's content, and say what the format changes or does not keep."""
        if not self.labels:
            subtitles, omissions = file_without_labels(subtitles, subtitles.language)
            say(omissions.describe())
        subtitles = replace(subtitles, frame_rate=self.frame_rate or subtitles.frame_rate)
        content = render_subtitle_file(subtitles, self.format, say)
        report_losses(subtitles, self.format, say)
        return content
