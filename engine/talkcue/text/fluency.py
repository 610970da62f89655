"""The words that a clean read leaves out: fillers, stutters and immediate restarts.

A repeat that might be meant is kept, since a stutter that is shown does less harm than a word that is lost.
"""

import re
from collections.abc import Sequence

from talkcue.text.grammar import Grammar, grammar_of
from talkcue.text.sentences import STOPS
from talkcue.text.words import parts

_HUMMING = r"h+m+|m+h+m+|mmm+|e+h+m+|u+h+m*"
_FILLERS = {  # "um" and "er" are words in other languages
    "de": r"ä+h*m*|ö+h+m*",
    "en": r"u+m+|e+rm?|e+h+|a+h+|mm",
    "es": r"e+h+|e+m+",
    "fr": r"h?e+u+h+|heu",
    "it": r"e+h+",
    "nl": r"e+u?h+",
}
_LONGEST_RESTART = 5  # words


def is_filler(text: str, language: str) -> bool:
    word = parts(text)[1]
    pattern = f"{_HUMMING}|{_FILLERS.get(language, _HUMMING)}"
    return bool(re.fullmatch(pattern, word.lower())) and not word[1:2].isupper()


def disfluent(texts: Sequence[str], language: str) -> list[bool]:
    """For each written word, whether to leave it out. Of a repeat, the last copy stays."""
    grammar = grammar_of(language)
    hidden = [
        is_filler(text, language) and not (parts(text)[1] == "mm" and at and texts[at - 1][-1:].isdigit())
        for at, text in enumerate(texts)
    ]
    places = [at for at in range(len(texts)) if not hidden[at]]
    words = [parts(texts[at])[1].replace("’", "'") for at in places]
    keys = [word if word[1:2].isupper() else word.lower() for word in words]  # "IT" is no repeat of "it"
    marks = [parts(texts[at])[2] for at in places]
    at, before = 0, ""  # the last word that stays, unless a mark has followed it
    while at < len(places) - 1:
        broken_off = marks[at] == "-" or (len(words[at]) == 1 and words[at] in grammar.fragments)
        size = int(broken_off and marks[at] in ("", "-") and keys[at + 1].startswith(keys[at]))
        near = slice(at, at + 2 * _LONGEST_RESTART)
        if size := size or _repeat(keys[near], marks[near], before, grammar):
            for place in places[at : at + size]:
                hidden[place] = True
        else:
            before = "" if marks[at] else keys[at]
        at += size or 1
    return hidden


def _repeat(words: Sequence[str], marks: Sequence[str], before: str, grammar: Grammar) -> int:
    """How many of the first words are a false start on those that follow."""
    for size in range(1, len(words) // 2 + 1):
        first, second = words[:size], words[size : 2 * size]
        if marks[size - 1].endswith(STOPS) or any(marks[: size - 1]):
            return 0
        last = first[-1]
        if first[:-1] != second[:-1] or last not in (second[-1], second[-1].partition("'")[0]):
            continue
        if size == 1:
            opens_clause = not before or before in grammar.conjunctions
            if last in grammar.stutters or (last in grammar.opening_stutters and opens_clause):
                return 1
            continue
        leaning = (grammar.stutters, grammar.auxiliaries, grammar.prepositions)
        unfinished = any(last in kind for kind in leaning) and not marks[2 * size - 1]
        small = (*leaning, grammar.opening_stutters, grammar.subjects)
        # "More and more and more" and "step by step by step" go on with their first word.
        chain = size == 2 and not any(first[0] in kind for kind in small) and first[0] in words[4:5]
        if unfinished and not chain and before != last:
            return size
        if first[0] in grammar.stutters and not any(marks[: 2 * size]) and before != last:
            return size
    return 0
