"""How common words are in a language at large, from the spelling checker's word lists."""

import gzip
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec

UNLISTED_SHARE = 1e-8  # is given to any word that the list lacks
_RARE_COUNT = 100  # the lists give 50 to every word that their corpus hardly had


@dataclass(frozen=True, slots=True)
class WordFrequencies:
    """Unigram counts of general text. Words are in lower case."""

    counts: Mapping[str, int]  # empty for a language with no list
    total: int

    def share(self, word: str) -> float:
        """Return the word's share of running text."""
        return self.counts[word] / self.total if word in self.counts else UNLISTED_SHARE

    def is_rare(self, word: str) -> bool:
        """Return whether general text hardly has the word. With no list, no word is known to be rare."""
        return bool(self.counts) and self.counts.get(word, 0) < _RARE_COUNT


@cache
def word_frequencies(language: str) -> WordFrequencies:
    """Return the language's counts. They are read from pyspellchecker's own data files."""
    source = files("spellchecker") / "resources" / f"{language}.json.gz"
    counts = msgspec.json.decode(gzip.decompress(source.read_bytes())) if source.is_file() else {}
    return WordFrequencies(counts, sum(counts.values()))
