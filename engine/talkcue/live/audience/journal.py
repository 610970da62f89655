"""Keeps what the caption page has shown on disk, so that readers lose nothing when Talkcue is restarted.

A talk's file is named after its random id, which only the pages that were sent that talk know. A listing
says in which order an address showed its talks. So a reader gets those since the one that they were reading,
and none from before. The application's housekeeping removes the files after a day.
"""

import hashlib
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec

from talkcue.errors import TalkcueError
from talkcue.files.io import replacing
from talkcue.live.audience.mask import Mask
from talkcue.live.audience.screen import Bookmark, Screen
from talkcue.live.audience.transcript import MOST_SENTENCES, ShownSentence

_MOST_LISTED = 100
_AWAITED_S = 24 * 3600  # after an address last had a reader, for which one may only be asleep
_RENEW_S = 600  # between notes that it has one

_Line = tuple[str, list[ShownSentence]]  # a language, and its sentences that are new or have changed


@dataclass(frozen=True, slots=True)
class ListedTalk:
    """What the screen showed from one start of Talkcue, or one clearing, to the next."""

    id: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{16}$")]
    was_cleared: bool  # of all that came before


@dataclass(frozen=True, slots=True)
class _Listing:
    talks: tuple[ListedTalk, ...] = ()
    read_at: float = 0  # in seconds since the epoch


class Journal:
    """For the page at `address`. One thread calls `write`. The captions go on if the disk fails."""

    def __init__(self, folder: Path, address: str) -> None:
        self._folder = folder
        self._listing_path = folder / f"{hashlib.sha256(address.encode()).hexdigest()[:16]}.json"
        self._listing = _Listing()
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            self._listing = msgspec.json.decode(self._listing_path.read_bytes(), type=_Listing)
        self._talk = ""
        self._mask: Mask | None = None
        self._bookmarks: dict[str, Bookmark] = {}
        self._read_once = lru_cache(8)(self._read)
        self._reading = threading.Lock()  # after a restart, a whole room asks for the same talk at once

    def write(self, screen: Screen, *, has_reader: bool) -> None:
        """Add what has changed. A talk that has been cleared from the screen is deleted.

        With a new mask the file starts afresh, since its earlier lines hold the words that are now masked.
        """
        now, read_at = time.time(), self._listing.read_at
        if not has_reader and now - read_at > _AWAITED_S:  # nobody could ask for it
            return
        with suppress(OSError):
            if screen.talk != self._talk or screen.mask is not self._mask:
                self._talk, self._mask, self._bookmarks = screen.talk, screen.mask, {}
                self._list(ListedTalk(self._talk, screen.was_cleared), now if has_reader else read_at)
                self._path(self._talk).unlink(missing_ok=True)
            elif has_reader and now - read_at > _RENEW_S:
                self._list(self._listing.talks[-1], now)
            for language in screen.languages:
                bookmark = self._bookmarks.get(language)
                update = screen.update_since(language, bookmark or Bookmark())
                if update.bookmark.talk == self._talk and (update.sentences or bookmark is None):
                    self._append((language, list(update.sentences)))
                    self._bookmarks[language] = update.bookmark

    def talks_since(self, known: Sequence[str]) -> Sequence[ListedTalk]:
        """Return the talks from the first of these on, except any that were cleared from the screen."""
        talks = self._listing.talks
        first = next((at for at, talk in enumerate(talks) if talk.id in known), len(talks))
        return talks[max([first, *(at for at, talk in enumerate(talks) if talk.was_cleared)]) :]

    def read(self, talk: str) -> dict[str, Sequence[ShownSentence]]:
        """Return an earlier talk's sentences by language, the spoken one first, or nothing if it is gone."""
        with self._reading:
            return self._read_once(talk)

    def _list(self, talk: ListedTalk, read_at: float) -> None:
        earlier = [each for each in self._listing.talks if each.id != talk.id]
        self._listing = _Listing((*earlier[-_MOST_LISTED:], talk), read_at)
        for each in earlier if talk.was_cleared else ():
            self._path(each.id).unlink(missing_ok=True)
        self._folder.mkdir(parents=True, exist_ok=True)
        with suppress(TalkcueError), replacing(self._listing_path) as aside:
            aside.write_bytes(msgspec.json.encode(self._listing))

    def _append(self, line: _Line) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._path(self._talk)
        path.touch(0o600)
        with path.open("ab") as file:
            file.write(b"\n" + msgspec.json.encode(line))

    def _read(self, talk: str) -> dict[str, Sequence[ShownSentence]]:
        latest: dict[str, dict[int, ShownSentence]] = {}
        with suppress(OSError), self._path(talk).open("rb") as file:
            for line in file:
                with suppress(msgspec.DecodeError, UnicodeError):  # a crash may have cut it short
                    language, sentences = msgspec.json.decode(line, type=_Line)
                    latest.setdefault(language, {}).update({each.number: each for each in sentences})
        return {language: list(each.values())[-MOST_SENTENCES:] for language, each in latest.items()}

    def _path(self, talk: str) -> Path:
        return self._folder / f"{talk}.jsonl"
