"""Finds a negation that a translation lost or added."""

from talkcue.document.flags import Flag, FlagKind
from talkcue.document.model import text_of
from talkcue.editing.translation.passages import Passage, Side
from talkcue.text.negation import Negations, Span, find_negations
from talkcue.text.normalise import strip_punctuation

# How far apart a negation and a word that may stand for it can be, if both texts had the same length.
_NEAR_CHARACTERS = 30


def changed_negation(passage: Passage) -> list[Flag]:
    """Return a flag if one side has a negation that nothing on the other accounts for."""
    source, translation = passage.source, passage.translation
    spoken = find_negations(source.text, source.language)
    written = find_negations(translation.text, translation.language)
    if spoken is None or written is None:
        return []
    stretch = len(translation.text) / len(source.text)
    if lost := _unmatched(spoken, written, stretch):
        return [_flag(FlagKind.NEGATION_LOST, source, lost[0])]
    if added := _unmatched(written, spoken, 1 / stretch):
        return [_flag(FlagKind.NEGATION_ADDED, translation, added[0])]
    return []


def _unmatched(own: Negations, other: Negations, stretch: float) -> list[Span]:
    """Return the plain negations that are left once each has been paired with one of the other text's.

    A word such as "unknown" accounts for one nearby, unless it translates a word of its own kind.
    `stretch` is the other text's length over this one's.
    """

    def distance(span: Span, other_span: Span) -> float:
        return abs(span[0] * stretch - other_span[0])

    left = list(own.plain)
    for match in other.plain[: len(left)]:
        left.remove(min(left, key=lambda span: distance(span, match)))
    spare = [
        match
        for match in other.possible
        if all(distance(span, match) > _NEAR_CHARACTERS for span in own.possible)
    ]
    return [span for span in left if all(distance(span, match) > _NEAR_CHARACTERS for match in spare)]


def _flag(kind: FlagKind, side: Side, span: Span) -> Flag:
    words = side.words_at(*span)
    return Flag.of(kind, words=strip_punctuation(text_of(words))).marking(word.id for word in words)
