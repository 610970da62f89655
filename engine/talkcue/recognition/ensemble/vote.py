"""Confusion-network combination (Evermann and Woodland 2000): several systems' probabilities, averaged.

They are first restated against the first system's words, to choose words, and then against the chosen
ones, which gives those their alternatives, case, punctuation and confidence.
"""

import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talkcue.document.model import TimeSpan
from talkcue.recognition.backends.protocol import TextScorer
from talkcue.recognition.confidence import Calibration, log_odds_of
from talkcue.recognition.decoding.stitch import without_overlaps
from talkcue.recognition.ensemble.align import PivotEdit, align_to_pivot
from talkcue.recognition.ensemble.rescoring import (
    GREATEST_FACTOR,
    is_for_language_model,
    language_model_factors,
    wording_scores,
)
from talkcue.recognition.hypothesis import (
    LONGEST_ALTERNATIVE,
    AlternativeHypothesis,
    WordHypothesis,
    distribution_of,
    split_marks,
)
from talkcue.search.confusion_network import spelling
from talkcue.text.fillers import is_filler
from talkcue.text.time_sharing import share_time

_UNTIMED_WORD_MS = 80  # given to an inserted word that no system timed
_LEAST_PROBABILITY = 1e-5  # of an alternative that is kept


class ConsensusFeatures(NamedTuple):
    """What tells whether a chosen word is right."""

    support: float  # the mean over the systems of the probability that it was said
    log_odds: float  # the mean log odds of the confidence of those that chose it, counting the others as 0
    wording: float  # how likely a language model finds it in its place, as a logarithm; 0 without one


# From `benchmarks/best.py`.
CALIBRATION = Calibration(-0.505, ConsensusFeatures(0.926, 0.865, 0.0))
CALIBRATION_WITH_LANGUAGE_MODEL = Calibration(0.175, ConsensusFeatures(1.07, 0.79, 0.126))


@dataclass(frozen=True, slots=True)
class SystemOutput:
    """One system's words for a stretch of the recording."""

    words: Sequence[WordHypothesis]
    spans: Sequence[TimeSpan] | None = None  # that it decoded, in order, unless it decoded everything

    def has_decoded(self, word: WordHypothesis) -> bool:
        """Return whether it heard the word's audio, and so has a vote on it."""
        return self.spans is None or any(start <= word.start_ms < end for start, end in self.spans)


def consensus(
    outputs: Sequence[SystemOutput], span: TimeSpan, language: str, language_model: TextScorer | None = None
) -> list[WordHypothesis]:
    """Return the words that start in `span`, as the systems together would have them.

    The first system must have decoded everything, and all should reach beyond the span on both sides.
    Systems differ in how they write fillers, which are not worth a vote, so the first one's are kept.
    """
    fillers = [word for word in outputs[0].words if is_filler(word.spelling, language)]
    outputs = [replace(output, words=list(_without_fillers(output.words, language))) for output in outputs]
    words, indices = _choose_words(outputs, span, language_model)
    agreed = without_overlaps(list(_rescore(words, outputs, indices, language_model))) if indices else []
    kept_fillers = [
        filler
        for filler in fillers
        if span[0] <= filler.start_ms < span[1] and not any(_overlap(filler, word) for word in agreed)
    ]
    return sorted([*agreed, *kept_fillers], key=lambda word: word.start_ms)


class _Tally:
    """The systems' probabilities for a pivot's words and for every edit to them."""

    def __init__(self, pivot: Sequence[WordHypothesis], outputs: Sequence[SystemOutput]) -> None:
        self.pivot = pivot
        self.alignments = [align_to_pivot(pivot, output.words) for output in outputs]
        # Both tables are [system, word of the pivot].
        self.votes = np.array([[output.has_decoded(word) for word in pivot] for output in outputs], float)
        probabilities = np.ones_like(self.votes)
        self.texts: dict[PivotEdit, tuple[str, ...]] = {}  # as the first system that has the edit writes it
        for row, alignment in zip(probabilities, self.alignments, strict=True):
            for edit, probability in alignment.probabilities.items():
                row[edit.start : edit.end] -= probability
            self.texts = alignment.texts | self.texts
        self.pivot_probabilities = probabilities.clip(0, 1)

    def probability(self, edit: PivotEdit) -> float:
        """Return the mean of the systems' probabilities for the edit."""
        probabilities = [alignment.probabilities.get(edit, 0.0) for alignment in self.alignments]
        return float(self._vote_shares(edit) @ probabilities)

    def probability_of_replaced(self, edit: PivotEdit) -> float:
        """Return the same for the pivot's words that the edit would replace."""
        probabilities = self.pivot_probabilities[:, edit.start : edit.end].mean(axis=1)
        return float(self._vote_shares(edit) @ probabilities)

    def _vote_shares(self, edit: PivotEdit) -> NDArray[np.float64]:
        """Return each system's share of the vote. For an insertion, the words on both sides decide it."""
        if edit.is_insertion:
            concerned = slice(max(edit.start - 1, 0), edit.end + 1)
        else:
            concerned = slice(edit.start, edit.end)
        votes: NDArray[np.float64] = self.votes[:, concerned].min(axis=1)
        return votes / float(votes.sum())


