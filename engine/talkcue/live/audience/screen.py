"""What the audience reads, for any view to draw: the talk in each of its languages, masked."""

import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from talkcue.document.model import Word
from talkcue.languages import is_right_to_left
from talkcue.live.audience.mask import Mask
from talkcue.live.audience.transcript import ShownSentence, Transcript
from talkcue.text.words import words_from

_MOST_WORDS = 200  # more than five lines hold

TalkState = Literal["waiting", "live", "paused", "ended"]


@dataclass(frozen=True, slots=True)
class ScreenStyle:
    """How the captions look. The fields' names are stored with an event, and read by obs.js."""

    shown: Literal["both", "source", "translation"] = "both"
    lines: int = 2  # for each language
    font: str = ""
    size: int = 32  # pixels, in the overlay; a projector scales it to its width
    colour: str = "#ffffff"
    translation_colour: str = "#ffe066"
    background: str = "#000000"
    opacity: int = 80  # of the background, per cent
    hold_s: int = 8  # how long the last words stay; 0 is for ever
    translations: tuple[str, ...] = ()  # which of several are shown; otherwise it is the first

    def languages_shown(self, languages: Sequence[str]) -> list[str]:
        """Return which of a talk's languages are shown. The spoken one comes first in both lists."""
        if len(languages) < 2:
            return list(languages)
        source, *targets = languages
        chosen = [target for target in targets if target in self.translations] or targets[:1]
        return {"both": [source, *chosen], "source": [source], "translation": chosen}[self.shown]


@dataclass(frozen=True, slots=True)
class ScreenText:
    """One language's last words that have not outstayed the hold time. obs.js reads the fields' names."""

    language: str
    right_to_left: bool
    is_translation: bool
    words: tuple[str, ...]  # each with the space before it, or with a line break if it must start a line
    numbers: tuple[int, ...]  # of the words, in order: a word keeps its own, but corrected ones may share one
    committed: int  # how many of the words only a correction can change


@dataclass(frozen=True, slots=True)
class Bookmark:
    """How much of a language's transcript a reader has."""

    talk: str = ""
    revision: int = 0


@dataclass(frozen=True, slots=True)
class TranscriptUpdate:
    """What a reader lacks. If the bookmark names another talk than theirs, that is all of this one."""

    bookmark: Bookmark
    sentences: Sequence[ShownSentence]
    tentative: str
    was_cleared: bool


