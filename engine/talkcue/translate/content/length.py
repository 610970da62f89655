"""Lengths that can be compared between writing systems."""

import unicodedata
from collections.abc import Sequence

from talkcue.editing.translation.passages import Passage

_WIDE_CHARACTER_LETTERS = 2.7  # what a Chinese, Japanese or Korean character would take in an alphabet
_FIRST_WIDE_CHARACTER = "\u1100"
_PRIOR_LETTERS = 300  # of equal length in both languages, so that a few sentences set no ratio


def alphabetic_length(text: str) -> float:
    """Return roughly the length that the text would have in an alphabet."""
    if max(text, default="") < _FIRST_WIDE_CHARACTER:
        return len(text)
    return sum(_WIDE_CHARACTER_LETTERS if unicodedata.east_asian_width(c) == "W" else 1 for c in text)


def usual_length_ratio(passages: Sequence[Passage]) -> float:
    """Return how long this translator's text is, for each letter of the source."""
    whole = [passage for passage in passages if passage.translation.parts and not passage.unshown]
    written = sum(alphabetic_length(passage.translation.text) for passage in whole)
    spoken = sum(alphabetic_length(passage.source.text) for passage in whole)
    return (written + _PRIOR_LETTERS) / (spoken + _PRIOR_LETTERS)
