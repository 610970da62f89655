"""Weighs the evidence for the mark after each recognised word: lattice, pause and text model.

A conditional logit with a few coefficients, which `benchmarks/punctuation.py` fits.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talkcue.punctuation.labels import Mark

Table = NDArray[np.float64]

_LIKELY_ENOUGH = 0.37  # F1 is highest when a mark is written from a probability of about half the F1
_STOP_COST = 0.2  # nats; a wrong stop also brings a wrong capital, and parts what is translated together
_FLOOR = 0.01  # added to the lattice's shares, since the beam prunes the small ones
_SILENT_WORDS = 50  # without any mark, after which the acoustic model is taken to have given them up


class Boundary(NamedTuple):
    """What is known of the place after a word."""

    shares: Sequence[float]  # of the lattice, for each Mark
    pause_ms: int
    joins: bool  # "and" follows, before which the models put more commas than transcribers do


class Weights(NamedTuple):
    lattice: float
    text: float
    pause_comma: float
    pause_stop: float
    joining_comma: float
    comma: float
    stop: float
    question: float


WITH_TEXT = Weights(0.68, 0.25, 0.46, 0.93, -0.49, -0.55, -1.03, -1.58)
WITHOUT_TEXT = Weights(0.93, 0, 0.48, 0.84, 0, -0.56, -0.98, -1.82)


def features(boundaries: Sequence[Boundary], text: Table | None) -> Table:
    """[word, mark, weight]. `text` holds the text model's log probabilities."""
    shares = np.array([boundary.shares for boundary in boundaries], float)
    pause = np.log1p(np.clip([boundary.pause_ms for boundary in boundaries], 0, 3000) / 200)[:, None]
    joins = np.array([boundary.joins for boundary in boundaries])[:, None]
    if text is None:
        text = np.zeros_like(shares)
    else:
        edges = [-1, *np.flatnonzero(shares[:, Mark.NONE] < 0.5), len(shares)]
        for low, high in itertools.pairwise(edges):
            if high - low > _SILENT_WORDS:
                shares[low + 1 : high] = (shares[low + 1 : high] + np.exp(text[low + 1 : high])) / 2
    comma, stop, question = np.eye(len(Mark))[1:]
    columns = [np.log(shares + _FLOOR), text, pause * comma, pause * (stop + question), joins * comma]
    return np.stack(np.broadcast_arrays(*columns, comma, stop, question), axis=-1)


def mark_scores(boundaries: Sequence[Boundary], text: Table | None) -> Table:
    """Each mark's log probability less its cost, and in the first column what a mark must beat."""
    scores: Table = features(boundaries, text) @ np.array(WITHOUT_TEXT if text is None else WITH_TEXT)
    scores -= np.logaddexp.reduce(scores, axis=1, keepdims=True)
    scores[:, Mark.NONE] = np.log(_LIKELY_ENOUGH)
    scores[:, Mark.STOP :] -= _STOP_COST
    return scores
