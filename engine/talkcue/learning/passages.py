"""Pairs a person's sentences with what the recogniser makes of the same speech."""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from talkcue.alignment.matching import Matches, match_words
from talkcue.document.model import Word, text_of, visible_words
from talkcue.learning.material import WrittenSentence
from talkcue.lm.model import words_in
from talkcue.text.diff import Matching, changed_blocks
from talkcue.text.fillers import is_filler
from talkcue.text.numbers import written_forms
from talkcue.text.words import word_texts

_MAX_ERROR_SHARE = 0.5  # of a sentence's words, above which it was reworded or is of something else
_FREE_ERRORS = 1  # on top of that, so that a short sentence may have a misheard name
_MAX_LEFT_OUT_WORDS = 3  # between two sentences; more are speech that the text lacks


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence of the person's, and the recognised words that start in [start_ms, end_ms)."""

    text: str
    said: Sequence[str]  # its `scored_words`
    recognised: Sequence[Word]
    start_ms: int
    end_ms: int

    def errors_in(self, text: str, language: str) -> int:
        """Count the word errors of a text that was recognised in the passage's time."""
        return Levenshtein.distance(self.said, scored_words(text, language))

    def mishearings_in(self, text: str, language: str) -> int:
        """Count those errors that are more than words joined or divided, as "healthcare" is."""
        heard = scored_words(text, language)
        return sum(
            max(block.old_length, block.new_length)
            for block in changed_blocks(heard, self.said, Matching.FEWEST_EDITS)
            if "".join(heard[block.old]) != "".join(self.said[block.new])
        )


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Passages of one recording in order of time, and the recognised sentences that hold their words."""

    passages: Sequence[Passage]
    sentences: Sequence[list[Word]]

    def _place_of(self, word: Word) -> int | None:
        """Return the number of the passage in whose time the word starts, if there is one."""
        start_ms = word.start_ms or 0
        at = bisect.bisect_right(self.passages, start_ms, key=lambda passage: passage.start_ms) - 1
        return at if at >= 0 and start_ms < self.passages[at].end_ms else None

    def shared_out(self, sentences: Sequence[Sequence[Word]]) -> Iterator[tuple[Passage, list[Word]]]:
        """Yield each passage with the words in its time, from a revision of the recognised sentences."""
        words: list[list[Word]] = [[] for _ in self.passages]
        for word in itertools.chain.from_iterable(sentences):
            if (at := self._place_of(word)) is not None:
                words[at].append(word)
        return zip(self.passages, words, strict=True)

    def divided(self, count: int) -> list["Excerpt"]:
        """Return so many consecutive parts, or fewer if there are not passages enough."""
        cuts = dict.fromkeys(len(self.passages) * part // count for part in range(count + 1))
        return [
            excerpt_of(self.passages[start:end], self.sentences) for start, end in itertools.pairwise(cuts)
        ]


def excerpt_of(passages: Sequence[Passage], sentences: Sequence[list[Word]]) -> Excerpt:
    """Return the passages with those of the sentences that they need."""
    needed = {word.sentence for passage in passages for word in passage.recognised}
    return Excerpt(passages, [words for words in sentences if words[0].sentence in needed])


def lower_case_words(text: str) -> list[str]:
    return words_in(text.lower())


def scored_words(text: str, language: str) -> list[str]:
    """Return the words in which errors are counted: without case, marks or fillers, and with digits."""
    texts = [word for word in word_texts(text) if not is_filler(word, language)]
    return [word for rewrite in written_forms(texts, language) for word in lower_case_words(rewrite.text)]


def align(written: Sequence[WrittenSentence], recognised: Sequence[list[Word]], language: str) -> Excerpt:
    """Return the checked sentences that match the recognised ones well enough to learn from."""
    words = [word for sentence in recognised for word in visible_words(sentence)]
    tokens = [(key, at) for at, word in enumerate(words) for key in lower_case_words(word.text)]
    said = [scored_words(sentence.text, language) for sentence in written]
    lines = [line for line, keys in enumerate(said) for _ in keys]
    matches = match_words([key for keys in said for key in keys], lines, [[key] for key, _ in tokens])
    passages = []
    for line, (first, end) in _token_ranges(matches, lines, len(tokens)):
        first_word, end_word = (tokens[at][1] if at < len(tokens) else len(words) for at in (first, end))
        own = words[first_word:end_word]
        if not (own and written[line].is_checked):
            continue
        passage = Passage(written[line].text, said[line], own, own[0].start_ms or 0, own[-1].end_ms or 0)
        if passage.errors_in(text_of(own), language) <= _MAX_ERROR_SHARE * len(said[line]) + _FREE_ERRORS:
            passages.append(passage)
    return excerpt_of(passages, recognised)


def _token_ranges(
    matches: Matches, lines: Sequence[int], token_count: int
) -> Iterator[tuple[int, tuple[int, int]]]:
    """Yield each matched line with the start and end of its recognised tokens. The ranges do not overlap.

    Unmatched tokens between two lines go first to the unmatched end of the one, and then to the next.
    """
    runs = [list(places) for _, places in itertools.groupby(sorted(matches), lambda place: lines[place])]
    taken = 0
    for run, following in itertools.pairwise([*runs, None]):
        assert run is not None
        line = lines[run[0]]
        head, tail = run[0] - bisect.bisect_left(lines, line), bisect.bisect_right(lines, line) - 1 - run[-1]
        first = matches[run[0]].place
        start = taken if first - taken <= head + _MAX_LEFT_OUT_WORDS else first - head
        limit = matches[following[0]].place if following else token_count
        taken = min(matches[run[-1]].place + 1 + tail, limit)
        yield line, (start, taken)
