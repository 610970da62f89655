"""Learns the names and jargon of a person's text, and the corrections that they keep making."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from talkcue.document.model import text_of
from talkcue.document.terms import ContextFile
from talkcue.doubts.mentions import is_familiar
from talkcue.learning.passages import Passage, lower_case_words
from talkcue.lm.model import words_in
from talkcue.lm.term_extraction import extract_terms
from talkcue.recognition.adaptation.storage import MAX_TERM_LENGTH, MAX_TERMS
from talkcue.recognition.terms.expected import ExpectedTerm, list_prior
from talkcue.recognition.terms.spots import POSSESSIVE
from talkcue.text.diff import Matching, changed_blocks
from talkcue.text.fillers import is_filler
from talkcue.text.negation import negates
from talkcue.text.normalise import decapitalise, letters_and_digits, strip_punctuation, word_key
from talkcue.text.phonetic import phonetic_key, similar_keys
from talkcue.text.sentences import is_initials
from talkcue.text.word_frequencies import word_frequencies
from talkcue.text.words import join_words, word_texts

_ONCE_PRIOR = -1.0  # for a term that was written only once
_TERM_RELIABILITY = 0.7  # about the share that were right, of those put into held-out talks
_PROVEN_TIMES = 3  # that the recogniser must have spelt a term, with no miss
_HESITATION = re.compile(r"[aeu]+[hm]*")  # drawn out, as transcribers may write one
_LONGEST_CORRECTION = 3  # words, before it and after it
_FEWEST_CORRECTIONS = 2
_MIN_RELIABILITY = 0.6  # which two corrections out of two reach, and three out of four
_EVERYDAY_SHARE = 2e-4  # of general text; some 500 English words have more
_MIN_SIMILARITY = 0.5  # of sound, under which a change is one of style and no mishearing


def learn_terms(texts: Sequence[str], passages: Sequence[Passage], language: str) -> tuple[ExpectedTerm, ...]:
    """Return the texts' names and rare words, starting with those that the passages have most often wrong.

    Left out are slips of the keys, and what the recogniser has shown that it can spell.
    """
    general = word_frequencies(language)
    written, inside = _count_phrases(texts), _count_phrases(texts, skipping=1)
    said = _count_phrases(passage.text for passage in passages)
    missed = said - _count_phrases(text_of(passage.recognised) for passage in passages)

    def is_meant(term: str) -> bool:
        if term.islower():
            return written[term] > 1 and not _HESITATION.fullmatch(term)
        if not (term.istitle() and term.lower() in general.counts):
            return written[term] > 0
        return inside[term] > (0 if general.is_rare(term.lower()) else 1)  # it may be an ordinary word

    def needs_help(term: str) -> bool:
        return missed[term] > 0 or not (said[term] >= _PROVEN_TIMES or is_familiar(term, language))

    found = extract_terms([ContextFile("", "\n".join(texts))], general)
    terms = [term for term in found if is_meant(term) and needs_help(term)]
    terms = sorted(terms, key=lambda term: (-missed[term], -written[term], term))[:MAX_TERMS]
    prior = list_prior(len(terms))
    return tuple(
        ExpectedTerm(term, prior + (_ONCE_PRIOR if written[term] == 1 else 0), reliability=_TERM_RELIABILITY)
        for term in terms
    )


def _count_phrases(sentences: Iterable[str], skipping: int = 0) -> Counter[str]:
    """Count the words and pairs of words as they are written, after `skipping` words of each sentence."""
    counts: Counter[str] = Counter()
    for sentence in sentences:
        words = [POSSESSIVE.sub("", strip_punctuation(word)) for word in word_texts(sentence)]
        counts.update(" ".join(phrase) for phrase in _phrases(words[skipping:], longest=2))
    return counts


def learn_corrections(passages: Sequence[Passage], language: str) -> tuple[ExpectedTerm, ...]:
    """Return a term for each change that the person made several times, and most times that they could.

    Its `reliability` is that share, with one more occasion on which they did not.
    """
    occasions: Counter[tuple[str, ...]] = Counter()
    changes: defaultdict[tuple[tuple[str, ...], str], list[str]] = defaultdict(list)  # how each was written
    for passage in passages:
        recognised = [key for key in map(_key, word_texts(text_of(passage.recognised))) if key]
        occasions.update(_phrases(recognised, _LONGEST_CORRECTION))
        for old, new in _changes(recognised, passage.text, language):
            changes[old, new.casefold()].append(new)
    corrections = []
    for (old, _new), forms in sorted(changes.items(), key=lambda item: (-len(item[1]), item[0])):
        misheard, text = join_words(old, language), _plainest(forms)
        reliability = len(forms) / (occasions[old] + 1)
        is_habit = len(forms) >= _FEWEST_CORRECTIONS and reliability >= _MIN_RELIABILITY
        if is_habit and _is_safe(misheard, text, language):
            corrections.append(ExpectedTerm(text, list_prior(1), (misheard,), round(reliability, 3)))
    return tuple(corrections[:MAX_TERMS])


def _phrases(words: Sequence[str], longest: int) -> Iterator[tuple[str, ...]]:
    for length in range(1, longest + 1):
        for start in range(len(words) - length + 1):
            yield tuple(words[start : start + length])


def _changes(recognised: Sequence[str], text: str, language: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield each short run of recognised words that the text has other words for, with those words."""
    written = [word for word in word_texts(text) if word_key(word) and not is_filler(word, language)]
    if written and word_frequencies(language).is_ordinary(word_key(written[0])):
        written[0] = decapitalise(written[0]) if written[0].istitle() else written[0]
    for block in changed_blocks(recognised, list(map(_key, written)), Matching.FEWEST_EDITS):
        if 0 < block.old_length <= _LONGEST_CORRECTION and 0 < block.new_length <= _LONGEST_CORRECTION:
            new = strip_punctuation(join_words(written[block.new], language))
            yield tuple(recognised[block.old]), f"{new}." if is_initials(f"{new}.") and len(new) > 1 else new


def _key(word: str) -> str:
    """Return the word as it is compared. An acronym keeps its capitals, since "US" is not "us"."""
    bare = strip_punctuation(word)
    return bare if bare.isupper() and len(bare) > 1 else word_key(word)


def _plainest(forms: Sequence[str]) -> str:
    """Return the form in lower case if the person ever wrote that, and otherwise their usual one."""
    return next((form for form in forms if form.islower()), Counter(forms).most_common(1)[0][0])


def _facts_in(text: str, language: str) -> tuple[list[str], int]:
    """Return the text's figures, and how many negations it has."""
    words = lower_case_words(text)
    figures = [word for word in words if any(map(str.isdigit, word))]
    return figures, sum(negates(word, language) for word in words)


def _is_safe(misheard: str, text: str, language: str) -> bool:
    """Return whether a change may be made in other talks: it mends a spelling, and alters no meaning."""
    if max(len(misheard), len(text)) > MAX_TERM_LENGTH or not (misheard + text).isprintable():
        return False
    if _facts_in(misheard, language) != _facts_in(text, language):
        return False
    general = word_frequencies(language)
    is_everyday = all(general.share(word) >= _EVERYDAY_SHARE for word in words_in(misheard))
    if is_everyday or (not general.counts and text.islower()):
        return False  # "there" for "their", or "a part" for "apart", depends on the sentence
    if letters_and_digits(misheard) == letters_and_digits(text):
        return True
    return any(similar_keys([phonetic_key(misheard)], [phonetic_key(text)], _MIN_SIMILARITY))
