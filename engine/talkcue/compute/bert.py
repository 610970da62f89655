"""Runs a pretrained BERT in int8, for punctuation and for comparing a translation with its source."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from talkcue.compute.int8 import Int8Linear, best_kernel

# Each matrix product of a layer, and the checkpoint's matrices that are stacked to make it.
_PRODUCTS = {
    "query_key_value": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attention_output": ("attention.output.dense",),
    "intermediate": ("intermediate.dense",),
    "output": ("output.dense",),
}


class Bert:
    """The first layers of a frozen BERT, and its tokenizer. `width` is the size of a token's vector."""

    def __init__(self, folder: Path, layers: int) -> None:
        """Load the model in `folder`. One that is damaged, or no BERT, may raise any exception."""
        config = json.loads((folder / "config.json").read_text("utf-8"))
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._layers = layers
        self._kernel = best_kernel()
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        with safe_open(folder / "model.safetensors", "pt") as file:
            names = file.keys()
            self._tensors = {name.removeprefix("bert."): file.get_tensor(name) for name in names}
        self._linears = {
            (layer, product): self._quantise([f"encoder.layer.{layer}.{part}" for part in parts])
            for layer in range(layers)
            for product, parts in _PRODUCTS.items()
        }
        self.width: int = self._tensors["embeddings.LayerNorm.bias"].numel()

    def layer_outputs(self, ids: list[int], run_lengths: list[int]) -> Iterator[Tensor]:
        """Yield [token, feature] after each layer. `ids` holds several runs, each of which is read alone."""
        x = self._embed(ids, run_lengths)
        for layer in range(self._layers):
            x = self._run_layer(layer, x, run_lengths)
            yield x

    def _quantise(self, names: Sequence[str]) -> Int8Linear:
        """Return one int8 layer for the named float layers, whose own weights are then dropped."""
        weight = np.concatenate([self._tensors.pop(f"{name}.weight").float() for name in names])
        bias = np.concatenate([self._tensors.pop(f"{name}.bias").float() for name in names])
        packed, scales = self._kernel.pack(weight)
        return Int8Linear(self._kernel, packed, scales, bias)

    def _embed(self, ids: list[int], run_lengths: list[int]) -> Tensor:
        by_token = self._tensors["embeddings.word_embeddings.weight"]
        by_position = self._tensors["embeddings.position_embeddings.weight"]
        by_segment = self._tensors["embeddings.token_type_embeddings.weight"]
        positions = torch.cat([torch.arange(length) for length in run_lengths])
        x = by_token[ids].float() + by_position[positions.clamp(max=len(by_position) - 1)]
        return self._layer_norm("embeddings", x + by_segment[0])

    def _run_layer(self, layer: int, x: Tensor, run_lengths: list[int]) -> Tensor:
        """Map [token, feature] through one transformer layer. A token attends only to its own run."""

        def linear(product: str, inputs: Tensor) -> Tensor:
            return torch.from_numpy(self._linears[layer, product](inputs.numpy()))

        attended = []
        for run in torch.split(linear("query_key_value", x), run_lengths):
            query, key, value = run.reshape(1, len(run), 3, self._heads, -1).permute(2, 0, 3, 1, 4)
            heads = functional.scaled_dot_product_attention(query, key, value)[0]
            attended.append(heads.transpose(0, 1).flatten(1))
        x = x + linear("attention_output", torch.cat(attended))
        x = self._layer_norm(f"encoder.layer.{layer}.attention.output", x)
        x = x + linear("output", functional.gelu(linear("intermediate", x)))
        return self._layer_norm(f"encoder.layer.{layer}.output", x)

    def _layer_norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self._tensors[f"{name}.LayerNorm.{kind}"].float() for kind in ("weight", "bias"))
        return functional.layer_norm(x, x.shape[-1:], weight, bias, self._epsilon)
