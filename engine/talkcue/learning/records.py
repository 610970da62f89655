"""Learns which words the recogniser gets wrong more often, or less often, than its confidence says."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from talkcue.document.model import Word, visible_words
from talkcue.learning.passages import Passage
from talkcue.lm.model import words_in
from talkcue.text.diff import Matching, equal_blocks

_STIFFNESS = 1.5  # of the pull towards no change: the inverse variance of a Gaussian prior
_LEAST_RECORD = 0.1  # a smaller one is not worth keeping
_GREATEST_RECORD = 3.0


class Outcome(NamedTuple):
    """Whether a recognised word is right. A compound has an outcome for each part."""

    word: Word
    key: str
    is_right: bool

    @property
    def confidence(self) -> float:
        return self.word.confidence or 0


def learn_records(passages: Sequence[Passage]) -> dict[str, float]:
    """Return what to add to the log odds of each word: one Newton step of a logistic regression."""
    surplus: defaultdict[str, float] = defaultdict(float)  # how many more were right than was expected
    variance: defaultdict[str, float] = defaultdict(float)
    for passage in passages:
        for outcome in outcomes_in(passage, passage.recognised):
            surplus[outcome.key] += outcome.is_right - outcome.confidence
            variance[outcome.key] += outcome.confidence * (1 - outcome.confidence)
    steps = {key: surplus[key] / (variance[key] + _STIFFNESS) for key in sorted(surplus)}
    return {
        key: round(min(max(step, -_GREATEST_RECORD), _GREATEST_RECORD), 2)
        for key, step in steps.items()
        if abs(step) >= _LEAST_RECORD
    }


def cross_entropy(passage: Passage, words: Iterable[Word]) -> float:
    """Return how badly the confidence of words in the passage's time tells which of them are right."""
    chances = (
        each.confidence if each.is_right else 1 - each.confidence for each in outcomes_in(passage, words)
    )
    return -sum(math.log(max(chance, 1e-4)) for chance in chances)


def outcomes_in(passage: Passage, words: Iterable[Word]) -> Iterator[Outcome]:
    """Yield the outcomes of words in the passage's time."""
    scored = [(word, key) for word in visible_words(words) for key in words_in(word.text)]
    blocks = equal_blocks([key.lower() for _word, key in scored], passage.said, Matching.FEWEST_EDITS)
    right = {at for block in blocks for at in range(block.old_start, block.old_end)}
    return (Outcome(word, key, at in right) for at, (word, key) in enumerate(scored))
