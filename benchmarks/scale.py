"""Time and memory from a 10-second clip to hours, start-up times, and the search's share."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile
from library_run import seconds_to_first_cue
from yardstick import TALKCUE, measure_command, parser_for, print_machine, talks_of

from talkcue.media.audio import RATE
from talkcue.media.decode import speech_channel


def median(run: Callable[[], float]) -> float:
    return float(np.median([run() for _ in range(3)]))


def compare_search(talk: Path) -> None:
    """Both start from the encoder's output. The reference has every core; Talkcue has a window to a core."""
    from concurrent.futures import ThreadPoolExecutor
    from dataclasses import replace
    from unittest.mock import Mock, patch

    import torch
    from peer_models import parakeet_folder
    from transformers import AutoProcessor, ParakeetForTDT

    from talkcue.acoustic.parakeet.frames import FRAME_MS, FRAME_SAMPLES
    from talkcue.acoustic.parakeet.loading import open_model
    from talkcue.job import Job
    from talkcue.media.windows import WindowOptions, windows
    from talkcue.models.catalogue import ModelTask, models_for, with_override
    from talkcue.recognition.backends.parakeet.lattice_decoder import LatticeDecoder
    from talkcue.recognition.backends.parakeet.words import CALIBRATION
    from talkcue.recognition.terms.biasing import graphs_for

    some = list(windows(speech_channel(talk), 0, WindowOptions()))[1:5]
    reference = ParakeetForTDT.from_pretrained(parakeet_folder()).eval()
    processor, greedy = AutoProcessor.from_pretrained(parakeet_folder()), 0.0
    with torch.inference_mode():
        for window in some:
            inputs = processor(window.samples(1), sampling_rate=RATE, return_tensors="pt")
            encoded = reference.get_audio_features(**inputs)
            with patch.object(reference, "get_audio_features", return_value=encoded):
                started = time.perf_counter()
                reference.generate(**inputs)
                greedy += time.perf_counter() - started
    [entry] = with_override(models_for(ModelTask.RECOGNITION))
    model, vocabulary = open_model(entry, "cpu", Job())
    whole = LatticeDecoder(
        model, vocabulary.pieces, graphs_for(vocabulary, "en", (), Job()), FRAME_MS, CALIBRATION
    )
    whole.decode(some[:1])
    searches = [
        replace(whole, model=Mock(**{"encode.return_value": model.encode([w.samples(FRAME_SAMPLES)])}))
        for w in some
    ]
    started = time.perf_counter()
    with ThreadPoolExecutor(model.workers) as pool:
        list(pool.map(lambda search, window: search.decode([window]), searches, some))
    ours = time.perf_counter() - started
    print(f"search, lattice and confusion network {ours:.2f} s; transformers' greedy loop {greedy:.2f} s")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--seconds", type=int, nargs="*", default=[10, 600, 10800], help="of the recordings")
    parser.add_argument("--no-timing", action="store_true", help="skip start-up and search")
    args = parser.parse_args()
    print_machine()
    talks = talks_of(args)
    with tempfile.TemporaryDirectory() as scratch:
        path, subtitles = Path(scratch, "talk.flac"), Path(scratch, "talk.en.srt")
        for seconds in args.seconds:
            with soundfile.SoundFile(path, "w", RATE, 1) as file:
                for block in (
                    block for _ in range(seconds) for talk in talks for block in speech_channel(talk)
                ):
                    file.write(block[: seconds * RATE - file.frames].clip(-1, 1))
                    if file.frames >= seconds * RATE:
                        break
            _, took, peak, _ = measure_command([*TALKCUE, "transcribe", path, "--to", "fr", "--force"])
            print(f"transcribe --to fr, {seconds} s of speech: {took:.1f} s, peak {peak:.2f} GB", flush=True)
            for command in (["convert", subtitles, "--force", "-o", path.with_suffix(".vtt")], ["--help"]):
                print(f"  {command[0]}: {median(lambda c=command: measure_command([*TALKCUE, *c])[1]):.2f} s")
    if not args.no_timing:
        print("start to first cue:", ", ".join(f"{seconds_to_first_cue(talk):.1f} s" for talk in talks))
        compare_search(max(talks, key=lambda talk: talk.stat().st_size))


if __name__ == "__main__":
    main()
