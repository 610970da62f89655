"""Says what a client asks for."""

from talkcue import languages
from talkcue.clients.model import Client
from talkcue.document.house_style import DEFAULT_STYLE, HouseStyle
from talkcue.glossary.model import Glossary
from talkcue.i18n import _, ngettext, number
from talkcue.memory.reading import direction_name
from talkcue.memory.store import users_memory
from talkcue.text.normalise import capitalise

_ADDRESS_TITLES = {"formal": _("Formal address"), "informal": _("Informal address")}
_STYLE_TITLES = {
    "american": _("American spelling"),
    "british": _("British spelling"),
    "words": _("small numbers in words"),
    "digits": _("small numbers in digits"),
    "sign": _("the percent sign"),
    "word": _("“percent” as a word"),
}


def describe(client: Client) -> list[str]:
    """Return a line for each of the client's settings."""
    directions = ", ".join(direction_name(client.language, target) for target in client.targets)
    return [
        capitalise(directions) or languages.title(client.language),
        _("Rules: {profile}").format(profile=client.profile),
        *describe_resources(client),
    ]


def describe_resources(client: Client) -> list[str]:
    """Return a line for each thing that shapes the client's subtitles."""
    lines = [
        _ADDRESS_TITLES.get(client.address, ""),
        _style_summary(client.house_style),
        "" if client.allows_machine_translation else _("No machine translation"),
        _("Glossary: {summary}").format(summary=Glossary.of(client.settings).summary()),
        _("Memory: {summary}").format(summary=memory_summary(client.name)),
        _("Adaptation: {name}").format(name=client.adaptation.name) if client.adaptation else "",
    ]
    return list(filter(None, lines))


def _style_summary(style: HouseStyle) -> str:
    """Return a line about the style, unless it is the usual one."""
    if style == DEFAULT_STYLE:
        return ""
    titles = [_STYLE_TITLES[choice] for choice in (style.spelling, style.numbers, style.percent) if choice]
    return _("House style: {summary}").format(summary=", ".join(titles) or _("as it comes"))


def pair_count(name: str) -> int:
    """Count the pairs in a client's memory, in all languages."""
    return sum(each.count for each in users_memory(name).pair_counts())


def memory_summary(name: str) -> str:
    count = pair_count(name)
    return ngettext("{count} pair", "{count} pairs", count).format(count=number(count))