class Screen:
    """The talk in each language on offer. Any thread may use it, and views poll it.

    A language that is not on offer is ignored, so that a late translation does no harm.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.style = ScreenStyle()
        self.mask = Mask()
        self.mask_revision = 0  # tells a page to ask again for its text from before a restart
        self.on_new_mask: Callable[[], None] = lambda: None  # for whoever has translated a message
        self.languages_read: frozenset[str] = frozenset()  # on the caption page, whose server sets it
        self.talk = secrets.token_hex(8)  # names what is on the screen, until that is cleared
        self.was_cleared = False  # otherwise this may be the rest of a talk from before a restart
        self._clock = clock
        self._changed_at = clock()
        self._state: TalkState = "waiting"
        self._transcripts: dict[str, Transcript] = {}
        self._held_from: dict[str, int] = {}  # the number of the first word that has not outstayed the hold
        self._cached_texts: tuple[ScreenText, ...] | None = None
        self._lock = threading.Lock()

    @property
    def languages(self) -> tuple[str, ...]:
        """The languages on offer, the spoken one first."""
        return tuple(self._transcripts)

    @property
    def state(self) -> TalkState:
        return self._state

    def wanted_languages(self) -> list[str]:
        """Return the translations that the overlay and the projector show, or that someone is reading."""
        languages = self.languages
        wanted = {*self.style.languages_shown(languages), *self.languages_read}
        return [language for language in languages[1:] if language in wanted]

    def set_state(self, state: TalkState) -> None:
        """Say how the talk stands. At its end, words that were held back for the mask are shown."""
        with self._changing():
            self._state = state
            for transcript in self._transcripts.values():
                transcript.set_over(state == "ended")

    def set_mask(self, terms: Iterable[str]) -> None:
        """Mask these terms from now on, and in all that has been shown."""
        mask = Mask(terms)
        with self._changing():
            self.mask = mask
            self.mask_revision += 1
            for transcript in self._transcripts.values():
                transcript.set_mask(mask)
        self.on_new_mask()

    def clear(self, languages: Sequence[str] | None = None) -> None:
        """Remove every word. If `languages` are given, offer those from now on, the spoken one first.

        With `languages`, a screen that has had only messages goes on as it is. So "Back in a minute" after
        a restart does not cost readers their earlier text, and they see that it is taken down.
        """
        with self._changing():
            number = max((each.next_word_number for each in self._transcripts.values()), default=0)
            offered = self.languages if languages is None else languages
            kept = self._transcripts
            if languages is None or any(each.has_had_speech for each in kept.values()):
                self.talk, self.was_cleared, kept = secrets.token_hex(8), True, {}
            self._transcripts = {
                language: kept.get(language) or Transcript(language, self.mask, number)
                for language in offered
            }
            self._held_from = {}

    def show(self, language: str, committed: Sequence[Word], tentative: Sequence[Word]) -> None:
        """Add `committed` words, and put `tentative` in place of the words that were after them.

        A word whose spacing is a line break starts another speaker's line.
        """
        with self._changing():
            transcript = self._transcripts.get(language)
            if transcript and transcript.add(committed, tentative):
                self._changed_at = self._clock()

    def revise(self, language: str, word_ids: Sequence[int], words: Sequence[Word]) -> bool:
        """Put `words` in place of a run of committed words. Return False if the screen no longer has them."""
        with self._changing():
            transcript = self._transcripts.get(language)
            return transcript is not None and transcript.revise(word_ids, words)

    def start_line(self, language: str, word_id: int) -> None:
        """Start another speaker's line at a word that has been committed already."""
        with self._changing():
            if transcript := self._transcripts.get(language):
                transcript.start_line(word_id)

    def announce(self, message: str) -> list[int]:
        """Show a typed message in every language, until speech follows it. Return its words' ids."""
        with self._changing():
            words = words_from(message, next(iter(self._transcripts), ""))
            if words:
                for transcript in self._transcripts.values():
                    transcript.add_message(words)
            return [word.id for word in words]

    def texts(self) -> tuple[ScreenText, ...]:
        """Return each language's last words, the spoken one first."""
        with self._lock:
            if self.style.hold_s > 0 and self._clock() - self._changed_at >= self.style.hold_s:
                self._expire_speech()
            if self._cached_texts is None:
                self._cached_texts = tuple(map(self._text_in, self._transcripts))
            return self._cached_texts

    def update_since(self, language: str, bookmark: Bookmark) -> TranscriptUpdate:
        with self._lock:
            transcript = self._transcripts.get(language)
            if transcript is None:
                return TranscriptUpdate(Bookmark(self.talk), (), "", self.was_cleared)
            sentences = transcript.changed_since(bookmark.revision if bookmark.talk == self.talk else 0)
            tentative = "".join(transcript.shown_tentative)
            reached = Bookmark(self.talk, transcript.revision)
            return TranscriptUpdate(reached, sentences, tentative, self.was_cleared)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            self._cached_texts = None
            yield

    def _expire_speech(self) -> None:
        held_from = {language: each.end_of_speech() for language, each in self._transcripts.items()}
        if held_from != self._held_from:
            self._held_from = held_from
            self._cached_texts = None

    def _text_in(self, language: str) -> ScreenText:
        held_from = self._held_from.get(language, 0)
        words = [
            word for word in self._transcripts[language].last_words(_MOST_WORDS) if word.number >= held_from
        ]
        return ScreenText(
            language,
            is_right_to_left(language),
            is_translation=language != self.languages[0],
            words=tuple(word.text for word in words),
            numbers=tuple(word.number for word in words),
            committed=sum(word.is_committed for word in words),
        )
