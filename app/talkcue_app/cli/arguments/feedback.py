"""Comment on cues, write a feedback report, or import a client's corrections."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue import languages
from talkcue_app.cli.arguments import shared


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add_action(name: str, *, help: str) -> ArgumentParser:
        action = actions.add_parser(name, help=help, description=help)
        action.set_defaults(action=name)
        action.add_argument("file", type=Path, metavar="FILE", help="a .talkcue project or a subtitle file")
        shared.add_encoding_option(action)
        return action

    def add_language(action: ArgumentParser) -> None:
        action.add_argument(
            "--language",
            type=languages.parse,
            metavar="LANG",
            help="the language (default: one with changes or comments, or else the first translation)",
        )

    def add_output(action: ArgumentParser, *, help: str) -> None:
        action.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=help)
        shared.add_force_option(action)

    reporting = add_action("report", help="Write the changes and comments as HTML or XLSX.")
    add_output(reporting, help="the report, ending in .html or .xlsx")
    add_language(reporting)
    reporting.add_argument(
        "--against",
        type=Path,
        metavar="OLD",
        help="the earlier subtitle file or project (default: what the project received)",
    )
    reporting.add_argument(
        "--source",
        type=Path,
        metavar="SUBTITLES",
        help="for a subtitle file: the original, to show beside it",
    )

    importing = add_action("import", help="Make the corrections that a client typed into a report's sheet.")
    importing.add_argument("sheet", type=Path, metavar="SHEET", help="the spreadsheet that came back")
    add_output(importing, help="the corrected project or subtitle file")

    commenting = add_action("comment", help="Add a comment to a cue.")
    commenting.add_argument("cue", type=int, metavar="CUE", help="the cue's number, counted from 1")
    commenting.add_argument("text", metavar="TEXT", help="the comment, in quotation marks")
    commenting.add_argument("--author", default="", metavar="NAME", help="who makes it")
    add_output(commenting, help="the project to write, which with --force may be FILE")
    add_language(commenting)

    add_language(add_action("comments", help="List the comments."))
