"""Glossaries, context and suggestions: what they recover, what they harm, and how long they take.

The encoder runs once for each recording, and the cache serves every later row. `term_lists.py` has the rule
that makes the glossaries.
"""

import json
import os
import tempfile
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from rapidfuzz import fuzz, process
from ted import ted_training_text
from term_lists import terms_of, unrelated_terms
from yardstick import (
    Timing,
    measure_call,
    parser_for,
    print_machine,
    recordings_in,
    reference_of,
    scorer_of,
    talks_of,
    word_errors,
)

from talkcue.document.model import Document, Settings, text_of
from talkcue.document.suggestion import LearnedTerm
from talkcue.document.terms import ContextFile
from talkcue.job import Job
from talkcue.media.audio import RATE
from talkcue.media.decode import speech_channel
from talkcue.pipeline import Engine
from talkcue.recognition.terms.context_files import read_context
from talkcue.text.normalise import letters_and_digits

_UNRELATED_TERMS, _TERMS_IN_LARGE_GLOSSARY = 500, 10_000
_TALKS_AS_CONTEXT = 4
_LONG_TALK_S = 20 * 60


class Experiment:
    """The talks, and the engine whose cache holds the encoder's output for them."""

    def __init__(self, args: Namespace, scratch: Path) -> None:
        self.data, self.talks, self.scorer = args.data, talks_of(args), scorer_of(args)
        self.scratch = scratch
        self.engine = Engine("cpu")
        self._unaided_texts: dict[Path, str] = {}

    def recognise(self, talk: Path, **settings: Any) -> Document:
        return self.engine.subtitle(Settings(media=str(talk), **settings), Job())

    def unaided_text(self, talk: Path) -> str:
        if talk not in self._unaided_texts:
            self._unaided_texts[talk] = english_text(self.recognise(talk))
        return self._unaided_texts[talk]

    def own_terms(self, talk: Path) -> list[str]:
        return terms_of(self.data, reference_of(talk))

    def other_terms(self, seed: str, count: int = _UNRELATED_TERMS) -> list[str]:
        return unrelated_terms(self.data, count, seed)

    def tokens_of(self, terms: Sequence[str]) -> list[str]:
        return sorted({token for term in terms for token in self.scorer.tokens(term)})

    def compare(self, settings_by_talk: dict[Path, dict[str, Any]]) -> dict[str, Any]:
        """Compare with the same talks unaided. An occurrence counts if it is written right, in any case."""
        sums: Counter[str] = Counter()
        missed, false = [], []
        for talk, settings in settings_by_talk.items():
            reference, unaided = reference_of(talk), self.unaided_text(talk)
            aided = english_text(self.recognise(talk, **settings))
            true, before, after = (Counter(self.scorer.tokens(text)) for text in (reference, unaided, aided))
            for term in self.tokens_of(self.own_terms(talk)):
                was, now = min(before[term], true[term]), min(after[term], true[term])
                sums.update(occurrences=true[term], found_before=was, found=now, recovered=max(now - was, 0))
                missed += [term] * (true[term] - now)
            for term in self.tokens_of(settings.get("glossary", ())):
                false += [term] * (after[term] - max(before[term], true[term]))
            errors_before, words = word_errors(self.scorer, reference, unaided)
            errors, _ = word_errors(self.scorer, reference, aided)
            sums.update(words=words, errors_before=errors_before, errors=errors)
        return {
            "wer_before": round(100 * sums["errors_before"] / sums["words"], 2),
            "wer": round(100 * sums["errors"] / sums["words"], 2),
            **sums,
            "missed_before": sums["occurrences"] - sums["found_before"],
            "missed": missed,
            "false": false,
        }


def english_text(document: Document) -> str:
    return text_of(word for cue in document.cues("en") for word in cue.words)


def seconds_of(timing: Timing) -> dict[str, float]:
    return {"s": round(timing.wall_s, 2), "cpu_s": round(timing.processor_s, 2)}


def glossary(experiment: Experiment) -> dict[str, Any]:
    """Give each talk its own terms among unrelated ones."""
    terms = {
        talk: experiment.own_terms(talk) + experiment.other_terms(talk.stem) for talk in experiment.talks
    }
    return experiment.compare({talk: {"glossary": tuple(own)} for talk, own in terms.items()})


def unrelated_glossary(experiment: Experiment) -> dict[str, Any]:
    terms = {talk: experiment.other_terms(talk.stem) for talk in experiment.talks}
    return experiment.compare({talk: {"glossary": tuple(own)} for talk, own in terms.items()})


