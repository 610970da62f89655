"""Measures what `talkcue train speech` gains on speech that it has not learnt from.

pitches   learns from `more-pitches`, and scores `talks/pitch-*`
call      learns from the first half of `calls/call-3m`, and scores the second
workshop  does the same with `talks/workshop-tomas`
others    scores `ted-audio` and `fleurs` with the adaptations that the rows before it made
"""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soundfile
from yardstick import (
    TALKCUE,
    error_rate,
    measure_command,
    paired_bootstrap,
    parser_for,
    print_machine,
    recordings_in,
    reference_of,
    scorer_of,
)

from talkcue.media.audio import RATE
from talkcue.media.decode import probe, speech_channel
from talkcue.text.word_frequencies import word_frequencies

ROWS = ("pitches", "call", "workshop", "others")
_BLOCK_WORDS = 100  # of a reference, that the bootstrap draws together
_TERM_SHARE = 2e-6  # of general text, under which a word counts as a term


class Split(NamedTuple):
    learnt: list[Path]
    scored: list[Path]


class Bench:
    """Runs the commands in a folder. What is there already is not made again."""

    def __init__(self, data: Path, folder: Path, scorer: Any) -> None:
        self._data, self._folder, self._scorer = data, folder, scorer

    def split(self, row: str) -> Split:
        if row == "pitches":
            return Split(
                recordings_in(self._data / "more-pitches"), sorted(self._data.glob("talks/pitch-*.mp3"))
            )
        return self._halves(
            self._data / ("calls/call-3m.opus" if row == "call" else "talks/workshop-tomas.mp3")
        )

    def report_gain(self, row: str) -> None:
        learnt, scored = self.split(row)
        adaptation = self._folder / f"{row}.safetensors"
        training = measure_command([*TALKCUE, "train", "speech", *learnt, "-o", adaptation, "--force"])
        minutes = sum(probe(talk).duration_ms for talk in learnt) / 60_000
        print(f"\n{row}: {minutes:.1f} min learnt in {training.seconds / 60:.1f} min", end=" ")
        print(f"({training.processor_s:.0f} s of CPU), {training.peak_gb:.1f} GB;", end=" ")
        print(f"the file has {adaptation.stat().st_size / 1000:.0f} kB\n{training.output}", end="")
        before, after = self._compare(scored, adaptation)
        seen = {token for talk in learnt for token in self._scorer.tokens(reference_of(talk))}
        missed, still_missed = (set(self._missed_terms(scored, words, seen)) for words in (before, after))
        print(
            f"  missed terms that had been seen: {len(missed)}; found: {len(missed - still_missed)};", end=" "
        )
        print(f"newly missed: {len(still_missed - missed)}")

    def report_harm(self) -> None:
        adaptations = sorted(self._folder.glob("*.safetensors"))
        for adaptation in adaptations:
            print(f"\nted-audio, with {adaptation.name}")
            self._compare(recordings_in(self._data / "ted-audio"), adaptation)
        clips = [clip for clip in recordings_in(self._data / "fleurs") if not clip.name.startswith("zh")]
        for adaptation in adaptations[:1]:
            before, after = self.recognise(clips), self.recognise(clips, adaptation)
            same = sum(_texts(one) == _texts(other) for one, other in zip(before, after, strict=True))
            print(f"\nfleurs, with {adaptation.name}: {same} of {len(clips)} clips have the same words")

    def recognise(self, talks: Sequence[Path], adaptation: Path | None = None) -> list[Path]:
        """Return each talk's word export."""
        out = self._folder / (f"{adaptation.stem}-{adaptation.stat().st_mtime_ns}" if adaptation else "plain")
        options: list[str | Path] = ["--format", "json", "--speakers", "off", "-o", out]
        options += ["--adaptation", adaptation] if adaptation else []
        if lacking := [talk for talk in talks if not (out / f"{talk.stem}.json").exists()]:
            measure_command([*TALKCUE, "transcribe", *lacking, *options])
        return [out / f"{talk.stem}.json" for talk in talks]

    def _compare(self, talks: Sequence[Path], adaptation: Path) -> tuple[list[Path], list[Path]]:
        """Print the scores without and with the adaptation, and return both sets of exports."""
        exports = self.recognise(talks), self.recognise(talks, adaptation)
        errors = []
        for name, paths in zip(("before", "after"), exports, strict=True):
            loaded = [
                (reference_of(talk), _words(path), None) for talk, path in zip(talks, paths, strict=True)
            ]
            counts, review = self._scorer.word_errors(loaded), self._scorer.review_quality(loaded)
            errors.append(counts["sub"] + counts["del"] + counts["ins"])
            print(f"  {name}: {errors[-1]} errors, WER {counts['wer']}, NCE {review['nce']},", end=" ")
            print(f"{review['errors_in_lowest_tenth']} % of errors in the least confident tenth")
        before, after = (list(self._blocks(talks, paths)) for paths in exports)
        low, high = paired_bootstrap(before, after, error_rate)
        print(
            f"  {100 * (errors[1] / errors[0] - 1):+.1f} % errors; WER changes by {low:+.2f} to {high:+.2f}"
        )
        return exports

    def _alignment(
        self, talk: Path, export: Path
    ) -> tuple[list[str], list[tuple[str, int | None, int | None]]]:
        texts = reference_of(talk), " ".join(_texts(export))
        reference, hypothesis = (self._scorer.fluent(self._scorer.tokens(text)) for text in texts)
        return reference, list(self._scorer.aligned(reference, hypothesis))

    def _blocks(self, talks: Sequence[Path], exports: Sequence[Path]) -> Iterator[tuple[int, int]]:
        """Yield the errors and the words of each block of the references."""
        for talk, export in zip(talks, exports, strict=True):
            reference, edits = self._alignment(talk, export)
            errors, place = Counter[int](), 0
            for kind, at, _ in edits:
                place = place if at is None else at
                errors[place // _BLOCK_WORDS] += kind != "equal"
            for start in range(0, len(reference), _BLOCK_WORDS):
                yield errors[start // _BLOCK_WORDS], len(reference[start : start + _BLOCK_WORDS])

    def _missed_terms(
        self, talks: Sequence[Path], exports: Sequence[Path], seen: set[str]
    ) -> Iterator[tuple[Path, int]]:
        """Yield the place of each rare word of the references that was `seen`, and is not recognised."""
        general = word_frequencies("en")
        for talk, export in zip(talks, exports, strict=True):
            reference, edits = self._alignment(talk, export)
            for kind, at, _ in edits:
                word = "" if at is None or kind == "equal" else reference[at]
                is_term = word.isalpha() and len(word) > 2 and general.share(word) < _TERM_SHARE
                if at is not None and is_term and word in seen:
                    yield talk, at

    def _halves(self, talk: Path) -> Split:
        """Cut a recording and its transcript at the line that starts nearest to the middle, and is clear."""
        first, second = (self._folder / f"{talk.stem}-{half}.flac" for half in (1, 2))
        if not second.exists():
            lines, words = reference_of(talk).splitlines(), _words(self.recognise([talk])[0])
            said, line_of = self._scorer.spread(lines)
            heard, word_of = self._scorer.spread([word["text"] for word in words])
            equal = {at: place for kind, at, place in self._scorer.aligned(said, heard) if kind == "equal"}
            starts = [at for at in equal if at - 1 in equal and line_of[at] != line_of[at - 1]]
            middle_ms = words[-1]["end_ms"] / 2
            cut = min(starts, key=lambda at: abs(words[word_of[equal[at]]]["start_ms"] - middle_ms))
            cut_ms = (words[word_of[equal[cut - 1]]]["end_ms"] + words[word_of[equal[cut]]]["start_ms"]) // 2
            sounds = np.split(np.concatenate(list(speech_channel(talk))), [cut_ms * RATE // 1000])
            texts = lines[: line_of[cut]], lines[line_of[cut] :]
            for path, sound, text in zip((first, second), sounds, texts, strict=True):
                path.with_suffix(".en.txt").write_text("\n".join(text) + "\n", "utf-8")
                soundfile.write(path, np.clip(sound, -1, 1), RATE)
        return Split([first], [second])


def _words(export: Path) -> list[dict[str, Any]]:
    return list(json.loads(export.read_text("utf-8"))["words"])


def _texts(export: Path) -> list[str]:
    return [word["text"] for word in _words(export)]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the results here, and use any again")
    args = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(args.data, folder, scorer_of(args))
        for row in args.rows:
            if row == "others":
                bench.report_harm()
            else:
                bench.report_gain(row)


if __name__ == "__main__":
    main()
