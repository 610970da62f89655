"""Finds cues that have nothing to do with the source, and translations that leave part of it out.

Subtitlers translate freely, so the thresholds are lenient. In the talks on which benchmarks/meaning.py tunes,
they still find 85 % of unrelated cues, and half of the cues that lost their second half. At 0.57 and 3.6
those are 95 % and 70 %, but a translator who condenses much then has over one cue in ten flagged.
"""

import math
from collections.abc import Sequence

from talkcue.document.flags import Flag, FlagKind
from talkcue.document.model import Word, text_of
from talkcue.editing.translation.passages import CuePart, Passage
from talkcue.text.sentences import is_label
from talkcue.translate.content.length import alphabetic_length
from talkcue.translate.content.likeness import Likeness

_LEAST_LETTERS = 16  # in a cue that can be judged by its meaning
_LEAST_RELATEDNESS = 0.51
_SURELY_RELATED_WORDS = 0.8  # then the cue need not be encoded alone
_DOUBTFUL_RELATEDNESS = 0.6  # below which the translation model is asked as well
_NEUTRAL_SUPPORT = 0.25  # in nats for each letter; an unrelated cue has about none
_RELATEDNESS_PER_SUPPORT = 0.1

_OMITTED_WORDS = 3  # in the run of source words that is translated least
_MOST_SHORTFALL = 4.4  # in square roots of the source's length, by which lengths vary (Gale and Church, 1993)
_USUAL_LEAST_LIKENESS = 0.5  # of such a run
_SHORTFALL_PER_LIKENESS = 4


def unrelated_text(passage: Passage, likeness: Likeness | None) -> list[Flag]:
    """Return a flag for the translated cue that is least like the source, if it is very unlike."""
    if likeness is None:
        return []
    scored = [
        (_relatedness(part, likeness), part) for part in passage.translation.parts if _can_be_judged(part)
    ]
    score, part = min(scored, key=lambda each: each[0], default=(1.0, None))
    if part is None or score >= _LEAST_RELATEDNESS:
        return []
    return [Flag.of(FlagKind.UNRELATED, words=text_of(part.words)).marking(word.id for word in part.words)]


def omission(passage: Passage, usual_length_ratio: float, likeness: Likeness | None) -> list[Flag]:
    """Return a flag for the source cue that is translated most thinly, if too little stands for it.

    Words move between cues, so the whole passage's length counts too, and whether the words have a match.
    """

    def shortfall(spoken: float, written: float) -> float:
        return (spoken - written / usual_length_ratio) / math.sqrt(spoken)

    def thinness(part: CuePart) -> float:
        lacking = shortfall(_length(part), _length_shown_with(part, passage))
        return lacking + (_lack_of_match(part.words, likeness) if likeness else 0)

    overall = shortfall(alphabetic_length(passage.source.text), alphabetic_length(passage.translation.text))
    part = max(passage.source.parts, key=thinness)
    text = text_of(part.words)
    if overall <= 0 or overall / 2 + thinness(part) <= _MOST_SHORTFALL or is_label(text):
        return []
    return [Flag.of(FlagKind.OMISSION, words=text).marking(word.id for word in part.words)]


def _length(part: CuePart) -> float:
    return alphabetic_length(text_of(part.words))


def _length_shown_with(source: CuePart, passage: Passage) -> float:
    """Return the source cue's share of the translation, each of whose cues is shared out by time."""
    total = 0.0
    for written in passage.translation.parts:
        overlaps = [max(written.cue.overlap_ms(part.cue), 1) for part in passage.source.parts]
        total += _length(written) * max(written.cue.overlap_ms(source.cue), 1) / sum(overlaps)
    return total


def _lack_of_match(words: Sequence[Word], likeness: Likeness) -> float:
    """Return what the worst matched run of the words adds to a shortfall: less than 0 if all match well."""
    runs = (words[at : at + _OMITTED_WORDS] for at in range(len(words) - _OMITTED_WORDS + 1))
    return _SHORTFALL_PER_LIKENESS * (_USUAL_LEAST_LIKENESS - min(map(likeness.of_words, runs), default=1.0))


def _can_be_judged(part: CuePart) -> bool:
    text = text_of(part.words)
    return alphabetic_length(text) >= _LEAST_LETTERS and not is_label(text)


def _relatedness(part: CuePart, likeness: Likeness) -> float:
    """Weigh the cue's words, read in their sentence, with the cue read without its neighbours' help.

    The translation model settles close cases.
    """
    words = likeness.of_words(part.words)
    if words >= _SURELY_RELATED_WORDS:
        return words
    relatedness = (2 * words + likeness.of_cue(part)) / 3
    support = likeness.support_for(part) if relatedness < _DOUBTFUL_RELATEDNESS else None
    if support is None:
        return relatedness
    return relatedness + _RELATEDNESS_PER_SUPPORT * (support - _NEUTRAL_SUPPORT)
