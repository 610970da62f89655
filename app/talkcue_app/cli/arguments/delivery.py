"""Options of the commands that read a subtitle file or a video's track, and write any format."""

from argparse import ArgumentParser

from talkcue.i18n import _


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        metavar=_("NAME"),
        help=_("the format to write, such as srt-plain or netflix (default: by the output's ending)"),
    )
    parser.add_argument(
        "--fps",
        metavar=_("RATE"),
        help=_(
            "the video's frame rate, such as 25, 23.976 or 29.97df, for formats that count frames (default: "
            "the input's, or else 25)"
        ),
    )
    parser.add_argument(
        "--start-timecode",
        metavar=_("CODE"),
        help=_(
            "for EBU STL and SCC, the time code of the video's first frame, such as 10:00:00:00 (default: "
            "the input's if it is in that format, or else zero)"
        ),
    )
    add_labels_option(parser)
    parser.add_argument(
        "--track",
        type=int,
        metavar="N",
        help=_(
            "of a video, the subtitle track to read, counting from 1 (default: its default track of text)"
        ),
    )


def add_labels_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-labels",
        dest="labels",
        action="store_false",
        help=_("leave out sound labels such as (Applause), and speakers' names"),
    )
