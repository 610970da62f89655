"""How common words are in a language at large, from the spelling checker's word lists."""

import gzip
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec

UNLISTED = 1e-8  # the share that is given to any word that the list lacks


@dataclass(frozen=True, slots=True)
class General:
    counts: Mapping[str, int]  # empty for a language with no list
    total: int

    def share(self, word: str) -> float:
        """Of running text, for a word in lower case."""
        return self.counts[word] / self.total if word in self.counts else UNLISTED


@cache
def general(language: str) -> General:
    source = files("spellchecker") / "resources" / f"{language}.json.gz"
    counts = msgspec.json.decode(gzip.decompress(source.read_bytes())) if source.is_file() else {}
    return General(counts, sum(counts.values()))