def unrelated_context(experiment: Experiment) -> dict[str, Any]:
    """Give each talk some TED talks as context."""
    texts = iter(ted_training_text(experiment.data).split("\n\n"))
    settings = {}
    for talk in experiment.talks:
        settings[talk] = {"context": tuple(ContextFile("TED", next(texts)) for _ in range(_TALKS_AS_CONTEXT))}
    return experiment.compare(settings)


def related_context(experiment: Experiment) -> dict[str, Any] | None:
    """Give each talk of the workshop the transcripts of the others as context."""
    workshop = sorted(experiment.data.glob("talks/workshop-*.mp3"))
    settings = {}
    for talk in workshop:
        if talk in experiment.talks:
            others = [other.with_suffix(".en.txt") for other in workshop if other != talk]
            settings[talk] = {"context": read_context(others, "en", Job())}
    return experiment.compare(settings) if settings else None


def no_speech(experiment: Experiment) -> dict[str, int]:
    """Count the words that every talk's terms, and unrelated ones, draw out of music and noise."""
    terms = [term for talk in experiment.talks for term in experiment.own_terms(talk)]
    terms += experiment.other_terms("none")
    clips = recordings_in(experiment.data / "no-speech")
    documents = [experiment.recognise(clip, glossary=tuple(terms)) for clip in clips]
    return {"words": sum(len(english_text(document).split()) for document in documents)}


def corrections_for(terms: Sequence[str], document: Document) -> list[LearnedTerm]:
    """Return each term that was missed as a correction of the closest word, if one is close."""
    written = {letters_and_digits(word): word.strip(",.?") for word in english_text(document).split()}
    corrections = []
    for term in dict.fromkeys(terms):
        closest, score, _ = process.extractOne(letters_and_digits(term), list(written), scorer=fuzz.ratio)
        if 60 <= score < 100:
            corrections.append(LearnedTerm(term, written[closest], True))
    return corrections


def suggestions(experiment: Experiment) -> list[dict[str, Any]]:
    """Time suggestions in the talks end to end: for the slowest correction, and for a whole glossary."""
    talks = sorted(experiment.talks, key=lambda talk: talk.stat().st_size)
    audio = np.concatenate([block for talk in talks for block in speech_channel(talk)])[: _LONG_TALK_S * RATE]
    path = experiment.scratch / "long.flac"
    soundfile.write(path, audio, RATE)
    document, suggest = experiment.recognise(path), experiment.engine.suggest
    terms = [term for talk in talks for term in experiment.own_terms(talk)]
    runs = [measure_call(suggest, document, [each], Job()) for each in corrections_for(terms, document)]
    for_corrections = {
        "minutes": round(len(audio) / RATE / 60),
        "corrections": len(runs),
        "suggestions": sum(len(found) for found, _ in runs),
        **seconds_of(max((timing for _, timing in runs), default=Timing(0, 0))),
    }
    terms += experiment.other_terms(path.stem)
    with_glossary = document.updated({0: replace(document.settings, glossary=tuple(terms))})
    found, timing = measure_call(suggest, with_glossary, None, Job())
    return [for_corrections, {"glossary": len(terms), "suggestions": len(found), **seconds_of(timing)}]


def large_glossary(experiment: Experiment) -> dict[str, Any]:
    """Time what 10,000 terms add to the search of the longest talk."""
    talk = max(experiment.talks, key=lambda talk: talk.stat().st_size)
    terms = (*experiment.own_terms(talk), *experiment.other_terms(talk.stem, _TERMS_IN_LARGE_GLOSSARY))
    unaided = experiment.unaided_text(talk)  # which fills the cache
    _, without_terms = measure_call(experiment.recognise, talk)
    document, with_terms = measure_call(lambda: experiment.recognise(talk, glossary=terms))
    texts = unaided, english_text(document)
    return {
        "talk": talk.stem,
        "without": seconds_of(without_terms),
        "with": seconds_of(with_terms),
        "errors_before_and_after": [word_errors(experiment.scorer, reference_of(talk), t)[0] for t in texts],
    }


ROWS: dict[str, Callable[[Experiment], object]] = {
    "glossary": glossary,
    "unrelated-glossary": unrelated_glossary,
    "unrelated-context": unrelated_context,
    "context": related_context,
    "no-speech": no_speech,
    "suggestions": suggestions,
    "large": large_glossary,
}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    args = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(TALKCUE_HOME=scratch, TALKCUE_SPEECH_CACHE_MB="1000")
        experiment = Experiment(args, Path(scratch))
        for row in args.rows:
            print(f"{row}: {json.dumps(ROWS[row](experiment), ensure_ascii=False)}", flush=True)


if __name__ == "__main__":
    main()
