"""The arguments of `talkcue feedback`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue import languages
from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("Comment on cues, write a feedback report, or import a client's corrections.")


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title=_("actions"), metavar=_("ACTION"), required=True)

    def add_action(name: str, *, help: str) -> ArgumentParser:
        action = actions.add_parser(name, help=help, description=help)
        action.set_defaults(action=name)
        action.add_argument(
            "file", type=Path, metavar=_("FILE"), help=_("a .talkcue project or a subtitle file")
        )
        shared.add_encoding_option(action)
        return action

    def add_language(action: ArgumentParser) -> None:
        action.add_argument(
            "--language",
            type=languages.parse,
            metavar=_("LANG"),
            help=_("the language (default: one with changes or comments, or else the first translation)"),
        )

    def add_output(action: ArgumentParser, *, help: str) -> None:
        action.add_argument("-o", "--output", type=Path, required=True, metavar=_("OUT"), help=help)
        shared.add_force_option(action)

    reporting = add_action("report", help=_("Write the changes and comments as HTML or XLSX."))
    add_output(reporting, help=_("the report, ending in .html or .xlsx"))
    add_language(reporting)
    reporting.add_argument(
        "--against",
        type=Path,
        metavar=_("OLD"),
        help=_("the earlier subtitle file or project (default: what the project received)"),
    )
    reporting.add_argument(
        "--source",
        type=Path,
        metavar=_("SUBTITLES"),
        help=_("for a subtitle file: the original, to show beside it"),
    )

    importing = add_action(
        "import", help=_("Make the corrections that a client typed into a report's sheet.")
    )
    importing.add_argument("sheet", type=Path, metavar=_("SHEET"), help=_("the spreadsheet that came back"))
    add_output(importing, help=_("the corrected project or subtitle file"))

    commenting = add_action("comment", help=_("Add a comment to a cue."))
    commenting.add_argument("cue", type=int, metavar=_("CUE"), help=_("the cue's number, counted from 1"))
    commenting.add_argument("text", metavar=_("TEXT"), help=_("the comment, in quotation marks"))
    commenting.add_argument("--author", default="", metavar=_("NAME"), help=_("who makes it"))
    add_output(commenting, help=_("the project to write, which with --force may be FILE"))
    add_language(commenting)

    add_language(add_action("comments", help=_("List the comments.")))
