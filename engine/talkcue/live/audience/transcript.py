"""One language's sentences as the audience may read them: masked, and open to correction."""

import sys
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile
from typing import NamedTuple

from talkcue.document.model import Word
from talkcue.live.audience.mask import Mask
from talkcue.text.sentences import ends_sentence

MOST_SENTENCES = 3000  # some four hours of speech
_LONGEST_SENTENCE = 120  # words, so that speech without a full stop does not make each update dearer


@dataclass(frozen=True, slots=True)
class ShownSentence:
    """A sentence or a typed message, as far as it may be shown. The fields' names are read by the page."""

    number: int
    text: str  # with a line break wherever another speaker begins
    is_message: bool
    is_finished: bool


class ShownWord(NamedTuple):
    number: int  # never less than that of the word before, and the same however earlier words are corrected
    text: str  # with the space or the line break before it
    is_committed: bool


class _Word(NamedTuple):
    """A word before it is masked."""

    id: int
    number: int
    text: str


@dataclass(slots=True)
class _Sentence:
    number: int
    is_message: bool = False
    is_closed: bool = False  # no more words are added to it
    words: list[_Word] = field(default_factory=list)
    shown: tuple[str, ...] = ()  # masked, and without the last words if those are held back

    def as_shown(self) -> ShownSentence:
        is_finished = self.is_closed and len(self.shown) == len(self.words)
        return ShownSentence(self.number, "".join(self.shown), self.is_message, is_finished)


def with_spacing(words: Sequence[Word]) -> list[str]:
    """Return each word's text after the space that precedes it, as a mask takes words."""
    return [word.spacing + word.text for word in words]


