"""The arguments of `talkcue burn`."""

from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path

from talkcue.i18n import _
from talkcue_app.cli.arguments import delivery, shared

SUMMARY = _("Write a copy of a video with subtitles drawn into its picture.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "input",
        type=Path,
        metavar=_("IN"),
        help=_("a subtitle file, a .talkcue project, or a video with subtitles"),
    )
    parser.add_argument(
        "--video",
        type=Path,
        metavar=_("FILE"),
        help=_("the video to draw on (default: the project's, or IN itself)"),
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar=_("FILE"),
        help=_("the .mp4 or .mkv file to write"),
    )
    shared.add_force_option(parser)
    shared.add_encoding_option(parser)
    parser.add_argument(
        "--language",
        metavar=_("LANG"),
        help=_(
            "the language to draw, of a project (default: the spoken one) or of a video's tracks; or the "
            "language that a subtitle file is in"
        ),
    )
    parser.add_argument(
        "--track", type=int, metavar="N", help=_("of a video, the subtitle track to draw, counting from 1")
    )
    delivery.add_labels_option(parser)
    style = parser.add_argument_group(_("style"), _("A project's own style stands in for these defaults."))
    style.add_argument("--font", metavar=_("NAME"), help=_("an installed font (default: a sans serif)"))
    style.add_argument(
        "--size",
        type=percentage,
        metavar=_("PERCENT"),
        help=_("of the picture's height, 2 to 12 (default: 5.6)"),
    )
    style.add_argument("--bold", action=BooleanOptionalAction, help=_("make all the text bold"))
    style.add_argument(
        "--colour", metavar=_("COLOUR"), help=_("of the text, such as yellow or '#ffe680' (default: white)")
    )
    style.add_argument(
        "--box",
        choices=["lines", "band", "none"],
        help=_(
            "a dark box behind each line, a band across the picture, or outlined letters (default: lines)"
        ),
    )
    style.add_argument("--opacity", type=percentage, metavar=_("PERCENT"), help=_("of the box (default: 75)"))
    style.add_argument(
        "--position",
        choices=["bottom", "top"],
        help=_("of cues with no place of their own (default: bottom)"),
    )
    style.add_argument(
        "--margin",
        type=percentage,
        metavar=_("PERCENT"),
        help=_("of the picture's height, between that edge and the text, 0 to 45 (default: 5)"),
    )


def percentage(text: str) -> float:
    """Read a number as people type it, such as 5.6, 5,6 or 75%."""
    return float(text.strip().removesuffix("%").replace(",", "."))
