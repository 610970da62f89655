"""The arguments of `talkcue punctuate`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("Restore punctuation, capitals and written numbers in text or subtitles that lack them.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "input",
        type=Path,
        metavar=_("FILE"),
        help=_("a subtitle file, or a text file whose name ends in .txt"),
    )
    parser.add_argument(
        "--language",
        metavar=_("LANG"),
        help=_("the file's language (default: taken from a name like talk.de.srt, or else English)"),
    )
    parser.add_argument(
        "--lines",
        choices=["auto", "sentences", "running"],
        default="auto",
        help=_(
            "for a text file: sentences if each line ends a sentence, running if sentences go on from line "
            "to line (default: auto, which judges from the text)"
        ),
    )
    parser.add_argument(
        "--model", type=Path, metavar=_("FILE"), help=_("use this model, made by talkcue train punctuation")
    )
    shared.add_output_file_options(parser)
    shared.add_encoding_option(parser)
