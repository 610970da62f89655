"""How alike a passage's source and translation are in meaning, as a sentence encoder sees them."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

from talkcue.document.model import Word
from talkcue.editing.translation.passages import CuePart, Passage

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


class Likeness:
    """Cosines between the two sides of a passage, both of which have words."""

    def __init__(self, passage: Passage, encoder: TextEncoder) -> None:
        self._passage, self._encoder = passage, encoder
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

    @cached_property
    def _source_parts(self) -> list[Encoded]:
        parts = self._passage.source.parts
        return self._encoder.encode([part.words for part in parts]) if len(parts) > 1 else []
