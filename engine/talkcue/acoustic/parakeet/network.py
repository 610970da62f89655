"""Parakeet for inference: a FastConformer encoder, an LSTM predictor and their joint network.

This is the only definition. It is written over a few operations, which `torch_network` provides for a GPU
and `int8_network` for the CPU. The latter needs no torch, whose import would take longer than a short clip.
As in the papers, `x` is the activations, which are [window, frame, width] unless a docstring says otherwise.
"""

import copy
import itertools
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any, Self

from numpy.typing import NDArray

from talkcue.acoustic.parakeet.features import Array, length_mask, log_mel
from talkcue.acoustic.parakeet.frames import FRAME_SAMPLES, MAX_FRAMES
from talkcue.acoustic.parakeet.stream_cache import StreamCache
from talkcue.acoustic.scorer import Floats

_SUBSAMPLING = 8  # frames of features in one frame of the encoder; each of three stages halves their number


class Network(ABC):
    """Runs the tensors of `ModelCheckpoint.network_tensors`, on their device and in their precision."""

    xp: ModuleType  # numpy or torch, for the functions that both have
    # How many frames are worked on at once, where the intermediate results are large.
    subsampling_frames = attention_frames = MAX_FRAMES

    def __init__(self, tensors: Mapping[str, Array]) -> None:
        self.tensors = tensors
        self.device = tensors["encoded.bias"].device
        self._dtype = tensors["encoded.bias"].dtype
        self._mel_bins = int(tensors["bins"])
        self._blocks = next(i for i in itertools.count() if f"{i}.out.bias" not in tensors)
        self._lstm_layers = next(i for i in itertools.count() if f"lstm{i}.bias" not in tensors)
        self._voice_weights: dict[int, Array] = {}  # by block

    def with_voices(self, weights: Mapping[int, Floats], *, only: bool = False) -> Self:
        """Return the same network, whose output for each frame goes on with a vector that tells voices apart.

        That is the sum of some blocks' outputs, each times its weights, which are [width, channel]. With
        `only`, the later blocks are left out, and so the rest of the output means nothing.
        """
        network = copy.copy(self)
        network._voice_weights = {
            block: self.xp.asarray(matrix, dtype=self._dtype, device=self.device)
            for block, matrix in weights.items()
        }
        network._blocks = max(weights) + 1 if only else self._blocks
        return network

    @property
    def scored_width(self) -> int:
        """How many of a frame's outputs are for the search. Any after them are its voice."""
        return len(self.tensors["encoded.bias"])

    @property
    def embedding(self) -> Array:
        """The predictor's input for each token. The last token is the blank."""
        return self.tensors["embedding"]

    @property
    def state_parts(self) -> int:
        """The vectors in a predictor's state: the joint network's input, and each layer's output and cell."""
        return 1 + 2 * self._lstm_layers

    def encode(self, samples: Array, lengths: Array, cache: StreamCache | None = None) -> Array:
        """Return [window, frame, joint input] for [window, sample]. `lengths` count samples.

        Raise ValueError if there are more than `MAX_FRAMES`, for which the network has no positions.
        """
        if samples.shape[1] > MAX_FRAMES * FRAME_SAMPLES:
            raise ValueError(f"A window of {samples.shape[1]} samples has more than {MAX_FRAMES} frames")
        features = self.xp.asarray(log_mel(self.xp, samples, lengths, self._mel_bins), dtype=self._dtype)
        x = self._subsample(features, cache.frozen_frames if cache else 0)
        may_have_padding = len(lengths) > 1
        mask = length_mask(self.xp, lengths // FRAME_SAMPLES, x.shape[1]) if may_have_padding else None
        voices = []
        for block in range(self._blocks):
            x += self._feed_forward(f"{block}.feed_forward1", x)
            x += self._self_attention(f"{block}.self_att", x, mask, cache)
            x += self._convolution(f"{block}.conv", x, mask, cache)
            x += self._feed_forward(f"{block}.feed_forward2", x)
            x = self.layer_norm(x, *self._weight_and_bias(f"{block}.out"))
            if block in self._voice_weights:
                voices.append(x @ self._voice_weights[block])
        x = self.exact_linear(x, *self._weight_and_bias("encoded"))
        if voices:
            x = self.xp.concatenate([x, sum(voices)], axis=2)
        return cache.prepend_frozen("encoded", x) if cache else x

    def predict(self, tokens: Array, states: Array) -> Array:
        """Return the predictor's states, which are [history, part, width], after one more token each."""
        xp, after = self.xp, []
        x = self.embedding[tokens]
        for layer in range(self._lstm_layers):
            output, cell = states[:, 1 + 2 * layer], states[:, 2 + 2 * layer]
            gates = self.linear(f"lstm{layer}", xp.concatenate([x, output], axis=1)).reshape(len(x), 4, -1)
            input_gate, forget_gate, _unused, output_gate = self.sigmoid(gates).swapaxes(0, 1)
            cell = forget_gate * cell + input_gate * xp.tanh(gates[:, 2])
            x = output_gate * xp.tanh(cell)
            after += [x, cell]
        return xp.concatenate([self.linear("predicted", x), *after], axis=1).reshape(states.shape)

    def join(self, summed: Array) -> tuple[Array, Array, Array]:
        """Return what `Scorer.score` does, from the sum of the encoder's and the predictor's output."""
        x = self.relu(summed)
        scores, tokens = self.likeliest(self.linear("tokens", x))
        return tokens, scores, self.log_softmax(self.exact_linear(x, *self._weight_and_bias("durations")))

    def _weight_and_bias(self, name: str) -> tuple[Array, Array]:
        return self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]

    def _norm(self, name: str, x: Array) -> Array:
        return self.layer_norm(x, self.tensors[f"{name}.norm"], None)

    def _subsample(self, features: Array, first_frame: int) -> Array:
        """Return the encoder's frames from `first_frame` on, each made of eight frames of features.

        A frame sees only its own eight and the seven before them, so never a window's padding.
        """
        tiles = []
        for first in range(first_frame, features.shape[1] // _SUBSAMPLING, self.subsampling_frames):
            context = min(first, 1)  # the frame before the tile, if there is one
            start, end = _SUBSAMPLING * (first - context), _SUBSAMPLING * (first + self.subsampling_frames)
            x = self.relu(self.strided_convolution("stride0", features[:, start:end, :, None]))
            x = self.relu(self.linear("mix1", self.strided_convolution("stride1", x)))
            x = self.relu(
                self.exact_linear(self.strided_convolution("stride2", x), *self._weight_and_bias("mix2"))
            )
            tiles.append(x.reshape(*x.shape[:2], -1)[:, context:])
        return self.linear("merge", self.xp.concatenate(tiles, axis=1))

    def _feed_forward(self, name: str, x: Array) -> Array:
        return self.linear(f"{name}.down", self.silu(self.linear(f"{name}.up", self._norm(name, x))))

    def _self_attention(self, name: str, x: Array, mask: Array | None, cache: StreamCache | None) -> Array:
        """Apply self-attention with relative positions (Dai et al. 2019, section 3.3)."""
        heads = len(self.tensors[f"{name}.positions"])
        projected = self.linear(f"{name}.in", self._norm(name, x)).reshape(*x.shape[:2], 3, heads, -1)
        queries, keys, values = (projected[:, :, part].swapaxes(1, 2) for part in range(3))
        if cache:
            keys = cache.prepend_frozen(f"{name}.keys", keys)
            values = cache.prepend_frozen(f"{name}.values", values)
        return self.linear(f"{name}.out", self.attention(name, queries, keys, values, mask).reshape(x.shape))

    def attention(self, name: str, queries: Array, keys: Array, values: Array, mask: Array | None) -> Array:
        """Return [window, frame, head, width] for [window, head, frame, width], a tile of queries at a time.

        The queries are already scaled, and belong to the last of the keys' frames.
        """
        frames, key_frames = queries.shape[2], keys.shape[2]
        outputs = []
        for first in range(0, frames, self.attention_frames):
            tile = queries[:, :, first : first + self.attention_frames]
            tile_end = key_frames - frames + first + tile.shape[2]
            bias = self._position_scores(name, tile, tile_end, key_frames)
            if mask is not None:
                bias = self.xp.where(mask[:, None, None], bias, -self.xp.inf)
            outputs.append(self.dot_product_attention(tile, keys, values, bias).swapaxes(1, 2))
        return self.xp.concatenate(outputs, axis=1)

    def _position_scores(self, name: str, queries: Array, end_frame: int, key_frames: int) -> Array:
        """Return [window, head, query, key] scores by distance, for the queries that end at `end_frame`."""
        windows, heads, rows, _width = queries.shape
        positions = self.tensors[f"{name}.positions"][:, MAX_FRAMES - end_frame :][:, : key_frames + rows]
        by_distance = (queries + self.tensors[f"{name}.offset"]) @ positions.mT
        # Reading the rows one element short moves each by one more place, which turns distances into keys.
        shifted = by_distance.reshape(windows, heads, -1)[..., rows:].reshape(windows, heads, rows, -1)
        return shifted[..., :key_frames]

    def _convolution(self, name: str, x: Array, mask: Array | None, cache: StreamCache | None) -> Array:
        frames = x.shape[1]
        x = self.glu(self.linear(f"{name}.in", self._norm(name, x)))
        if mask is not None:
            x *= mask[..., None]
        if cache:
            x = cache.prepend_frozen(name, x, self.tensors[f"{name}.depthwise.weight"].shape[3] // 2)
        x = self.depthwise_convolution(f"{name}.depthwise", x)[:, -frames:]
        return self.linear(f"{name}.out", self.silu(x))

    # The operations. An activation function may overwrite its argument.

    @abstractmethod
    def encode_windows(self, windows: Sequence[Floats], cache: StreamCache | None = None) -> list[Array]:
        """Return the result of `encode` for each window of samples. With a cache, there is only one."""

    @abstractmethod
    def to_numpy(self, array: Array) -> NDArray[Any]: ...

    @abstractmethod
    def linear(self, name: str, x: Array) -> Array:
        """Apply the linear layer of that name, which may be quantised."""

    @abstractmethod
    def exact_linear(self, x: Array, weight: Array, bias: Array) -> Array: ...

    @abstractmethod
    def layer_norm(self, x: Array, weight: Array, bias: Array | None) -> Array: ...

    @abstractmethod
    def strided_convolution(self, name: str, x: Array) -> Array:
        """Halve the frames and the bins of [window, frame, bin, channel], with a filter for each channel."""

    @abstractmethod
    def depthwise_convolution(self, name: str, x: Array) -> Array:
        """Filter each channel over time, keeping the number of frames."""

    @abstractmethod
    def dot_product_attention(self, queries: Array, keys: Array, values: Array, bias: Array) -> Array: ...

    @abstractmethod
    def relu(self, x: Array) -> Array: ...

    @abstractmethod
    def silu(self, x: Array) -> Array: ...

    @abstractmethod
    def glu(self, x: Array) -> Array: ...

    @abstractmethod
    def sigmoid(self, x: Array) -> Array:
        """Return the sigmoid, and leave the argument as it is."""

    @abstractmethod
    def log_softmax(self, logits: Array) -> Array:
        """Return log probabilities along the last axis, in full precision."""

    @abstractmethod
    def likeliest(self, logits: Array) -> tuple[Array, Array]:
        """Return the log probabilities and the numbers of each row's `CANDIDATES` best tokens, best first."""
