"""Spoken forms that a subtitler writes otherwise: numbers, and initials that were spelt out.

Whole numbers up to ten stay words, and so does whatever could be read in two ways.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from talkcue.text.grammar import grammar_of
from talkcue.text.words import parts

_LANGUAGES = ("da", "de", "en", "es", "fr", "it", "nl", "pt")  # that text2num reads
_PERCENT = {
    "da": ("procent", "\u00a0%"),
    "de": ("prozent", "\u00a0%"),
    "en": ("percent|per cent", "%"),
    "es": ("por ciento", "\u00a0%"),
    "fr": ("pour cent", "\u00a0%"),
    "it": ("per cento", "%"),
    "nl": ("procent", "%"),
    "pt": ("por cento", "%"),
}
_CURRENCIES = {"dollar": "$", "dollars": "$", "euro": "€", "euros": "€"}  # pounds may be a weight
_SCALES = ("million", "billion", "trillion")
_TENS = ("twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")
_DECADES = {"hundreds": 0, "tens": 10} | {word: 20 + 10 * at for at, word in enumerate(_TENS)}
_BEFORE_YEARS = re.compile("in|since|until|till|by|of|year|before|after|early|late")
_MONTHS = re.compile("january|february|april|june|july|august|september|october|november|december")
_COUNTED = re.compile(r"people|percent|per|feet|men|women|children|(?!does|was)\w{3,}(?<![isu])s")
_SMALL = 10


class Rewrite(NamedTuple):
    """Words [start, end) become `text`, which has the punctuation that they had around them."""

    start: int
    end: int
    text: str


class _Number(NamedTuple):
    start: int
    end: int
    digits: str
    value: float
    is_ordinal: bool


@dataclass(frozen=True, slots=True)
class _Token:
    word: str

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: "_Token") -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return self.word in _SCALES


def rewritten(texts: Sequence[str], language: str) -> list[Rewrite]:
    """Written words that cover `texts` in order. No rewrite runs over punctuation."""
    pieces = [parts(text) for text in texts]
    edges = [at for at in range(1, len(texts)) if pieces[at - 1][2] or pieces[at][0]]
    result: list[Rewrite] = []
    for low, high in zip([0, *edges], [*edges, len(texts)], strict=True):
        words = [word for _, word, _ in pieces[low:high]]
        at = low
        for start, end, text in sorted([*_numbers(words, language), *_initials(words, language)]):
            if low + start >= at:
                result += [Rewrite(k, k + 1, texts[k]) for k in range(at, low + start)]
                at = low + end
                result.append(Rewrite(low + start, at, pieces[low + start][0] + text + pieces[at - 1][2]))
        result += [Rewrite(k, k + 1, texts[k]) for k in range(at, high)]
    return result


def _numbers(written: Sequence[str], language: str) -> Iterator[Rewrite]:
    if language not in _LANGUAGES:
        return
    from text_to_num import find_numbers

    words = [word.lower() for word in written]
    found = [
        _Number(number.start, number.end, number.text, number.value, number.is_ordinal)
        for number in find_numbers([_Token(word) for word in words], language, 0)
    ]
    words += [""] * 4  # so that looking past either end finds nothing
    groups: list[list[_Number]] = []
    for number in found:
        gap = words[groups[-1][-1].end : number.start] if groups else None
        if gap in ([], ["oh"], ["o"]) or (gap and _is_scale(gap)):
            groups[-1].append(number)
        else:
            groups.append([number])
    for group in groups:
        if rewrite := _english(words, group) if language == "en" else _other(words, group, language):
            yield rewrite


def _is_scale(words: Sequence[str]) -> bool:
    return words[0] in _SCALES and words[1:] in ([], ["and"])


def _percent(words: Sequence[str], start: int, end: int, digits: str, language: str) -> Rewrite | None:
    spoken, sign = _PERCENT[language]
    after = (end + size for size in (1, 2) if re.fullmatch(spoken, " ".join(words[end : end + size])))
    return next((Rewrite(start, last, digits + sign) for last in after), None)


def _other(words: Sequence[str], group: Sequence[_Number], language: str) -> Rewrite | None:
    start, end, digits, value, is_ordinal = group[0]
    if len(group) > 1 or is_ordinal or value >= 1_000_000 or words[end].startswith(("mil", "bil")):
        return None
    bare_scale = end - start == 1 and value in (100, 1000)
    plain = Rewrite(start, end, digits) if (value > _SMALL and not bare_scale) or value % 1 else None
    return _percent(words, start, end, digits, language) or plain


def _english(words: Sequence[str], group: Sequence[_Number]) -> Rewrite | None:
    start, end, digits, value, is_ordinal = group[0]
    before = words[start - 1]
    if len(group) > 1:
        return _long_number(words, group) or _year_or_time(words, group)
    if is_ordinal:
        if words[end - 1].endswith("s") or value in (100, 1000) or before in ("a", "an", "one"):
            return None  # "two thirds", "a hundredth", "a thirty second clip"
        return Rewrite(start, end, digits) if value > _SMALL or _MONTHS.fullmatch(before) else None
    if words[end] in _DECADES and 12 < value < 21:
        return Rewrite(start, end + 1, f"{digits}{_DECADES[words[end]]:02}s")
    if words[start] in ("hundred", "thousand"):
        if end - start == 1 and not (before == "a" and _percent(words, start, end, digits, "en")):
            return None  # "a hundred", "a few thousand", "5 thousand"
        if before != "a" and (before in ("few", "several", "couple") or before[-1:].isdigit()):
            return None
        start -= before == "a"
    if words[end : end + 2] == ["and", "a"] and words[end + 2] in ("half", "quarter"):
        return None
    is_year = value < 2100 and (_BEFORE_YEARS.fullmatch(before) or value > 2000)
    if value >= 1000 and not value % 1 and not (is_year and not _COUNTED.fullmatch(words[end])):
        digits = f"{int(value):,}"
    if words[end] in _SCALES:
        digits, end = f"{digits} {words[end]}", end + 1
    plain = Rewrite(start, end, digits) if value > _SMALL or "." in digits else None
    return _percent(words, start, end, digits, "en") or _money(words, start, end, digits) or plain


def _money(words: Sequence[str], start: int, end: int, digits: str) -> Rewrite | None:
    from text_to_num import alpha2digit

    if not (sign := _CURRENCIES.get(words[end])):
        return None
    for last in (end + 2, end + 3, end + 4, end + 5) if digits.replace(",", "").isdigit() else ():
        cents = re.fullmatch(
            r"(?:and )?(\d\d?) cents?", alpha2digit(" ".join(words[end + 1 : last]), "en", 0)
        )
        if cents:
            return Rewrite(start, last, f"{sign}{digits}.{cents[1]:0>2}")
    return Rewrite(start, end + 1, sign + digits)


def _long_number(words: Sequence[str], group: Sequence[_Number]) -> Rewrite | None:
    """Such as "two million three hundred thousand"."""
    scales = [1000 ** (2 + _SCALES.index(words[n.end])) if words[n.end] in _SCALES else 1 for n in group]
    if scales != sorted(set(scales), reverse=True) or any(n.is_ordinal or n.value % 1 for n in group):
        return None
    if any(words[number.start - 1] == "and" for number in group[1:]) or scales[0] == 1:
        return None  # "between one million and two hundred"
    start, end = group[0].start, group[-1].end + (scales[-1] > 1)
    digits = f"{sum(int(number.value) * scale for number, scale in zip(group, scales, strict=True)):,}"
    return _money(words, start, end, digits) or Rewrite(start, end, digits)


def _year_or_time(words: Sequence[str], group: Sequence[_Number]) -> Rewrite | None:
    first, last = group[0], group[-1]
    oh = words[first.end] in ("oh", "o", "zero")
    if len(group) > 2 or any(number.is_ordinal or number.value % 1 for number in group):
        return None
    if not (last.value < 10 if oh else 10 <= last.value < 100) or words[first.end] in _SCALES:
        return None
    before, after, rest = words[first.start - 1], words[last.end], f"{int(last.value):02}"
    if first.value <= 12 and last.value < 60 and (before == "at" or after in ("am", "pm", "a.m", "p.m")):
        return Rewrite(first.start, last.end, f"{first.digits}:{rest}")
    if 0 < last.value - first.value <= 10 and _COUNTED.fullmatch(after):
        return None  # "twenty thirty people"
    if 17 <= first.value <= 20 or (10 <= first.value < 17 and _BEFORE_YEARS.fullmatch(before)):
        return Rewrite(first.start, last.end, first.digits + rest)
    return None


def _initials(words: Sequence[str], language: str) -> Iterator[Rewrite]:
    """Letters that are also words are taken in at either end only to make an acronym that is listed."""
    grammar = grammar_of(language)
    spelt = "".join(w if len(w) == 1 and w.isascii() and w.isalpha() else " " for w in words)
    for run in re.finditer(r"[A-Z]{2,}|[a-z]{2,}" if language == "en" else r"[A-Z]{2,}", spelt):
        letters = run[0].lower()
        low, high = len(letters) - len(letters.lstrip("ai")), len(letters.rstrip("ai"))
        spans = [
            (i, j)
            for i in range(min(low, 2) + 1)
            for j in range(max(high, len(letters) - 2), len(letters) + 1)
        ]
        known = [(i, j) for i, j in spans if letters[i:j] in grammar.acronyms]
        low, high = max(known, key=lambda span: span[1] - span[0], default=(low, high))
        if known or len(set(letters[low:high])) > 1:
            yield Rewrite(run.start() + low, run.start() + high, letters[low:high].upper())
