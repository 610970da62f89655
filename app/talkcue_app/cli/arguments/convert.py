"""The arguments of `talkcue convert`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _
from talkcue_app.cli.arguments import delivery, edits, shared

SUMMARY = _(
    "Write the subtitles of a file, a project or a video in any format, mended or retimed if you ask."
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "input",
        type=Path,
        metavar=_("IN"),
        help=_("a subtitle file, a video with subtitles, or a .talkcue project"),
    )
    shared.add_output_file_options(parser)
    delivery.add_options(parser)
    shared.add_encoding_option(parser)
    parser.add_argument(
        "--repair",
        action="store_true",
        help=_("turn automatic captions, whose lines repeat or overlap as they scroll, into plain cues"),
    )
    parser.add_argument(
        "--language",
        metavar=_("LANG"),
        help=_(
            "the language to write, of a project (default: the spoken one) or of a video's tracks; or the "
            "language that a subtitle file is in"
        ),
    )
    parser.add_argument(
        "--second-language",
        metavar=_("LANG"),
        help=_("for a project: another language to write under the first, in the same cues"),
    )
    edits.add_options(parser)
