"""The arguments of `talkcue shots`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _

SUMMARY = _("List the times at which a video cuts to another shot.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("video", type=Path, metavar=_("VIDEO"), help=_("the video to look at"))
