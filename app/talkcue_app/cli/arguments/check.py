"""Check subtitles for house rules, spelling and typography, and a translation against its source."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue_app.cli.arguments import shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="subtitle files or projects")
    parser.add_argument(
        "--source",
        type=Path,
        metavar="FILE",
        help="the subtitles that were translated, to check numbers, negations, names and meaning against",
    )
    parser.add_argument(
        "--from",
        dest="source_language",
        metavar="LANG",
        help="the source's language (default: taken from its name, or else from its text)",
    )
    parser.add_argument(
        "--proofread",
        action="store_true",
        help="also check typography, and a project's translations against its source; --source, --glossary "
        "and --json imply this",
    )
    parser.add_argument("--spell", action="store_true", help="also list words that are not in the dictionary")
    parser.add_argument("--json", action="store_true", help="print all findings, spelling too, as one array")
    parser.add_argument(
        "--profile",
        metavar="NAME",
        help="the house rules to check: ted, netflix, or a profile of your own (default: a project's "
        "own, or else ted)",
    )
    parser.add_argument(
        "--language",
        metavar="LANG",
        help="a subtitle file's language (default: from a name like talk.fr.srt, or else from its text), "
        "or the language to check in a project (default: all)",
    )
    parser.add_argument(
        "--video", type=Path, metavar="FILE", help="also check against this video's frames and shot changes"
    )
    parser.add_argument(
        "--template", type=Path, metavar="FILE", help="also check that the cues and times are this file's"
    )
    parser.add_argument("--client", default="", metavar="NAME", help="use this client's rules and glossary")
    shared.add_glossary_option(parser)
    shared.add_encoding_option(parser)
