"""What the caption page is sent: a phone gets what it lacks of one language, and OBS the last words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

import msgspec

from talkcue.language_tags import closest_variant
from talkcue.languages import is_right_to_left, language_of_tag
from talkcue.live.audience.journal import Journal
from talkcue.live.audience.mask import Mask
from talkcue.live.audience.screen import Bookmark, Screen
from talkcue.live.audience.transcript import ShownSentence

_MOST_LISTED = 8  # languages or talks that a page may name

Query = Mapping[str, str]


class Snapshot:
    """The screen at one moment. Readers who need the same event share it, so it is made only once."""

    def __init__(self, screen: Screen, heartbeat_s: float) -> None:
        self.screen = screen
        self.state = screen.state  # first, so that the end is never told before the last words
        self.languages = screen.languages
        self.mask_revision = screen.mask_revision
        self._heartbeat_s = heartbeat_s
        self._transcript_events: dict[tuple[str, Bookmark], tuple[Bookmark, bytes]] = {}

    def event(self, **fields: object) -> bytes:
        """Return a server-sent event. Each says when the next is due, so that a page can notice a stall."""
        return b"data: %b\n\n" % msgspec.json.encode({"heartbeat_s": self._heartbeat_s, **fields})

    def transcript_event(self, language: str, bookmark: Bookmark) -> tuple[Bookmark, bytes]:
        """Return the event for a reader at this bookmark, after the bookmark that it takes them to."""
        if (language, bookmark) not in self._transcript_events:
            update = self.screen.update_since(language, bookmark)
            event = self.event(
                state=self.state,
                languages=self.languages,
                language=language,
                right_to_left=is_right_to_left(language),
                talk=update.bookmark.talk,
                revision=update.bookmark.revision,
                was_cleared=update.was_cleared,
                mask_revision=self.mask_revision,
                sentences=update.sentences,
                tentative=update.tentative,
            )
            self._transcript_events[language, bookmark] = update.bookmark, event
        return self._transcript_events[language, bookmark]


class Feed(Protocol):
    """One page's events."""

    language: str  # which it has asked for and is on offer, if any

    def next_event(self, snapshot: Snapshot, *, is_due: bool) -> bytes:
        """Return what is new, or nothing. If an event `is_due`, return one anyway."""


class TranscriptFeed:
    """For a reader, who names the languages that they prefer and how much they have of one."""

    def __init__(self, query: Query) -> None:
        revision = query.get("revision", "")[:18]
        self.language = query.get("language", "")
        self._preferred = _listed(query, "show")
        self._earlier_talks = _listed(query, "earlier")
        self._bookmark = Bookmark(query.get("talk", ""), int(revision) if revision.isdecimal() else 0)
        self._told: object = None

    def earlier_events(self, snapshot: Snapshot, journal: Journal) -> bytes:
        """Return what the reader was following before Talkcue was restarted, and since, with today's mask."""
        screen = snapshot.screen
        events = []
        for talk in () if screen.was_cleared else journal.talks_since(self._earlier_talks):
            if talk.id != screen.talk and (transcripts := journal.read(talk.id)):
                offered = tuple(transcripts)
                language = choose_language(self._preferred, offered) or offered[0]
                if all(each.is_message for each in transcripts[language]):  # nobody was reading it
                    language = offered[0]
                sentences = _masked(tuple(transcripts[language]), screen.mask)
                direction = {"language": language, "right_to_left": is_right_to_left(language)}
                which = {"is_earlier": True, "talk": talk.id, "was_cleared": talk.was_cleared}
                events.append(snapshot.event(sentences=sentences, **which, **direction))
        return b"".join(events)

    def next_event(self, snapshot: Snapshot, *, is_due: bool) -> bytes:
        offered = snapshot.languages
        language = choose_language(self._preferred, offered) or next(iter(offered), "")
        bookmark = self._bookmark if language == self.language else Bookmark()
        self.language = language
        self._bookmark, event = snapshot.transcript_event(language, bookmark)
        told, self._told = self._told, (snapshot.state, snapshot.mask_revision, offered, self._bookmark)
        return event if is_due or told != self._told else b""


class ScreenFeed:
    """For OBS, which shows what the overlay does unless its address names a language."""

    def __init__(self, query: Query) -> None:
        self.language = ""
        self._shown = query.get("show", "")
        self._told = b""

    def next_event(self, snapshot: Snapshot, *, is_due: bool) -> bytes:
        style = snapshot.screen.style
        if self._shown == "both":
            shown = replace(style, shown="both").languages_shown(snapshot.languages)
        elif self._shown == "translation":
            shown = replace(style, shown="translation").languages_shown(snapshot.languages)
        elif language := choose_language((self._shown,), snapshot.languages):
            shown = [language]
        else:
            shown = style.languages_shown(snapshot.languages)
        self.language = shown[-1] if shown else ""
        texts = [text for text in snapshot.screen.texts() if text.language in shown]
        told, self._told = self._told, snapshot.event(look=style, texts=texts)
        return self._told if is_due or told != self._told else b""


@lru_cache(1024)
def choose_language(preferred: tuple[str, ...], offered: Sequence[str]) -> str | None:
    """Return the language on offer that suits the first possible preference.

    A preference is a tag as a browser gives it, a name, "source" or "translation".
    """
    by_role = dict(zip(("source", "translation"), offered, strict=False))
    for preference in preferred:
        tag = by_role.get(preference) or language_of_tag(preference)
        if tag and (language := closest_variant(offered, tag)):
            return language
    return None


@lru_cache(16)  # a whole room asks for the same
def _masked(sentences: tuple[ShownSentence, ...], mask: Mask) -> list[ShownSentence]:
    texts = mask.mask_words([each.text for each in sentences])
    return [replace(each, text=text) for each, text in zip(sentences, texts, strict=True)]


def _listed(query: Query, name: str) -> tuple[str, ...]:
    return tuple(query.get(name, "").split(",")[:_MOST_LISTED])
