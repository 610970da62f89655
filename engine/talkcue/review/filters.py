"""Narrows the review queue to some languages and to one kind of stop."""

from collections.abc import Iterable
from dataclasses import dataclass

from talkcue.document.model import Settings
from talkcue.review.stops import ReviewStop, StopReason

ALL_LANGUAGES = "*"
TRANSLATIONS = "translations"


@dataclass(frozen=True, slots=True)
class StopFilter:
    """Which stops a person wants. With no `language` of their choosing, the project's default holds."""

    language: str | None = None  # a language's code, ALL_LANGUAGES or TRANSLATIONS
    reason: StopReason | None = None  # None lets every kind through

    def language_in(self, settings: Settings) -> str:
        """Return the choice that holds. A template's own text is the client's, so the default omits it."""
        if self.language in (ALL_LANGUAGES, TRANSLATIONS, settings.language, *settings.targets):
            return self.language or ALL_LANGUAGES
        return TRANSLATIONS if settings.template and settings.targets else ALL_LANGUAGES

    def apply(self, stops: Iterable[ReviewStop], settings: Settings) -> list[ReviewStop]:
        """Return the stops that pass, in their order."""
        chosen = self.language_in(settings)
        groups = {ALL_LANGUAGES: (settings.language, *settings.targets), TRANSLATIONS: settings.targets}
        languages = groups.get(chosen, (chosen,))
        return [stop for stop in stops if stop.language in languages and self.reason in (None, stop.reason)]
