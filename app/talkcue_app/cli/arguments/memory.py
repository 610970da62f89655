"""The arguments of `talkcue memory`."""

from argparse import SUPPRESS, ArgumentParser
from pathlib import Path

from talkcue import languages
from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("List, search, add to and export the translation memory.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(action="list", source=None, target=None)
    client_help = _("work on this client's memory (default: your own)")
    parser.add_argument("--client", default="", metavar=_("NAME"), help=client_help)
    actions = parser.add_subparsers(title=_("actions"), metavar=_("ACTION"))

    def add_action(name: str, *, help: str) -> ArgumentParser:
        action = actions.add_parser(name, help=help, description=help)
        action.set_defaults(action=name)
        action.add_argument(
            "--from",
            dest="source",
            metavar=_("LANG"),
            type=languages.parse,
            help=_("the language of the original sentences"),
        )
        action.add_argument(
            "--to",
            dest="target",
            metavar=_("LANG"),
            type=languages.parse,
            help=_("the language of their translations"),
        )
        action.add_argument("--client", default=SUPPRESS, metavar=_("NAME"), help=client_help)
        return action

    add_action(
        "list", help=_("Count the sentence pairs by language and by where they came from (the default).")
    )

    finding = add_action("find", help=_("Show the translations of a sentence, and of similar sentences."))
    finding.add_argument(
        "sentence", metavar=_("SENTENCE"), help=_("the sentence to look up, in quotation marks")
    )

    importing = add_action("import", help=_("Add the sentence pairs in some files."))
    importing.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar=_("FILE"),
        help=_(
            "TMX, a table (TSV, CSV, XLSX), or pairs of subtitle files named like talk.en.srt and talk.fr.srt"
        ),
    )
    shared.add_encoding_option(importing)

    exporting = add_action("export", help=_("Write the sentence pairs to a TMX file."))
    exporting.add_argument(
        "-o", "--output", type=Path, required=True, metavar=_("FILE.tmx"), help=_("the file to write")
    )
    shared.add_force_option(exporting)

    removing = add_action(
        "remove", help=_("Remove the pairs that came from a file or a project, or that are in a language.")
    )
    removing.add_argument(
        "origin", nargs="?", metavar=_("FILE"), help=_("a file or a project, as talkcue memory list shows it")
    )
    removing.add_argument(
        "--no-copy",
        action="store_true",
        help=_("keep no copy of the removed pairs, so that this cannot be undone"),
    )
