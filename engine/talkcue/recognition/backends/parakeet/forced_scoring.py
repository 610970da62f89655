"""Scores texts against the encoder's output for a time in a recording.

That output comes from a recognition or a stream that is under way, from the cache, or from encoding the audio
again.
"""

import hashlib
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial

import msgspec
import numpy as np
from numpy.typing import NDArray

from talkcue.acoustic.device import Device, GpuGuard
from talkcue.acoustic.parakeet.encoder_cache import EncoderCache
from talkcue.acoustic.parakeet.frames import FRAME_SAMPLES, MAX_FRAMES
from talkcue.acoustic.parakeet.loading import Parakeet
from talkcue.acoustic.parakeet.vocabulary import Vocabulary
from talkcue.acoustic.scorer import Scorer
from talkcue.document.model import TimeSpan
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.media.audio import STEP, STEP_MS, AudioSource
from talkcue.media.reader import AudioReader
from talkcue.media.windows import Window
from talkcue.search.forced_alignment import ForcedAligner
from talkcue.text.normalise import letters_and_digits

_AROUND_MS = 6000  # encoded on each side of a span whose frames are made again
_LONGEST_MS = 30_000
_EARLY_FRAMES = 3  # searched before a span, since a token may come before its word's start
_STREAM_WINDOWS = 8  # with the next, enough for a sentence of a minute
_STREAM_STRIDE_MS = 7000  # between the ends of those that are kept, which is half of a window
_EDGE_STEPS = 10  # words that are this near a window's edge are scored again once they are not
_MOST_KNOWN_SCORES = 1000

# For each window's key in the cache: the first step that it kept, and then the differences between steps.
WindowIndex = dict[str, list[int]]


