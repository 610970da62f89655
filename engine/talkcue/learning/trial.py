"""Learns each part of an adaptation, and keeps those that help on talks that they were not learnt from.

This is cross-validation: every talk is held out once, so that all the material is both learnt and tested.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from talkcue.document.model import text_of
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.learning.passages import Excerpt
from talkcue.learning.records import cross_entropy, learn_records
from talkcue.learning.terms import learn_corrections, learn_terms
from talkcue.recognition.adaptation.model import Adaptation
from talkcue.recognition.corrector import Corrector

_FOLDS = 5
_LEAST_ENTROPY_GAIN = 0.02  # a smaller one comes of how a transcript is spelt, and not of what was said


class Part(Enum):
    """The parts in the order in which they are tried. Each value names a field of `Adaptation`."""

    CORRECTIONS = "corrections"
    TERMS = "terms"
    RECORDS = "records"


class _Score(NamedTuple):
    mishearings: int
    spellings: int  # the other word errors
    cross_entropy: float  # of the confidence


@dataclass(frozen=True, slots=True)
class Trial:
    """An adaptation, and how its parts did on held-out talks."""

    adaptation: Adaptation
    words: int  # that were tested
    errors_before: int  # misheard words: a word that is only joined or divided otherwise is not one
    errors_after: int
    respelt: int  # how many more words were joined or divided as the person does it
    # For each part: the errors that it mended, less those it made, on top of the parts before.
    mended: dict[Part, int]
    sources: Sequence[Path] = ()  # the files whose text was learnt

    @property
    def kept(self) -> list[Part]:
        return [part for part in Part if getattr(self.adaptation, part.value)]


def run_trial(empty: Adaptation, excerpts: Sequence[Excerpt], other_texts: Sequence[str], job: Job) -> Trial:
    """Fill the `empty` adaptation. `other_texts` are checked sentences that have no recording."""
    stage = _("Testing what was learnt")
    job.progress(stage, 0)
    folds = _held_out_folds(excerpts)
    learnt = []
    for fold in folds:
        job.check()
        others = [excerpt for other in folds if other is not fold for excerpt in other]
        learnt.append(learn(empty, others, other_texts))

    def score(parts: Sequence[Part]) -> _Score:
        return _score([_only(parts, adaptation) for adaptation in learnt], folds, job)

    words = sum(len(passage.said) for excerpt in excerpts for passage in excerpt.passages)
    before = best = score([])
    kept: list[Part] = []
    mended = {}
    for number, part in enumerate(Part, 1):
        job.progress(stage, number / (len(Part) + 1))
        tried = score([*kept, part])
        mended[part] = best.mishearings - tried.mishearings
        if _helps(part, best, tried):
            kept.append(part)
            best = tried

    final = learn(empty, excerpts, other_texts)
    respelt = before.spellings - best.spellings
    return Trial(_only(kept, final), words, before.mishearings, best.mishearings, respelt, mended)


def _helps(part: Part, without: _Score, with_it: _Score) -> bool:
    if part is Part.RECORDS:
        return with_it.cross_entropy < (1 - _LEAST_ENTROPY_GAIN) * without.cross_entropy
    # A name can only help in a talk that has it, and the next talk may, so it is enough to do no harm.
    mended = without.mishearings - with_it.mishearings
    return mended >= 0 and mended + without.spellings - with_it.spellings >= 0


def _held_out_folds(excerpts: Sequence[Excerpt]) -> list[list[Excerpt]]:
    """Return groups of whole talks or, if there is only one talk, its parts."""
    if len(excerpts) == 1:
        return [[part] for part in excerpts[0].divided(_FOLDS)]
    return [list(excerpts[first::_FOLDS]) for first in range(min(_FOLDS, len(excerpts)))]


def learn(empty: Adaptation, excerpts: Sequence[Excerpt], other_texts: Sequence[str]) -> Adaptation:
    """Return the adaptation with every part, untested."""
    passages = [passage for excerpt in excerpts for passage in excerpt.passages]
    texts, language = [*(passage.text for passage in passages), *other_texts], empty.language
    return replace(
        empty,
        corrections=learn_corrections(passages, language),
        terms=learn_terms(texts, passages, language),
        records=learn_records(passages),
    )


def _only(parts: Sequence[Part], adaptation: Adaptation) -> Adaptation:
    fields: dict[str, Any] = {part.value: getattr(adaptation, part.value) for part in parts}
    return Adaptation(adaptation.model, adaptation.language, **fields)


def _score(adaptations: Sequence[Adaptation], folds: Sequence[Sequence[Excerpt]], job: Job) -> _Score:
    """Score each fold with its adaptation. Terms are judged by their spelling, without the audio."""
    errors, mishearings, entropy = 0, 0, 0.0
    for adaptation, fold in zip(adaptations, folds, strict=True):
        corrector = Corrector((), adaptation, adaptation.language)
        for excerpt in fold:
            job.check()
            for passage, words in excerpt.shared_out(corrector.correct(excerpt.sentences, None, job)):
                errors += passage.errors_in(text_of(words), adaptation.language)
                mishearings += passage.mishearings_in(text_of(words), adaptation.language)
                entropy += cross_entropy(passage, words)
    return _Score(mishearings, errors - mishearings, entropy)
