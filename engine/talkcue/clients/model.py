"""A client: what all the projects for one customer have in common."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

from talkcue.document.house_style import DEFAULT_STYLE, HouseStyle
from talkcue.document.model import Formality, Settings
from talkcue.document.terms import EVERY_LANGUAGE, AdaptationLink, Rendering, SoundsLike, TermNote
from talkcue.glossary.model import Glossary
from talkcue.language_tags import same_language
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
    house_style: HouseStyle = DEFAULT_STYLE
    without_machine_translation: tuple[str, ...] = ()
    glossary: tuple[str, ...] = ()
    sounds: tuple[SoundsLike, ...] = ()
    renderings: tuple[Rendering, ...] = ()
    term_notes: tuple[TermNote, ...] = ()
    adaptation: AdaptationLink | None = None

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
            "has_clients_ban": not self.allows_machine_translation,
        }
        glossary = Glossary.of(settings).merged_with(self._glossary_for(settings.language))
        return glossary.applied_to(replace(settings, client=self.name, **_shared_values(self) | kept))

    def _glossary_for(self, language: str) -> Glossary:
        """Return the glossary for a source in that language, which is empty while it is to be detected.

        In another language than the glossary's, only names hold: the English "gift" is not the German one.
        """
        glossary = Glossary.of(self.settings)
        if not language or same_language(language, self.language):
            return glossary
        return Glossary.from_entries(
            each for each in glossary.entries() if each.is_kept or not each.translations
        )


def _shared_values(holder: Client | Settings) -> dict[str, Any]:
    return {field.name: getattr(holder, field.name) for field in fields(Client) if field.name != "name"}
