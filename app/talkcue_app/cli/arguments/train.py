"""The arguments of `talkcue train`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("Learn from your corrected talks, or train a punctuation or n-gram model on your own text.")


def add_arguments(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True)

    def add_kind(name: str, *, help: str) -> ArgumentParser:
        kind = kinds.add_parser(name, help=help, description=help)
        kind.set_defaults(module=f"train_{name}")
        return kind

    _add_speech_arguments(
        add_kind("speech", help=_("Learn from corrected talks, to recognise the next ones better."))
    )
    _add_punctuation_arguments(add_kind("punctuation", help=_("Train a punctuation model on your own text.")))
    _add_lm_arguments(add_kind("lm", help=_("Estimate, mix and test n-gram language models in ARPA form.")))


def _add_speech_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "talks",
        type=Path,
        nargs="+",
        metavar=_("PROJECT_OR_RECORDING"),
        help=_("projects, recordings with NAME.LANG.txt or .srt beside them, or folders of either"),
    )
    parser.add_argument(
        "--language",
        metavar=_("LANG"),
        help=_("the language that is spoken in the recordings (default: detected)"),
    )
    shared.add_encoding_option(parser)
    shared.add_device_option(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar=_("FILE.safetensors"),
        help=_("the file to write the adaptation to"),
    )
    shared.add_force_option(parser)


def _add_punctuation_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "texts",
        type=Path,
        nargs="*",
        metavar=_("FILE"),
        help=_("well-punctuated text, subtitles or projects to learn from"),
    )
    parser.add_argument(
        "--pair",
        type=Path,
        nargs=2,
        action="append",
        default=[],
        metavar=(_("RECOGNISED"), _("CORRECTED")),
        help=_("also learn from a recogniser's transcript and a corrected version of it; may be repeated"),
    )
    parser.add_argument(
        "--language", default="en", metavar=_("LANG"), help=_("the language of the text (default: en)")
    )
    parser.add_argument(
        "--encoder",
        metavar=_("ID|DIR"),
        help=_(
            "start afresh from this BERT model, given as a Hugging Face id or a folder (default: go on from "
            "the language's present model, if it has one)"
        ),
    )
    parser.add_argument(
        "--words",
        type=int,
        default=2_000_000,
        metavar="N",
        help=_("learn from a sample of at most this many words (default: 2000000)"),
    )
    parser.add_argument(
        "--passes",
        type=int,
        default=3,
        metavar="N",
        help=_("how many times to go over the text (default: 3)"),
    )
    shared.add_encoding_option(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar=_("FILE"),
        help=_("the file to write (default: install the model, so that Talkcue uses it from now on)"),
    )
    shared.add_force_option(parser)


def _add_lm_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "texts",
        type=Path,
        nargs="+",
        metavar=_("FILE"),
        help=_("text, PDF, PPTX, DOCX or subtitles to learn from, and any .arpa models to mix in"),
    )
    parser.add_argument(
        "--order",
        type=int,
        choices=range(1, 7),
        default=3,
        metavar="N",
        help=_("the length of the longest n-grams, from 1 to 6 (default: 3)"),
    )
    parser.add_argument(
        "--like",
        type=Path,
        metavar=_("FILE"),
        help=_(
            "a sample of the text that the model is for; models are mixed in the proportions that fit it "
            "best (default: equal proportions)"
        ),
    )
    parser.add_argument(
        "--words",
        type=int,
        metavar="N",
        help=_("learn from only this many words, taking the sentences that most resemble the --like file"),
    )
    parser.add_argument(
        "--test", type=Path, metavar=_("FILE"), help=_("print the model's perplexity on this text")
    )
    parser.add_argument(
        "--language", default="en", metavar=_("LANG"), help=_("the language of the text (default: en)")
    )
    shared.add_encoding_option(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar=_("FILE.arpa"), help=_("the file to write the model to")
    )
    shared.add_force_option(parser)
