"""Finds the recognised words that sound like a term, from the text alone.

The search finds a term only if the model can imagine its spelling. A foreign name comes out as something that
merely sounds like it, so such words are looked for afterwards. `rescoring` checks them against the audio.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from text_to_num import alpha2digit

from talkcue.document.model import Word, text_of
from talkcue.document.suggestion import is_untouched
from talkcue.language_tags import base_language
from talkcue.lm.model import words_in
from talkcue.recognition.terms.expected import ExpectedTerm
from talkcue.recognition.terms.spots import POSSESSIVE, SpotFeatures, TermSpot, is_habitually_corrected
from talkcue.text.normalise import letters_and_digits, strip_punctuation
from talkcue.text.phonetic import phonetic_key, similar_keys
from talkcue.text.word_frequencies import UNLISTED_SHARE, word_frequencies
from talkcue.text.words import word_texts
from talkcue.writing_systems import has_han_or_kana

_MIN_SIMILARITY = 0.7
_MIN_LETTERS = 3  # of a term that is not spelt just as it was recognised
_MIN_KEY_LENGTH = 7  # of such a term's phonetic key, which takes two consonants
_LETTERS_PER_HAN = 3  # that one Chinese character counts for
_EXTRA_WORDS = 2  # that a term may be broken into

_MAX_ALTERNATIVES, _MIN_ALTERNATIVE_PROBABILITY = 3, 0.03  # of those that are compared too
_ALTERNATIVE_DISTANCE = 0.03  # is added for each nat by which an alternative is unlikely

_EVERYDAY_COMMONNESS = 6.0  # of an ordinary word; also given to a short one, which the word list underrates
_SHORT_WORD = 3  # letters
_MAX_COINAGE_COMMONNESS = 9.2  # of a word that may give way to a coinage: one word in 10,000
_MIN_COINAGE_KEY_LENGTH = 12  # shorter ones sound like ordinary words by chance


class _Spelling(NamedTuple):
    """A term's own text, or one that it sounds like."""

    term: ExpectedTerm
    text: str


class _Phrase(NamedTuple):
    """One way to read `sentence[start:end]`."""

    sentence: Sequence[Word]
    start: int
    end: int
    text: str
    extra_distance: float  # for not being the recogniser's own choice

    @property
    def words(self) -> Sequence[Word]:
        return self.sentence[self.start : self.end]


