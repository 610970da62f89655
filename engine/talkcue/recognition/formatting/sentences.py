"""Writes recognised words out as sentences, as they arrive."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from talkcue.document.ids import new_id
from talkcue.document.model import Origin, Word, visible_words
from talkcue.punctuation.labels import mark_of
from talkcue.punctuation.search import best_marks
from talkcue.punctuation.writing import as_sentence_start, balance_quotes
from talkcue.recognition.formatting.alternatives import format_alternatives, with_alternatives_below
from talkcue.recognition.formatting.casing import inner_case
from talkcue.recognition.formatting.punctuation import boundary_after, mark_scores, with_mark
from talkcue.recognition.formatting.units import WrittenUnit, group_into_units
from talkcue.recognition.formatting.written_variants import without_written_variants
from talkcue.recognition.hypothesis import WordHypothesis
from talkcue.text.words import Spacing, spacing_between

_LONG_SILENCE_MS = 4000  # after which the rest of a sentence is not waited for
_LEAD_IN_MS = 100
_DRAFTED_WITH_ALTERNATIVES = 15  # words, which is what the longest step on a slow computer brings


class _SentenceEnd(NamedTuple):
    place: int  # of the next unit that is shown
    has_stop: bool  # otherwise a long silence has cut the sentence short


class _Draft(NamedTuple):
    """The waiting words as they would be written now."""

    units: Sequence[WrittenUnit]
    words: Sequence[Word]  # one for each unit
    ends: Sequence[_SentenceEnd]  # of the sentences that are finished


class SentenceFormatter:
    """Takes words as they come, and gives out each sentence once the words after it are known."""

    def __init__(self, language: str, verbatim: bool = False) -> None:
        self._language = language
        self._verbatim = verbatim
        self._waiting: list[WordHypothesis] = []
        self._is_after_stop = True
        self._written_ms = 0
        self._last_text = ""  # of the last word that was shown
        self._false_start: Sequence[Word] = ()  # hidden words after the last stop, for the next sentence

    def sentences(self, words: Sequence[WordHypothesis], until_ms: int | None) -> list[list[Word]]:
        """Take the next words, and return the sentences that are now finished.

        All audio up to `until_ms` has been decoded. None is the recording's end, which finishes them all.
        """
        self._waiting += words
        if not self._waiting:
            return []
        is_silent = until_ms is None or until_ms - self._waiting[-1].end_ms >= _LONG_SILENCE_MS
        if not words and not is_silent:
            return []
        draft = self._draft(self._waiting, until_ms)
        sentences = []
        start = 0
        for next_start, has_stop in draft.ends:
            end = next_start
            if has_stop and next_start < len(draft.units):
                end = start + _length_without_false_start(draft.units[start:next_start])
            sentences.append(self._finish_sentence(draft.units[start:end], draft.words[start:end]))
            self._false_start = draft.words[end:next_start]
            self._written_ms = draft.units[next_start - 1].end_ms
            self._is_after_stop = has_stop
            start = next_start
        written_count = sum(len(unit.spoken) for unit in draft.units[:start])
        self._waiting = [] if is_silent else self._waiting[written_count:]
        return sentences

    def draft(self, tentative: Sequence[WordHypothesis], until_ms: int = 0) -> list[Word]:
        """Return the waiting words, and `tentative` after them, as they would be written now.

        Only the last few have alternatives, since live captions have shown the others already.
        """
        spoken = [*self._waiting, *tentative]
        if not spoken:
            return []
        units, words, ends = self._draft(spoken, max(until_ms, spoken[-1].end_ms))
        first = max(len(words) - _DRAFTED_WITH_ALTERNATIVES, 0)
        opens = {0: self._is_after_stop, **dict(ends)}  # by the places at which sentences start
        drafted = list(words[:first])
        for start, end in pairwise([first, *(at for at in opens if at > first), len(words)]):
            run = slice(start, end)
            offering = self._with_alternatives(
                units[run], words[run], starts_sentence=opens.get(start, False)
            )
            drafted += map(with_alternatives_below, without_written_variants(list(offering), self._language))
        return drafted

    def written_until_ms(self, decoded_until_ms: int) -> int:
        """Return a time just before the first word that waits, and after the last that was written."""
        waiting_ms = self._waiting[0].start_ms if self._waiting else decoded_until_ms
        return max(self._written_ms, waiting_ms - _LEAD_IN_MS)

    def _draft(self, spoken: Sequence[WordHypothesis], until_ms: int | None) -> _Draft:
        """Choose the words' case and marks, and where sentences end. The formatter does not change."""
        language = self._language
        units = group_into_units(spoken, language, verbatim=self._verbatim)
        words = [_bare_word(unit) for unit in units]
        shown = [at for at, unit in enumerate(units) if not unit.hidden]
        if not shown:
            return _Draft(units, words, ())
        next_shown = [*shown[1:], len(units)]
        decoded_ms = spoken[-1].end_ms + _LONG_SILENCE_MS if until_ms is None else until_ms
        boundaries = []
        for at, next_at in zip(shown, next_shown, strict=True):
            following = units[next_at] if next_at < len(units) else None
            boundaries.append(
                boundary_after(units[at], units[at + 1 : next_at], following, language, decoded_ms)
            )
        marks = best_marks(mark_scores(boundaries), must_end=until_ms is None)

        ends = []
        is_after_stop, stop_share = self._is_after_stop, float(self._is_after_stop)
        for at, next_at, boundary, mark in zip(shown, next_shown, boundaries, marks, strict=True):
            text = inner_case(units[at], stop_share, language)
            if is_after_stop:
                text = as_sentence_start(text)
            words[at] = replace(words[at], text=with_mark(text, units[at], mark, language))
            is_after_stop, stop_share = mark.ends_sentence, boundary.stop_share
            # A stop after the last word may still change when the next word comes.
            is_settled_stop = mark.ends_sentence and next_at < len(units)
            if is_settled_stop or boundary.pause_ms >= _LONG_SILENCE_MS:
                ends.append(_SentenceEnd(next_at, mark.ends_sentence))
        return _Draft(units, words, ends)

    def _finish_sentence(self, units: Sequence[WrittenUnit], words: Sequence[Word]) -> list[Word]:
        """Return a sentence's words with their spacing and alternatives, after any false start."""
        sentence_id = new_id()
        finished = [
            replace(word, spacing=self._spacing_before(word.text), sentence=sentence_id)
            for word in self._false_start
        ]
        shown_texts = iter(balance_quotes([word.text for word in visible_words(words)]))
        for word in self._with_alternatives(units, words, starts_sentence=self._is_after_stop):
            text = word.text if word.hidden else next(shown_texts)
            finished.append(
                replace(word, text=text, spacing=self._spacing_before(text), sentence=sentence_id)
            )
            if not word.hidden:
                self._last_text = text
        return list(map(with_alternatives_below, without_written_variants(finished, self._language)))

    def _with_alternatives(
        self, units: Sequence[WrittenUnit], words: Sequence[Word], *, starts_sentence: bool
    ) -> Iterator[Word]:
        for at, word in enumerate(words):
            alternatives = format_alternatives(
                units[at:],
                words[at:],
                self._language,
                starts_sentence=starts_sentence,
                verbatim=self._verbatim,
            )
            yield replace(word, alternatives=alternatives)
            starts_sentence = starts_sentence and word.hidden

    def _spacing_before(self, text: str) -> Spacing:
        return spacing_between(self._last_text, text, self._language)


def _length_without_false_start(units: Sequence[WrittenUnit]) -> int:
    """Return how many units are the sentence's own: up to its last shown word, or a filler with its stop."""
    own = (
        at for at, unit in enumerate(units) if not unit.hidden or mark_of(unit.spoken[-1].mark).ends_sentence
    )
    return max(own) + 1


def _bare_word(unit: WrittenUnit) -> Word:
    return Word(
        unit.text,
        start_ms=unit.start_ms,
        end_ms=unit.end_ms,
        confidence=round(math.prod(word.confidence for word in unit.spoken), 4),
        origin=Origin.RECOGNISED,
        hidden=unit.hidden,
        spoken=" ".join(word.text for word in unit.spoken) if unit.is_rewritten else "",
    )
