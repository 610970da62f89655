"""Weighs the edits of a confusion network with a language model, and tells how well the chosen words read.

It judges only edits that put words in place of as many others. It would otherwise drop the repeats and slips
that were really said, and choose between two ways to write one number.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise

from talkcue.recognition.backends.protocol import TextScorer
from talkcue.recognition.ensemble.align import PivotEdit
from talkcue.recognition.hypothesis import WordHypothesis, split_marks

_WEIGHT = 0.2  # where the acoustic model's is 1
_GREATEST_GAIN = 10.0  # in nats, either way, so that it cannot overrule what was clearly heard
_WORDS_BEFORE, _WORDS_AFTER = 20, 3  # that it reads around an edit
_PASSAGE_WORDS = 100  # whose wording is scored at once
_LEAST_LOG_PROBABILITY = -15.0  # of a word, so that a name is not doubted without limit

GREATEST_FACTOR = math.exp(_WEIGHT * _GREATEST_GAIN)


def is_for_language_model(pivot: Sequence[WordHypothesis], edit: PivotEdit) -> bool:
    """Return whether the edit keeps the number of words, and has no digit on either side."""
    replaced = [word.spelling for word in pivot[edit.start : edit.end]]
    has_digits = any(map(str.isdigit, "".join([*replaced, *edit.spellings])))
    return len(replaced) == len(edit.spellings) and not has_digits


def language_model_factors(
    pivot: Sequence[WordHypothesis], edits: Mapping[PivotEdit, Sequence[str]], score: TextScorer
) -> dict[PivotEdit, float]:
    """Return what each edit's probability is to be multiplied by. `edits` has the words as written."""
    pairs = {
        edit: (
            _in_context(pivot, edit, [word.text for word in pivot[edit.start : edit.end]]),
            _in_context(pivot, edit, [split_marks(text)[0] for text in texts]),
        )
        for edit, texts in edits.items()
    }
    passages = list(dict.fromkeys(passage for pair in pairs.values() for passage in pair))
    scores = dict(zip(passages, map(sum, score(passages)), strict=True)) if passages else {}
    gains = {edit: scores[edited] - scores[original] for edit, (original, edited) in pairs.items()}
    return {
        edit: math.exp(_WEIGHT * max(-_GREATEST_GAIN, min(gain, _GREATEST_GAIN)))
        for edit, gain in gains.items()
    }


def wording_scores(words: Sequence[WordHypothesis], score: TextScorer) -> list[float]:
    """Return the mean log probability of each word and the next. A wrong word makes both unlikely."""
    scores: list[float] = []
    for start in range(0, len(words), _PASSAGE_WORDS):
        first = max(start - _WORDS_BEFORE, 0)
        passage = words[first : start + _PASSAGE_WORDS]
        (of_pieces,) = score([_pieces([word.text for word in passage], passage)])
        scores += (max(each, _LEAST_LOG_PROBABILITY) for each in of_pieces[2 * (start - first) :: 2])
    return [(own + following) / 2 for own, following in pairwise([*scores, *scores[-1:]])]


def _in_context(pivot: Sequence[WordHypothesis], edit: PivotEdit, texts: Sequence[str]) -> tuple[str, ...]:
    """Return the passage around the edit with these words in its place. The pivot's punctuation stays."""
    first = max(edit.start - _WORDS_BEFORE, 0)
    around = pivot[first : edit.end + _WORDS_AFTER]
    written = [word.text for word in around]
    written[edit.start - first : edit.end - first] = texts
    return _pieces(written, around)


def _pieces(texts: Sequence[str], words: Sequence[WordHypothesis]) -> tuple[str, ...]:
    """Return a passage with two pieces for each word: the text in its place, and its punctuation."""
    spaced = [texts[0], *(f" {text}" for text in texts[1:])]
    return tuple(chain.from_iterable(zip(spaced, (word.mark for word in words), strict=True)))
