"""Where a cue's text departs from what was said, and the edit that brings the spoken words back.

There are two kinds of departure: words that the clean read left out, and numbers and initials that
were rewritten.
"""

import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from talkcue.document.ids import new_id
from talkcue.document.model import Cue, Document, Origin, Word
from talkcue.document.patch import Patch
from talkcue.editing.recognition.hidden_words import text_with_hidden, with_words_shown
from talkcue.editing.words import words_touching
from talkcue.subtitles.line_breaks import rebreak
from talkcue.subtitles.rules import rules_or_default
from talkcue.text.sentences import CLOSERS, OPENERS, STOPS
from talkcue.text.time_sharing import share_time

_TRAILING_MARKS = CLOSERS + "".join(STOPS) + ",;:"


@dataclass(frozen=True, slots=True)
class Departure:
    """Words that were said as `spoken` and are shown as `written`, which is empty if they are left out."""

    spoken: str
    written: str
    word_ids: tuple[int, ...]


def departures(cue: Cue) -> list[Departure]:
    """Return the cue's departures in the order in which they were said."""
    found = []
    for left_out, group in itertools.groupby(cue.words, _is_left_out):
        words = list(group)
        if left_out:
            spoken = text_with_hidden(words)
            found.append(Departure(spoken, "", tuple(word.id for word in words)))
        else:
            found += (
                Departure(word.spoken, _unpunctuated(word.text), (word.id,))
                for word in words
                if _is_rewritten(word)
            )
    return found


def word_ids_between(cue: Cue, start: int, end: int) -> set[int]:
    """Return the words that touch `cue.text[start:end]`, with the hidden ones between them."""
    touched = words_touching(cue, start, end)
    if not touched:
        return set()
    ids = [word.id for word in cue.words]
    return set(ids[ids.index(touched[0].id) : ids.index(touched[-1].id) + 1])


def restore_spoken(document: Document, cues: Iterable[Cue], only: Collection[int] | None = None) -> Patch:
    """Write the cues as they were said: all their words, or `only` those with the given ids."""
    restored = []
    for cue in cues:
        ids = {word_id for departure in departures(cue) for word_id in departure.word_ids}
        if only is not None:
            ids.intersection_update(only)
        if ids:
            words = _spell_out(with_words_shown(cue.words, ids, cue.language), ids)
            rules = rules_or_default(document.settings.profile, cue.language)
            restored.append(replace(cue, words=rebreak(words, cue.language, rules)))
    return Patch.of(document, restored)


def _is_left_out(word: Word) -> bool:
    """Return whether the word was said but is hidden. The hidden words of a script were never said."""
    return word.hidden and word.origin is Origin.RECOGNISED


def _is_rewritten(word: Word) -> bool:
    """Return whether the word has a spoken form, and no person has changed the word since."""
    return bool(word.spoken) and not word.edited and not word.hidden


def _unpunctuated(text: str) -> str:
    return text.lstrip(OPENERS).rstrip(_TRAILING_MARKS)


def _spell_out(words: Sequence[Word], ids: Collection[int]) -> list[Word]:
    """Replace the chosen rewritten words by their spoken forms, and stretch the alternatives over them."""
    groups = [_spoken_words(word) if word.id in ids and _is_rewritten(word) else [word] for word in words]
    result = []
    for index, (first, *rest) in enumerate(groups):
        alternatives = []
        for alternative in first.alternatives:
            added = sum(len(group) - 1 for group in groups[index : index + alternative.span])
            alternatives.append(replace(alternative, span=alternative.span + added))
        result += [replace(first, alternatives=tuple(alternatives)), *rest]
    return result


def _spoken_words(word: Word) -> list[Word]:
    """Return the words that were said for `word`. They share its time, and the first keeps its doubt."""
    opening, _written, closing = word.text.partition(_unpunctuated(word.text))
    texts = (opening + word.spoken + closing).split()
    words = [replace(word, text=texts[0], spoken="")]
    words += (
        replace(word, text=text, spoken="", spacing=" ", confidence=None, alternatives=(), id=new_id())
        for text in texts[1:]
    )
    if word.start_ms is None or word.end_ms is None:
        return words
    spans = share_time(word.start_ms, word.end_ms, [1] * len(words))
    return [
        replace(each, start_ms=start, end_ms=end) for each, (start, end) in zip(words, spans, strict=True)
    ]
