"""The catalogue's multilingual sentence encoder."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Encoding
from torch import Tensor
from torch.nn import functional

from talkcue.compute.bert import Bert
from talkcue.document.model import Word
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.text.normalise import straighten_apostrophes
from talkcue.translate.content.likeness import Encoded, TextEncoder

_LAYERS = 12
_WORD_LAYER = 9  # tells unrelated words from translations better than layers 6 and 12 do
_MAX_WORD_LENGTH = 60  # characters that are read


class _Text(NamedTuple):
    text: str
    word_spans: list[range]


class SentenceEncoder(TextEncoder):
    """Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        """Load the model in `folder`. Raise TalkcueError if it is damaged."""
        try:
            self._bert = Bert(folder, _LAYERS)
        except Exception as error:  # tokenizers and safetensors raise nothing narrower
            message = _("The model in {folder} is damaged: remove it in the model manager.")
            raise TalkcueError(message.format(folder=folder)) from error

    @torch.no_grad()
    def encode(self, texts: Sequence[Sequence[Word]]) -> list[Encoded]:
        joined = [_joined(words) for words in texts]
        encodings = [self._bert.tokenizer.encode(each.text) for each in joined]
        lengths = [len(encoding.ids) for encoding in encodings]
        ids = list(itertools.chain.from_iterable(encoding.ids for encoding in encodings))
        outputs = list(self._bert.layer_outputs(ids, lengths))
        middles, lasts = torch.split(outputs[_WORD_LAYER - 1], lengths), torch.split(outputs[-1], lengths)
        return [
            Encoded(
                functional.normalize(last.mean(0), dim=0).numpy(),
                _by_word(middle, encoding, each.word_spans).numpy(),
            )
            for each, encoding, middle, last in zip(joined, encodings, middles, lasts, strict=True)
        ]


def _joined(words: Sequence[Word]) -> _Text:
    """Return the words with their own spacing, since Chinese or Japanese that is set apart reads badly."""
    text, spans = "", []
    for word in words:
        text += " " if word.spacing and text else ""
        start = len(text)
        text += straighten_apostrophes(word.text[:_MAX_WORD_LENGTH])
        spans.append(range(start, len(text)))
    return _Text(text, spans)


def _by_word(tokens: Tensor, encoding: Encoding, spans: Sequence[range]) -> Tensor:
    """Return the direction of each word's tokens. A word with no tokens takes the text's first."""
    token_at = {at: token for token, span in enumerate(encoding.offsets) for at in range(*span)}
    owned = ({token_at[at] for at in span if at in token_at} or {0} for span in spans)
    return functional.normalize(torch.stack([tokens[sorted(own)].sum(0) for own in owned]), dim=1)
