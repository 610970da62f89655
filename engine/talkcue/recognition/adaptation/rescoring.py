"""Chooses among a doubtful word's alternatives by how the person's own text is worded.

This is discriminative rescoring of the confusion network (Roark et al. 2007), with a few dense features. The
speech model knows the language at large, so the person's n-grams count beside general word frequencies.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from talkcue.document.alternatives import without_broken_alternatives
from talkcue.document.ids import new_id
from talkcue.document.model import Alternative, Word, text_of, visible_words
from talkcue.lm.model import Ngram, ngrams_of, words_in
from talkcue.punctuation.writing import as_sentence_start
from talkcue.recognition.adaptation.model import Wording
from talkcue.recognition.confidence import Calibration
from talkcue.recognition.hypothesis import split_marks
from talkcue.recognition.replacement import FLAGGED_CONFIDENCE, replacement_words
from talkcue.text.negation import negates
from talkcue.text.word_frequencies import WordFrequencies, word_frequencies

ORDER = 3

_MIN_PROBABILITY = 0.005  # of an alternative that is considered
_LETTER_WORD_SHARE = 1e-3  # of general text, which "a" and "I" have, and a mere letter has not
_MIN_PREFERENCE = 0.65  # on talks of another kind, even odds changed twice as many words and mended no more
_OWN_TEXT_WEIGHT = 0.6  # in the mixture with general word frequencies


class AlternativeFeatures(NamedTuple):
    """What speaks for an alternative, against the recognised words. All but the last are logarithms."""

    probability: float  # of the alternative
    confidence: float  # the least in any of the recognised words
    general: float  # how much commoner its words are in the language at large
    own: float  # how much likelier it is among its neighbours, going by the person's text too
    habit: float  # one more than the times that the person made this very change
    fewer_words: float


# The probability that the alternative is the better, from `benchmarks/adaptation.py --fit`. Fitting it to
# each person's talks made more errors, even with half an hour of them.
PREFERENCE = Calibration(-0.81, AlternativeFeatures(0.36, -1.58, -0.15, 0.19, 0.76, -0.08))


class Rival(NamedTuple):
    """An alternative to the words of a sentence from `start` on."""

    start: int
    alternative: Alternative
    features: AlternativeFeatures

    @property
    def end(self) -> int:
        return self.start + self.alternative.span

    @property
    def preference(self) -> float:
        return PREFERENCE.confidence(self.features)

    @property
    def wins(self) -> bool:
        """Whether it is clearly the likelier, and the person's own talks speak for it."""
        has_support = self.features.own > self.features.general or self.features.habit > 0
        return has_support and self.preference > _MIN_PREFERENCE


def rivals_in(sentence: Sequence[Word], wording: Wording, language: str) -> Iterator[Rival]:
    """Yield the alternatives that wording can speak for.

    It says nothing of a figure or a negation, nor of a word that neither the person nor the language has.
    """
    general = word_frequencies(language)

    def is_known(word: str) -> bool:
        if len(word) == 1 and general.counts:  # the text has any letter, from initials and the like
            return general.share(word) >= _LETTER_WORD_SHARE
        return word in general.counts or (word,) in wording.ngrams.probabilities

    def general_score(words: Sequence[str]) -> float:
        return sum(math.log(general.share(word)) for word in words)

    def own_score(words: Sequence[str]) -> float:
        """Return the words' log probability, as if they started a sentence. Both readings do alike."""
        *within, _end = ngrams_of(words, ORDER)
        return sum(log_probability(ngram, wording, general) for ngram in within)

    for start, word in enumerate(sentence):
        for alternative in word.alternatives:
            end = start + alternative.span
            if alternative.probability < _MIN_PROBABILITY or not start < end <= len(sentence):
                continue
            old, new = lower_case_words(text_of(sentence[start:end])), lower_case_words(alternative.text)
            if old == new or facts_in(old, language) != facts_in(new, language):
                continue
            if not all(is_known(word) for word in new if word not in old):
                continue
            before = lower_case_words(text_of(sentence[:start]))[-ORDER:]
            after = lower_case_words(text_of(sentence[end:]))[: ORDER - 1]
            features = AlternativeFeatures(
                probability=math.log(alternative.probability),
                confidence=math.log(min(each.confidence or 0 for each in sentence[start:end]) + 0.01),
                general=general_score(new) - general_score(old),
                own=own_score([*before, *new, *after]) - own_score([*before, *old, *after]),
                habit=math.log1p(wording.changes.get((" ".join(old), " ".join(new)), 0)),
                fewer_words=len(old) - len(new),
            )
            yield Rival(start, alternative, features)


