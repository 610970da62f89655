"""Keeps the voice in each frame of a recording, from its recognition until its speakers are found."""

import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talkcue.acoustic.scorer import Floats, Indices
from talkcue.media.audio import STEP_MS
from talkcue.media.windows import Window

_LONGEST_SPAN_MS = 2000  # one that starts earlier than this before a window is not looked for in it


class _Frames(NamedTuple):
    middles_ms: Indices
    voices: NDArray[np.float16]  # [frame, channel]


class VoiceTrack:
    """The frames of the encoded windows, which take 23 MB for an hour of speech. Any thread may use it."""

    def __init__(self) -> None:
        self._windows: dict[tuple[int, int], _Frames] = {}  # by first and last step
        self._lock = threading.Lock()

    def record(self, window: Window, voices: Floats) -> None:
        """Keep those of a window's frames that are its own, and not a neighbour's."""
        heard_ms = (np.arange(len(voices)) + 0.5) * len(window.kept) * STEP_MS / len(voices)
        steps, within_ms = np.divmod(heard_ms.astype(np.int64), STEP_MS)
        is_own = (window.start <= window.kept[steps]) & (window.kept[steps] < window.end)
        if is_own.any():
            middles_ms = window.kept[steps] * STEP_MS + within_ms
            with self._lock:
                self._windows[window.start, window.end] = _Frames(
                    middles_ms[is_own], voices[is_own].astype(np.float16)
                )

    def means(self, starts_ms: Indices, ends_ms: Indices) -> tuple[Floats, Floats]:
        """Return the mean voice during each span, and over how many frames. The starts must not descend.

        A span takes its frames from the longest window that has any, since that was heard best.
        """
        with self._lock:
            windows = sorted(self._windows.values(), key=lambda frames: -len(frames.middles_ms))
        channels = windows[0].voices.shape[1] if windows else 0
        means, counts = np.zeros((len(starts_ms), channels), np.float32), np.zeros(len(starts_ms), np.float32)
        for middles_ms, voices in windows:
            first, end = np.searchsorted(starts_ms, [middles_ms[0] - _LONGEST_SPAN_MS, middles_ms[-1] + 1])
            near = np.arange(first, end)
            lows, highs = np.searchsorted(middles_ms, [starts_ms[near], ends_ms[near]])
            is_new = (lows < highs) & (counts[near] == 0)
            spans, lows, highs = near[is_new], lows[is_new], highs[is_new]
            sums = np.pad(voices.astype(np.float32).cumsum(axis=0), ((1, 0), (0, 0)))
            counts[spans] = highs - lows
            means[spans] = (sums[highs] - sums[lows]) / counts[spans, None]
        return means, counts
