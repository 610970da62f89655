"""The arguments of `talkcue client`."""

from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path

from talkcue import languages
from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("List, make and change clients: saved sets of rules, glossary, memory and form of address.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(action="list")
    actions = parser.add_subparsers(title=_("actions"), metavar=_("ACTION"))

    def add_action(action_name: str, *, help: str, is_for_one: bool = True) -> ArgumentParser:
        action = actions.add_parser(action_name, help=help, description=help)
        action.set_defaults(action=action_name)
        if is_for_one:
            action.add_argument("name", metavar=_("NAME"), help=_("the client's name"))
        return action

    add_action("list", help=_("List the clients' names (the default)."), is_for_one=False)
    add_action("show", help=_("Show what a client asks for."))
    _add_settings(
        add_action("set", help=_("Make a client, or change one. What is not named stays as it is."))
    )
    removing = add_action("remove", help=_("Delete a client for good."))
    removing.add_argument("--force", action="store_true", help=_("delete its glossary and memory too"))


def _add_settings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="source",
        metavar=_("LANG"),
        type=languages.parse,
        help=_("the language of the client's originals and of its glossary's terms (at first: English)"),
    )
    parser.add_argument(
        "--to",
        dest="target",
        metavar=_("LANG"),
        type=languages.parse,
        help=_("the language that it usually orders"),
    )
    parser.add_argument("--profile", metavar=_("NAME"), help=_("its house rules (at first: ted)"))
    parser.add_argument("--address", choices=["formal", "informal", "either"], help=_("its form of address"))
    shared.add_house_style_options(parser)
    parser.add_argument(
        "--machine-translation",
        action=BooleanOptionalAction,
        help=_("whether it allows machine translation (at first it does)"),
    )
    parser.add_argument("--glossary", type=Path, metavar=_("FILE"), help=_("add the terms in this file"))
    parser.add_argument(
        "--replace-glossary", action="store_true", help=_("drop the terms that it had before this run")
    )
    parser.add_argument(
        "--memory",
        type=Path,
        action="append",
        default=[],
        metavar=_("FILE"),
        help=_("add the translations in this file to its memory; may be repeated"),
    )
    adaptation = parser.add_mutually_exclusive_group()
    adaptation.add_argument(
        "--adaptation", type=Path, metavar=_("FILE"), help=_("recognise its recordings with this adaptation")
    )
    adaptation.add_argument("--no-adaptation", action="store_true", help=_("recognise them without one"))
    shared.add_encoding_option(parser)
