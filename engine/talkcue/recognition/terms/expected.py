"""The terms that a talk may hold, and how likely each is to be said."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from talkcue.document.suggestion import LearnedTerm
from talkcue.document.terms import ContextFile
from talkcue.glossary.model import Glossary
from talkcue.lm.model import words_in
from talkcue.lm.term_extraction import extract_terms
from talkcue.text.word_frequencies import word_frequencies

_USUAL_LIST = 100  # terms, each of which has the prior 0
_SHORTEST_LIST = 50  # a shorter one makes its terms no likelier
_CONTEXT_PRIOR = -1.0  # nobody chose the terms of a context file
_JARGON_SHARE = 4e-6  # of general text, under which a corrected word is worth looking for
_MAX_TERM_WORDS = 4


@dataclass(frozen=True, slots=True)
class ExpectedTerm:
    text: str
    prior: float  # the log of how much likelier it is to be said than one term among a hundred
    sounds_like: tuple[str, ...] = ()  # other spellings, which the recogniser may write for it
    reliability: float = 0.0  # for a term of an adaptation: the chance that it is right where it is put in


def expected_terms(glossary: Glossary, context: Sequence[ContextFile], language: str) -> list[ExpectedTerm]:
    """Return the glossary's terms, and then the names and rare words of the context files.

    The longer a list, the less likely each of its terms is to be said, unless somebody took the trouble to
    say how it sounds.
    """
    entries = glossary.entries()
    terms = [
        ExpectedTerm(entry.term, list_prior(1 if entry.sounds else len(entries)), entry.sounds)
        for entry in entries
    ]
    if context:
        listed = {entry.term.casefold() for entry in entries}
        extracted = extract_terms(context, word_frequencies(language))
        prior = list_prior(len(extracted)) + _CONTEXT_PRIOR
        terms += [ExpectedTerm(text, prior) for text in extracted if text.casefold() not in listed]
    return terms


def is_name_or_jargon(correction: LearnedTerm, language: str) -> bool:
    """Return whether a correction's term is worth expecting again, as "their" for "there" is not."""
    general, words = word_frequencies(language), words_in(correction.term)
    is_jargon = bool(general.counts) and any(general.share(word.lower()) < _JARGON_SHARE for word in words)
    return len(words) <= _MAX_TERM_WORDS and (is_jargon or correction.is_name)


def list_prior(list_length: int) -> float:
    """Return the prior of each term in a list of that length."""
    return -math.log(max(list_length, _SHORTEST_LIST) / _USUAL_LIST)
