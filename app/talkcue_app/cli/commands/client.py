"""Runs `talkcue client`."""

from argparse import Namespace
from dataclasses import replace

from talkcue.clients.model import Client
from talkcue.clients.store import client_names, has_client, load_client, remove_client
from talkcue.clients.summary import describe, pair_count
from talkcue.clients.updating import save_with_memory_files
from talkcue.document.terms import EVERY_LANGUAGE
from talkcue.errors import TalkcueError
from talkcue.glossary.model import Glossary
from talkcue.glossary.reading import with_glossary
from talkcue.i18n import _
from talkcue.recognition.adaptation.links import with_adaptation
from talkcue_app.cli.console import say
from talkcue_app.cli.style_options import house_style_of


def run(args: Namespace) -> int:
    {"list": _list, "show": _show, "set": _set, "remove": _remove}[args.action](args)
    return 0


def _list(args: Namespace) -> None:
    names = client_names()
    for name in names:
        print(name)
    if not names:
        say(_("There are no clients yet: make one with talkcue client set NAME."))


def _show(args: Namespace) -> None:
    client = load_client(args.name)
    print(client.name, *describe(client), sep="\n  ")


def _set(args: Namespace) -> None:
    client = load_client(args.name) if has_client(args.name) else Client(args.name)
    settings = replace(
        client.settings,
        language=args.source or client.language,
        targets=(args.target,) if args.target else client.targets,
        profile=args.profile or client.profile,
        house_style=house_style_of(args, client.house_style),
    )
    if args.address:
        settings = replace(settings, address="" if args.address == "either" else args.address)
    if args.machine_translation is not None:
        bans = () if args.machine_translation else (EVERY_LANGUAGE,)
        settings = replace(settings, without_machine_translation=bans)
    if args.replace_glossary:
        settings = Glossary().applied_to(settings)
    if args.adaptation:
        settings = with_adaptation(settings, args.adaptation)
    elif args.no_adaptation:
        settings = replace(settings, adaptation=None)
    settings = with_glossary(settings, args.glossary, say, args.encoding)
    save_with_memory_files(Client.of(client.name, settings), args.memory, say, args.encoding)
    _show(args)


def _remove(args: Namespace) -> None:
    client = load_client(args.name)
    if (client.glossary or pair_count(client.name)) and not args.force:
        message = _(
            "The glossary and memory of “{name}” would be lost for good: give --force to delete them."
        )
        raise TalkcueError(message.format(name=client.name))
    remove_client(client.name)
    say(_("Removed the client “{name}”.").format(name=client.name))
