"""Writes a word's alternatives as the word itself was written: with its digits, its capital and its mark."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from talkcue.document.model import Alternative, Word, visible_words
from talkcue.punctuation.writing import as_sentence_start
from talkcue.recognition.formatting.units import WrittenUnit
from talkcue.recognition.hypothesis import split_marks
from talkcue.search.confusion_network import spelling
from talkcue.text.fillers import is_hesitation
from talkcue.text.numbers import written_forms
from talkcue.text.words import join_words

_MAX_ALTERNATIVES = 8


class _SpokenAlternative(NamedTuple):
    """Other words for the first `span` units, as they were spoken."""

    words: list[str]
    span: int
    probability: float


def format_alternatives(
    units: Sequence[WrittenUnit],
    words: Sequence[Word],
    language: str,
    *,
    starts_sentence: bool,
    verbatim: bool,
) -> tuple[Alternative, ...]:
    """Return the alternatives of the first of `words`, which are `units` as written, up to a sentence's end.

    Those that are written alike become one. Together they have at most the probability that the word lacks.
    """
    if units[0].hidden:
        return ()
    merged: dict[tuple[int, tuple[str, ...]], Alternative] = {}  # by span and spellings
    for spoken, span, probability in _spoken_alternatives(units):
        texts = [text for text in spoken if verbatim or not is_hesitation(text, language)]
        if not _is_kept_in_words(units[:span], language):
            texts = _with_digits(texts, language)
        replaced = [word.text for word in visible_words(words[:span])]
        spellings = tuple(map(spelling, texts))
        if spellings == tuple(map(spelling, replaced)):
            text = " ".join(replaced)  # a written variant, whose probability is to be the word's own
        else:
            text = _written_like(texts, replaced, language, starts_sentence=starts_sentence)
        known = merged.get((span, spellings), Alternative(text, 0.0, span))
        merged[span, spellings] = replace(known, probability=known.probability + probability)

    ranked = sorted(merged.values(), key=lambda alternative: -alternative.probability)[:_MAX_ALTERNATIVES]
    total = sum(alternative.probability for alternative in ranked)
    scale = min(1.0, (1 - (words[0].confidence or 0)) / total) if total else 0
    return tuple(replace(each, probability=round(each.probability * scale, 5)) for each in ranked)


def with_alternatives_below(word: Word) -> Word:
    """Return the word with no alternative likelier than itself.

    The decoder chose the word, and calibration then lowered its probability but not theirs. Where that
    reversed their order, the word was right as often as the alternative.
    """
    ceiling = 1.0 if word.confidence is None else word.confidence
    alternatives = (replace(each, probability=min(each.probability, ceiling)) for each in word.alternatives)
    return replace(word, alternatives=tuple(alternatives))


def _spoken_alternatives(units: Sequence[WrittenUnit]) -> Iterator[_SpokenAlternative]:
    """Yield the alternatives that start in the first unit, each widened to cover whole units."""
    spoken = [word for unit in units for word in unit.spoken]
    unit_numbers = [number for number, unit in enumerate(units) for _ in unit.spoken]
    for start, word in enumerate(units[0].spoken):
        for alternative in word.alternatives:
            end = start + len(alternative.instead_of)
            if tuple(other.spelling for other in spoken[start:end]) != alternative.instead_of:
                continue  # it runs over the join of two windows, or into the next sentence
            span = unit_numbers[end - 1] + 1
            texts = [other.text for unit in units[:span] for other in unit.spoken]
            texts[start:end] = alternative.words
            yield _SpokenAlternative(texts, span, alternative.probability)


def _written_like(texts: list[str], replaced: Sequence[str], language: str, *, starts_sentence: bool) -> str:
    """Return the words as one text, with the mark of the words that they replace. A deletion has none."""
    if texts and starts_sentence:
        texts = [as_sentence_start(texts[0]), *texts[1:]]
    text = split_marks(join_words(texts, language))[0]
    return text + split_marks(replaced[-1])[1] if text else ""


def _is_kept_in_words(units: Sequence[WrittenUnit], language: str) -> bool:
    """Return whether the units hold a number that only its neighbours keep out of digits, as in a range."""
    texts = [unit.text for unit in units]
    return _with_digits(texts, language) != texts


def _with_digits(texts: Sequence[str], language: str) -> list[str]:
    return [rewrite.text for rewrite in written_forms(texts, language)]
