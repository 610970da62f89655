"""Finds where another speaker begins, as the words are committed. It does not tell who that is."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from talkcue.acoustic.scorer import Floats
from talkcue.document.model import Word
from talkcue.punctuation.labels import Mark, mark_of
from talkcue.recognition.speakers.clustering import IDENTITY_CHANNELS

_SHORTEST_WORD_MS = 80  # so that it holds a frame
_AHEAD_MS = 700  # of speech after a word that is judged with it, as far as that has been heard
_TURN_WORDS = 25  # the last of the present speaker, with which it is compared
_FEWEST_WORDS = 4  # from which the channels' variances can be told
_VARIANCE_WORDS = 500  # over which they are averaged
_CHANCE_WEIGHT = 1.5  # how much further apart short stretches must be
_PAUSE_MS = 400
_LONG_PAUSE_MS = 1500  # which counts as the end of a sentence

# The distances that start a line. A needless line between sentences costs a reader little.
_BETWEEN_SENTENCES = 0.07
_AT_A_PAUSE = 0.3
_IN_A_MONOLOGUE = 0.2  # more, at most, since a lone speaker's odd sentence is likelier than another speaker

# A monologue is told by its low share of sentences that are unlike the turn before them. Those count too
# that start no line, so that a missed change does not make the next harder to find.
_CONVERSATION_SHARE = 0.6
_FIRST_SHARE = 0.4
_SHARE_SENTENCES = 8  # over which it is averaged


class _Stretch(NamedTuple):
    mean: Floats
    frames: int


class SpeakerChanges:
    """Compares the voice from each word on with the voice before it, in the units of `clustering`.

    `voice` gives the frames between two recent times. A phrase is never cut where it has no pause or mark.
    """

    def __init__(self, voice: Callable[[int, int], Floats]) -> None:
        self._voice = voice
        self._turn: deque[_Stretch] = deque(maxlen=_TURN_WORDS)  # one for each word
        self._last_word: Word | None = None
        self._variances: Floats | float = 0.0  # of a frame, within one speaker's speech
        self._heard_count = 0
        self._unlike_share = _FIRST_SHARE

    def marked(self, committed: Sequence[Word]) -> list[Word]:
        """Return the next words, with a line break as the spacing of any that begins another's turn."""
        words = []
        for word in committed:
            start_ms = word.start_ms or 0
            end_ms = max(word.end_ms or 0, start_ms + _SHORTEST_WORD_MS)
            is_change = self._judge_change(start_ms, end_ms)
            if is_change:
                self._turn.clear()
            self._add_to_turn(self._voice(start_ms, end_ms))
            self._last_word = word
            words.append(replace(word, spacing="\n") if is_change else word)
        return words

    def _judge_change(self, start_ms: int, end_ms: int) -> bool:
        """Return whether this word begins a turn, and bring the share of unlike sentences up to date."""
        if self._last_word is None or not self._turn or self._heard_count < _FEWEST_WORDS:
            return False
        mark, pause_ms = mark_of(self._last_word.text), start_ms - (self._last_word.end_ms or 0)
        if mark is Mark.NONE and pause_ms < _PAUSE_MS:
            return False
        frames = self._voice(start_ms, end_ms + _AHEAD_MS)
        if not frames.size:
            return False
        distance = self._distance_from_turn(frames)
        caution = _IN_A_MONOLOGUE * max(1 - self._unlike_share / _CONVERSATION_SHARE, 0)
        if not mark.ends_sentence and pause_ms < _LONG_PAUSE_MS:
            return distance > _AT_A_PAUSE + caution
        self._unlike_share += ((distance > _BETWEEN_SENTENCES) - self._unlike_share) / _SHARE_SENTENCES
        return distance > _BETWEEN_SENTENCES + caution

    def _distance_from_turn(self, frames: Floats) -> float:
        """Return how far the frames' voice is from the present speaker's, beyond what chance explains."""
        means, counts = zip(*self._turn, strict=True)
        difference = frames.mean(axis=0) - np.average(means, axis=0, weights=counts)
        squares = np.square(difference) / (self._variances + 1e-9)
        # The voice itself and its microphone and seat count alike, although the latter have more channels.
        distance = (squares[:IDENTITY_CHANNELS].mean() + squares[IDENTITY_CHANNELS:].mean()) / 2
        return float(distance - _CHANCE_WEIGHT * (1 / len(frames) + 1 / sum(counts)))

    def _add_to_turn(self, frames: Floats) -> None:
        if not frames.size:
            return
        word = _Stretch(frames.mean(axis=0), len(frames))
        if self._turn:
            before = self._turn[-1]
            variances = np.square(word.mean - before.mean) / (1 / word.frames + 1 / before.frames)
            self._heard_count += 1
            self._variances += (variances - self._variances) / min(self._heard_count, _VARIANCE_WORDS)
        self._turn.append(word)
