"""Reads a Parakeet checkpoint of transformers into the tensors that `network` runs on.

Whatever is constant is folded in here: batch norm, layer norms' biases, the feed-forward halves,
attention's scale, and the projections of the relative positions. The tensors' names are also those of the
prepared int8 file, so a change to them needs a new `loading.FORMAT`.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import safe_open
from torch import Tensor

from talkcue.acoustic.parakeet.frames import MAX_FRAMES

NamedTensors = Iterator[tuple[str, Tensor]]

_BATCH_NORM_EPSILON = 1e-5
_FEED_FORWARD_SCALE = 0.5  # a Conformer block has two feed-forward modules, and adds half of each


@dataclass(frozen=True, slots=True)
class ModelCheckpoint:
    """A model's config.json, and a function that reads one of its tensors by name."""

    config: dict[str, Any]
    tensor: Callable[[str], Tensor]

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        """Return the checkpoint in a folder. Its tensors are read only when they are asked for."""

        def tensor(name: str) -> Tensor:
            # Mapped afresh for each tensor, so that the 2.5 GB file is never resident as a whole.
            with safe_open(folder / "model.safetensors", "pt") as file:
                mapped: Tensor = file.get_tensor(name)
                return mapped.to(torch.float32, copy=True)

        return cls(json.loads((folder / "config.json").read_text("utf-8")), tensor)

    def network_tensors(self) -> NamedTensors:
        """Yield the network's tensors. Those named `….matrix` are linear layers, which may be quantised."""
        encoder = self.config["encoder_config"]
        yield "bins", torch.tensor(encoder["num_mel_bins"])
        yield from self._subsampling()
        sinusoids = _position_sinusoids(encoder["hidden_size"])
        for index in range(encoder["num_hidden_layers"]):
            for name, tensor in _ConformerBlock(self, index).tensors(sinusoids):
                yield f"{index}.{name}", tensor
        yield "encoded.weight", self.tensor("encoder_projector.weight")
        yield "encoded.bias", self.tensor("encoder_projector.bias")
        yield from self._predictor()
        yield from self._joint()

    def _subsampling(self) -> NamedTensors:
        """Yield three strided convolutions, the pointwise ones after the last two, and a linear layer."""
        encoder = self.config["encoder_config"]
        for stage, layer in enumerate((0, 2, 5)):
            yield f"stride{stage}.weight", self.tensor(f"encoder.subsampling.layers.{layer}.weight")
            yield f"stride{stage}.bias", self.tensor(f"encoder.subsampling.layers.{layer}.bias")
        # The last stage's is a quarter of the size, and in int8 would add more to the error.
        for name, layer in (("mix1.matrix", 3), ("mix2.weight", 6)):
            yield name, self.tensor(f"encoder.subsampling.layers.{layer}.weight").flatten(1)
            yield f"{name.partition('.')[0]}.bias", self.tensor(f"encoder.subsampling.layers.{layer}.bias")
        width = encoder["hidden_size"]
        merge = self.tensor("encoder.subsampling.linear.weight")
        channels_last = merge.view(width, encoder["subsampling_conv_channels"], -1).transpose(1, 2)
        scale = width**0.5 if encoder["scale_input"] else 1.0
        yield "merge.matrix", channels_last.flatten(1) * scale
        yield "merge.bias", self.tensor("encoder.subsampling.linear.bias") * scale

    def _predictor(self) -> NamedTensors:
        """Yield the LSTM, with each layer's input and hidden weights joined into one matrix."""
        yield "embedding", self.tensor("decoder.embedding.weight")
        for layer in range(self.config["num_decoder_layers"]):
            weights = [self.tensor(f"decoder.lstm.weight_{side}_l{layer}") for side in ("ih", "hh")]
            biases = [self.tensor(f"decoder.lstm.bias_{side}_l{layer}") for side in ("ih", "hh")]
            yield f"lstm{layer}.matrix", torch.cat(weights, dim=1)
            yield f"lstm{layer}.bias", biases[0] + biases[1]
        yield "predicted.matrix", self.tensor("decoder.decoder_projector.weight")
        yield "predicted.bias", self.tensor("decoder.decoder_projector.bias")

    def _joint(self) -> NamedTensors:
        """Yield the joint network's output layer, divided into the rows for tokens and for durations."""
        tokens = self.config["vocab_size"]
        weight, bias = self.tensor("joint.head.weight"), self.tensor("joint.head.bias")
        yield "tokens.matrix", weight[:tokens]
        yield "tokens.bias", bias[:tokens]
        yield "durations.weight", weight[tokens:]
        yield "durations.bias", bias[tokens:]


