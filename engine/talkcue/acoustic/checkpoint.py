"""Reads transformers' Parakeet checkpoint into the tensors that `network` runs on.

Whatever is constant is folded in here: batch norm, layer norms' biases, the feed-forward halves,
attention's scale, and the projections of the relative positions.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor

from talkcue.acoustic.scorer import MAX_FRAMES

Named = Iterator[tuple[str, Tensor]]


@dataclass(frozen=True, slots=True)
class Checkpoint:
    config: dict[str, Any]
    tensor: Callable[[str], Tensor]

    @classmethod
    def in_folder(cls, folder: Path) -> "Checkpoint":
        def tensor(name: str) -> Tensor:
            # Mapped afresh for each tensor, so that the 2.5 GB file is never resident as a whole.
            with safe_open(folder / "model.safetensors", "pt") as file:
                mapped: Tensor = file.get_tensor(name)
                return mapped.to(torch.float32, copy=True)

        return cls(json.loads((folder / "config.json").read_text("utf-8")), tensor)

    def folded(self) -> Named:
        """One tensor at a time. Names that end in `.matrix` are the linear layers, which may be quantised."""
        encoder = self.config["encoder_config"]
        yield "bins", torch.tensor(encoder["num_mel_bins"])
        for stage, index in enumerate((0, 2, 5)):
            yield from self._pair(f"stride{stage}", f"encoder.subsampling.layers.{index}")
        for stage, index in ((1, 3), (2, 6)):
            yield f"mix{stage}.weight", self.tensor(f"encoder.subsampling.layers.{index}.weight").flatten(1)
            yield f"mix{stage}.bias", self.tensor(f"encoder.subsampling.layers.{index}.bias")
        width = encoder["hidden_size"]
        merge = self.tensor("encoder.subsampling.linear.weight")
        channels_last = merge.view(width, encoder["subsampling_conv_channels"], -1).transpose(1, 2)
        yield "merge.matrix", channels_last.flatten(1)
        yield "merge.bias", self.tensor("encoder.subsampling.linear.bias")
        distances = torch.arange(MAX_FRAMES, -MAX_FRAMES, -1.0)
        angles = torch.outer(distances, 10000 ** -(torch.arange(0, width, 2) / width))
        sinusoids = torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)
        for block in range(encoder["num_hidden_layers"]):
            for name, tensor in self._block(f"encoder.layers.{block}", sinusoids):
                yield f"{block}.{name}", tensor
        yield from self._pair("encoded", "encoder_projector")
        yield from self._decoder()

    def _pair(self, name: str, source: str, kind: str = "weight") -> Named:
        yield f"{name}.{kind}", self.tensor(f"{source}.weight")
        yield f"{name}.bias", self.tensor(f"{source}.bias")

    def _block(self, source: str, sinusoids: Tensor) -> Named:
        def part(name: str) -> Tensor:
            return self.tensor(f"{source}.{name}")

        def normed(name: str, layer: str, matrix: Tensor, bias: Tensor | float = 0.0) -> Named:
            # The norm's bias is large. Left in the input, it would multiply int8's error up to fivefold.
            yield f"{name}.norm", part(f"norm_{name}.weight")
            yield f"{name}.{layer}.matrix", matrix
            yield f"{name}.{layer}.bias", matrix @ part(f"norm_{name}.bias") + bias

        yield from self._pair("out", f"{source}.norm_out")
        for name in ("feed_forward1", "feed_forward2"):
            yield from normed(name, "up", part(f"{name}.linear1.weight"))
            yield f"{name}.down.matrix", part(f"{name}.linear2.weight") / 2

        q, k, v, out, relative = (part(f"self_attn.{name}_proj.weight") for name in (*"qkvo", "relative_k"))
        content, position = part("self_attn.bias_u"), part("self_attn.bias_v")
        scale = content.shape[1] ** -0.5
        bias = torch.cat([content.flatten() * scale, torch.zeros(2 * len(k))])
        yield from normed("self_att", "in", torch.cat([q * scale, k, v]), bias)
        yield "self_att.out.matrix", out
        yield "self_att.offset", (position - content)[:, None] * scale
        yield "self_att.positions", (sinusoids @ relative.T).view(-1, *content.shape).transpose(0, 1)

        gain = part("conv.norm.weight") / torch.sqrt(part("conv.norm.running_var") + 1e-5)
        yield from normed("conv", "in", part("conv.pointwise_conv1.weight").flatten(1))
        yield "conv.depthwise.weight", (part("conv.depthwise_conv.weight") * gain[:, None, None])[:, :, None]
        yield "conv.depthwise.bias", part("conv.norm.bias") - gain * part("conv.norm.running_mean")
        yield "conv.out.matrix", part("conv.pointwise_conv2.weight").flatten(1)

    def _decoder(self) -> Named:
        yield "embedding", self.tensor("decoder.embedding.weight")
        for layer in range(self.config["num_decoder_layers"]):
            weights, biases = (
                [self.tensor(f"decoder.lstm.{kind}_{side}_l{layer}") for side in ("ih", "hh")]
                for kind in ("weight", "bias")
            )
            yield f"lstm{layer}.matrix", torch.cat(weights, dim=1)
            yield f"lstm{layer}.bias", biases[0] + biases[1]
        yield from self._pair("predicted", "decoder.decoder_projector", "matrix")
        size, head = self.config["vocab_size"], dict(self._pair("", "joint.head"))
        yield from {"tokens.matrix": head[".weight"][:size], "tokens.bias": head[".bias"][:size]}.items()
        yield from {
            "durations.weight": head[".weight"][size:],
            "durations.bias": head[".bias"][size:],
        }.items()
