"""Revises the confidence of recognised words by their record in the person's talks."""

import math
from collections.abc import Mapping
from dataclasses import replace

from talkcue.document.model import Word
from talkcue.lm.model import words_in
from talkcue.recognition.confidence import log_odds_of
from talkcue.recognition.formatting.alternatives import with_alternatives_below


def recalibrated(word: Word, records: Mapping[str, float]) -> Word:
    """Return the word with its record added to its log odds. A compound has the worst record of its parts."""
    record = min((records.get(key, 0.0) for key in words_in(word.text)), default=0.0)
    if not record or word.confidence is None:
        return word
    return _with_confidence(word, 1 / (1 + math.exp(-log_odds_of(word.confidence) - record)))


def _with_confidence(word: Word, confidence: float) -> Word:
    """Return the word with that confidence. Its alternatives have at most the probability that it lacks."""
    total = sum(each.probability for each in word.alternatives)
    scale = min(1.0, (1 - confidence) / total) if total else 0
    alternatives = tuple(
        replace(each, probability=round(each.probability * scale, 5)) for each in word.alternatives
    )
    return with_alternatives_below(replace(word, confidence=round(confidence, 4), alternatives=alternatives))
