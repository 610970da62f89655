"""Puts the network behind the `AcousticModel` interface, on whichever device holds its tensors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from talkcue.acoustic.parakeet.encoder_cache import EncoderCache
from talkcue.acoustic.parakeet.features import Array
from talkcue.acoustic.parakeet.frames import FRAME_SAMPLES
from talkcue.acoustic.parakeet.joint import TransducerScorer
from talkcue.acoustic.parakeet.network import Network
from talkcue.acoustic.parakeet.stream_cache import StreamCache
from talkcue.acoustic.parakeet.stream_scorer import StreamScorer
from talkcue.acoustic.parakeet.voices import voice_weights_for
from talkcue.acoustic.scorer import Floats, Scorer
from talkcue.caches.speech import SpeechCache
from talkcue.job import Job


class TransducerStream:
    """An `EncoderStream`."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._cache = StreamCache(network.xp)
        self._scorer = StreamScorer(network)
        self._encoded: Array = None

    def encode(self, window: Floats, first: int) -> StreamScorer:
        [self._encoded] = self._network.encode_windows([window], self._cache)
        self._scorer.begin_search(self._encoded[first:, : self._network.scored_width])
        return self._scorer

    def scorer_opener(self) -> Callable[[], Scorer]:
        return partial(TransducerScorer, self._network, [self._encoded[:, : self._network.scored_width]])

    def voices(self) -> Floats:
        network = self._network
        voices = self._encoded[:, network.scored_width :]
        return network.to_numpy(network.xp.asarray(voices, dtype=network.xp.float32))

    def settle(self, tokens: Sequence[int]) -> None:
        self._scorer.settle(tokens)

    def move(self, frozen: int, dropped: int) -> None:
        self._cache.move(frozen, dropped)


@dataclass(frozen=True, slots=True)
class Transducer:
    """An `AcousticModel`."""

    network: Network
    batch_size: int = 1
    workers: int = 1
    encoder_batch_size: int = 1  # windows in one encoder call; the search takes the whole batch at once
    cache: EncoderCache | None = None
    open_scorer: Callable[[Network, Sequence[Array]], Scorer] = TransducerScorer
    job: Job = field(default_factory=Job)

    def with_job(self, job: Job) -> Self:
        """Return the same model, checking `job` before each call to the encoder, since a batch is slow."""
        return replace(self, job=job)

    def with_cache(self, store: SpeechCache) -> Self:
        """Return the same model, keeping its encoder's output in `store`. It must run on numpy."""
        return replace(self, cache=EncoderCache(self.network, store))

    def with_voices(self, *, only: bool = False) -> Self:
        """Return the same model without its cache, giving voices too or `only` those, if its network can."""
        weights = voice_weights_for(self.network)
        return (
            replace(self, network=self.network.with_voices(weights, only=only), cache=None)
            if weights
            else self
        )

    def encode(self, windows: Sequence[Floats]) -> Scorer:
        return self.scorer(self.encoder_output(windows))

    def encode_with_voices(self, windows: Sequence[Floats]) -> tuple[Scorer, list[Floats]]:
        encoded = self._whole_output(windows)
        return self.scorer(encoded), self._voices_in(encoded)

    def voices(self, windows: Sequence[Floats]) -> list[Floats]:
        """Return the voice in each frame, as [frame, channel] for each window."""
        return self._voices_in(self._whole_output(windows))

    def _voices_in(self, encoded: Sequence[Array]) -> list[Floats]:
        network, xp = self.network, self.network.xp
        # One copy from the device, in a precision that numpy has.
        joined = xp.concatenate([window[:, network.scored_width :] for window in encoded])
        frames = network.to_numpy(xp.asarray(joined, dtype=xp.float32))
        return np.split(frames, np.cumsum([len(window) for window in encoded[:-1]], dtype=int))

    def stream(self) -> TransducerStream:
        return TransducerStream(self.network)

    def scorer(self, encoded: Sequence[Array]) -> Scorer:
        """Return a scorer for the encoder's output for some windows."""
        encoded = [window[:, : self.network.scored_width] for window in encoded]
        return self.open_scorer(self.network, encoded)

    def encoder_output(self, windows: Sequence[Floats]) -> list[Array]:
        """Return the part of the encoder's output for each window that the search uses."""
        return [window[:, : self.network.scored_width] for window in self._whole_output(windows)]

    def _whole_output(self, windows: Sequence[Floats]) -> list[Array]:
        """Return the encoder's output for each window, from the cache where it is there."""
        if self.cache is None:
            return self._run_encoder(windows)
        keys = [self.cache.key(window) for window in windows]
        cached = [self.cache.get(key, len(w) // FRAME_SAMPLES) for key, w in zip(keys, windows, strict=True)]
        missing = [at for at, encoded in enumerate(cached) if encoded is None]
        fresh = dict(zip(missing, self._run_encoder([windows[at] for at in missing]), strict=True))
        for at, encoded in fresh.items():
            self.cache.put(keys[at], encoded)
        return [fresh[at] if encoded is None else encoded for at, encoded in enumerate(cached)]

    def _run_encoder(self, windows: Sequence[Floats]) -> list[Array]:
        """Encode windows of like length together, so that little of a batch is padding."""
        by_length = sorted(range(len(windows)), key=lambda at: len(windows[at]))
        encoded: dict[int, Array] = {}
        for first in range(0, len(windows), self.encoder_batch_size):
            self.job.check()
            group = by_length[first : first + self.encoder_batch_size]
            encoded.update(
                zip(group, self.network.encode_windows([windows[at] for at in group]), strict=True)
            )
        return [encoded[at] for at in range(len(windows))]
