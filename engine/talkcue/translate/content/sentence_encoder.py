"""The catalogue's multilingual sentence encoder."""

import itertools
from collections.abc import Sequence
from pathlib import Path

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
        encodings = [self._tokenise(words) for words in texts]
        lengths = [len(encoding.ids) for encoding in encodings]
        ids = list(itertools.chain.from_iterable(encoding.ids for encoding in encodings))
        outputs = list(self._bert.layer_outputs(ids, lengths))
        middles, lasts = torch.split(outputs[_WORD_LAYER - 1], lengths), torch.split(outputs[-1], lengths)
        return [
            Encoded(
                functional.normalize(last.mean(0), dim=0).numpy(),
                _by_word(middle, encoding, len(words)).numpy(),
            )
            for words, encoding, middle, last in zip(texts, encodings, middles, lasts, strict=True)
        ]

    def _tokenise(self, words: Sequence[Word]) -> Encoding:
        texts = [straighten_apostrophes(word.text[:_MAX_WORD_LENGTH]) for word in words]
        return self._bert.tokenizer.encode(texts, is_pretokenized=True)


def _by_word(tokens: Tensor, encoding: Encoding, word_count: int) -> Tensor:
    """Return the direction of each word's tokens. A word with no tokens takes the text's first."""
    spans = (encoding.word_to_tokens(at) or (0, 1) for at in range(word_count))
    return functional.normalize(torch.stack([tokens[start:end].sum(0) for start, end in spans]), dim=1)
