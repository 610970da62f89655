"""A converted Marian or T5 model, run by CTranslate2. It needs neither torch nor transformers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import ctranslate2

from talkcue import languages
from talkcue.compute.processor import usable_cores
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models import catalogue
from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.fallback import InvalidModel
from talkcue.translate.backends.local.attention import word_links
from talkcue.translate.backends.local.prefix_decoding import PrefixDecoder
from talkcue.translate.backends.local.tokeniser import MAX_POSITIONS, Tokeniser, UnknownTarget, hypothesis_of
from talkcue.translate.model import (
    Hypothesis,
    InteractiveDecoding,
    PrefixSearch,
    Search,
    TranslationModel,
    TranslationScoring,
)

_MAX_WORKERS = 4
_BATCH_TOKENS = 512

# By folder and number of workers, for as long as some model uses them.
_networks: WeakValueDictionary[tuple[Path, int], ctranslate2.Translator] = WeakValueDictionary()


class LocalModel(TranslationModel):
    """Has every capability but following instructions."""

    def __init__(
        self, entry: CatalogueEntry, folder: Path, source: str, target: str, threads: int = 0
    ) -> None:
        """Open the converted model in `folder`, to run on `threads` cores; 0 chooses."""
        self.name, self.source, self.target = entry.id, source, target
        # One batch for each core is faster than all cores on each batch, and the weights are shared.
        self._workers = threads or min(_MAX_WORKERS, usable_cores())
        target_token = catalogue.target_token(entry.id, source, target)
        try:
            self._tokeniser = Tokeniser(folder, source, target, target_token)
            self._network = _open_network(folder, self._workers)
        except UnknownTarget as error:
            message = _("Talkcue cannot make {model} translate into {language}.")
            raise InvalidModel(message.format(model=entry.title, language=languages.name(target))) from error
        except (OSError, RuntimeError, ValueError) as error:
            message = _("The prepared copy of {model} is damaged: delete {folder} and try again.")
            raise InvalidModel(message.format(model=entry.title, folder=folder)) from error
        self._prefix_decoder = PrefixDecoder(self._network, self._tokeniser)

    @property
    def prefix_search(self) -> PrefixSearch:
        return self

    @property
    def scoring(self) -> TranslationScoring:
        return self

    @property
    def interactive_decoding(self) -> InteractiveDecoding:
        return self._prefix_decoder

    def knows(self, character: str) -> bool:
        return self._tokeniser.knows(character)

    def translate(self, texts: Sequence[str], search: Search, job: Job) -> list[list[Hypothesis]]:
        return self._beam_search(texts, [], search, job)

    def translate_from(
        self, texts: Sequence[str], prefixes: Sequence[str], search: Search, job: Job
    ) -> list[list[Hypothesis]]:
        return self._beam_search(texts, list(map(self._tokeniser.prefix_tokens, prefixes)), search, job)

    def score(self, texts: Sequence[str], translations: Sequence[str], job: Job) -> list[Hypothesis]:
        job.check()
        sources = self._tokeniser.source_tokens(texts)
        targets = self._tokeniser.scorable_tokens(translations)
        pending: dict[int, Any] = {}
        for batch in _batches([len(target) + 1 for target in targets], self._workers):
            results = self._network.score_batch(
                [sources[index] for index in batch], [targets[index] for index in batch], asynchronous=True
            )
            pending.update(zip(batch, results, strict=True))
        scored = []
        for index, (text, tokens) in enumerate(zip(translations, targets, strict=True)):
            job.check()
            scores = pending[index].result().log_probs  # the last is the end token's
            token_scores = tuple(scores[: len(tokens)])
            scored.append(Hypothesis(text, tuple(tokens), sum(scores), token_scores=token_scores))
        return scored

    def _beam_search(
        self, texts: Sequence[str], prefixes: Sequence[list[str]], search: Search, job: Job
    ) -> list[list[Hypothesis]]:
        """Translate the texts. `prefixes` has the first tokens for each, or is empty."""
        job.check()
        sources = self._tokeniser.source_tokens(texts)
        pending: dict[int, Any] = {}
        for batch in _batches([len(source) for source in sources], self._workers):
            batch_sources = [sources[index] for index in batch]
            batch_prefixes = [prefixes[index] for index in batch] if prefixes else []
            longest = max(map(len, batch_sources + batch_prefixes))
            results = self._network.translate_batch(
                batch_sources,
                batch_prefixes or None,
                asynchronous=True,
                beam_size=max(search.beam, search.n_best),
                num_hypotheses=search.n_best,
                length_penalty=search.length_penalty,
                no_repeat_ngram_size=search.no_repeat,
                max_decoding_length=min(MAX_POSITIONS, 20 + 3 * longest),
                return_scores=True,
                return_attention=True,  # takes 2 % longer
                return_end_token=True,
            )
            pending.update(zip(batch, results, strict=True))
        n_best_lists = []
        for index, source in enumerate(sources):
            job.check()
            result = pending[index].result()
            found = map(hypothesis_of, result.hypotheses, result.scores)
            n_best = [self._with_links(source, *each) for each in zip(found, result.attention, strict=True)]
            n_best_lists.append(self._with_token_scores(source, n_best) if search.token_scores else n_best)
        return n_best_lists

    def _with_links(
        self, source: list[str], hypothesis: Hypothesis, attention: list[list[float]]
    ) -> Hypothesis:
        text = self._tokeniser.text_places
        # In a beam search on a batch, CTranslate2 gives the first token another sentence's attention.
        rows = [[0.0] * len(source[text]), *(row[text] for row in attention[1:])]
        return replace(hypothesis, links=word_links(source[text], hypothesis.tokens, rows))

    def _with_token_scores(self, source: list[str], hypotheses: list[Hypothesis]) -> list[Hypothesis]:
        targets = [list(hypothesis.tokens) for hypothesis in hypotheses]
        results = self._network.score_batch([source] * len(targets), targets)
        return [
            replace(hypothesis, token_scores=tuple(result.log_probs[: len(hypothesis.tokens)]))
            for hypothesis, result in zip(hypotheses, results, strict=True)
        ]


def _open_network(folder: Path, workers: int) -> ctranslate2.Translator:
    """Return the folder's network, which all the pairs of languages that it serves share."""
    network = _networks.get((folder, workers))
    if network is None:
        network = ctranslate2.Translator(str(folder), inter_threads=workers, intra_threads=1)
        _networks[folder, workers] = network
    return network


def _batches(lengths: Sequence[int], workers: int) -> list[list[int]]:
    """Group the indexes of sentences of like length, longest first, so that every worker is kept busy."""
    max_tokens = min(_BATCH_TOKENS, sum(lengths) / workers)
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        # Each sentence of a batch is padded to the length of its first.
        if not batches or len(batches[-1]) * lengths[batches[-1][0]] >= max_tokens:
            batches.append([])
        batches[-1].append(index)
    return batches
