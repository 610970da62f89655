"""How alike two spellings sound, in whichever European language each was written."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from talkcue.text.normalise import letters_and_digits

# Letters whose accents matter to their sound, and so are replaced before accents are dropped.
_ACCENTED_SIBILANTS = str.maketrans(
    {"č": "ch", "ć": "ch", "ç": "s", "š": "sh", "ś": "sh", "ş": "sh", "ž": "zh", "ż": "zh"}
)
_LETTERS_TO_PHONES = [  # applied in this order
    (re.compile(pattern), phones)
    for pattern, phones in (
        (r"t?s?ch|[sz]h|[cs]z", "ʃ"),
        (r"ph", "f"),
        (r"(?<=[^aeiouy])le$", "el"),
        (r"(?<=[^aeiouyr])r$", "er"),
        (r"c(?=[eiy])", "s"),
        (r"[cq]", "k"),
        (r"x", "ks"),
        (r"(?<=[aeo])w(?![aeiouy])", "u"),
        (r"w", "v"),
        (r"y|ee", "i"),
        (r"oo", "u"),
        (r"(?<=.)h", ""),
        (r"(?<=..[^aeiou])e$", ""),
    )
]
_DOUBLED_LETTER = re.compile(r"(\D)\1+")
_VOWELS_OR_CONSONANT = re.compile(r"[aeiou]+|.")
_CONSONANT_CLASSES = {
    consonant: group[0].upper() for group in ("pb", "td", "kg", "fv", "szʃ", "mn") for consonant in group
}
_WEAK_R = re.compile(r"(?<=[aeiou])rrr(?!A)")  # in a key: after a vowel, where many accents leave it out
_MAX_TABLE_CELLS = 2_000_000
_MIN_TABLE_ROWS = 64


class PhoneticMatch(NamedTuple):
    """Two keys that are alike, by their places in their lists."""

    query: int
    known: int
    similarity: float  # from 0 to 1


@lru_cache(maxsize=2**16)
def phonetic_key(text: str) -> str:
    """Return a key on which edit distance weighs consonants over vowels, and related consonants as close.

    A consonant becomes its class twice and then itself, and vowels get the class "A": "bad" is "PPbAaTTd".
    """
    phones = _DOUBLED_LETTER.sub(r"\1", "".join(map(_phones, text.casefold().split())))
    key = "".join(map(_with_class, _VOWELS_OR_CONSONANT.findall(phones)))
    return _WEAK_R.sub("r", key)


def similar_keys(
    queries: Sequence[str], known: Sequence[str], min_similarity: float
) -> Iterator[PhoneticMatch]:
    """Yield every pair of a query and a known key that are at least so similar."""
    rows_at_once = max(_MAX_TABLE_CELLS // max(len(known), 1), _MIN_TABLE_ROWS)
    for first in range(0, len(queries), rows_at_once):
        rows = queries[first : first + rows_at_once]
        table = process.cdist(rows, known, scorer=Indel.normalized_similarity, score_cutoff=min_similarity)
        for row, column in zip(*(indices.tolist() for indices in table.nonzero()), strict=True):
            yield PhoneticMatch(first + row, column, float(table[row, column]))


@lru_cache(maxsize=2**16)
def _phones(word: str) -> str:
    phones = letters_and_digits(word.translate(_ACCENTED_SIBILANTS))
    for pattern, replacement in _LETTERS_TO_PHONES:
        phones = pattern.sub(replacement, phones)
    return phones


def _with_class(phones: str) -> str:
    if phones[0] in "aeiou":
        return "A" + phones
    return 2 * _CONSONANT_CLASSES.get(phones, phones) + phones
