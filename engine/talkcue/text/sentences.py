"""Where sentences end."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from talkcue.document.model import Cue, Word, new_id
from talkcue.text.grammar import grammar_of
from talkcue.text.words import DASH, is_wide

CLOSERS = "\"'”’“»«›)]」』）》 \u00a0\u202f\u200e\u200f"
OPENERS = "\"'“‘„«»‹([¿¡「『（ \u00a0\u202f"
STOPS = tuple(".!?…。！？؟۔।።։")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)+")
_ORDINALS_WITH_A_STOP = {"cs", "da", "de", "et", "fi", "hr", "hu", "lv", "no", "sk", "sl", "sr", "tr"}
_LABEL = re.compile(r"(?:[-–—]\s*)?(?:\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）|[♪♫].*[♪♫]|[♪♫])")

# Text that lacks punctuation ends a sentence at a cue's end, after this pause or this many characters.
_PAUSE_MS = 2500
_LONGEST = 500


def ends_sentence(text: str, next_text: str, language: str) -> bool:
    """Whether a sentence ends between two written words. `next_text` is empty at the end of the text."""
    word = text.rstrip(CLOSERS).lstrip(OPENERS)
    if not word.endswith(STOPS):
        return False
    following = next_text.lstrip(OPENERS)
    if not following:
        return True
    trails_off = word.endswith(("...", "…"))
    if trails_off and following.startswith(("...", "…")):
        return False
    grammar = grammar_of(language)
    if word.endswith(".") and not trails_off:
        stem = word[:-1].rsplit(" ", 1)[-1].lower()
        if stem in grammar.titles:
            return False
        ordinal = language in _ORDINALS_WITH_A_STOP and stem.isdigit() and len(stem) < 3
        if (
            ordinal
            or stem in grammar.abbreviations
            or (_INITIALS.fullmatch(word) and stem != "i" and word.lower() != word.upper())
        ):
            first = following.lower().replace("’", "'").rstrip(",")
            starters = (grammar.subjects, grammar.determiners, grammar.conjunctions, grammar.prepositions)
            return following[0].isupper() and any(first in words for words in starters)
    # "iPhone" and "eBay" may start a sentence.
    return not (following[0].islower() and following == following.lower())


def is_label(text: str) -> bool:
    """Whether the text stands apart from speech, like "(Applause)", "[music]" or a sung line."""
    return bool(_LABEL.fullmatch(text.strip()))


def split_sentences(words: Sequence[Word], language: str) -> list[Sequence[Word]]:
    """Running text, by its punctuation alone."""
    edges = [i for i in range(1, len(words)) if _stop_between(words[i - 1], words[i], language)]
    return [words[a:b] for a, b in zip([0, *edges], [*edges, len(words)], strict=True) if b > a]


def with_sentences(cues: Iterable[Cue]) -> tuple[Cue, ...]:
    """The cues, which are consecutive and in one language, with `Word.sentence` set.

    A sentence keeps the id that most of its words had, unless an earlier sentence has taken it.
    Cues that do not change are returned as they are.
    """
    cues = tuple(cues)
    assigned: list[int] = []
    taken = {0}
    for words in _sentences(cues):
        had = Counter(word.sentence for word in words if word.sentence not in taken)
        sentence = had.most_common(1)[0][0] if had else new_id()
        taken.add(sentence)
        assigned += [sentence] * len(words)
    ids = iter(assigned)
    result = []
    for cue in cues:
        kept = tuple(
            w if w.sentence == i else replace(w, sentence=i) for w, i in zip(cue.words, ids, strict=False)
        )
        result.append(cue if kept == cue.words else replace(cue, words=kept))
    return tuple(result)


def _stop_between(word: Word, following: Word, language: str) -> bool:
    apart = bool(following.spacing) or is_wide(word.text + following.text)
    return apart and ends_sentence(word.text, following.text, language)


def _lines(cue: Cue) -> Iterator[list[Word]]:
    """The cue's lines. A label that takes two lines counts as one."""
    whole = is_label(cue.text.replace("\n", " "))
    line: list[Word] = []
    for word in cue.words:
        if line and word.spacing == "\n" and not whole:
            yield line
            line = []
        line.append(word)
    if line:
        yield line


def _sentences(cues: Sequence[Cue]) -> Iterator[list[Word]]:
    sentence: list[Word] = []
    last: Word | None = None
    length = last_end_ms = 0
    after_label = False
    for cue in cues:
        for line in _lines(cue):
            label = is_label("".join(word.spacing + word.text for word in line if not word.hidden))
            for word in line:
                if last and not word.hidden:
                    new_turn = word is line[0] and (label or after_label or bool(DASH.match(word.text)))
                    joined = last.sentence == word.sentence != 0
                    runs_on = cue.start_ms - last_end_ms > _PAUSE_MS or length > _LONGEST
                    if (
                        new_turn
                        or (word is cue.words[0] and runs_on and not joined)
                        or _stop_between(last, word, cue.language)
                    ):
                        yield sentence
                        sentence, length = [], 0
                sentence.append(word)
                if not word.hidden:
                    last, last_end_ms = word, cue.end_ms
                    length += len(word.text) + 1
            after_label = label
    if sentence:
        yield sentence
