"""Finds glossary terms in a sentence, and their translations in its translation, in any inflection."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from talkcue.document.flags import Flag, FlagKind
from talkcue.document.terms import EVERY_LANGUAGE, Rendering, languages_serving
from talkcue.language_tags import base_language
from talkcue.text.grammar import grammar_of
from talkcue.text.normalise import canonical_form, decapitalise
from talkcue.translate.language_data import language_data
from talkcue.translate.model import TermPair
from talkcue.writing_systems import has_han_or_kana, is_chinese_or_japanese

TermIndex = Mapping[str, Sequence[TermPair]]

_KEY_LETTERS = 6


@dataclass(frozen=True, slots=True)
class TermOccurrence:
    """A term where it stands in a source sentence."""

    term: str
    translation: str
    start: int
    end: int
    is_inflected: bool

    @property
    def stays_untranslated(self) -> bool:
        return self.term == self.translation

    @property
    def flag(self) -> Flag:
        """What to say of a translation that lacks this term."""
        if self.stays_untranslated:
            return Flag.of(FlagKind.TERM_TRANSLATED, term=self.term)
        return Flag.of(FlagKind.TERM_MISSING, term=self.term, text=self.translation)

    def spans_in(self, text: str, language: str) -> list[tuple[int, int]]:
        """Return where a translated sentence has this term's translation."""
        return find_phrase(self.translation, text, language, is_name=self.stays_untranslated)


def terms_for(renderings: Collection[Rendering], language: str) -> tuple[TermPair, ...]:
    """Return the glossary's terms with their translations into the language.

    A translation into that very variant wins over one into a wider one, that over one for every language, and
    a later over an earlier.
    """
    weakest_first = [EVERY_LANGUAGE, *reversed(languages_serving(renderings, language))]
    fitting = [
        rendering
        for rendering in renderings
        if rendering.language in weakest_first and rendering.term.strip() and rendering.text.strip()
    ]
    fitting.sort(key=lambda rendering: weakest_first.index(rendering.language))
    return tuple({_tidy(rendering.term): _tidy(rendering.text) for rendering in fitting}.items())


def index_terms(terms: Iterable[TermPair]) -> TermIndex:
    """Index the terms by how they start, so that a large glossary costs little more than a small one."""
    index: dict[str, list[TermPair]] = {}
    for term, translation in terms:
        index.setdefault(_stems(term)[0][:_KEY_LETTERS], []).append((term, translation))
    return index


def changed_terms(before: Collection[Rendering], after: Collection[Rendering], language: str) -> TermIndex:
    """Index the terms whose translations into the language are new, different or gone."""
    return index_terms(set(terms_for(before, language)) ^ set(terms_for(after, language)))


def find_terms(sentence: str, index: TermIndex, source: str, target: str) -> list[TermOccurrence]:
    """Return the terms in a sentence, in order. Of terms that overlap, the longest counts."""
    found = [
        occurrence
        for term in _possible_terms(sentence, index)
        for occurrence in _occurrences(term, sentence, source, target)
    ]
    kept: list[TermOccurrence] = []
    for occurrence in sorted(found, key=lambda each: (each.start - each.end, each.is_inflected)):
        if all(occurrence.end <= other.start or other.end <= occurrence.start for other in kept):
            kept.append(occurrence)
    return sorted(kept, key=lambda occurrence: occurrence.start)


def find_phrase(phrase: str, text: str, language: str, *, is_name: bool = False) -> list[tuple[int, int]]:
    """Return where the text has the phrase, inflected or not. A name must have its own capitals."""
    match_case = is_name and phrase != phrase.lower()
    return [match.span() for match in _pattern(phrase, language, match_case, is_name).finditer(text)]


def missing_terms(occurrences: Iterable[TermOccurrence], text: str, language: str) -> list[TermOccurrence]:
    """Return the terms whose translations the text lacks. A term that is said twice need come only once."""
    return [occurrence for occurrence in occurrences if not occurrence.spans_in(text, language)]


def inflections(word: str, language: str) -> list[str]:
    """Return the word, and what the language's endings could make of it."""
    forms = [word]
    for ending in language_data(language).endings.split():
        old, _sign, new = ending.rpartition(">")
        if word.endswith(old):
            forms.append(word.removesuffix(old) + new)
    return forms


def is_function_word(word: str, language: str) -> bool:
    """Return whether the word is an article, a preposition or the like."""
    grammar = grammar_of(language)
    return word.lower() in grammar.small_words or word.lower() in grammar.particles


def _possible_terms(sentence: str, index: TermIndex) -> list[TermPair]:
    """Return the terms all of whose stems are somewhere in the sentence."""
    if not index:
        return []
    lower = sentence.lower()
    keys = {lower[at : at + length] for at in range(len(lower)) for length in range(_KEY_LETTERS + 1)}
    return [
        (term, translation)
        for key in sorted(keys & index.keys())
        for term, translation in index[key]
        if all(stem in lower for stem in _stems(term))
    ]


def _occurrences(entry: TermPair, sentence: str, source: str, target: str) -> Iterator[TermOccurrence]:
    term, translation = entry
    is_name = term == translation
    match_case = term.isupper() or (is_name and term != term.lower())  # "US" is not "us", nor "Apple" a fruit
    # Glossaries often start every entry with a capital. In German, a noun keeps it anyway.
    may_lose_capital = (
        not is_name
        and term[0].isupper()
        and base_language(target) != "de"
        and translation[1:] == translation[1:].lower()
    )
    for match in _pattern(term, source, match_case, is_name).finditer(sentence):
        written = match.group()
        wanted = decapitalise(translation) if may_lose_capital and written[0].islower() else translation
        yield TermOccurrence(term, wanted, *match.span(), is_inflected=len(written) != len(term))


def _tidy(text: str) -> str:
    return " ".join(canonical_form(text).split())


def _stems(term: str) -> list[str]:
    """Return the strings that any text with the term must hold, in lower case."""
    return [word[: max(2, len(word) - 3)] for word in re.split(r"[\s'’-]|œ|oe", term.lower())]


@lru_cache(maxsize=4096)
def _pattern(phrase: str, language: str, match_case: bool, is_name: bool) -> re.Pattern[str]:
    """Return the pattern that finds a phrase as whole words, in any of its inflections."""

    def word_pattern(word: str) -> str:
        is_link = " " in phrase and is_function_word(word, language)  # as "de" in "cheval de trait"
        if is_link or not word[-1:].isalpha() or has_han_or_kana(word):
            return re.escape(word)
        if is_name or word.isupper() or len(word) < 3:
            return re.escape(word) + "s?"
        if language_data(language).endings:
            return f"(?:{'|'.join(map(re.escape, inflections(word, language)))})"
        # Without a list of endings, any few letters may take the place of the last vowels.
        return re.escape(re.sub("(?<=...)[aeiouyăаеиоыяйь]{1,2}$", "", word)) + r"\w{0,4}"

    body = r"[\s-]+".join(map(word_pattern, re.split(r"(?<=\S)[\s-]+(?=\S)", phrase)))
    body = re.sub("œ|oe", "(?:œ|oe)", body).replace("'", "['’]")
    if has_han_or_kana(phrase):
        return re.compile(body)
    letter = "[A-Za-z]" if is_chinese_or_japanese(language) else r"\w"
    # Arabic and Hebrew write articles and prepositions as part of the word.
    word_start = "" if base_language(language) in ("ar", "he") else f"(?<!{letter})"
    return re.compile(f"{word_start}{body}(?!{letter})", re.NOFLAG if match_case else re.IGNORECASE)
