"""Finds the names and jargon in a talk's context files."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence

from talkcue.document.terms import ContextFile
from talkcue.lm import arpa
from talkcue.lm.model import END, START, UNKNOWN, SentenceWords, words_in
from talkcue.text.word_frequencies import WordFrequencies

_NAME_SHARE = 2e-6  # of general text, under which a word with a capital is a name
_MIN_LETTERS, _MAX_LETTERS = 4, 40
# A capital at the start of a sentence or in a title gets one vote for a word's case. The rest get these.
_RELIABLE_VOTES = 1000


def extract_terms(context: Sequence[ContextFile], general: WordFrequencies) -> list[str]:
    """Return the rare words and names as the files write them, and then the pairs of such names.

    In a language with no word list, only capitals can tell a term.
    """
    sentences = _sentences(context)
    terms = {word: form for word, form in _true_cases(sentences).items() if _is_term(word, form, general)}

    def is_name(form: str) -> bool:
        return form.istitle() and terms.get(form.lower()) == form

    pairs = (pair for words in sentences for pair in itertools.pairwise(words[1:]))
    full_names = (f"{first} {second}" for first, second in pairs if is_name(first) and is_name(second))
    return list(dict.fromkeys([*terms.values(), *full_names]))


def _sentences(context: Sequence[ContextFile]) -> list[list[str]]:
    """Return the files' sentences in their own case. Each comes once, since slides repeat their titles."""
    lines = dict.fromkeys(line for file in context for line in _lines(file))
    return [words for words in map(words_in, lines) if words]


def _lines(file: ContextFile) -> list[str]:
    """Return a document's sentences, or each word that an n-gram model knows."""
    if not file.name.lower().endswith(arpa.SUFFIX):
        return file.text.split("\n")
    vocabulary = arpa.parse_arpa(file.text, file.name).vocabulary()
    return [word for word in vocabulary if word not in (START, END, UNKNOWN)]


def _true_cases(sentences: Sequence[SentenceWords]) -> dict[str, str]:
    """Return how each word is most often written inside a sentence, by its lower case."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for words in sentences:
        is_title = len(words) > 3 and not any(word.islower() and len(word) > 3 for word in words)
        for at, word in enumerate(words):
            position_explains_capital = (at == 0 or is_title) and (word.istitle() or word.isupper())
            votes[word.lower()][word] += 1 if position_explains_capital else _RELIABLE_VOTES
    return {word: forms.most_common(1)[0][0] for word, forms in votes.items()}


def _is_term(word: str, form: str, general: WordFrequencies) -> bool:
    is_name = form != word and general.share(word) < _NAME_SHARE
    is_plain_word = _MIN_LETTERS <= len(word) <= _MAX_LETTERS and word[0].isalpha() and "'" not in word
    return is_plain_word and (is_name or general.is_rare(word))
