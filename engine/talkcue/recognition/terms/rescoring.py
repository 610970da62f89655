"""Checks spotted terms against the audio by forced alignment, and chooses among those that overlap."""

import math
from collections.abc import Iterable, Sequence

from talkcue.document.model import Word, text_of
from talkcue.job import Job
from talkcue.recognition.backends.protocol import EncodedAudio, EncodedWindow
from talkcue.recognition.terms.spots import MIN_OFFERED, TermSpot, span_of

_NEIGHBOUR_MS = 600  # a word this close is aligned too, which pins the term's ends
_HISTORY_WORDS = 3


def choose_spots(spots: Iterable[TermSpot], scorer: EncodedAudio | None, job: Job) -> list[TermSpot]:
    """Return the spots that are worth offering, likeliest first, with no word in two of them.

    With no `scorer`, the text alone decides.
    """
    rescored = []
    for spot in _one_for_each_place(_worth_offering(spots)):
        job.check()
        rescored.append(_rescore(spot, scorer))
    chosen = []
    taken_ids: set[int] = set()
    for spot in _worth_offering(rescored):
        ids = {word.id for word in spot.words}
        if taken_ids.isdisjoint(ids):
            taken_ids |= ids
            chosen.append(spot)
    return chosen


def _worth_offering(spots: Iterable[TermSpot]) -> list[TermSpot]:
    """Return the spots that are likely enough, likeliest first."""
    likely = (spot for spot in spots if spot.probability >= MIN_OFFERED)
    return sorted(likely, key=lambda spot: -spot.log_odds)


def _one_for_each_place(spots: Iterable[TermSpot]) -> list[TermSpot]:
    """Of the spots for one term at the same words, keep the first, or the first that has the same letters."""
    kept: dict[object, TermSpot] = {}
    for spot in spots:
        place = spot.words[0].id, spot.end, spot.term.text
        if place not in kept or (spot.has_same_letters and not kept[place].has_same_letters):
            kept[place] = spot
    return list(kept.values())


def _rescore(spot: TermSpot, scorer: EncodedAudio | None) -> TermSpot:
    window = scorer.window_around(span_of(spot.words)) if scorer and not spot.has_same_letters else None
    loss = _acoustic_loss(spot, window) if window else None
    return spot.with_usual_loss() if loss is None else spot.with_acoustic_loss(loss)


def _acoustic_loss(spot: TermSpot, window: EncodedWindow) -> float | None:
    """Return the nats by which the term fits the audio worse than the words do, or None if unknown."""
    sentence = spot.sentence
    start_ms, end_ms = span_of(spot.words)

    def is_close(at: int) -> bool:
        span = span_of(sentence[at : at + 1])
        return max(start_ms - span[1], span[0] - end_ms) < _NEIGHBOUR_MS and window.surrounds(span)

    start = spot.start - 1 if spot.start > 0 and is_close(spot.start - 1) else spot.start
    end = spot.end + 1 if is_close(spot.end) else spot.end
    before, after = _as_said(sentence[start : spot.start]), _as_said(sentence[spot.end : end])
    history = _as_said(sentence[max(start - _HISTORY_WORDS, 0) : start])
    texts = [before + text + after for text in (text_of(spot.words), *spot.spellings)]
    scores = window.scores(span_of(sentence[start:end]), history, texts)
    if scores is None or scores[0] == -math.inf:
        return None
    return max(scores[0] - max(scores[1:]), 0.0)


def _as_said(words: Sequence[Word]) -> str:
    """Return the words' text with the hidden ones, which are in the audio too."""
    return " ".join(word.text for word in words)