class Transcript:
    """Masks only around each change, so that its cost does not grow with the talk."""

    def __init__(self, language: str, mask: Mask, first_word_number: int = 0) -> None:
        self.revision = 0  # grows whenever what is shown changes
        self.next_word_number = first_word_number
        self.shown_tentative: tuple[str, ...] = ()
        self.has_had_speech = False
        self._language = language
        self._mask = mask
        self._sentences: list[_Sentence] = []
        self._tentative: list[str] = []
        self._is_over = False  # no word will follow, so none is held back
        self._changes: OrderedDict[int, tuple[int, ShownSentence]] = OrderedDict()  # by number, latest last

    def set_mask(self, mask: Mask) -> None:
        self._mask = mask
        self._mask_around(0, len(self._sentences))

    def add(self, committed: Sequence[Word], tentative: Sequence[Word]) -> bool:
        """Add committed words, and replace the tentative ones. Return whether anything is new."""
        if not committed and with_spacing(tentative) == self._tentative:
            return False
        self.has_had_speech = True
        first = max(len(self._sentences) - 1, 0)
        for word in committed:
            if word.spacing == "\n":
                self._close_sentence()
            if not self._sentences or self._sentences[-1].is_closed:
                self._open_sentence()
            sentence = self._sentences[-1]
            sentence.words += self._numbered([word])
            is_too_long = len(sentence.words) >= _LONGEST_SENTENCE
            sentence.is_closed = is_too_long or ends_sentence(word.text, "The", self._language)
        self._tentative = with_spacing(tentative)
        self._mask_around(first, len(self._sentences))
        self._forget_oldest()
        return True

    def add_message(self, words: Sequence[Word]) -> None:
        self._close_sentence()
        self._open_sentence(is_message=True).words += self._numbered(words)
        self._mask_around(max(len(self._sentences) - 2, 0), len(self._sentences))
        self._forget_oldest()

    def set_over(self, is_over: bool) -> None:
        """Say whether the talk is over, which ends its last sentence and shows what was held back."""
        self._is_over = is_over
        if is_over:
            self._close_sentence()
        self._mask_around(max(len(self._sentences) - 1, 0), len(self._sentences))

    def revise(self, word_ids: Sequence[int], words: Sequence[Word]) -> bool:
        """Put the words in place of those with these ids. Return whether any of those was found."""
        places = self._places_of(word_ids)
        if not places:
            return False
        old = [self._sentences[index].words[at] for index, at in places]
        texts = with_spacing(words)
        if words and old[0].text.startswith("\n"):
            texts[0] = "\n" + words[0].text
        for index, at in reversed(places):
            del self._sentences[index].words[at]
        first, at = places[0]
        self._sentences[first].words[at:at] = [
            _Word(word.id, old[min(count, len(old) - 1)].number, text)
            for count, (word, text) in enumerate(zip(words, texts, strict=True))
        ]
        self._mask_around(first, places[-1][0] + 1)
        return True

    def start_line(self, word_id: int) -> None:
        for index, at in self._places_of([word_id]):
            words = self._sentences[index].words
            words[at] = words[at]._replace(text="\n" + words[at].text.lstrip())
            self._mask_around(index, index + 1)

    def changed_since(self, revision: int) -> list[ShownSentence]:
        """Return the sentences that are new or different since then, in the order of the talk."""
        changes = takewhile(lambda change: change[0] > revision, reversed(self._changes.values()))
        return sorted((sentence for _revision, sentence in changes), key=lambda sentence: sentence.number)

    def last_words(self, count: int) -> list[ShownWord]:
        """Return the last words that may be shown. A message stands on lines of its own."""
        words: list[ShownWord] = [
            ShownWord(number, text, False)
            for number, text in enumerate(self.shown_tentative, self.next_word_number)
        ]
        for sentence in reversed(self._sentences):
            if len(words) >= count:
                break
            own = [
                ShownWord(word.number, text, True)
                for word, text in zip(sentence.words, sentence.shown, strict=False)
            ]
            words = _on_new_line(own) + _on_new_line(words) if sentence.is_message else own + words
        return words[-count:]

    def end_of_speech(self) -> int:
        """Return the number after that of the last committed word on show that is not in a message."""
        spoken = (each for each in reversed(self._sentences) if each.shown and not each.is_message)
        return next((each.words[len(each.shown) - 1].number + 1 for each in spoken), 0)

    def _open_sentence(self, *, is_message: bool = False) -> _Sentence:
        number = self._sentences[-1].number + 1 if self._sentences else 0
        self._sentences.append(_Sentence(number, is_message, is_closed=is_message))
        return self._sentences[-1]

    def _close_sentence(self) -> None:
        if self._sentences:
            self._sentences[-1].is_closed = True

    def _numbered(self, words: Sequence[Word]) -> list[_Word]:
        first = self.next_word_number
        self.next_word_number += len(words)
        return [
            _Word(word.id, at, sys.intern(word.spacing + word.text)) for at, word in enumerate(words, first)
        ]

    def _forget_oldest(self) -> None:
        while len(self._sentences) > MOST_SENTENCES:
            del self._changes[self._sentences.pop(0).number]

    def _places_of(self, word_ids: Sequence[int]) -> list[tuple[int, int]]:
        """Return each word's sentence and its place in it. The search starts at the end, where most are."""
        wanted = set(word_ids)
        backwards = (
            (index, at)
            for index in reversed(range(len(self._sentences)))
            for at, word in enumerate(self._sentences[index].words)
            if word.id in wanted
        )
        return sorted(islice(backwards, len(wanted)))

    def _mask_around(self, start: int, end: int) -> None:
        """Mask the sentences in this range, and those near enough to share a phrase with them."""
        start, end = self._within_reach(start, end)
        context_start, context_end = self._within_reach(start, end)
        context = self._sentences[context_start:context_end]
        speech = [word.text for sentence in context if not sentence.is_message for word in sentence.words]
        shown = self._shown_speech(speech, is_at_end=context_end == len(self._sentences))
        for index, sentence in enumerate(context, context_start):
            if sentence.is_message:
                words = self._mask.mask_words([word.text for word in sentence.words])
            else:
                words = tuple(islice(shown, len(sentence.words)))
            if start <= index < end:
                sentence.shown = tuple(map(sys.intern, words))  # a long talk holds each spelling once
                self._note_change(sentence.as_shown())

    def _shown_speech(self, committed: list[str], *, is_at_end: bool) -> Iterator[str]:
        """Return what may be shown of the words. At the end of the talk, mask the tentative ones too."""
        if not is_at_end:
            return iter(self._mask.mask_words(committed))
        if self._is_over:
            shown = self._mask.mask_words(committed)
        else:
            shown = self._mask.shown_words([*committed, *self._tentative], len(committed))
        if shown[len(committed) :] != self.shown_tentative:
            self.shown_tentative = shown[len(committed) :]
            self.revision += 1
        return iter(shown)

    def _within_reach(self, start: int, end: int) -> tuple[int, int]:
        before, after = range(start - 1, -1, -1), range(end, len(self._sentences))
        return start - self._count_within_reach(before), end + self._count_within_reach(after)

    def _count_within_reach(self, indices: range) -> int:
        """Count the sentences that it takes to hold as many spoken words as a phrase can reach over."""
        word_count = 0
        for count, index in enumerate(indices):
            if word_count >= self._mask.reach_in_words:
                return count
            if not self._sentences[index].is_message:
                word_count += len(self._sentences[index].words)
        return len(indices)

    def _note_change(self, sentence: ShownSentence) -> None:
        _revision, before = self._changes.get(sentence.number, (0, None))
        if sentence != before:
            self.revision += 1
            self._changes[sentence.number] = (self.revision, sentence)
            self._changes.move_to_end(sentence.number)


def _on_new_line(words: list[ShownWord]) -> list[ShownWord]:
    return [words[0]._replace(text="\n" + words[0].text.lstrip()), *words[1:]] if words else []
