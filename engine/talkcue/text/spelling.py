"""Checks spelling against a language's dictionary, the user's own words and a project's terms."""

import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from pathlib import Path

from rapidfuzz.distance import OSA

from talkcue import languages
from talkcue.document.house_style import Spelling
from talkcue.files.io import exists, replacing
from talkcue.files.text import read_text
from talkcue.i18n import _
from talkcue.language_tags import base_language, home_variant, serves, subtags
from talkcue.system.paths import config_dir
from talkcue.text.dictionaries import Dictionary, open_dictionary
from talkcue.text.english_spelling import respellings, spelling_of, variant_words
from talkcue.text.normalise import canonical_form, capitalise, straighten_apostrophes
from talkcue.text.orthography import in_orthography, is_swiss_german
from talkcue.text.word_frequencies import word_frequencies

_MOST_SUGGESTIONS = 7
_LONGEST_WORD = 60  # letters
_REMEMBERED_WORDS = 50_000
# Letters, with the combining marks of European, Middle Eastern and Indian scripts and Persian's half-space.
_LETTERS = r"[\w\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u200c]+"
# What an apostrophe joins to the start or the end of a word: "l'", "jusqu'", "dell'", "'s", "'ll".
_CLITIC = re.compile(
    r"^(?:[cdjlmnstç]|\w*qu|\w*ll|un|quest|c?os|anch|dov|com)'(?=.)|'(?:s|d|ll|re|ve)$", re.I
)
_ADDRESS_OR_WORD = re.compile(rf"\S+(?:://|@)\S+|www\.\S+|(?P<word>{_LETTERS}(?:['’-]{_LETTERS})*)")