def rescore(sentence: Sequence[Word], wording: Wording, language: str, kept: Collection[str]) -> list[Word]:
    """Return the sentence with the alternatives that win against its words, flagged for review.

    The `kept` words, which are in lower case, never give way.
    """
    rivals = rivals_in(sentence, wording, language)
    ranked = sorted((rival for rival in rivals if rival.wins), key=lambda rival: -rival.preference)
    changes: dict[int, tuple[int, list[Word]]] = {}  # by their start: their end, and the new words
    taken: set[int] = set()
    for rival in ranked:
        if any(word in kept for word in lower_case_words(text_of(sentence[rival.start : rival.end]))):
            continue
        change = _substitution if rival.alternative.text else _deletion
        places, words = change(sentence, rival, language)
        if words and taken.isdisjoint(places):
            taken.update(places)
            changes[places.start] = places.stop, words
    result = list(sentence)
    for start, (end, words) in sorted(changes.items(), reverse=True):
        result[start:end] = words
    return list(without_broken_alternatives(sentence, result))


def log_probability(ngram: Ngram, wording: Wording, general: WordFrequencies) -> float:
    """Return the natural logarithm of the last word's probability, by the person's text and general text."""
    own = 10 ** wording.ngrams.score(ngram)
    return math.log(_OWN_TEXT_WEIGHT * own + (1 - _OWN_TEXT_WEIGHT) * general.share(ngram[-1]))


def lower_case_words(text: str) -> list[str]:
    """Return the words as the n-gram model has them."""
    return words_in(text.lower())


def facts_in(words: Sequence[str], language: str) -> tuple[list[str], int]:
    """Return the figures among the words, and how many negations they have."""
    figures = [word for word in words if any(map(str.isdigit, word))]
    return figures, sum(negates(word, language) for word in words)


def _substitution(sentence: Sequence[Word], rival: Rival, language: str) -> tuple[range, list[Word]]:
    """Return the places that change, and their new words. The two readings share what they had together."""
    old = sentence[rival.start : rival.end]
    together = min((old[0].confidence or 0) + rival.alternative.probability, 1.0)
    confidence = min(rival.preference * together, FLAGGED_CONFIDENCE)
    words = replacement_words(
        old, rival.alternative.text, confidence, (1 - rival.preference) * together, language
    )
    return range(rival.start, rival.end), words


def _deletion(sentence: Sequence[Word], rival: Rival, language: str) -> tuple[range, list[Word]]:
    """Return the places that change, and their new words, or none if no word would be left.

    A neighbour takes the deleted words' place, so that there is a word to flag and to get them back from.
    """
    deleted = visible_words(sentence[rival.start : rival.end])
    shown = [at for at, word in enumerate(sentence) if not word.hidden]
    earlier, later = [at for at in shown if at < rival.start], [at for at in shown if at >= rival.end]
    mark = split_marks(deleted[-1].text)[1]
    if earlier and (mark or not later):
        neighbour, places = sentence[earlier[-1]], range(earlier[-1], rival.end)
        text = split_marks(neighbour.text)[0] + mark
    elif later:
        neighbour, places = sentence[later[0]], range(rival.start, later[0] + 1)
        text = (
            as_sentence_start(neighbour.text)
            if not earlier and deleted[0].text[:1].isupper()
            else neighbour.text
        )
    else:
        return range(0), []
    confidence = min(neighbour.confidence or 0, FLAGGED_CONFIDENCE)
    former = Alternative(text_of(sentence[places.start : places.stop]), round(1 - confidence, 5))
    spacing = sentence[places.start].spacing
    return places, [
        replace(
            neighbour, id=new_id(), text=text, spacing=spacing, confidence=confidence, alternatives=(former,)
        )
    ]
