"""Puts the network behind the `Scorer` interface, on whichever device holds its tensors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from talkcue.acoustic.checkpoint import Checkpoint
from talkcue.acoustic.ctc import CtcScorer
from talkcue.acoustic.network import Network
from talkcue.acoustic.past import Past
from talkcue.acoustic.scorer import FRAME_SAMPLES, Floats, Indices, Scorer


class TransducerScorer:
    def __init__(self, network: Network, encoded: Sequence[Tensor]) -> None:
        """`encoded` holds each window's encoder output."""
        self._network = network
        self._frames = torch.cat(list(encoded))
        self.lengths = [len(window) for window in encoded]
        self.blank = len(network.embedding) - 1
        self._states = self._frames.new_zeros(1, network.state_parts, self._frames.shape[1])
        first = np.zeros(1, np.int64)
        self.extend(first, first + self.blank, first)

    @torch.inference_mode()
    def extend(self, parents: Indices, tokens: Indices, slots: Indices) -> None:
        if slots[-1] >= len(self._states):
            grown = self._states.new_empty(max(2 * int(slots[-1]), 1024), *self._states.shape[1:])
            grown[: len(self._states)] = self._states
            self._states = grown
        before = self._states.index_select(0, self._tensor(parents))
        self._states.index_copy_(0, self._tensor(slots), self._network.predict(self._tensor(tokens), before))

    @torch.inference_mode()
    def score(self, frames: Indices, slots: Indices) -> tuple[Indices, Floats, Floats]:
        summed = self._frames.index_select(0, self._tensor(frames))
        summed += self._states[:, 0].index_select(0, self._tensor(slots))
        tokens, scores, durations = (part.cpu().numpy() for part in self._network.join(summed))
        return tokens, scores, durations

    def _tensor(self, indices: Indices) -> Tensor:
        return torch.from_numpy(indices).to(self._frames.device)


class TransducerStream(Past):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self._network = network

    @torch.inference_mode()
    def encode(self, window: Floats, first: int) -> TransducerScorer:
        device = self._network.device
        samples, lengths = torch.from_numpy(window)[None].to(device), torch.tensor([len(window)]).to(device)
        return TransducerScorer(self._network, [self._network.encode(samples, lengths, self)[0, first:]])


@dataclass(frozen=True, slots=True)
class Transducer:
    """An `AcousticModel`."""

    network: Network
    batch_size: int = 1
    workers: int = 1
    together: int = 1  # windows in one encoder call; the search takes the whole batch at once

    def encode(self, windows: Sequence[Floats]) -> Scorer:
        return self.scorer(self.encoded(windows))

    def scorer(self, encoded: Sequence[Tensor]) -> Scorer:
        has_predictor = "embedding" in self.network.tensors
        return TransducerScorer(self.network, encoded) if has_predictor else CtcScorer(encoded)

    @torch.inference_mode()
    def encoded(self, windows: Sequence[Floats]) -> list[Tensor]:
        """The encoder's output for each window."""
        device = self.network.device
        by_length = sorted(range(len(windows)), key=lambda i: len(windows[i]))
        encoded: dict[int, Tensor] = {}
        for first in range(0, len(windows), self.together):
            group = by_length[first : first + self.together]
            samples = pad_sequence([torch.from_numpy(windows[i]) for i in group], batch_first=True)
            lengths = torch.tensor([len(windows[i]) for i in group])
            result = self.network.encode(samples.to(device), lengths.to(device))
            encoded.update(
                (i, result[row, : len(windows[i]) // FRAME_SAMPLES]) for row, i in enumerate(group)
            )
        return [encoded[i] for i in range(len(windows))]

    def stream(self) -> TransducerStream:
        return TransducerStream(self.network)


def on_device(checkpoint: Checkpoint, device: str) -> Transducer:
    """The unquantised model: in half precision and batched on a GPU, and in full precision on the CPU."""
    dtype, together = {"cpu": (torch.float32, 1), "mps": (torch.float16, 4), "cuda": (torch.float16, 4)}[
        device
    ]
    if device == "cuda":
        if torch.cuda.is_bf16_supported(including_emulation=False):
            dtype = torch.bfloat16
        together = max(1, min(32, torch.cuda.mem_get_info()[0] // 10**9 - 1))
    tensors = {name: tensor.to(device, dtype).contiguous() for name, tensor in checkpoint.folded()}
    if device == "cpu":
        return Transducer(Network(tensors))
    return Transducer(Network(tensors), batch_size=4 * together, workers=2, together=together)
