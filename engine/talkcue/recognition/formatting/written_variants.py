"""Tells other ways to write the same speech from real alternatives, so that they cause no doubt.

The recogniser divides its belief between "four" and "4", "colour" and "color", or "we are" and "we're".
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from talkcue.document.model import Alternative, Word, visible_words
from talkcue.language_tags import base_language
from talkcue.text.english_spelling import respellings
from talkcue.text.grammar import grammar_of
from talkcue.text.normalise import letters_and_digits, lookup_form, strip_punctuation
from talkcue.text.numbers import written_forms
from talkcue.text.numbers.english_values import ONE_WORD_NUMBERS, ORDINALS

_ENGLISH_LONG_FORMS = [
    (re.compile(pattern), long_form)
    for pattern, long_form in (
        (r"\b(can't|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\blet's\b", "let us"),
        (r"\b(it|he|she|that|there|here|what|who|where|how)(?:'s| has)\b", r"\1 is"),
        (r"\b(i|you|he|she|we|they|who)(?:'d| had)\b", r"\1 would"),
        (r"'m\b", " am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"\bgonna\b", "going to"),
        (r"\bwanna\b", "want to"),
        (r"\bkinda\b", "kind of"),
        (r"\bok\b", "okay"),
        (r"\balright\b", "all right"),
        (r"(?<=\d)(st|nd|rd)\b", "th"),
        (r"(?<=\d),(?=\d{3})", ""),
        (r"%| per cent\b", " percent"),
        (r"\$(\S+( [mb]illion)?)( dollars)?", r"\1 dollars"),
        (r"\ba (?=hundred|thousand|[mb]illion)", "one "),
    )
]
_IN_DIGITS = {word: str(value) for word, value in ONE_WORD_NUMBERS.items()}
_IN_DIGITS |= {word: f"{_IN_DIGITS[count]}th" for word, count in ORDINALS.items() if count in _IN_DIGITS}
_INITIALS = re.compile(r"[A-Z][A-Z. ]+[,;:?!]?")  # "PM" is said as "P. M." is
_SHORTEST_PART_OF_COMPOUND = 4  # letters: "health care" is "healthcare", but "a part" is not "apart"
# A variant shows that the recogniser hesitated, and such a word is sometimes wrong in both forms. So variants
# raise a word no further than this, which is too little doubt for one word to be a stop.
_GREATEST_CONFIDENCE = 0.97
_LEAST_HESITATION = 0.05  # less probability for a number's variants explains no other doubt
_MOST_EXPLAINED = 0.8  # of that other doubt


def without_written_variants(words: Sequence[Word], language: str) -> list[Word]:
    """Return a sentence's words without such alternatives, whose probability goes to the words themselves."""
    words = list(words)
    for at in range(len(words)):
        is_date = at > 0 and lookup_form(words[at - 1].text) in grammar_of(language).dates
        alternatives = words[at].alternatives
        variants = [each for each in alternatives if _is_variant(each, words[at:], language, is_date=is_date)]
        if not variants:
            continue
        others = tuple(each for each in alternatives if each not in variants)
        words[at] = replace(words[at], alternatives=others)
        for variant in variants:
            for covered in range(at, min(at + variant.span, len(words))):
                words[covered] = _surer(words[covered], variant.probability)
        if any(map(str.isdigit, words[at].text)):
            words[at] = _surer(words[at], _doubt_due_to(variants, words[at]))
    return words


def _doubt_due_to(variants: Sequence[Alternative], number: Word) -> float:
    """Return how much of the doubt that no alternative accounts for was caused by the number's variants.

    "Four point six percent" has the doubts of four words, each of which might have been in digits.
    """
    of_variants = sum(each.probability for each in variants)
    of_others = sum(each.probability for each in number.alternatives)
    if number.confidence is None or of_variants < _LEAST_HESITATION:
        return 0.0
    unaccounted = max(1 - number.confidence - of_others, 0.0)
    return unaccounted * min(of_variants / (of_variants + of_others), _MOST_EXPLAINED)


def _surer(word: Word, probability: float) -> Word:
    if word.confidence is None:
        return word
    ceiling = min(1 - sum(each.probability for each in word.alternatives), _GREATEST_CONFIDENCE)
    return replace(
        word, confidence=round(max(min(word.confidence + probability, ceiling), word.confidence), 4)
    )


def _is_variant(alternative: Alternative, words: Sequence[Word], language: str, *, is_date: bool) -> bool:
    written = " ".join(word.text for word in visible_words(words[: alternative.span]))
    first, second = (_plain_words(text, language) for text in (written, alternative.text))
    if is_date:  # "December 26" is said as "December 26th" is
        first, second = ([word.removesuffix("th") for word in each] for each in (first, second))
    if first == second:
        return bool(first)
    if _INITIALS.fullmatch(written) and _INITIALS.fullmatch(alternative.text):
        return letters_and_digits(written) == letters_and_digits(alternative.text)
    is_name = not (written[1:].islower() and alternative.text[1:].islower())
    has_long_parts = all(len(word) >= _SHORTEST_PART_OF_COMPOUND for word in (*first, *second))
    return has_long_parts and not is_name and "".join(first) == "".join(second)


@lru_cache(1024)  # each live draft asks again
def _plain_words(text: str, language: str) -> Sequence[str]:
    """Return words that are the same for every way to write the text."""
    if base_language(language) != "en":  # where an accent may make another word
        return [strip_punctuation(word) for word in lookup_form(text).replace("-", " ").split()]
    american = respellings("american")
    text = lookup_form(text)
    for _pass in range(2):  # since "a hundred" must be "one hundred" before it can be "100"
        for pattern, long_form in _ENGLISH_LONG_FORMS:
            text = pattern.sub(long_form, text)
        text = " ".join(rewrite.text for rewrite in written_forms(["and", *text.split()], language)[1:])
    words = (strip_punctuation(word) for word in re.split(r"[ -]", text))
    plain = " ".join(_without_accents(_IN_DIGITS.get(word) or american.get(word, word)) for word in words)
    plain = re.sub(r"^point (?=\d)", "0.", plain)
    return re.sub(r"(?<!\S)([b-hj-z]) (?=\d)", r"\1", plain).split()  # "Q four" is "Q4"


def _without_accents(word: str) -> str:
    """An apostrophe or a decimal point stays, since "we're" is not "were" and 1.5 is not 15."""
    return "".join(letters_and_digits(character) or character for character in word)
