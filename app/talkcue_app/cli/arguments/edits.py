"""The options with which `talkcue convert` edits the whole file on the way."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(_("edits to the whole file, which are made in this order"))
    group.add_argument(
        "--convert-fps",
        nargs=2,
        metavar=(_("FROM"), _("TO")),
        help=_("retime for a video whose frames are played at another rate, such as 25 23.976"),
    )
    group.add_argument(
        "--sync",
        action="append",
        default=[],
        metavar=_("OLD=NEW"),
        help=_(
            "move a time, or a cue's start such as #12, to a new time; once to shift, twice to stretch too"
        ),
    )
    group.add_argument(
        "--replace",
        nargs=2,
        action="append",
        default=[],
        metavar=(_("PATTERN"), _("TEXT")),
        help=_("replace a regular expression's matches; \\1 or $1 is its first group; may be repeated"),
    )
    group.add_argument(
        "--recut", action="store_true", help=_("cut the words into cues again, under --profile")
    )
    group.add_argument(
        "--fix", action="store_true", help=_("mend the breaches of --profile that need no change of words")
    )
    group.add_argument(
        "--only",
        metavar=_("LIST"),
        help=_("what --fix mends, with commas between: gaps, durations, speed, shots, lines (default: all)"),
    )
    group.add_argument("--keep-cues", action="store_true", help=_("let --fix split no cue"))
    group.add_argument(
        "--profile",
        metavar=_("NAME"),
        help=_("the house rules for --fix and --recut (default: a project's own, or else ted)"),
    )
    group.add_argument(
        "--video",
        type=Path,
        metavar=_("FILE"),
        help=_("have --fix and --recut keep to its frames and shot changes"),
    )
    group.add_argument("--dry-run", action="store_true", help=_("list what would change, and write nothing"))
