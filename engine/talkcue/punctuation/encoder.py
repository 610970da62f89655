"""The first layers of a pretrained BERT, in int8, which give each word features from its context."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from talkcue.compute.bert import Bert
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.catalogue import ModelTask, entries, models_for, substitute
from talkcue.models.download import fetch_model
from talkcue.text.normalise import straighten_apostrophes

ENGLISH = models_for(ModelTask.PUNCTUATION, "en")[0].id
MULTILINGUAL = models_for(ModelTask.PUNCTUATION_TRAINING)[0].id

_LAYERS = 6  # later layers of a sentence encoder blur the words into the sentence's meaning
_FEATURE_LAYERS = (3, 6)  # whose outputs are a word's features, counting from 1
_MAX_WORD_LENGTH = 24  # characters that are read


@dataclass(frozen=True, slots=True)
class WordRun:
    """Bare words in lower case, and whether a sentence is known to start and to end with them."""

    words: Sequence[str]
    starts_sentence: bool = False
    ends_sentence: bool = False


class _TokenBatch(NamedTuple):
    """The tokens of several runs, one run after the other."""

    ids: list[int]
    run_lengths: list[int]
    word_firsts: list[int]  # the place in `ids` of each word's first token
    word_lasts: list[int]


class BertEncoder:
    """A frozen BERT. `width` is the number of features that it gives each word."""

    def __init__(self, name: str, job: Job) -> None:
        """Load a model by its hub id, or from a folder. Raise TalkcueError if it is not a suitable BERT."""
        folder = fetch_model(substitute(entries()[MULTILINGUAL], name), job)
        self.name = str(folder) if Path(name).expanduser().is_dir() else name
        try:
            self._bert = Bert(folder, _LAYERS)
        except Exception as error:  # tokenizers and safetensors raise nothing narrower
            message = _("{name} is not a BERT model of {layers} layers or more.")
            raise TalkcueError(message.format(name=name, layers=_LAYERS)) from error
        self.width = len(_FEATURE_LAYERS) * self._bert.width

    @torch.no_grad()
    def features(self, runs: Sequence[WordRun]) -> list[Tensor]:
        """Return [word, feature] for each run. A word has the mean of its first and its last token."""
        tokens = self._tokenise(runs)
        features = [
            (x[tokens.word_firsts] + x[tokens.word_lasts]) / 2
            for layer, x in enumerate(self._bert.layer_outputs(tokens.ids, tokens.run_lengths), 1)
            if layer in _FEATURE_LAYERS
        ]
        return list(torch.split(torch.cat(features, 1), [len(run.words) for run in runs]))

    def _tokenise(self, runs: Sequence[WordRun]) -> _TokenBatch:
        """A full stop before or after a run shows the model that a sentence starts or ends there."""
        batch = _TokenBatch([], [], [], [])
        for run in runs:
            before = ["."] if run.starts_sentence else []
            after = ["."] if run.ends_sentence else []
            words = [straighten_apostrophes(word[:_MAX_WORD_LENGTH]) for word in run.words]
            encoding = self._bert.tokenizer.encode(before + words + after, is_pretokenized=True)
            for at in range(len(before), len(before) + len(words)):
                first, end = encoding.word_to_tokens(at) or (0, 1)  # a word with no tokens takes [CLS]
                batch.word_firsts.append(len(batch.ids) + first)
                batch.word_lasts.append(len(batch.ids) + end - 1)
            batch.ids.extend(encoding.ids)
            batch.run_lengths.append(len(encoding.ids))
        return batch
