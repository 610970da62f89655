"""Counts the words written for audio without speech, over seeded offsets, lengths, gains, rates and codecs.

    python benchmarks/no_speech.py DATA/no-speech/*.ogg DATA/no-speech/*.wav [--variants 100] [--seed 1]

It needs the `ffmpeg` program.
"""

import json
import random
import subprocess
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from pathlib import Path

from talkcue.document.model import GapKind, Settings
from talkcue.job import Job
from talkcue.media.decode import probe
from talkcue.pipeline import Engine

CODECS = {
    "wav": ["-c:a", "pcm_s16le"],
    "flac": ["-c:a", "flac"],
    "mp3": ["-c:a", "libmp3lame", "-b:a", "96k"],
    "m4a": ["-c:a", "aac", "-b:a", "64k"],
    "opus": ["-c:a", "libopus", "-b:a", "32k"],
}
LONGEST_S = 65


def write_variants(clips: Sequence[Path], count: int, seed: int, folder: Path) -> Iterator[Path]:
    """Write `count` variants, taking the clips in turn. Each is named after what was done to it."""
    rng = random.Random(seed)
    for number in range(count):
        clip = clips[number % len(clips)]
        duration_ms = probe(clip).duration_ms
        cut_ms = rng.choice([0, rng.randrange(200), rng.randrange(duration_ms // 2)])
        silence_ms = rng.choice([0, rng.randrange(3000)])
        gain_db = rng.choice([0, rng.randint(-30, 6)])
        suffix = rng.choice(list(CODECS))
        rate = rng.choice([16000, 48000] if suffix == "opus" else [16000, 22050, 44100, 48000])
        length_s = rng.choice([LONGEST_S, rng.randint(2, 15)])
        name = f"{number} {clip.stem} -{cut_ms}ms {length_s}s +{silence_ms}ms {gain_db}dB {rate}Hz"
        path = folder / f"{name}.{suffix}"
        source = ["-ss", f"{cut_ms}ms", "-t", str(length_s), "-i", clip, "-vn"]
        changes = ["-af", f"adelay={silence_ms}:all=1,volume={gain_db}dB", "-ar", str(rate)]
        subprocess.run(["ffmpeg", "-v", "error", "-y", *source, *changes, *CODECS[suffix], path], check=True)
        yield path


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+")
    parser.add_argument("--variants", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    engine, words, gaps = Engine(), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for path in write_variants(args.clips, args.variants, args.seed, Path(folder)):
            document = engine.subtitle(Settings("en", media=str(path)), Job())
            if written := [word.text for cue in document.cues("en") for word in cue.words]:
                print(f"{path.name}: {' '.join(written)}", flush=True)
            words += len(written)
            gaps += sum(gap.kind is not GapKind.SOUND for gap in document.gaps)
            path.unlink()
    print(json.dumps({"variants": args.variants, "words": words, "queued_as_possible_speech": gaps}))


if __name__ == "__main__":
    main()
