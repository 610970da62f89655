"""How sure the model is of each word of a translation."""

import math
import statistics
from collections.abc import Iterable, Sequence

from talkcue.job import Job
from talkcue.text.diff import Matching, equal_blocks
from talkcue.text.words import word_texts
from talkcue.translate.model import Hypothesis, TranslationScoring


def word_confidences(
    text: str, scored_parts: Iterable[Hypothesis], term_spans: Sequence[tuple[int, int]] = ()
) -> tuple[float | None, ...]:
    """Return the probability of each word's tokens, for the words of `word_texts(text)`.

    Words and tokens are aligned by their letters alone, since typography has changed the punctuation. A word
    that the model did not write has no confidence, nor has one in `term_spans`, which the glossary chose.
    """
    model_letters, letter_scores = _scores_by_letter(scored_parts)
    words = [_letters(word) for word in word_texts(text)]
    word_of_letter = [index for index, word in enumerate(words) for _letter in word]
    word_scores: dict[int, float] = {}
    for block in equal_blocks(model_letters, "".join(words), Matching.FEWEST_EDITS):
        for index, score in zip(word_of_letter[block.new], letter_scores[block.old], strict=True):
            word_scores[index] = word_scores.get(index, 0.0) + score
    for start, end in term_spans:
        for index in word_of_letter[len(_letters(text[:start])) : len(_letters(text[:end]))]:
            word_scores.pop(index, None)
    confidences = {index: round(math.exp(score), 3) for index, score in word_scores.items()}
    return tuple(map(confidences.get, range(len(words))))


def source_support(
    source: str, translation: str, spans: Iterable[tuple[int, int]], scoring: TranslationScoring
) -> list[float]:
    """Return how much likelier the source makes each span of its translation, in nats for each letter.

    This is their pointwise mutual information. The probability alone would count rare words against a text.
    """
    with_source, without = scoring.score([source, ""], [translation, translation], Job())
    model_letters, scores = _scores_by_letter([with_source])
    gains = [score - usual for score, usual in zip(scores, _scores_by_letter([without])[1], strict=True)]
    # The model's letters are the text's, except for the few that it cannot spell.
    stretch = len(model_letters) / max(len(_letters(translation)), 1)
    edges = ([round(stretch * len(_letters(translation[:at]))) for at in span] for span in spans)
    return [statistics.fmean(gains[first:last] or [0]) for first, last in edges]


def _scores_by_letter(hypotheses: Iterable[Hypothesis]) -> tuple[str, list[float]]:
    """Return the tokens' letters, and for each letter an even share of its token's log probability."""
    all_letters = ""
    scores: list[float] = []
    for hypothesis in hypotheses:
        for token, score in zip(hypothesis.tokens, hypothesis.token_scores, strict=True):
            letters = "" if token == "<unk>" else _letters(token)
            all_letters += letters
            scores += [score / len(letters) for _letter in letters]
    return all_letters, scores


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
