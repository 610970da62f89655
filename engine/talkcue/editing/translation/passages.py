"""Divides a translation and its source into passages, which are the smallest pieces that say the same.

A passage is usually one sentence. But translators join and divide sentences, and the words of an imported
file are given to the source's sentences only by their times, so a sentence's edges may be a few words out.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from talkcue.document.model import Cue, Document, Sentence, Word, text_of, visible_words
from talkcue.text.sentences import ends_sentence, is_label
from talkcue.text.words import locate_words

_REACH_WORDS = 5  # how far from its expected place a translated sentence may end
_MOST_SENTENCES = 3  # in a passage, so that a translation with no punctuation is still divided
_LEAST_PUNCTUATED_SHARE = 0.5  # below it, a cue's end stands for a full stop, as is usual in Japanese
_LEAST_SHOWN_SHARE = 0.25  # of a source cue's time


class CuePart(NamedTuple):
    """The words of a passage that one cue shows."""

    cue: Cue
    words: tuple[Word, ...]


@dataclass(frozen=True, slots=True)
class Side:
    """A passage in one language."""

    language: str
    parts: tuple[CuePart, ...]

    @property
    def words(self) -> list[Word]:
        return [word for part in self.parts for word in part.words]

    @property
    def text(self) -> str:
        return text_of(self.words)

    def span_of(self, part: CuePart) -> tuple[int, int]:
        """Return where one of the parts starts and ends in `text`."""
        spans = {word.id: (start, end) for start, end, word in locate_words(self.words, self.text)}
        return spans[part.words[0].id][0], spans[part.words[-1].id][1]

    def words_at(self, start: int, end: int) -> list[Word]:
        """Return the words that have any of these characters of `text`."""
        return [
            word for first, last, word in locate_words(self.words, self.text) if first < end and start < last
        ]


@dataclass(frozen=True, slots=True)
class Passage:
    """Whole sentences of the source, and their translation, which may have no words."""

    sentences: tuple[int, ...]
    source: Side
    translation: Side
    unshown: tuple[CuePart, ...]  # the source's parts during which the translation shows nothing

    def __hash__(self) -> int:
        """Hash the ids alone, since each edit looks up every passage of the project."""
        return hash(self.sentences)


def passages_of(document: Document, language: str) -> Iterator[Passage]:
    """Yield the passages of the translation into the language, which hold every sentence of the source."""
    sources = [sentence for sentence in document.source_sentences.values() if sentence.text]
    translations = document.sentences(language)
    placed: list[tuple[Cue, Word]] = []
    expected_ends = []
    for source in sources:
        if translated := translations.get(source.id):
            placed += _placed_words(translated)
        expected_ends.append(len(placed))
    real_ends = _sentence_ends([word for _cue, word in placed], language)
    if len(real_ends) < _LEAST_PUNCTUATED_SHARE * len(set(expected_ends)):
        real_ends |= _cue_ends(placed)

    start, held = 0, []
    for at, source in enumerate(sources):
        held.append(source)
        end = _nearest_end(real_ends, expected_ends, at, start)
        if end is None and len(held) < _MOST_SENTENCES:
            continue
        end = max(expected_ends[at], start) if end is None else end
        spoken = _side(document.settings.language, [each for one in held for each in _placed_words(one)])
        unshown = (part for part in spoken.parts if not is_subtitled(document, language, part.cue))
        ids = tuple(sentence.id for sentence in held)
        yield Passage(ids, spoken, _side(language, placed[start:end]), tuple(unshown))
        start, held = end, []


def is_subtitled(document: Document, language: str, source: Cue) -> bool:
    """Return whether the language has text on the screen for a fair share of the source cue's time."""
    cues = document.cues_between(language, source.start_ms, max(source.end_ms, source.start_ms + 1))
    shared_ms = sum(cue.overlap_ms(source) for cue in cues if cue.text)
    return shared_ms >= _LEAST_SHOWN_SHARE * source.duration_ms


def _placed_words(sentence: Sentence) -> list[tuple[Cue, Word]]:
    return [
        (cue, word)
        for cue in sentence.cues
        for word in visible_words(cue.words)
        if word.sentence == sentence.id
    ]


def _side(language: str, placed: Sequence[tuple[Cue, Word]]) -> Side:
    runs = (list(run) for _id, run in itertools.groupby(placed, lambda each: each[0].id))
    return Side(language, tuple(CuePart(run[0][0], tuple(word for _cue, word in run)) for run in runs))


def _sentence_ends(words: Sequence[Word], language: str) -> set[int]:
    """Return the places between the words at which one sentence or label is over, and the two outer ones."""
    return {0, len(words)} | {
        at
        for at, (word, following) in enumerate(itertools.pairwise(words), 1)
        if ends_sentence(word.text, following.text, language) or is_label(word.text)
    }


def _cue_ends(placed: Sequence[tuple[Cue, Word]]) -> set[int]:
    cue_ids = (cue.id for cue, _word in placed)
    return {at for at, (before, after) in enumerate(itertools.pairwise(cue_ids), 1) if before != after}


def _nearest_end(real_ends: set[int], expected_ends: Sequence[int], at: int, start: int) -> int | None:
    """Return where the translation of sentence `at` ends, or None if it runs on into the next."""
    expected = expected_ends[at]
    following = expected_ends[at + 1] if at + 1 < len(expected_ends) else expected
    if expected in real_ends and expected >= start:
        return expected
    nearby = range(max(expected - _REACH_WORDS, start + 1), expected + _REACH_WORDS + 1)
    own = (end for end in nearby if end in real_ends and abs(end - expected) < abs(end - following))
    return min(own, key=lambda end: abs(end - expected), default=None)
