"""The neural language model with which best quality chooses among words, and doubts them."""

from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from talkcue.compute.processor import usable_cores
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.download import fetch_model
from talkcue.models.folders import folder_name
from talkcue.models.prepare import prepare_once

_LAYOUT = "ct2-1"  # of a converted folder
_START = "<|endoftext|>"  # comes before each text that the model was trained on
_SCORED_TOKENS = 256  # at once. Each takes a number for every token of the vocabulary.


def prepare(entry: CatalogueEntry, job: Job) -> Path:
    """Return the folder of the converted model, which is downloaded and converted if need be."""
    return prepare_once(
        folder_name(entry, _LAYOUT),
        "talkcue.translate.backends.generator.conversion:convert_plain_model",
        lambda: fetch_model(entry, job),
        job,
        stage=_("Preparing {model}").format(model=entry.title),
    )


class NeuralLanguageModel:
    """A `TextScorer` on the CPU, from a folder that `prepare` has made."""

    def __init__(self, folder: Path) -> None:
        self._tokeniser = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
        self._generator = ctranslate2.Generator(str(folder), intra_threads=usable_cores())

    def __call__(self, texts: Sequence[Sequence[str]], /) -> list[list[float]]:
        encoded = [[self._tokeniser.encode(piece).tokens for piece in text] for text in texts]
        tokens = [[_START, *chain.from_iterable(pieces)] for pieces in encoded]
        results = self._generator.score_batch(tokens, max_batch_size=_SCORED_TOKENS, batch_type="tokens")
        scores = chain.from_iterable(result.log_probs for result in results)
        return [[sum(islice(scores, len(piece))) for piece in pieces] for pieces in encoded]