class Speller:
    """One language's dictionary with the user's own words. Any thread may use it."""

    def __init__(self, dictionary: Dictionary, personal_path: Path, language: str = "") -> None:
        self._language = language
        self._is_english = base_language(language) == "en"
        self._dictionary = dictionary
        self._is_in_dictionary = lru_cache(_REMEMBERED_WORDS)(dictionary.contains)
        self._personal_path = personal_path
        self._personal_words = _words_shared_through(personal_path)
        self._personal_words.update(_case_folded(self._read_personal_words()))

    @property
    def notice(self) -> str:
        """What to tell the user if the dictionary is not the variant's own. It is empty otherwise."""
        wanted, used = self._language, self._dictionary.language
        is_regional = bool(subtags(wanted).region) and wanted != home_variant(wanted)
        if (
            not is_regional
            or spelling_of(wanted, usual="")
            or (subtags(used).region and serves(used, wanted))
        ):
            return ""
        message = _("No spelling dictionary for {language} is installed, so that for {other} is used.")
        return message.format(language=languages.name(wanted), other=languages.name(used))

    def find_misspellings(
        self, text: str, terms: Iterable[str] = (), spelling: Spelling = ""
    ) -> tuple[tuple[int, int], ...]:
        """Return the [start, end) of each unknown word in the text.

        Acronyms, addresses, words with digits and the words of `terms` are accepted. English is held
        to `spelling`, whichever country the dictionary is from, unless its variant has its own.
        """
        spelling = spelling_of(self._language, spelling)
        words = [match for match in _ADDRESS_OR_WORD.finditer(text) if match["word"]]
        unknown = [
            word
            for word in words
            if not (self._accepts(canonical_form(word[0]), spelling) or self._is_shortened(word))
        ]
        if not unknown:  # as most text has none, a long glossary is seldom split into words
            return ()
        term_words = {
            word.casefold() for term in terms for word in re.findall(_LETTERS, canonical_form(term))
        }
        return tuple(
            word.span()
            for word in unknown
            if not self._accepts(canonical_form(word[0]), spelling, term_words)
        )

    def suggestions(self, word: str, spelling: Spelling = "") -> tuple[str, ...]:
        """Return the words that may have been meant, likeliest first, with its capital and apostrophe."""
        if not 0 < len(word) <= _LONGEST_WORD:
            return ()
        right_forms = respellings(spelling_of(self._language, spelling) if self._is_english else "")
        respelt = [word] if word in right_forms else []
        near = (*respelt, *self._near_words(canonical_form(word)))
        if is_swiss_german(self._language):
            near = tuple(in_orthography(other, self._language) for other in (word, *near))
        found = (_written_like(word, right_forms.get(other, other)) for other in near)
        return tuple(dict.fromkeys(other for other in found if other and other != word))[:_MOST_SUGGESTIONS]

    def add(self, word: str) -> None:
        """Accept the word from now on, in every project."""
        # The file is read again, since another window may have added to it.
        words = {*self._read_personal_words(), *canonical_form(word).split()}
        with replacing(self._personal_path) as aside:
            aside.write_text("".join(f"{word}\n" for word in sorted(words)), "utf-8-sig")
        self._personal_words.update(_case_folded(words))

    def _near_words(self, word: str) -> list[str]:
        near = self._dictionary.suggest(word)
        if self._is_english:  # where a slip is near to many words, and Hunspell does not know which are rare
            share = word_frequencies("en").share
            near.sort(key=lambda other: (OSA.distance(word.lower(), other.lower()), -share(other.lower())))
        return near

    def _read_personal_words(self) -> list[str]:
        return read_text(self._personal_path).split() if exists(self._personal_path) else []

    def _accepts(self, word: str, spelling: Spelling, term_words: Collection[str] = ()) -> bool:
        stem = _CLITIC.sub("", word)
        if len(word) < 2 or stem.isupper() or any(map(str.isnumeric, word)):
            return True
        if any(
            form in self._personal_words or form in term_words for form in (word.casefold(), stem.casefold())
        ):
            return True
        if self._is_english and stem.lower() in variant_words():
            return stem not in respellings(spelling)  # one with a capital may be a name
        if self._is_english and any(part in respellings(spelling) for part in stem.split("-")):
            return False
        if len(word) <= _LONGEST_WORD and any(map(self._is_in_dictionary, self._listed_forms(word))):
            return True
        return "-" in word and all(self._accepts(part, spelling, term_words) for part in word.split("-"))

    def _is_shortened(self, word: re.Match[str]) -> bool:
        """Return whether the word is known only with the mark after it: "usw.", "Arbeits- und Ruhezeit"."""
        mark, bare = word.string[word.end() : word.end() + 1], canonical_form(word[0])
        if mark not in (".", "-") or len(bare) > _LONGEST_WORD:
            return False
        return self._is_in_dictionary(bare + mark) and not self._is_in_dictionary(bare)

    def _listed_forms(self, word: str) -> list[str]:
        """Return the forms in which a dictionary may have the word. Germany's has "ß" for some Swiss "ss"."""
        if not is_swiss_german(self._language):
            return [word]
        with_sharp_s = (f"{word[: each.start()]}ß{word[each.end() :]}" for each in re.finditer("ss", word))
        return [] if "ß" in word else [word, *with_sharp_s]


def open_speller(language: str) -> Speller | None:
    """Return the language's speller, or None if it has no dictionary. The first call reads it from disk."""
    return _load_speller(language, config_dir() / "spelling")


@cache
def _load_speller(language: str, user_folder: Path) -> Speller | None:
    dictionary = open_dictionary(language, user_folder)
    personal_path = user_folder / f"{base_language(language)}.txt"  # which its variants share
    return Speller(dictionary, personal_path, language) if dictionary else None


@cache
def _words_shared_through(personal_path: Path) -> set[str]:
    """Return the one set that all spellers with this file fill, so that each knows what another adds."""
    return set()


def _case_folded(words: Iterable[str]) -> set[str]:
    return {canonical_form(word).casefold() for word in words}


def _written_like(word: str, suggestion: str) -> str:
    """Return the suggestion with the word's capital and its kind of apostrophe."""
    suggestion = straighten_apostrophes(capitalise(suggestion) if word[0].isupper() else suggestion)
    return suggestion.replace("'", "’") if "’" in word else suggestion
