"""Runs `talkcue shots`."""

from argparse import Namespace

from talkcue.media.shots.detection import shot_changes_of
from talkcue.subtitles.formats.timed_text import format_timestamp
from talkcue_app.cli.console import console_job


def run(args: Namespace) -> int:
    for ms in shot_changes_of(args.video, console_job()):
        print(format_timestamp(ms))
    return 0
