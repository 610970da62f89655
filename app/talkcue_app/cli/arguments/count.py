"""The arguments of `talkcue count`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue import languages
from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("Count cues, words and characters, and the words that a translation memory covers.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", type=Path, nargs="+", metavar=_("FILE"), help=_("subtitle files or projects")
    )
    parser.add_argument(
        "--from",
        dest="source",
        metavar=_("LANG"),
        type=languages.parse,
        help=_(
            "a subtitle file's language (default: detected from its text, or from a name like talk.de.srt)"
        ),
    )
    parser.add_argument(
        "--to",
        dest="target",
        metavar=_("LANG"),
        type=languages.parse,
        help=_("the language of the memory's matches (default: a project's, or the client's usual one)"),
    )
    parser.add_argument(
        "--client",
        default="",
        metavar=_("NAME"),
        help=_("match against this client's memory (default: a project's)"),
    )
    shared.add_memory_options(parser)
    parser.add_argument("--json", action="store_true", help=_("print the counts as one JSON array"))
    shared.add_encoding_option(parser)