@dataclass(frozen=True, slots=True)
class _KnownWindow:
    """An encoded window. Its frames begin at `offset` in the scorer that `open` gives, if it still can."""

    kept: NDArray[np.int64]
    open: Callable[[], Scorer | None]
    offset: int = 0

    def margin(self, span: TimeSpan) -> int:
        """Return the steps that it has on the span's shorter side, or -1 if it does not hold the span."""
        first, end = self._indices(span)
        return min(first, len(self.kept) - end) if first < end else -1

    def frames(self, span: TimeSpan) -> range:
        """Return the scorer's frames in which the span's tokens may lie."""
        first, last = (index * STEP // FRAME_SAMPLES for index in self._indices(span))
        start, end = max(first - _EARLY_FRAMES, 0), min(last + 1, _frame_count(self.kept))
        return range(self.offset + start, self.offset + end)

    def _indices(self, span: TimeSpan) -> tuple[int, int]:
        first, end = np.searchsorted(self.kept, [ms // STEP_MS for ms in span]).tolist()
        return first, end


@dataclass(frozen=True, slots=True)
class _OpenWindow:
    """An `EncodedWindow`."""

    window: _KnownWindow
    scorer: Scorer
    vocabulary: Vocabulary
    guard: GpuGuard | None  # with none, a failure is raised

    def surrounds(self, span: TimeSpan) -> bool:
        return self.window.margin(span) > 0

    def scores(self, span: TimeSpan, history: str, texts: Sequence[str]) -> Sequence[float] | None:
        try:
            tokens_before = self.vocabulary.spell(history) or ()
            return _aligner(self.vocabulary).scores(
                self.scorer, self.window.frames(span), tokens_before, texts
            )
        except RuntimeError as error:
            if self.guard is None:
                raise
            self.guard.fall_back_or_raise(error)
            return None


@dataclass(frozen=True, slots=True)
class _RememberingWindow:
    """An `EncodedWindow` for a stream, which asks about the same words at each step until they settle."""

    opened: _OpenWindow
    known_scores: dict[object, Sequence[float] | None]

    def surrounds(self, span: TimeSpan) -> bool:
        return self.opened.surrounds(span)

    def scores(self, span: TimeSpan, history: str, texts: Sequence[str]) -> Sequence[float] | None:
        is_at_edge = self.opened.window.margin(span) < _EDGE_STEPS
        question = span[0] // 1000, is_at_edge, *map(letters_and_digits, (history, *texts))
        if question not in self.known_scores:
            self.known_scores[question] = self.opened.scores(span, history, texts)
        return self.known_scores[question]


class StreamWindows:
    """An `EncodedAudio`: a stream's latest window, and enough earlier ones to cover its last sentence."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._windows = deque[_KnownWindow](maxlen=_STREAM_WINDOWS)
        self._known_scores: dict[object, Sequence[float] | None] = {}

    def record(self, kept: NDArray[np.int64], open_scorer: Callable[[], Scorer]) -> None:
        windows = self._windows
        if len(windows) > 1 and (kept[-1] - windows[-2].kept[-1]) * STEP_MS < _STREAM_STRIDE_MS:
            windows.pop()
        windows.append(_KnownWindow(kept, open_scorer))
        if len(self._known_scores) > _MOST_KNOWN_SCORES:
            self._known_scores.clear()

    def window_around(self, span: TimeSpan) -> _RememberingWindow | None:
        opened = _open_around(span, reversed(self._windows), self._vocabulary, None)
        return _RememberingWindow(opened, self._known_scores) if opened else None


class ParakeetForcedScorer:
    """A `ForcedScorer`. Decoding threads record windows while another thread scores."""

    def __init__(
        self,
        current_model: Callable[[], Parakeet],
        device: Device,
        source: AudioSource,
        job: Job,
        *,
        keeps_windows: bool,
    ) -> None:
        """`current_model` gives the model on the device that is in use at the time."""
        self._current_model = current_model
        self._device = device
        self._guard = device.guard(job)  # a failure while scoring must not end the recognition
        self._source = source
        self._job = job
        self._keeps_windows = keeps_windows
        self._windows: list[_KnownWindow] = []
        self._index: WindowIndex = {}
        self._lock = threading.Lock()

    def record(self, windows: Sequence[Window], scorer: Scorer) -> None:
        cache = self._current_model().model.cache
        offset = 0
        for window, frames in zip(windows, scorer.lengths, strict=True):
            key = cache.key(window.samples(FRAME_SAMPLES)) if cache and cache.store.limit_bytes else None
            with self._lock:
                if self._keeps_windows:
                    self._windows.append(_KnownWindow(window.kept, lambda: scorer, offset))
                if key:
                    self._index[key] = np.diff(window.kept, prepend=0).tolist()
            offset += frames

    def encode(self, spans: Iterable[TimeSpan]) -> None:
        self._device.run(partial(self._encode, set(spans)), self._job)

    def window_around(self, span: TimeSpan) -> _OpenWindow | None:
        with self._lock:
            windows = list(self._windows)
        return _open_around(span, windows, self._current_model().vocabulary, self._guard)

    def forget(self, until_ms: float) -> None:
        with self._lock:
            self._windows = [window for window in self._windows if window.kept[-1] * STEP_MS >= until_ms]

    def close(self) -> None:
        if not self._index:
            return
        if cache := self._current_model().model.cache:
            index = self._stored_index(cache) | self._index
            cache.store.put(self._index_key(cache), msgspec.msgpack.encode(index))

    def _encode(self, spans: Iterable[TimeSpan]) -> None:
        """Find the spans in the cache, and encode the audio around the rest. No other audio is read."""
        model = self._current_model().model
        self._windows = self._cached_windows()
        missing = [span for span in spans if not self.window_around(span)]
        if not missing:
            return
        self._job.progress(_("Listening again"))
        with closing(AudioReader(self._source, self._job)) as audio:
            for start_ms, end_ms in _surroundings(missing):
                window = audio.window(start_ms, end_ms)
                if 0 < _frame_count(window.kept) <= MAX_FRAMES:
                    self.record([window], model.encode([window.samples(FRAME_SAMPLES)]))

    def _cached_windows(self) -> list[_KnownWindow]:
        model = self._current_model().model
        cache = model.cache
        if cache is None:
            return []

        def open_window(key: str, frames: int) -> Scorer | None:
            encoded = cache.get(key, frames)
            return None if encoded is None else model.scorer([encoded])

        windows = []
        for key, differences in self._stored_index(cache).items():
            kept = np.cumsum(differences)
            windows.append(_KnownWindow(kept, partial(open_window, key, _frame_count(kept))))
        return windows

    def _stored_index(self, cache: EncoderCache) -> WindowIndex:
        data = cache.store.get(self._index_key(cache))
        return msgspec.msgpack.decode(data, type=WindowIndex) if data else {}

    def _index_key(self, cache: EncoderCache) -> str:
        """Return a key that tells this model and this version of the recording from any other."""
        path = self._source.path
        version = (path.name, path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None
        identity = (cache.fingerprint, version, self._source.track, self._source.channel)
        return hashlib.sha256(repr(identity).encode()).hexdigest()


def _open_around(
    span: TimeSpan, windows: Iterable[_KnownWindow], vocabulary: Vocabulary, guard: GpuGuard | None
) -> _OpenWindow | None:
    """Open the window that has the most audio around the span, or of equals the first."""
    begun = (window for window in windows if window.kept[0] * STEP_MS < span[1])
    holding = [window for window in begun if window.margin(span) >= 0]
    for window in sorted(holding, key=lambda window: -window.margin(span)):
        if scorer := window.open():
            return _OpenWindow(window, scorer, vocabulary, guard)
    return None


@lru_cache(maxsize=1)
def _aligner(vocabulary: Vocabulary) -> ForcedAligner:
    return ForcedAligner(vocabulary.pieces)


def _surroundings(spans: Iterable[TimeSpan]) -> list[TimeSpan]:
    """Return stretches, in order of time, that hold the spans with audio on each side. Near ones share."""
    stretches: list[TimeSpan] = []
    for span in sorted(spans):
        start_ms, end_ms = max(span[0] - _AROUND_MS, 0), span[1] + _AROUND_MS
        if stretches:
            last_start_ms, last_end_ms = stretches[-1]
            if start_ms < last_end_ms and end_ms - last_start_ms <= _LONGEST_MS:
                stretches[-1] = (last_start_ms, max(end_ms, last_end_ms))
                continue
        stretches.append((start_ms, end_ms))
    return stretches


def _frame_count(kept: NDArray[np.int64]) -> int:
    return -(-len(kept) * STEP // FRAME_SAMPLES)
