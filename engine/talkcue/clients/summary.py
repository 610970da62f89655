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
    lines = [
        capitalise(directions) or languages.title(client.language),
        _("Rules: {profile}").format(profile=client.profile),
        _ADDRESS_TITLES.get(client.address, ""),
        "" if client.allows_machine_translation else _("No machine translation"),
        _("Glossary: {summary}").format(summary=Glossary.of(client.settings).summary()),
        _("Memory: {summary}").format(summary=memory_summary(client)),
    ]
    return list(filter(None, lines))


def pair_count(client: Client) -> int:
    """Count the pairs in the client's memory, in all languages."""
    return sum(each.count for each in users_memory(client.name).pair_counts())


def memory_summary(client: Client) -> str:
    count = pair_count(client)
    return ngettext("{count} pair", "{count} pairs", count).format(count=number(count))
