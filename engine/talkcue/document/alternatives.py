"""Keeps alternatives true when the words around them change."""

from collections.abc import Sequence
from dataclasses import replace

from talkcue.document.model import Word


def without_broken_alternatives(old: Sequence[Word], words: Sequence[Word]) -> tuple[Word, ...]:
    """Drop the readings of phrases that are no longer there."""
    old_ids, ids = [word.id for word in old], [word.id for word in words]
    result = list(words)
    for i, word in enumerate(words):
        if word.id in old_ids and any(reading.span > 1 for reading in word.alternatives):
            was = old_ids.index(word.id)
            whole = (a for a in word.alternatives if ids[i : i + a.span] == old_ids[was : was + a.span])
            result[i] = replace(word, alternatives=tuple(whole))
    return tuple(result)