@dataclass(frozen=True, slots=True)
class _ConformerBlock:
    """One layer of a checkpoint's encoder. A `name` is the network's, and a `layer` is the checkpoint's."""

    checkpoint: ModelCheckpoint
    index: int

    def tensors(self, sinusoids: Tensor) -> NamedTensors:
        yield "out.weight", self._tensor("norm_out.weight")
        yield "out.bias", self._tensor("norm_out.bias")
        yield from self._feed_forward("feed_forward1")
        yield from self._feed_forward("feed_forward2")
        yield from self._attention(sinusoids)
        yield from self._convolution()

    def _feed_forward(self, module: str) -> NamedTensors:
        layer = f"{module}.linear1"
        yield from self._norm_and_linear(module, "up", self._tensor(f"{layer}.weight"), self._bias(layer))
        yield from self._linear(f"{module}.down", f"{module}.linear2", _FEED_FORWARD_SCALE)

    def _attention(self, sinusoids: Tensor) -> NamedTensors:
        """Yield one projection for queries, keys and values. The queries are scaled, and hold the bias u."""
        query, key, value = (self._tensor(f"self_attn.{part}_proj.weight") for part in "qkv")
        query_bias, key_bias, value_bias = (
            torch.zeros(len(key)) + self._bias(f"self_attn.{part}_proj") for part in "qkv"
        )
        content_bias, position_bias = self._tensor("self_attn.bias_u"), self._tensor("self_attn.bias_v")
        heads, head_width = content_bias.shape
        scale = head_width**-0.5
        matrix = torch.cat([query * scale, key, value])
        bias = torch.cat([(query_bias + content_bias.flatten()) * scale, key_bias, value_bias])
        yield from self._norm_and_linear("self_att", "in", matrix, bias)
        yield from self._linear("self_att.out", "self_attn.o_proj")
        yield "self_att.offset", (position_bias - content_bias)[:, None] * scale
        positions = sinusoids @ self._tensor("self_attn.relative_k_proj.weight").T
        yield "self_att.positions", positions.view(-1, heads, head_width).transpose(0, 1)

    def _convolution(self) -> NamedTensors:
        """Yield the convolution module, with its batch norm folded into the depthwise convolution."""
        pointwise = self._tensor("conv.pointwise_conv1.weight").flatten(1)
        yield from self._norm_and_linear("conv", "in", pointwise, self._bias("conv.pointwise_conv1"))
        deviation = torch.sqrt(self._tensor("conv.norm.running_var") + _BATCH_NORM_EPSILON)
        gain = self._tensor("conv.norm.weight") / deviation
        centre = self._tensor("conv.norm.running_mean") - self._bias("conv.depthwise_conv")
        depthwise = self._tensor("conv.depthwise_conv.weight") * gain[:, None, None]
        yield "conv.depthwise.weight", depthwise[:, :, None]
        yield "conv.depthwise.bias", self._tensor("conv.norm.bias") - gain * centre
        yield from self._linear("conv.out", "conv.pointwise_conv2")

    def _linear(self, name: str, layer: str, scale: float = 1.0) -> NamedTensors:
        yield f"{name}.matrix", self._tensor(f"{layer}.weight").flatten(1) * scale
        if self._has_bias(layer):
            yield f"{name}.bias", self._tensor(f"{layer}.bias") * scale

    def _norm_and_linear(self, module: str, name: str, matrix: Tensor, bias: Tensor | float) -> NamedTensors:
        """Yield a module's layer norm and the linear layer after it, which takes over the norm's bias.

        That bias is large. Left in the layer's input, it would multiply int8's error up to fivefold.
        """
        yield f"{module}.norm", self._tensor(f"norm_{module}.weight")
        yield f"{module}.{name}.matrix", matrix
        yield f"{module}.{name}.bias", matrix @ self._tensor(f"norm_{module}.bias") + bias

    def _tensor(self, path: str) -> Tensor:
        return self.checkpoint.tensor(f"encoder.layers.{self.index}.{path}")

    def _bias(self, layer: str) -> Tensor | float:
        return self._tensor(f"{layer}.bias") if self._has_bias(layer) else 0.0

    def _has_bias(self, layer: str) -> bool:
        setting = "convolution_bias" if layer.startswith("conv.") else "attention_bias"
        return bool(self.checkpoint.config["encoder_config"].get(setting, True))


def _position_sinusoids(width: int) -> Tensor:
    """Return [distance, width] encodings of the distances between frames, from MAX_FRAMES downwards."""
    distances = torch.arange(MAX_FRAMES, -MAX_FRAMES, -1.0)
    angles = torch.outer(distances, 10000 ** -(torch.arange(0, width, 2) / width))
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)
