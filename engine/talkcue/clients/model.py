"""A client: what all the projects for one customer have in common."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

from talkcue.document.model import EVERY_LANGUAGE, Formality, Rendering, Settings, SoundsLike, TermNote
from talkcue.glossary.model import Glossary, GlossaryEntry
from talkcue.subtitles.rules import DEFAULT_PROFILE


@dataclass(frozen=True, slots=True)
class Client:
    """The fields after `name` are those of `Settings`, and their names are part of a stored format.

    A project takes a copy of them when it starts. Only the client's memory stays shared, through `name`.
    """

    name: str
    language: str = "en"  # of the glossary's terms
    targets: tuple[str, ...] = ()  # those that the client usually orders
    profile: str = DEFAULT_PROFILE
    address: Formality = ""
    without_machine_translation: tuple[str, ...] = ()
    glossary: tuple[str, ...] = ()
    sounds: tuple[SoundsLike, ...] = ()
    renderings: tuple[Rendering, ...] = ()
    term_notes: tuple[TermNote, ...] = ()

    @classmethod
    def of(cls, name: str, settings: Settings) -> Self:
        """Return a client who asks for what these settings do."""
        return cls(name, **_shared_values(settings))

    @property
    def settings(self) -> Settings:
        """The settings of a project in the client's usual languages."""
        return Settings(client=self.name, **_shared_values(self))

    @property
    def allows_machine_translation(self) -> bool:
        return EVERY_LANGUAGE not in self.without_machine_translation

    def applied_to(self, settings: Settings) -> Settings:
        """Return a project's settings with the client's.

        The project keeps its languages, its own terms, and its ban on machine translation.
        """
        bans = dict.fromkeys((*settings.without_machine_translation, *self.without_machine_translation))
        kept: dict[str, Any] = {
            "language": settings.language,
            "targets": settings.targets,
            "without_machine_translation": tuple(bans),
        }
        entries = [*Glossary.of(settings).entries(), *self.entries_for(settings.language)]
        settings = replace(settings, client=self.name, **_shared_values(self) | kept)
        return Glossary.from_entries(entries).applied_to(settings)

    def entries_for(self, language: str) -> list[GlossaryEntry]:
        """Return the glossary for a source in that language, which is empty while it is to be detected.

        In another language than the glossary's, only names hold: the English "gift" is not the German one.
        """
        entries = Glossary.of(self.settings).entries()
        if language in ("", self.language):
            return entries
        return [entry for entry in entries if entry.is_kept or not entry.translations]


def _shared_values(holder: Client | Settings) -> dict[str, Any]:
    return {field.name: getattr(holder, field.name) for field in fields(Client) if field.name != "name"}
