"""List the cues that break the house rules. The exit status is 1 if there are any."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue_app.cli.arguments import shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="subtitle files or projects")
    parser.add_argument(
        "--profile",
        metavar="NAME",
        help="the house rules to check: ted, netflix, or a profile of your own (default: a project's "
        "own, or else ted)",
    )
    parser.add_argument(
        "--language",
        metavar="LANG",
        help="a subtitle file's language (default: taken from a name like talk.fr.srt, or else English), "
        "or the language to check in a project (default: all)",
    )
    parser.add_argument(
        "--video", type=Path, metavar="FILE", help="also check against this video's frames and shot changes"
    )
    parser.add_argument(
        "--template", type=Path, metavar="FILE", help="also check that the cues and times are this file's"
    )
    shared.add_encoding_option(parser)
