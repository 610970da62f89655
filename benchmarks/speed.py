"""Talkcue beside its peers on a long talk and a 10-second clip: time, peak memory and word error rate.

Each runs alone, with its models prepared and its files in the system's cache. `process` is the time from the
command's start to its end; Talkcue's command is `talkcue transcribe` with its defaults, held to the CPU.
`loaded` is the time from the file to the text once the model is loaded. The clip is the start of the talk.

The talk is the first three recordings of DATA/ted-audio, joined: a quarter of an hour. --talks or
--recordings choose others. A single one is read as it is, and several are joined in a FLAC file.
"""

import json
import os
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import soundfile
from library_run import seconds_once_loaded, seconds_to_first_cue
from peer_models import MODEL_FOLDERS
from yardstick import (
    TALKCUE,
    measure_command,
    parser_for,
    print_machine,
    recordings_in,
    reference_of,
    scorer_of,
    talks_of,
    word_errors,
)

from talkcue.media.audio import RATE
from talkcue.media.decode import probe, speech_channel
from talkcue.subtitles.reading import read_cues

HERE = Path(__file__).parent
CLIP_S = 10
SHORT_RUNS = 3  # of the clip and to the first cue, whose median is reported
HEADING = f"{'':24}" + "  seconds  × real time  × Talkcue's time" * 2 + "  peak GB    WER"


class Run(NamedTuple):
    """One recogniser's work on one recording."""

    text: str
    process_s: float
    loaded_s: float | None  # None where it was not measured
    peak_gb: float


def run_talkcue(recording: Path) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        # With a home of its own, the command cannot reuse what an earlier one found, such as the language.
        command = [*TALKCUE, "transcribe", recording, "--device", "cpu", "-o", folder]
        _, seconds, peak_gb, _ = measure_command(["env", f"TALKCUE_HOME={folder}", *command])
        cues = read_cues(Path(folder, f"{recording.stem}.en.srt"), "en")
    return Run(" ".join(cue.text for cue in cues), seconds, None, peak_gb)


def run_peer(peer: str, recording: Path) -> Run:
    command = [sys.executable, HERE / "peers.py", peer, MODEL_FOLDERS[peer](), recording]
    output, seconds, peak_gb, _ = measure_command(command)
    result = json.loads(output.splitlines()[-1])
    return Run(result["text"], seconds, result["seconds"], peak_gb)


def run(recogniser: str, recording: Path) -> Run:
    return run_talkcue(recording) if recogniser == "talkcue" else run_peer(recogniser, recording)


def median_run(recogniser: str, recording: Path) -> Run:
    """Return the run of median length. The slowest is usually the one that fills the system's cache."""
    runs = sorted((run(recogniser, recording) for _ in range(SHORT_RUNS)), key=lambda each: each.process_s)
    return runs[SHORT_RUNS // 2]


def format_row(recogniser: str, result: Run, talkcue: Run, audio_s: float) -> str:
    row = f"{recogniser:24}"
    for seconds, talkcue_s in ((result.process_s, talkcue.process_s), (result.loaded_s, talkcue.loaded_s)):
        if seconds and talkcue_s:
            row += f"{seconds:9.2f}{audio_s / seconds:13.1f}{seconds / talkcue_s:18.2f}"
        else:
            row += " " * 40
    return f"{row}{result.peak_gb:9.2f}"


def print_heading(title: str) -> None:
    print(f"\n{title:26}{'process':40}loaded\n{HEADING}", flush=True)


def compare_on_clip(clip: Path, peers: Sequence[str]) -> None:
    runs = {recogniser: median_run(recogniser, clip) for recogniser in ("talkcue", *peers)}
    print_heading(f"a clip of {CLIP_S} s")
    for recogniser, result in runs.items():
        print(format_row(recogniser, result, runs["talkcue"], CLIP_S), flush=True)


def compare_on_talk(talk: Path, reference: str, args: Namespace) -> None:
    scorer, audio_s = scorer_of(args), probe(talk).duration_ms / 1000
    talkcue = run_talkcue(talk)._replace(loaded_s=seconds_once_loaded(talk))
    print_heading(f"a talk of {audio_s:.0f} s")
    for recogniser in ("talkcue", *args.peers):
        result = talkcue if recogniser == "talkcue" else run_peer(recogniser, talk)
        errors, words = word_errors(scorer, reference, result.text)
        print(f"{format_row(recogniser, result, talkcue, audio_s)}{100 * errors / words:7.2f}", flush=True)


def write_talk_and_clip(recordings: Sequence[Path], folder: Path) -> tuple[Path, Path]:
    samples = np.concatenate([block for each in recordings for block in speech_channel(each)]).clip(-1, 1)
    clip = folder / "clip.flac"
    soundfile.write(clip, samples[: CLIP_S * RATE], RATE)
    if len(recordings) == 1:
        return recordings[0], clip
    talk = folder / "talk.flac"
    soundfile.write(talk, samples, RATE)
    return talk, clip


def hold_children_to_avx2(folder: Path) -> None:
    library = folder / "avx2_only.so"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", library, HERE / "avx2_only.c"], check=True)
    os.environ["LD_PRELOAD"] = str(library)


def chosen_recordings(args: Namespace) -> list[Path]:
    if args.talks:
        return talks_of(args)
    return args.recordings or recordings_in(args.data / "ted-audio")[:3]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--recordings", type=Path, nargs="+", metavar="FILE", help="each beside NAME.en.txt")
    parser.add_argument("--peers", nargs="*", choices=MODEL_FOLDERS, default=list(MODEL_FOLDERS))
    parser.add_argument("--avx2-only", action="store_true", help="hide AVX-512 and VNNI (Linux; needs cc)")
    args = parser.parse_args()
    recordings = chosen_recordings(args)
    if not recordings:
        parser.error("there are no such recordings")
    with tempfile.TemporaryDirectory() as scratch:
        if args.avx2_only:
            hold_children_to_avx2(Path(scratch))
        print_machine()
        talk, clip = write_talk_and_clip(recordings, Path(scratch))
        compare_on_clip(clip, args.peers)
        compare_on_talk(talk, "\n".join(map(reference_of, recordings)), args)
        first_cue_s = median(seconds_to_first_cue(talk) for _ in range(SHORT_RUNS))
        print(f"\nTalkcue, from start to the talk's first cue: {first_cue_s:.2f} s")


if __name__ == "__main__":
    main()
