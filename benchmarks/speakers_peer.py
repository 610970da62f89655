"""Finds who speaks when with senko, in an environment that has it and PyAV.

    python benchmarks/speakers_peer.py RECORDING...

For each recording it prints a line of JSON: the turns, and the processor seconds once the models were loaded.
senko's Linux wheel needs AVX-512. On other processors, install it with `pip install --no-binary senko senko`.
"""

import json
import sys
import time
import wave
from pathlib import Path
from tempfile import TemporaryDirectory

import senko
from peer_audio import RATE, read_audio


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    # Its warm-up takes minutes, to compile a clustering that only recordings of over 20 minutes need.
    diarizer = senko.Diarizer(device="cpu", quiet=True, warmup=False)
    with TemporaryDirectory() as folder:
        path = str(Path(folder, "speech.wav"))
        for recording in map(Path, sys.argv[1:]):
            with wave.open(path, "wb") as file:
                file.setparams((1, 2, RATE, 0, "NONE", ""))
                file.writeframes((read_audio(recording) * 32767).astype("<i2").tobytes())
            started = time.process_time()
            turns = diarizer.diarize(path)["merged_segments"]
            print(json.dumps({"turns": turns, "seconds": time.process_time() - started}, default=float))


if __name__ == "__main__":
    main()
