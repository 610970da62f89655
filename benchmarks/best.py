"""`--quality best` beside `fast`: errors, confidence and alternatives, or time and memory.

Confidence is fitted to `talks`. The other sets were not tuned on, and a paired bootstrap compares them as in
compare.py. Each system decodes each recording once, and the words are scored as they would be written.
"""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from calibrate import fit_confidence, label_words
from compare import Count, Counts, count_passages, report
from yardstick import (
    TALKCUE,
    measure_command,
    paired_bootstrap,
    parser_for,
    print_machine,
    recordings_in,
    reference_of,
    scorer_of,
)

from talkcue.document.model import TimeSpan, visible_words
from talkcue.job import Job
from talkcue.media.audio import STEP_MS, AudioSource
from talkcue.media.reader import read_audio
from talkcue.media.windows import Window
from talkcue.models.catalogue import ModelTask
from talkcue.pipeline import Engine
from talkcue.recognition.backends.protocol import DecodingRequest, Ensemble, TextScorer, WindowDecoder
from talkcue.recognition.confidence import Calibration
from talkcue.recognition.decoding.windowed import decode_audio
from talkcue.recognition.ensemble.run import is_unsure
from talkcue.recognition.ensemble.vote import ConsensusFeatures, SystemOutput, consensus
from talkcue.recognition.formatting.sentences import SentenceFormatter
from talkcue.recognition.hypothesis import WordHypothesis

ByRecording = dict[Path, Sequence[WordHypothesis]]
Exports = dict[Path, list[dict[str, Any]]]  # each recording's words, as NAME.json has them

TUNING_SET = "talks"
SETS = (TUNING_SET, "more-pitches", "ted-audio")
WHOLE_RECORDING = (0, 10**9)  # in ms


def decode(system: WindowDecoder, recording: Path, first: SystemOutput | None = None) -> SystemOutput:
    """Return a system's words. If the `first` system's are given, only where that was unsure."""
    spans: list[TimeSpan] = []

    def is_wanted(window: Window) -> bool:
        start_ms, end_ms = window.start * STEP_MS, window.end * STEP_MS
        if first and not is_unsure([word for word in first.words if start_ms <= word.start_ms < end_ms]):
            return False
        spans.append((start_ms, end_ms))
        return True

    audio = read_audio(AudioSource(recording), 0, None, Job())
    words = [word for chunk in decode_audio(system, audio, 0, Job(), is_wanted) for word in chunk.words]
    return SystemOutput(words, spans if first else None)


def decode_with_each_system(ensemble: Ensemble, recordings: Sequence[Path]) -> dict[Path, list[SystemOutput]]:
    lead, *others = ensemble.systems(DecodingRequest("en"), Job())
    outputs = {}
    for recording in recordings:
        first = decode(lead, recording)
        outputs[recording] = [first, *(decode(system, recording, first) for system in others)]
    return outputs


def vote(outputs: dict[Path, list[SystemOutput]], language_model: TextScorer | None) -> ByRecording:
    return {
        recording: consensus(systems, WHOLE_RECORDING, "en", language_model)
        for recording, systems in outputs.items()
    }


def is_voted(word: WordHypothesis) -> bool:
    """Fillers, and words that only the first system heard, keep that one's confidence."""
    return isinstance(word.features, ConsensusFeatures)


def fit_to_tuning_set(scorer: Any, voted: ByRecording) -> Calibration:
    talks = [recording for recording in voted if recording.parent.name == TUNING_SET]
    labels = [pair for talk in talks for pair in label_words(scorer, reference_of(talk), voted[talk])]
    return fit_confidence([(word, is_right) for word, is_right in labels if is_voted(word)])


def exported(words: Sequence[WordHypothesis], calibration: Calibration | None = None) -> list[dict[str, Any]]:
    """Return the words as they would be written, with the confidence that the calibration gives a vote."""
    if calibration:
        words = [
            replace(word, confidence=calibration.confidence(word.features)) if is_voted(word) else word
            for word in words
        ]
    formatter = SentenceFormatter("en")
    written = (word for sentence in formatter.sentences(words, None) for word in visible_words(sentence))
    return [asdict(word) for word in written]


def log_loss(sums: Counts) -> Counts:
    """Return the confidence's loss in nats a word. Unlike NCE, it does not worsen as errors are mended."""
    return sums[..., Count.LOG_LOSS] / sums[..., Count.JUDGED_WORDS]


def compare(scorer: Any, title: str, recordings: Sequence[Path], fast: Exports, best: Exports) -> None:
    counts, found, losses = [], [], []
    for exports in (fast, best):
        talks = [(reference_of(recording), exports[recording], None) for recording in recordings]
        passages = [count_passages(scorer, reference, words, scorer.tokens) for reference, words, _ in talks]
        counts.append(np.concatenate(passages))
        losses.append(log_loss(counts[-1].sum(axis=0)))
        found.append(scorer.review_quality(talks)["errors_in_lowest_tenth"])
    report(title, *counts)
    low, high = paired_bootstrap(counts[0], counts[1], log_loss)
    print(f"  log loss  {losses[0]:8.4f} →{losses[1]:8.4f}   95 % of changes in {low:+.4f} to {high:+.4f}")
    print(f"  errors in the least confident tenth: {found[0]:.1f} % → {found[1]:.1f} %", flush=True)


def compare_qualities(
    scorer: Any, outputs: dict[Path, list[SystemOutput]], language_model: TextScorer | None
) -> None:
    groups = {name: [recording for recording in outputs if recording.parent.name == name] for name in SETS}
    groups["not tuned on"] = [recording for recording in outputs if recording.parent.name != TUNING_SET]
    fast = {recording: exported(systems[0].words) for recording, systems in outputs.items()}
    plain = vote({recording: outputs[recording] for recording in groups[TUNING_SET]}, None)
    print("For vote.py, without the language model:", fit_to_tuning_set(scorer, plain))
    voted = vote(outputs, language_model)
    calibration = fit_to_tuning_set(scorer, voted)
    print("With it:", calibration)
    best = {recording: exported(words, calibration) for recording, words in voted.items()}
    for title, recordings in groups.items():
        if recordings:
            compare(scorer, title, recordings, fast, best)


def time_commands(recordings: Sequence[Path]) -> None:
    print_machine()
    for quality in ("fast", "best"):
        with tempfile.TemporaryDirectory() as out:
            options = ["--language", "en", "--quality", quality, "--format", "json", "-o", out]
            cost = measure_command([*TALKCUE, "transcribe", *recordings, *options])
        figures = {"seconds": cost.seconds, "processor_s": cost.processor_s, "peak_gb": cost.peak_gb}
        print(quality, json.dumps({name: round(value, 2) for name, value in figures.items()}), flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--time", action="store_true", help="instead, time `transcribe` at both qualities")
    args = parser.parse_args()
    recordings = [path for name in SETS for path in recordings_in(args.data / name)]
    recordings = [path for path in recordings if not args.talks or path.stem in args.talks]
    if args.time:
        time_commands(recordings)
    elif any(recording.parent.name == TUNING_SET for recording in recordings):
        ensemble = Engine("cpu").speech_models.load(ModelTask.RECOGNITION, "en", Job()).ensemble
        outputs = decode_with_each_system(ensemble, recordings)
        compare_qualities(scorer_of(args), outputs, ensemble.language_model("en", Job()))
    else:
        parser.error(f"confidence is fitted to `{TUNING_SET}`, so choose at least one of those")


if __name__ == "__main__":
    main()
