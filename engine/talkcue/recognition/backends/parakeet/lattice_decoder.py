"""Decodes windows by a beam search over an acoustic model's scores, by way of lattices."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from talkcue.acoustic.scorer import AcousticModel, Floats, Scorer
from talkcue.media.audio import RATE, STEP
from talkcue.media.windows import Window, WindowOptions
from talkcue.recognition.backends.parakeet.words import words_from_slots
from talkcue.recognition.backends.protocol import DecodingOptions, EncodedCallback, VoicesCallback
from talkcue.recognition.confidence import Calibration
from talkcue.recognition.decoding.second_pass import GapOptions
from talkcue.recognition.hypothesis import WordHypothesis
from talkcue.search.confusion_network import Slot, confusion_network
from talkcue.search.decoder import SearchOptions, decode_lattices
from talkcue.search.graph import Graphs


@dataclass(frozen=True)
class LatticeDecoder:
    """A `WindowDecoder`: encoder, beam search through the graphs, lattice, confusion network, words.

    It serves any transducer, whose back end gives it `frame_ms` and `calibration`.
    """

    model: AcousticModel
    pieces: Sequence[str]  # the text of each token
    graphs: Graphs
    frame_ms: int
    calibration: Calibration  # of `LatticeFeatures`
    windows: WindowOptions = field(default_factory=WindowOptions)
    gaps: GapOptions = field(default_factory=GapOptions)
    search: SearchOptions = field(default_factory=SearchOptions)
    skip_cost: float = 1.2  # nats for each frame of speech that passes without a token
    on_encoded: EncodedCallback | None = None
    on_voices: VoicesCallback | None = None

    @property
    def options(self) -> DecodingOptions:
        return DecodingOptions(self.windows, self.gaps, self.model.workers, self.model.batch_size)

    @property
    def frame_samples(self) -> int:
        return self.frame_ms * RATE // 1000

    def decode(self, windows: Sequence[Window]) -> list[list[WordHypothesis]]:
        with_audio = [window for window in windows if len(window.kept)]
        if not with_audio:
            return [[] for _ in windows]
        scorer = self._encode(with_audio)
        networks = iter(self.confusion_networks(scorer, with_audio, self.graphs))
        if self.on_encoded:
            self.on_encoded(with_audio, scorer)
        return [self.words(window, next(networks)) if len(window.kept) else [] for window in windows]

    def confusion_networks(
        self, scorer: Scorer, windows: Sequence[Window], graphs: Graphs, first_frame: int = 0
    ) -> list[list[Slot]]:
        """Search the scorer's frames, which begin at `first_frame` of each window."""
        skip_costs = [
            self._skip_costs(window, first_frame, frames)
            for window, frames in zip(windows, scorer.lengths, strict=True)
        ]
        lattices = decode_lattices(scorer, graphs, self.search, skip_costs, self._punctuation_tokens)
        for lattice in lattices:
            lattice.arcs["frame"] += first_frame
        return [confusion_network(lattice, self.pieces, scale=1.0) for lattice in lattices]

    def words(self, window: Window, slots: Sequence[Slot]) -> list[WordHypothesis]:
        """Return the words of the window's confusion network, with their times and confidence."""
        return words_from_slots(window, slots, self.frame_ms, self.calibration)

    def _encode(self, windows: Sequence[Window]) -> Scorer:
        samples = [window.samples(self.frame_samples) for window in windows]
        if not self.on_voices:
            return self.model.encode(samples)
        scorer, voices = self.model.encode_with_voices(samples)
        for window, frames in zip(windows, voices, strict=True):
            self.on_voices(window, frames)
        return scorer

    def _skip_costs(self, window: Window, first_frame: int, frames: int) -> Floats:
        """Return the cost of passing each frame without a token, by how likely its middle is to be speech."""
        middles = np.arange(first_frame, first_frame + frames) * self.frame_samples + self.frame_samples // 2
        steps = window.kept.take(middles // STEP, mode="clip")
        return self.skip_cost * window.speech[steps - window.first]

    @cached_property
    def _punctuation_tokens(self) -> list[int]:
        return [token for token, piece in enumerate(self.pieces) if piece in (",", ".")]