def _overlap(a: WordHypothesis, b: WordHypothesis) -> bool:
    return a.start_ms < b.end_ms and b.start_ms < a.end_ms


def _without_fillers(words: Sequence[WordHypothesis], language: str) -> Iterator[WordHypothesis]:
    def fluent(alternative: AlternativeHypothesis) -> AlternativeHypothesis:
        return replace(alternative, words=tuple(t for t in alternative.words if not is_filler(t, language)))

    for word in words:
        if not is_filler(word.spelling, language):
            yield replace(word, alternatives=tuple(map(fluent, word.alternatives)))


def _choose_words(
    outputs: Sequence[SystemOutput], span: TimeSpan, language_model: TextScorer | None
) -> tuple[list[WordHypothesis], range]:
    """Return the first system's words with the winning edits made, and the indices of those in the span."""
    pivot = outputs[0].words
    if not pivot:
        return [], range(0)
    first, end = (bisect.bisect_left(pivot, ms, key=lambda word: word.start_ms) for ms in span)
    biased = [replace(output, words=list(map(_with_bias_upheld, output.words))) for output in outputs]
    tally = _Tally(pivot, biased)
    factors = (
        language_model_factors(pivot, _close_calls(tally, span), language_model) if language_model else {}
    )
    words = list(pivot)
    for edit in sorted(_winning_edits(tally, span, end, factors), reverse=True):
        words[edit.start : edit.end] = _words_for(edit, tally)
        end += len(edit.spellings) - (edit.end - edit.start)
    return words, range(first, end)


def _with_bias_upheld(word: WordHypothesis) -> WordHypothesis:
    """Swap a word's probability with that of a likelier alternative, over which a glossary chose it."""
    if not word.alternatives:
        return word
    likeliest, *others = word.alternatives
    own_probability = max(1 - sum(alternative.probability for alternative in word.alternatives), 0.0)
    if likeliest.probability <= max(own_probability, 0.5):
        return word
    return replace(word, alternatives=(replace(likeliest, probability=own_probability), *others))


def _close_calls(tally: _Tally, span: TimeSpan) -> dict[PivotEdit, tuple[str, ...]]:
    """Return the edits in the span that a language model could decide. A glossary's choice is not one."""

    def is_close(edit: PivotEdit) -> bool:
        replaced = tally.pivot[edit.start : edit.end]
        is_biased = any(_with_bias_upheld(word) is not word for word in replaced)
        can_win = tally.probability(edit) * GREATEST_FACTOR > tally.probability_of_replaced(edit)
        return span[0] <= replaced[0].start_ms < span[1] and can_win and not is_biased

    return {
        edit: texts
        for edit, texts in tally.texts.items()
        if is_for_language_model(tally.pivot, edit) and is_close(edit)
    }


def _winning_edits(
    tally: _Tally, span: TimeSpan, end_index: int, factors: Mapping[PivotEdit, float]
) -> list[PivotEdit]:
    """Return the edits in the span that beat the pivot. Of two that clash, the wider margin wins."""
    probabilities = {edit: tally.probability(edit) * factors.get(edit, 1.0) for edit in tally.texts}
    any_insertion: defaultdict[int, float] = defaultdict(float)  # its probability, by place
    for edit, probability in probabilities.items():
        if edit.is_insertion:
            any_insertion[edit.start] += probability

    def margin_of(edit: PivotEdit) -> float:
        if edit.is_insertion:
            return probabilities[edit] - (1 - any_insertion[edit.start])
        return probabilities[edit] - tally.probability_of_replaced(edit)

    winners: list[PivotEdit] = []
    for margin, edit in sorted(((margin_of(edit), edit) for edit in probabilities), reverse=True):
        if margin <= 0:
            break
        timed = tally.pivot[edit.start : edit.end] or _words_for(edit, tally)
        is_inside = span[0] <= timed[0].start_ms < span[1] and edit.end <= end_index
        if is_inside and not any(_clash(edit, other) for other in winners):
            winners.append(edit)
    return winners


