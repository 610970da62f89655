"""Count cues, words and characters, and the words that a translation memory covers."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue import languages
from talkcue_app.cli.arguments import shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="subtitle files or projects")
    parser.add_argument(
        "--from",
        dest="source",
        metavar="LANG",
        type=languages.parse,
        help="a subtitle file's language (default: detected from its text, or from a name like talk.de.srt)",
    )
    parser.add_argument(
        "--to",
        dest="target",
        metavar="LANG",
        type=languages.parse,
        help="the language of the memory's matches (default: a project's, or the client's usual one)",
    )
    parser.add_argument(
        "--client",
        default="",
        metavar="NAME",
        help="match against this client's memory (default: a project's)",
    )
    shared.add_memory_options(parser)
    parser.add_argument("--json", action="store_true", help="print the counts as one JSON array")
    shared.add_encoding_option(parser)
