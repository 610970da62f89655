"""The arguments of `talkcue translate`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _
from talkcue_app.cli.arguments import delivery, shared

SUMMARY = _("Translate a subtitle file, or a text file line by line.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "input",
        type=Path,
        metavar=_("FILE"),
        help=_("a subtitle file, a video with subtitles, or a text file whose name ends in .txt"),
    )
    parser.add_argument(
        "--from",
        dest="source",
        metavar=_("LANG"),
        help=_("the file's language (default: detected from its text, or from a name like talk.de.srt)"),
    )
    parser.add_argument(
        "--to",
        dest="target",
        metavar=_("LANG"),
        required=True,
        help=_("the language to translate into, such as fr or French"),
    )
    shared.add_output_file_options(parser)
    delivery.add_options(parser)
    shared.add_encoding_option(parser)
    shared.add_translator_option(parser)
    shared.add_title_option(parser)
    shared.add_server_options(parser)
    shared.add_glossary_option(parser)
    shared.add_style_options(parser)
    parser.add_argument(
        "--recut",
        action="store_true",
        help=_("cut the translation into new cues (default: keep the file's cues and their times)"),
    )
    shared.add_profile_option(parser)
    parser.add_argument(
        "--threads",
        type=int,
        default=0,
        metavar="N",
        help=_("how many processor cores to use (default: up to 4)"),
    )
    shared.add_client_options(parser)
