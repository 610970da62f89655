"""The arguments of `talkcue score`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("Score a transcript or a translation against a reference, by WER, BLEU, chrF and TER.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "hypothesis",
        type=Path,
        metavar=_("FILE"),
        help=_("what to score: text, subtitles, a JSON export or a project"),
    )
    parser.add_argument(
        "reference",
        type=Path,
        metavar=_("REFERENCE"),
        help=_("the correct version: text with a sentence on each line, or subtitles"),
    )
    parser.add_argument(
        "--language",
        metavar=_("LANG"),
        help=_("for a project: the language to score (default: the spoken one)"),
    )
    parser.add_argument(
        "--lowercase",
        action="store_true",
        help=_("ignore capitals in BLEU and chrF too; WER and TER always do"),
    )
    parser.add_argument(
        "--keep-lines",
        action="store_true",
        help=_(
            "compare the files line by line as they are (default: first cut FILE into lines that match the "
            "reference's)"
        ),
    )
    parser.add_argument(
        "--lines", type=Path, metavar=_("FILE"), help=_("also write the lines that were scored to this file")
    )
    parser.add_argument("--force", action="store_true", help=_("replace the --lines file if it exists"))
    parser.add_argument("--json", action="store_true", help=_("print the scores as one JSON object"))
    shared.add_encoding_option(parser)