class TermSpotter:
    """An index of terms by how they sound."""

    def __init__(self, terms: Sequence[ExpectedTerm], language: str, also_right: Iterable[str] = ()) -> None:
        """Words that are spelt as one of the terms, or as one of `also_right`, are taken to be right."""
        self._language = base_language(language)
        self._general = word_frequencies(language)
        self._right = {_bare(text) for text in (*also_right, *(term.text for term in terms))}
        self._spellings: defaultdict[str, list[_Spelling]] = defaultdict(list)  # by phonetic key
        self._max_words = 0
        self._has_digits = False
        for term in terms:
            self._has_digits |= any(map(str.isdigit, term.text))
            extra_words = _EXTRA_WORDS + 1 if self._has_digits else _EXTRA_WORDS
            for text in filter(letters_and_digits, (term.text, *term.sounds_like)):
                self._spellings[phonetic_key(text)].append(_Spelling(term, text))
                word_count = max(len(words_in(text)), len(word_texts(text)))
                self._max_words = max(self._max_words, word_count + extra_words)

    def find(self, sentences: Iterable[Sequence[Word]]) -> Iterator[TermSpot]:
        """Yield spots, which may overlap. They have no acoustic loss yet, so their odds are upper bounds."""
        phrases: defaultdict[str, list[_Phrase]] = defaultdict(list)  # by phonetic key
        for sentence in sentences:
            for phrase in self._phrases(sentence):
                phrases[phonetic_key(phrase.text)].append(phrase)
        phrase_keys, term_keys = list(phrases), list(self._spellings)
        for match in similar_keys(phrase_keys, term_keys, _MIN_SIMILARITY):
            for spelling in self._spellings[term_keys[match.known]]:
                for phrase in phrases[phrase_keys[match.query]]:
                    if self._may_be(phrase, spelling):
                        distance = 1 - match.similarity + phrase.extra_distance
                        features = self._features(phrase.words, spelling.text, distance)
                        yield TermSpot(phrase.sentence, phrase.start, phrase.end, spelling.term, features)

    def _phrases(self, sentence: Sequence[Word]) -> Iterator[_Phrase]:
        """Yield each reading of each run of untouched words, up to the longest term's length."""
        for start in range(len(sentence)):
            for end in range(start + 1, min(start + self._max_words, len(sentence)) + 1):
                if not is_untouched(sentence[end - 1]):
                    break
                for text, extra_distance in self._readings(sentence[start:end]):
                    yield _Phrase(sentence, start, end, text, extra_distance)

    def _readings(self, words: Sequence[Word]) -> Iterator[tuple[str, float]]:
        """Yield the texts that stand for the words, each with what it adds to the distance."""
        text = strip_punctuation(text_of(words))
        for reading in dict.fromkeys([text, POSSESSIVE.sub("", text), self._in_digits(text)]):
            yield reading, 0.0
        for alternative in words[0].alternatives[:_MAX_ALTERNATIVES]:
            is_likely = alternative.probability >= _MIN_ALTERNATIVE_PROBABILITY
            if is_likely and alternative.text and alternative.span == len(words):
                extra_distance = -_ALTERNATIVE_DISTANCE * math.log(alternative.probability)
                yield strip_punctuation(alternative.text), extra_distance

    def _in_digits(self, text: str) -> str:
        if not self._has_digits:
            return text
        try:
            return str(alpha2digit(text, self._language, 0))
        except ValueError:  # a language whose numbers it does not know
            return text

    def _may_be(self, phrase: _Phrase, spelling: _Spelling) -> bool:
        """Return whether a phrase that sounds like a term's spelling may be a mistake for the term."""
        text, term = text_of(phrase.words), _bare(spelling.term.text)
        words = [_bare(word.text) for word in phrase.words]
        if spelling.term.reliability and spelling.term.sounds_like:
            # The person corrected these very words, and says nothing of others that sound like them.
            return is_habitually_corrected(phrase.words, spelling.term) and _bare(text) not in self._right
        if _bare(text) == term:  # then only its capitals are in question, and "will" is not always Will
            is_rare = len(words) > 1 or self._commonness(term) < _EVERYDAY_COMMONNESS
            is_written_so = strip_punctuation(spelling.term.text) in text
            return is_rare and not spelling.term.text.islower() and not is_written_so
        holds_the_term = f" {term} " in f" {' '.join(words)} "
        if holds_the_term or _bare(text) in self._right:
            return False
        if letters_and_digits(phrase.text) == letters_and_digits(spelling.text):
            return True

        holds_another_term = any(word in self._right and word not in term.split() for word in words)
        has_other_digits = re.findall(r"\d", phrase.text) != re.findall(r"\d", spelling.text)
        if holds_another_term or has_other_digits or not _can_match_by_sound(spelling.text):
            return False
        if self._language == "en" and phonetic_key(_bare(text)) == phonetic_key(spelling.text):
            return True
        has_inflected_word = any(self._is_inflection(word, term, last_word=word) for word in words)
        return not has_inflected_word and not self._is_inflection(text, term, last_word=words[-1])

    def _is_inflection(self, text: str, term: str, *, last_word: str) -> bool:
        """Return whether the text and the term differ only in their endings, which the model hears well."""
        text, term = letters_and_digits(text), letters_and_digits(term)
        if self._language == "en" and last_word not in self._general.counts:
            return text in (term + "s", term + "es") or term in (text + "s", text + "es")
        stem_length = max(len(term) - 2, 4)
        return text[:stem_length] == term[:stem_length] and abs(len(text) - len(term)) <= 3

    def _features(self, words: Sequence[Word], spelling: str, distance: float) -> SpotFeatures:
        """Return the features of the words as a mistake for the spelling.

        Where some of the term's words were recognised rightly, the distance is that of the others alone, and
        the right ones count for half their length.
        """
        term_words = [word.lower() for word in words_in(spelling)]
        text = POSSESSIVE.sub("", strip_punctuation(text_of(words)))
        recognised = [word.lower() for word in words_in(text)]
        wrong = [word for word in recognised if word not in term_words]
        missing = [word for word in term_words if word not in recognised and not word.isdigit()]
        letters = len(letters_and_digits(spelling))
        missing_letters = len(letters_and_digits("".join(missing))) or letters
        commonness = min(map(self._commonness, wrong or recognised), default=0)
        is_coinage = (
            distance == 0
            and commonness < _MAX_COINAGE_COMMONNESS
            and all(map(self._general.is_rare, term_words))
            and len(phonetic_key(spelling)) >= _MIN_COINAGE_KEY_LENGTH
        )
        letter_weight = _LETTERS_PER_HAN if has_han_or_kana(spelling) else 1
        return SpotFeatures(
            distance=distance * letters / missing_letters,
            commonness=commonness,
            confidence=math.prod(word.confidence or 0 for word in words),
            shortness=2 / (missing_letters + letters) / letter_weight,
            coinage=float(is_coinage),
        )

    def _commonness(self, word: str) -> float:
        """Return the log of how much commoner the word is than one that the word list lacks."""
        commonness = math.log(self._general.share(word) / UNLISTED_SHARE)
        if len(word) <= _SHORT_WORD or not self._general.counts:
            return max(commonness, _EVERYDAY_COMMONNESS)
        return commonness


def _can_match_by_sound(spelling: str) -> bool:
    """Return whether the spelling is long enough, and in letters that tell its sound, as Chinese does not."""
    if has_han_or_kana(spelling):
        return False
    has_enough_letters = len(letters_and_digits(spelling)) >= _MIN_LETTERS
    return has_enough_letters and len(phonetic_key(spelling)) >= _MIN_KEY_LENGTH


def _bare(text: str) -> str:
    """Return the text without case, a possessive or the punctuation around it."""
    return POSSESSIVE.sub("", strip_punctuation(text)).casefold()
