"""All that the search knows of an acoustic model."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]

CANDIDATES = 16  # tokens scored for each hypothesis; the rest are too unlikely for any graph to raise


class Scorer(Protocol):
    """Scores for a batch of encoded windows. Frames are numbered through the batch, window after window.

    The scorer keeps its history states in numbered slots. Slot 0 precedes any token.
    """

    @property
    def lengths(self) -> Sequence[int]:
        """Frames in each window."""

    @property
    def blank(self) -> int:
        """The token that says nothing."""

    def extend(self, parents: Indices, tokens: Indices, slots: Indices) -> None:
        """Store in `slots`, which ascend, the histories that follow `parents` by `tokens`."""

    def score(self, frames: Indices, slots: Indices) -> tuple[Indices, Floats, Floats]:
        """Return a row for each pair: tokens, their log probabilities, and those of durations 0, 1, 2, …"""


class EncoderStream(Protocol):
    """Encodes a window that grows at its end and is cut at its start."""

    def encode(self, window: Floats, first: int) -> Scorer:
        """Return a scorer for the window's frames from `first` on. Frozen frames are not encoded again."""

    def scorer_opener(self) -> Callable[[], Scorer]:
        """Return a function that gives a scorer for all of the last window, also after later ones."""

    def voices(self) -> Floats:
        """Return [frame, channel] for the last window, to tell voices apart. It may have no channels."""

    def settle(self, tokens: Sequence[int]) -> None:
        """Add the tokens to the history that later scorers have in slot 0."""

    def move(self, frozen: int, dropped: int) -> None:
        """Freeze the first `frozen` frames of the last window. The next starts `dropped` frames later."""


class AcousticModel(Protocol):
    """A network that turns audio into scores for a lattice search."""

    @property
    def batch_size(self) -> int:
        """How many windows are best encoded together."""

    @property
    def workers(self) -> int:
        """How many threads may usefully work on a batch each."""

    def encode(self, windows: Sequence[Floats]) -> Scorer:
        """Return a scorer for windows of 16 kHz samples, each a whole number of frames long."""

    def encode_with_voices(self, windows: Sequence[Floats]) -> tuple[Scorer, list[Floats]]:
        """Return the same, and for each window a [frame, channel] array that tells voices apart."""

    def stream(self) -> EncoderStream:
        """Return an encoder for live audio."""
