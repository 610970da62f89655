"""The arguments of `talkcue compare`."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from talkcue import languages
from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("List the changes between two versions of some subtitles, and accept or reject them.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar=_("OLD"), help=_("the earlier subtitle file or project"))
    parser.add_argument("new", type=Path, metavar=_("NEW"), help=_("the later one"))
    parser.add_argument(
        "--language",
        type=languages.parse,
        metavar=_("LANG"),
        help=_(
            "the language to compare (default: the subtitle file's or, of two projects, one that differs)"
        ),
    )
    results = parser.add_mutually_exclusive_group()
    results.add_argument("--json", action="store_true", help=_("print the changes as one JSON array"))
    results.add_argument(
        "--accept", type=_numbers, metavar="N,N-N", help=_("write OLD with only these changes made; needs -o")
    )
    results.add_argument(
        "--reject", type=_numbers, metavar="N,N-N", help=_("write OLD with all other changes made; needs -o")
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar=_("FILE"), help=_("the subtitle file or project to write")
    )
    shared.add_force_option(parser)
    shared.add_encoding_option(parser)


def _numbers(text: str) -> list[range]:
    try:
        ends = [part.partition("-") for part in text.replace("\N{EN DASH}", "-").split(",")]
        numbers = [range(int(first), int(last if dash else first) + 1) for first, dash, last in ends]
    except ValueError:
        numbers = []
    if not (numbers and all(numbers)):
        raise ArgumentTypeError(_("“{text}” is not a list of numbers, such as 1,4-6").format(text=text))
    return numbers
