"""Converts a chat model's checkpoint to a CTranslate2 int8 model, with what it takes to talk to it.

This imports torch and transformers, so it runs in the child process that `models.prepare` starts.
"""

import gc
import json
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from ctranslate2.converters import TransformersConverter
from ctranslate2.specs.model_spec import visit_spec
from transformers import AutoTokenizer

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.translate.backends.generator import CHAT_FORMAT_FILE, TOKENISER_FILE
from talkcue.translate.backends.generator.tokeniser import ChatFormat
from talkcue.translate.backends.prompts import ChatPrompt, Exchange

_ROWS_AT_ONCE = 1024
# With 127, sums overflow on a processor without VNNI: SmolLM2 loses 0.08 nats a token, and with 63 only 0.03.
_LARGEST_WEIGHT = 63
_PLACEHOLDER = "\ue000"  # stands for each message's text, and is in no template


def convert_chat_model(checkpoint: Path, folder: Path, quantization: str) -> None:
    """Write the converted model into `folder`. `quantization` is as CTranslate2 names it."""
    tokeniser = AutoTokenizer.from_pretrained(checkpoint)
    chat_format = _chat_format(checkpoint, tokeniser)
    _convert_weights(checkpoint, folder, quantization)
    tokeniser.backend_tokenizer.save(str(folder / TOKENISER_FILE))
    (folder / CHAT_FORMAT_FILE).write_text(json.dumps(asdict(chat_format)), "utf-8")


def convert_plain_model(checkpoint: Path, folder: Path) -> None:
    """Write a model that only continues a text into `folder`, in int8."""
    _convert_weights(checkpoint, folder, "int8_float32")
    shutil.copyfile(checkpoint / TOKENISER_FILE, folder / TOKENISER_FILE)


def _convert_weights(checkpoint: Path, folder: Path, quantization: str) -> None:
    gc.freeze()  # the converter collects garbage after each layer, and would search all of torch each time
    try:
        if quantization == "int8_float32":
            _Int8Converter(str(checkpoint)).convert(str(folder), force=True)
        else:
            TransformersConverter(str(checkpoint)).convert(str(folder), quantization=quantization, force=True)
    finally:
        gc.unfreeze()


class _Int8Converter(TransformersConverter):  # type: ignore[misc]
    """Quantises a few rows at a time.

    CTranslate2's own way makes three 32-bit copies of each matrix, and an embedding's take over 1 GB each.
    """

    def _load(self) -> Any:
        spec = super()._load()

        def quantise(layer: Any, path: str, value: object) -> None:
            name = path.rpartition("/")[2]
            if not isinstance(value, torch.Tensor):
                return
            if not hasattr(layer, f"{name}_scale"):
                setattr(layer, name, value.float())
                return
            is_tied = value.data_ptr() == embedding.data_ptr()
            weights, scales = quantised_embedding if is_tied else _in_int8(value)
            setattr(layer, name, weights)
            setattr(layer, f"{name}_scale", scales)

        embedding = spec.decoder.embeddings.weight
        quantised_embedding = _in_int8(embedding)
        visit_spec(spec, quantise)
        return spec


def _in_int8(matrix: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the matrix in 8 bits, and what each of its rows was multiplied by."""
    weights, scales = torch.empty(matrix.shape, dtype=torch.int8), torch.empty(len(matrix))
    for start in range(0, len(matrix), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        rows = matrix[part].detach().float()
        scales[part] = _LARGEST_WEIGHT / rows.abs().amax(dim=1).clamp(min=1e-12)
        weights[part] = (rows * scales[part, None]).round()
    return weights, scales


def _chat_format(checkpoint: Path, tokeniser: Any) -> ChatFormat:
    """Find what the model's chat template puts around each message, so that using it takes no template."""
    if not tokeniser.chat_template:
        message = _("{path} has no chat template, so it is not a model that follows instructions.")
        raise TalkcueError(message.format(path=checkpoint))
    prompt = ChatPrompt(_PLACEHOLDER, _PLACEHOLDER, (Exchange(_PLACEHOLDER, _PLACEHOLDER),))
    rendered: str = tokeniser.apply_chat_template(
        prompt.messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
    )
    if rendered.count(_PLACEHOLDER) != len(prompt.messages):
        message = _("The chat template of {path} leaves out some of the messages that Talkcue sends.")
        raise TalkcueError(message.format(path=checkpoint))
    opening, after_system, after_request, after_reply, closing = rendered.split(_PLACEHOLDER)
    # EuroLLM's template leaves the first token to the tokeniser.
    if tokeniser("").input_ids[:1] == [tokeniser.bos_token_id] and not opening.startswith(
        tokeniser.bos_token
    ):
        opening = tokeniser.bos_token + opening
    return ChatFormat(
        opening, after_system, after_request, after_reply, closing, _end_tokens(tokeniser, after_reply)
    )


def _end_tokens(tokeniser: Any, after_reply: str) -> list[str]:
    """Return the control tokens that follow a reply in the template, in order, and the end of text."""
    controls = [token.content for token in tokeniser.added_tokens_decoder.values() if token.special]
    following = sorted((token for token in controls if token in after_reply), key=after_reply.index)
    return list(dict.fromkeys([*following, tokeniser.eos_token]))
