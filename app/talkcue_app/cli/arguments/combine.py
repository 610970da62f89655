"""The arguments of `talkcue combine`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("Combine several recognisers' CTM files into one by voting, as NIST's ROVER does.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        type=Path,
        nargs="+",
        metavar=_("FILE.ctm"),
        help=_("two or more transcripts of the same speech; put the best first, as it wins ties"),
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar=_("FILE"), help=_("the CTM file to write (default: print it)")
    )
    shared.add_force_option(parser)
    parser.add_argument(
        "--method",
        choices=["avgconf", "maxconf"],
        default="avgconf",
        help=_(
            "whether a word's confidence is its share of all the confidence at its place (avgconf, the "
            "default) or the highest that any recogniser gave it (maxconf)"
        ),
    )
    parser.add_argument(
        "--alpha",
        type=float,
        default=1.0,
        help=_(
            "how much votes count against confidence, from 0 for confidence alone to 1 for votes alone "
            "(default: 1)"
        ),
    )
    parser.add_argument(
        "--null-confidence",
        type=float,
        default=0.0,
        metavar="P",
        help=_("the confidence of a recogniser that has no word at a place, from 0 to 1 (default: 0)"),
    )
    shared.add_encoding_option(parser)
