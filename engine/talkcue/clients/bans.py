"""Brings a client's ban on machine translation to the work that was begun before it."""

from dataclasses import replace

from talkcue.clients.store import bans_machine_translation
from talkcue.document.model import Document, Settings
from talkcue.document.patch import Patch
from talkcue.document.terms import EVERY_LANGUAGE
from talkcue.editing.settings import change_settings
from talkcue.editing.translation.machine import banned_translations, withdraw_forbidden, withdraw_translations


def with_clients_ban(settings: Settings) -> Settings:
    """Return the settings with any ban that their client has gained. Leave given in spite of it stays."""
    has_ban = bans_machine_translation(settings.client) if settings.client else None
    if has_ban is None or has_ban == settings.has_clients_ban:
        return settings
    bans = (EVERY_LANGUAGE,) if has_ban else settings.without_machine_translation
    return replace(settings, without_machine_translation=bans, has_clients_ban=has_ban)


def enforce_clients_ban(document: Document) -> Patch:
    """Give the project its client's ban, and remove what a model wrote unless a person has worked on it."""
    settings = with_clients_ban(document.settings)
    if settings != document.settings:
        return withdraw_forbidden(document, settings).then(change_settings(document, settings))
    # Undoing an edit from before the ban can bring a model's text back.
    return withdraw_translations(document, banned_translations(document) if settings.has_clients_ban else ())
