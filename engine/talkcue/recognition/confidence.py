"""Turns a decoder's scores into the probability that a word is right.

A model's own posteriors are overconfident, so each back end weighs them with other features in a logistic
regression of its own.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Calibration:
    """A logistic regression, with one weight for each feature of a word."""

    intercept: float
    weights: Sequence[float]

    def confidence(self, features: Sequence[float]) -> float:
        """Return the probability that a word with these features is right."""
        weighted = sum(weight * value for weight, value in zip(self.weights, features, strict=True))
        return 1 / (1 + math.exp(-(self.intercept + weighted)))


def log_odds_of(probability: float) -> float:
    """Return the logit of a probability, which is finite even for 0 and 1."""
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))
