"""Says what a client asks for."""

from talkcue import languages
from talkcue.clients.model import Client
from talkcue.glossary.model import Glossary
from talkcue.i18n import _, ngettext, number
from talkcue.memory.reading import direction_name
from talkcue.memory.store import users_memory
from talkcue.text.normalise import capitalise

_ADDRESS_TITLES = {"formal": _("Formal address"), "informal": _("Informal address")}


def describe(client: Client) -> list[str]:
    """Return a line for each of the client's settings."""
    directions = ", ".join(direction_name(client.language, target) for target in client.targets)
    return [
        capitalise(directions) or languages.title(client.language),
        _("Rules: {profile}").format(profile=client.profile),
        *describe_resources(client),
    ]


def describe_resources(client: Client) -> list[str]:
    """Return a line for each thing that shapes the client's translations."""
    lines = [
        _ADDRESS_TITLES.get(client.address, ""),
        "" if client.allows_machine_translation else _("No machine translation"),
        _("Glossary: {summary}").format(summary=Glossary.of(client.settings).summary()),
        _("Memory: {summary}").format(summary=memory_summary(client.name)),
    ]
    return list(filter(None, lines))


def pair_count(name: str) -> int:
    """Count the pairs in a client's memory, in all languages."""
    return sum(each.count for each in users_memory(name).pair_counts())


def memory_summary(name: str) -> str:
    count = pair_count(name)
    return ngettext("{count} pair", "{count} pairs", count).format(count=number(count))
