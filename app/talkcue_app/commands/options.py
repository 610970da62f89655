"""Options that the commands on text and subtitle files share."""

from argparse import ArgumentParser
from pathlib import Path


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", help="the input's encoding, such as cp1252 (default: detected)")


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="its ending chooses the format"
    )
    parser.add_argument("--force", action="store_true", help="replace the output if it exists")
    parser.add_argument("--bom", action="store_true", help="start the output with a byte-order mark")
