"""How alike a passage's source and translation are in meaning, as models see them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

from talkcue.document.model import Word
from talkcue.editing.translation.passages import CuePart, Passage
from talkcue.translate.confidence import source_support
from talkcue.translate.model import TranslationScoring

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Encoded(NamedTuple):
    """A text's vectors, each of length 1."""

    whole: "NDArray[np.float32]"
    words: "NDArray[np.float32]"  # [word, feature]


class TextEncoder(Protocol):
    """Gives like vectors to what means the same, in whichever language."""

    def encode(self, texts: Sequence[Sequence[Word]]) -> list[Encoded]:
        """Return the vectors of each text, which has at least one word."""


# Gives the translation model, if there is one. It is seldom needed, and so is loaded only when it is.
ScoringLoader = Callable[[], TranslationScoring | None]


class Likeness:
    """Compares the two sides of a passage, both of which have words."""

    def __init__(self, passage: Passage, encoder: TextEncoder, load_scoring: ScoringLoader | None) -> None:
        self._passage, self._encoder, self._load_scoring = passage, encoder, load_scoring
        spoken, written = passage.source.words, passage.translation.words
        self._source, translation = encoder.encode([spoken, written])
        cosines = self._source.words @ translation.words.T
        best = [*cosines.max(axis=1).tolist(), *cosines.max(axis=0).tolist()]
        self._best: dict[int, float] = dict(zip((word.id for word in (*spoken, *written)), best, strict=True))

    def of_words(self, words: Sequence[Word]) -> float:
        """Return the mean cosine of these words with their best matches on the other side (as BERTScore).

        Short words count for less, since they match almost anything.
        """
        weights = [min(len(word.text), 8) for word in words]
        total = sum(weight * self._best[word.id] for word, weight in zip(words, weights, strict=True))
        return total / sum(weights)

    def of_cue(self, part: CuePart) -> float:
        """Return the best cosine of a translated cue, read alone, with the source or any of its cues."""
        [alone] = self._encoder.encode([part.words])
        return max(float(alone.whole @ source.whole) for source in (self._source, *self._source_parts))

    def support_for(self, part: CuePart) -> float | None:
        """Return the translation model's `source_support` for a translated cue, or None without a model."""
        return self._supports.get(part.cue.id)

    @cached_property
    def _supports(self) -> dict[int, float]:
        """The support for each cue by its id, so that the passage is scored only once."""
        scoring = self._load_scoring() if self._load_scoring else None
        if scoring is None:
            return {}
        translation = self._passage.translation
        spans = map(translation.span_of, translation.parts)
        supports = source_support(self._passage.source.text, translation.text, spans, scoring)
        return dict(zip((part.cue.id for part in translation.parts), supports, strict=True))

    @cached_property
    def _source_parts(self) -> list[Encoded]:
        parts = self._passage.source.parts
        return self._encoder.encode([part.words for part in parts]) if len(parts) > 1 else []
