"""A glossary as a project stores it, and as entries that people edit."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from talkcue import languages
from talkcue.document.model import Settings
from talkcue.document.terms import Rendering, SoundsLike, TermNote, languages_serving
from talkcue.errors import TalkcueError
from talkcue.i18n import _, ngettext, number
from talkcue.tables.table import clean_cell

MAX_TERMS = 100_000
MAX_TERM_LENGTH = 200  # characters
SOUNDS_SEPARATOR = " / "
NOTES_SEPARATOR = " · "
ANY_LANGUAGE = ""

_Part = TypeVar("_Part")


@dataclass(frozen=True, slots=True)
class GlossaryEntry:
    """All that is known of one term. `translations` are by language code, or under `ANY_LANGUAGE`."""

    term: str
    sounds: tuple[str, ...] = ()  # spellings of what it sounds like
    translations: Mapping[str, str] = field(default_factory=dict)
    note: str = ""

    @property
    def is_kept(self) -> bool:
        """Whether it is not to be translated."""
        return self.translations.get(ANY_LANGUAGE) == self.term


@dataclass(frozen=True, slots=True)
class Glossary:
    """The fields of a project's `Settings` that make up its glossary."""

    terms: tuple[str, ...] = ()
    sounds: tuple[SoundsLike, ...] = ()
    renderings: tuple[Rendering, ...] = ()
    notes: tuple[TermNote, ...] = ()

    @classmethod
    def of(cls, settings: Settings) -> "Glossary":
        return cls(settings.glossary, settings.sounds, settings.renderings, settings.term_notes)

    @classmethod
    def from_entries(cls, entries: Iterable[GlossaryEntry]) -> "Glossary":
        """Merge the entries for each term. The later translation wins, and every note is kept."""
        entries = [entry for entry in entries if entry.term]
        translations: dict[tuple[str, str], str] = {}  # by term and language
        notes: dict[str, list[str]] = {}
        for entry in entries:
            translations |= {(entry.term, code): text for code, text in entry.translations.items() if text}
            if entry.note:
                notes.setdefault(entry.term, []).extend(entry.note.split(NOTES_SEPARATOR))
        return cls(
            tuple(dict.fromkeys(entry.term for entry in entries)),
            tuple(dict.fromkeys(SoundsLike(entry.term, text) for entry in entries for text in entry.sounds)),
            tuple(Rendering(term, text, code) for (term, code), text in translations.items()),
            tuple(TermNote(term, join_notes(texts)) for term, texts in notes.items()),
        )

    def merged_with(self, later: "Glossary") -> "Glossary":
        """Return a glossary of the terms in both. Where they translate a term differently, `later` wins."""
        return Glossary.from_entries([*self.entries(), *later.entries()])

    def with_changes(self, before: "Glossary", after: "Glossary") -> "Glossary":
        """Return this glossary without what `after` has lost since `before`, and with what it has gained."""

        def changed(own: Sequence[_Part], old: Sequence[_Part], new: Sequence[_Part]) -> tuple[_Part, ...]:
            lost, gained = set(old) - set(new), set(new) - set(old)
            return (*(each for each in own if each not in lost), *(each for each in new if each in gained))

        merged = Glossary(
            changed(self.terms, before.terms, after.terms),
            changed(self.sounds, before.sounds, after.sounds),
            changed(self.renderings, before.renderings, after.renderings),
        )
        notes = changed(self.notes, before.notes, after.notes)
        return Glossary.from_entries(
            [*merged.entries(), *(GlossaryEntry(each.term, note=each.text) for each in notes)]
        )

    def check(self, name: str) -> None:
        """Raise TalkcueError if it passes the limits. `name` begins the message."""
        if len(self.terms) > MAX_TERMS:
            message = _("{name} has more than the limit of {limit} terms.")
            raise TalkcueError(message.format(name=name, limit=number(MAX_TERMS)))
        spellings = (*self.terms, *(sound.text for sound in self.sounds))
        too_long = [text for text in spellings if len(text) > MAX_TERM_LENGTH]
        if too_long:
            message = _("{name} is not a list of terms: “{start}…” is over {limit} characters.")
            raise TalkcueError(message.format(name=name, start=too_long[0][:30], limit=MAX_TERM_LENGTH))

    def entries(self) -> list[GlossaryEntry]:
        """Return one entry for each term, in the glossary's order."""
        sounds: dict[str, list[str]] = {term: [] for term in self.terms}
        translations: dict[str, dict[str, str]] = {}
        for sound in self.sounds:
            sounds.setdefault(sound.term, []).append(sound.text)
        for rendering in self.renderings:
            sounds.setdefault(rendering.term, [])
            translations.setdefault(rendering.term, {})[rendering.language] = rendering.text
        notes = {note.term: note.text for note in self.notes}
        return [
            GlossaryEntry(term, tuple(texts), translations.get(term, {}), notes.get(term, ""))
            for term, texts in sounds.items()
        ]

    def applied_to(self, settings: Settings) -> Settings:
        """Return the settings with this glossary in place of their own."""
        return replace(
            settings,
            glossary=self.terms,
            sounds=self.sounds,
            renderings=self.renderings,
            term_notes=self.notes,
        )

    def summary(self, targets: Sequence[str] = ()) -> str:
        """Say what it holds, such as "42 terms, 40 with French". It names any of `targets` that it lacks."""
        kept = sum(each.language == ANY_LANGUAGE and each.text == each.term for each in self.renderings)
        counts = Counter(each.language for each in self.renderings)
        counts[ANY_LANGUAGE] -= kept
        parts = [
            ngettext("{count} term", "{count} terms", len(self.terms)).format(count=number(len(self.terms)))
        ]
        unserved = [target for target in targets if not languages_serving(self.renderings, target)]
        named = [target for target in targets if target in unserved or target in counts]
        for code in dict.fromkeys(filter(None, (*named, *counts))):
            message = _("{count} with {language}") if counts[code] else _("none with {language}")
            parts.append(message.format(count=number(counts[code]), language=languages.name(code)))
        for message, count in (
            (_("{count} with a translation for any language"), counts[ANY_LANGUAGE]),
            (_("{count} not to be translated"), kept),
            (_("{count} with a note"), len(self.notes)),
        ):
            if count:
                parts.append(message.format(count=number(count)))
        return ", ".join(parts)


def split_sounds(text: str) -> tuple[str, ...]:
    """Split a list of spellings such as "Gurtsa / Getze"."""
    return tuple(filter(None, map(clean_cell, re.split(r"[/;,|]", text))))


def join_notes(notes: Iterable[str]) -> str:
    """Make one note of several, saying nothing twice."""
    return NOTES_SEPARATOR.join(dict.fromkeys(filter(None, notes)))
