"""Translating text with care: a faulty result is retried or repaired, and flagged if it stays faulty."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from talkcue import languages
from talkcue.job import Job
from talkcue.translate.faults import Fault, Kind, faults, with_the_number, without_loops
from talkcue.translate.letters import readable, respelt
from talkcue.translate.model import Model, Search
from talkcue.translate.pieces import Piece, joined, pieces_of, rephrased

_ROUND_CHARS = 4000  # translated between two reports of progress, which is also when work can be cancelled
_SEARCH = Search(beam=4, n_best=4)


@dataclass(frozen=True, slots=True)
class Translated:
    text: str
    flags: tuple[str, ...] = ()  # what may be wrong with it, each a sentence for the user


@dataclass(frozen=True, slots=True)
class _Attempt:
    text: str
    faults: list[Fault]

    @property
    def harm(self) -> int:
        return sum(fault.kind for fault in self.faults)


@dataclass(frozen=True, slots=True)
class Translator:
    """One model, or two by way of English."""

    models: tuple[Model, ...]
    search: Search = _SEARCH

    @property
    def name(self) -> str:
        return " + ".join(model.name for model in self.models)

    def translate(self, texts: Sequence[str], job: Job) -> list[Translated]:
        """One result for each text, which may hold any number of sentences."""
        results = [Translated(text) for text in texts]
        for model in self.models:
            cut = [pieces_of(result.text, model.source) for result in results]
            done = self._all(
                {piece.for_model for pieces in cut for piece in pieces if piece.text}, model, job
            )
            done[""] = _Attempt("", [])
            for index, pieces in enumerate(cut):
                parts = [piece.dressed(done[piece.for_model].text, model.target) for piece in pieces]
                flags = [fault.message for piece in pieces for fault in done[piece.for_model].faults]
                results[index] = Translated(
                    joined(parts, model.target), tuple(dict.fromkeys((*results[index].flags, *flags)))
                )
        return results

    def draft(self, text: str, start: str) -> str:
        """A quick, unchecked translation of an unfinished sentence, which begins with the words `start`."""
        for model in self.models:
            starts = [start] if start and model is self.models[-1] else None
            [[best]] = model([readable(text, model)], Search(beam=1), starts)
            text = Piece(text).dressed(without_loops(respelt(best.text, text, model)), model.target)
        return text

    def _all(self, sources: set[str], model: Model, job: Job) -> dict[str, _Attempt]:
        """In rounds of like length, since a batch takes as long as its longest sentence."""
        stage = f"Translating into {languages.name(model.target)}"
        rounds: list[list[str]] = []
        size = _ROUND_CHARS
        for source in sorted(sources, key=lambda source: (len(source), source)):
            if size >= _ROUND_CHARS:
                rounds.append([])
                size = 0
            rounds[-1].append(source)
            size += len(source) + 30
        done: dict[str, _Attempt] = {}
        for number, batch in enumerate(rounds):
            job.progress(stage, number / len(rounds))
            done.update(zip(batch, _attempts(batch, model, self.search), strict=True))
        failed = [
            source for source, attempt in done.items() if any(f.kind > Kind.SYMBOLS for f in attempt.faults)
        ]
        for start in range(0, len(failed), 16):
            job.check()
            batch = failed[start : start + 16]
            for source, again in zip(batch, self._retried(batch, model), strict=True):
                done[source] = _repaired(
                    source, min(done[source], again, key=lambda attempt: attempt.harm), model.target
                )
        return done

    def _retried(self, sources: Sequence[str], model: Model) -> list[_Attempt]:
        """Put another way, with repeats forbidden."""
        cut = [rephrased(source, model.source) for source in sources]
        texts = [piece.text for pieces in cut for piece in pieces]
        attempts = iter(_attempts(texts, model, replace(self.search, no_repeat=6)))
        results = []
        for source, pieces in zip(sources, cut, strict=True):
            own = [next(attempts) for _ in pieces]
            parts = [
                piece.dressed(attempt.text, model.target) for piece, attempt in zip(pieces, own, strict=True)
            ]
            text = joined(parts, model.target)
            results.append(_Attempt(text, [f for a in own for f in a.faults] or faults(source, text, model)))
        return results


def _attempts(sources: Sequence[str], model: Model, search: Search) -> list[_Attempt]:
    """For each sentence the likeliest of its least faulty translations."""
    results = []
    for source, hypotheses in zip(sources, model([readable(s, model) for s in sources], search), strict=True):
        attempts = []
        for hypothesis in hypotheses:
            text = respelt(hypothesis.text, source, model)
            found = faults(source, text, model, finished=hypothesis.finished)
            attempts.append(_Attempt(text, found))
            # Another hypothesis would avoid an unknown letter by misspelling the word or leaving it out.
            if all(fault.kind is Kind.LETTERS for fault in found):
                break
        best = min(attempts, key=lambda attempt: attempt.harm)
        lost = [
            c
            for c in readable(source, model)
            if not c.isspace() and not model.knows(c) and c not in best.text
        ]
        if lost:
            best.faults.append(
                Fault(Kind.SYMBOLS, f"The model cannot read “{''.join(dict.fromkeys(lost))[:12]}”.")
            )
        results.append(best)
    return results


def _repaired(source: str, attempt: _Attempt, language: str) -> _Attempt:
    """The last resort, which leaves a flag standing."""
    kinds = {fault.kind for fault in attempt.faults}
    if Kind.EMPTY in kinds:
        return replace(attempt, text=source)
    if kinds == {Kind.NUMBERS} and (text := with_the_number(source, attempt.text, language)):
        return _Attempt(
            text, [Fault(Kind.NUMBERS, "Check the numbers: one was miscopied, and has been put right.")]
        )
    return replace(attempt, text=without_loops(attempt.text)) if Kind.LOOP in kinds else attempt
