"""Term lists for the benchmarks, made from transcripts by one rule.

A term is a word of four letters or more that is either rare in the TED text, or has a capital wherever it
stands inside a sentence and is uncommon there. Unrelated terms are drawn from the TED text by the same rule.
"""

import lzma
import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

_WORD = re.compile(r"(?<![\w'’-])[^\W\d_]{4,}(?![\w-])")
_RARE, _UNCOMMON, _COMMON = 5, 100, 20  # occurrences in 4.9 million words


@cache
def ted(data: Path) -> tuple[str, Counter[str]]:
    text = lzma.decompress((data / "ted" / "train.en.txt.xz").read_bytes()).decode()
    return text, Counter(_WORD.findall(text.lower()))


def names_in(text: str) -> dict[str, str]:
    """By their lower case."""
    inside = Counter(re.findall(r"(?<=[a-z,] )[^\W\d_]{4,}", text))
    return {word.lower(): word for word in inside if not word.islower() and word.lower() not in inside}


def terms_of(data: Path, text: str) -> list[str]:
    """A lower-case word that stands once, one slip away from a common word, is the transcriber's typo."""
    counts, names, said = ted(data)[1], names_in(text), Counter(_WORD.findall(text.lower()))
    common = [word for word, count in counts.items() if count >= _COMMON]
    terms = []
    for word, times in said.items():
        if word in names and counts[word] < _UNCOMMON:
            terms.append(names[word])
        elif counts[word] < _RARE and (
            times > 1 or not process.extractOne(word, common, scorer=OSA.distance, score_cutoff=1)
        ):
            terms.append(word)
    return [term for term in terms if not re.fullmatch("[aeuhm]+", term)]  # fillers


@cache
def unrelated_pool(data: Path) -> list[str]:
    text, counts = ted(data)
    said = {w for path in data.glob("talks/*.en.txt") for w in _WORD.findall(path.read_text("utf-8").lower())}
    names = names_in(text)
    fit = (word for word, n in counts.items() if 1 < n < (_UNCOMMON if word in names else _RARE))
    return [names.get(word, word) for word in fit if word not in said]


def unrelated(data: Path, count: int, seed: str) -> list[str]:
    return random.Random(seed).sample(unrelated_pool(data), count)
