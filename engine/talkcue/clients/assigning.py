"""The edit that makes a project, once it has been started, another client's."""

from dataclasses import replace

from talkcue.clients.model import Client
from talkcue.document.model import Document, Settings
from talkcue.document.patch import Patch
from talkcue.editing.settings import change_constraints
from talkcue.editing.translation.machine import withdraw_forbidden
from talkcue.glossary.model import Glossary


def assign_client(document: Document, client: Client | None, former: Client | None) -> Patch:
    """Give the project the client's settings, or with None make it nobody's. A person's text stays.

    What the `former` client brought goes: its terms, and the sentences from its memory. The other
    translations become due again or, if the client forbids machine translation, are removed.
    """
    before = document.settings
    changes_hands = (client.name if client else "") != before.client
    after = _without_terms_of(former, before) if former and changes_hands else before
    after = (
        client.applied_to(after)
        if client
        else replace(after, client="", adaptation=None if changes_hands else after.adaptation)
    )
    patch = withdraw_forbidden(document, after)
    has_new_brief = changes_hands or _brief_of(before) != _brief_of(after)
    return patch.then(change_constraints(patch.applied_to(document), after, lambda record: has_new_brief))


def _brief_of(settings: Settings) -> tuple[object, ...]:
    """Return the settings that decide how a machine translation is worded."""
    return settings.renderings, settings.address, settings.house_style


def _without_terms_of(client: Client, settings: Settings) -> Settings:
    entries = Glossary.of(settings).entries()
    terms = set(client.glossary)
    return Glossary.from_entries(entry for entry in entries if entry.term not in terms).applied_to(settings)
