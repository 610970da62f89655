"""Revises the confidence of recognised words by what is known of the person's talks."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from talkcue.document.model import Word
from talkcue.lm.model import START
from talkcue.recognition.adaptation.model import Adaptation, Wording
from talkcue.recognition.adaptation.rescoring import ORDER, log_probability, lower_case_words
from talkcue.recognition.confidence import Calibration, log_odds_of
from talkcue.recognition.formatting.alternatives import with_alternatives_below
from talkcue.text.word_frequencies import word_frequencies

# Of a word's log odds, and its log probability after the words before it. Fitted as `PREFERENCE` is.
BY_WORDING = Calibration(0.76, (0.84, 0.08))


def wording_features(
    sentence: Sequence[Word], wording: Wording, language: str
) -> dict[int, tuple[float, float]]:
    """Return what `BY_WORDING` weighs for each word that is shown, by its id."""
    general, history, features = word_frequencies(language), [START], {}
    for word in sentence:
        if not word.hidden and word.confidence is not None and (keys := lower_case_words(word.text)):
            ngram = (*history[1 - ORDER :], keys[0])
            features[word.id] = log_odds_of(word.confidence), log_probability(ngram, wording, general)
            history += keys
    return features


def recalibrate(
    sentence: Sequence[Word], ids: Collection[int], adaptation: Adaptation, language: str
) -> list[Word]:
    """Return the sentence with a new confidence for the words that have these ids.

    The wording counts only in a language with general word frequencies.
    """
    wording = adaptation.wording if word_frequencies(language).counts else None
    features = wording_features(sentence, wording, language) if wording else {}

    def revised(word: Word) -> Word:
        if word.id not in ids or word.confidence is None:
            return word
        confidence = BY_WORDING.confidence(features[word.id]) if word.id in features else word.confidence
        if record := min(
            (adaptation.records.get(key, 0.0) for key in lower_case_words(word.text)), default=0.0
        ):
            confidence = 1 / (1 + math.exp(-log_odds_of(confidence) - record))
        return word if confidence == word.confidence else _with_confidence(word, confidence)

    return list(map(revised, sentence))


def _with_confidence(word: Word, confidence: float) -> Word:
    """Return the word with that confidence. Its alternatives have at most the probability that it lacks."""
    total = sum(each.probability for each in word.alternatives)
    scale = min(1.0, (1 - confidence) / total) if total else 0
    alternatives = tuple(
        replace(each, probability=round(each.probability * scale, 5)) for each in word.alternatives
    )
    return with_alternatives_below(replace(word, confidence=round(confidence, 4), alternatives=alternatives))