def _clash(a: PivotEdit, b: PivotEdit) -> bool:
    """Return whether two edits share a word. An insertion also clashes with an edit that it touches."""
    start, end = max(a.start, b.start), min(a.end, b.end)
    if a.is_insertion or b.is_insertion:
        return start <= end
    return start < end


def _words_for(edit: PivotEdit, tally: _Tally) -> list[WordHypothesis]:
    """Return the words that the edit puts in, not yet scored. The last takes the replaced punctuation."""
    replaced = tally.pivot[edit.start : edit.end]
    texts = tally.texts[edit]
    words = []
    for written, (start_ms, end_ms) in zip(texts, _times_for(edit, tally), strict=True):
        text, mark = split_marks(written)
        words.append(
            WordHypothesis(spelling(text), start_ms, end_ms, ((text, 1.0),), ((mark, 1.0),), (), 0.0)
        )
    if words and replaced:
        words[-1] = replace(words[-1], marks=replaced[-1].marks)
    return words


def _times_for(edit: PivotEdit, tally: _Tally) -> list[TimeSpan]:
    """Return the times of the edit's words: those of a system that chose them, or else even shares."""
    count = len(edit.spellings)
    for alignment in tally.alignments:
        chosen = alignment.chosen.get(edit, ())
        if len(chosen) == count:
            return [(word.start_ms, word.end_ms) for word in chosen]
    pivot = tally.pivot
    if edit.is_insertion:
        end_ms = pivot[edit.start].start_ms if edit.start < len(pivot) else pivot[-1].end_ms
        start_ms = max(end_ms - _UNTIMED_WORD_MS * count, 0)
    else:
        start_ms, end_ms = pivot[edit.start].start_ms, pivot[edit.end - 1].end_ms
    return share_time(start_ms, end_ms, [1] * count)


def _rescore(
    words: Sequence[WordHypothesis],
    outputs: Sequence[SystemOutput],
    indices: range,
    language_model: TextScorer | None,
) -> Iterator[WordHypothesis]:
    """Yield the chosen words at `indices` with all the systems' confidence, forms and alternatives."""
    tally = _Tally(words, outputs)
    voters = tally.votes.sum(axis=0)
    vote_shares = tally.votes / voters
    support = (vote_shares * tally.pivot_probabilities).sum(axis=0)
    alternatives = _alternatives(tally)
    # A word of the first system's that no other has heard keeps its confidence.
    voted = {at for at in indices if voters[at] > 1 or at not in tally.alignments[0].agreeing}
    wording = wording_scores(words, language_model) if language_model and voted else [0.0] * len(words)
    calibration = CALIBRATION_WITH_LANGUAGE_MODEL if language_model else CALIBRATION
    for at in indices:
        if at not in voted:
            yield replace(words[at], alternatives=alternatives[at])
            continue
        agreeing = [
            alignment.agreeing[at]
            for share, alignment in zip(vote_shares[:, at], tally.alignments, strict=True)
            if share and at in alignment.agreeing
        ]
        log_odds = sum(log_odds_of(word.confidence) for word in agreeing) / float(voters[at])
        features = ConsensusFeatures(float(support[at]), log_odds, wording[at])
        written = agreeing or [words[at]]
        yield replace(
            words[at],
            cases=distribution_of([case for word in written for case in word.cases]),
            marks=distribution_of([mark for word in written for mark in word.marks]),
            alternatives=alternatives[at],
            confidence=calibration.confidence(features),
            features=features,
        )


def _alternatives(tally: _Tally) -> list[tuple[AlternativeHypothesis, ...]]:
    """Return, for each of the pivot's words, the edits that start at it, likeliest first."""
    words = tally.pivot
    found: list[list[AlternativeHypothesis]] = [[] for _ in words]
    for edit, texts in tally.texts.items():
        start, end = edit.start, edit.end
        # An insertion is offered together with the word after it or, at the very end, the word before.
        if edit.is_insertion and start < len(words):
            end, texts = start + 1, (*texts, words[start].text)
        elif edit.is_insertion:
            start, texts = start - 1, (words[-1].text, *texts)
        if max(end - start, len(texts)) > LONGEST_ALTERNATIVE:
            continue
        probability = tally.probability(edit)
        if probability >= _LEAST_PROBABILITY:
            instead_of = tuple(word.spelling for word in words[start:end])
            found[start].append(AlternativeHypothesis(instead_of, texts, probability))
    return [tuple(sorted(each, key=lambda alternative: -alternative.probability)) for each in found]
