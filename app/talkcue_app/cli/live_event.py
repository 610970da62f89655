"""Finds the event that `talkcue live` is for, and gives it what the options say."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from talkcue import languages
from talkcue.errors import TalkcueError
from talkcue.glossary.reading import read_glossary
from talkcue.i18n import _
from talkcue.live.audience.mask_list import describe, read_mask_list, terms_in
from talkcue.live.event_setup import EventSetup, OneOffEvent, SavedEvent
from talkcue.recognition.adaptation.links import with_adaptation
from talkcue_app.cli.console import say


def event_for(args: Namespace) -> SavedEvent:
    """Return the event that is named, or else the window's. Nothing is saved yet.

    A headless run that names no event takes nothing of the window's, whose audience has its address.
    """
    if (args.event or "").lower().endswith((".jsonl", ".json")):
        raise TalkcueError(_("--event takes an event's name. To log to a file, use --events."))
    if args.headless and args.event is None:
        event: SavedEvent = OneOffEvent()
    else:
        from talkcue_app.live.choices import Choices, open_event  # loads Qt's core, for the preferences

        event = open_event(Choices.remembered().event if args.event is None else args.event)
    if args.headless or args.check:
        _introduce(event)
    event.change(**_changes(args, event.setup))
    return event


def _introduce(event: SavedEvent) -> None:
    """Say what the event brings to the talk, since no window shows it."""
    masked = terms_in(event.setup.masked)
    parts = [event.setup.glossary.summary()] if event.setup.glossary.terms else []
    parts += [describe(masked)] if masked else []
    if event.name and event.is_new:
        say(_("“{name}” is a new event.").format(name=event.name))
    elif parts:
        source = _("From the event “{name}”: {parts}.") if event.name else _("From earlier talks: {parts}.")
        say(source.format(name=event.name, parts="; ".join(parts)))


def _changes(args: Namespace, setup: EventSetup) -> dict[str, Any]:
    """Return the fields that the options set. A glossary and masks are added to those that there are."""
    changes: dict[str, Any] = {}
    if args.language or args.to:
        language = languages.parse(args.language or ("en" if args.event is None else setup.language))
        targets = (languages.parse(code) for codes in args.to for code in codes.split(","))
        changes |= {"language": language, "targets": tuple(dict.fromkeys(targets))}
    settings = replace(setup, **changes).settings
    if args.glossary:
        added = read_glossary(args.glossary, settings, say, args.encoding)
        changes["glossary"] = setup.glossary.merged_with(added)
    if args.adaptation:
        changes["adaptation"] = with_adaptation(settings, args.adaptation).adaptation
    if args.mask:
        terms = read_mask_list(args.mask, say, args.encoding, (settings.language, *settings.targets))
        changes["masked"] = "\n".join(dict.fromkeys([*setup.masked.splitlines(), *terms]))
    if args.port:
        changes["port"] = args.port
    return changes
