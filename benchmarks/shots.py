"""Scores the shot detector against known cuts, beside FFmpeg's scdet: `python benchmarks/shots.py DATA`.

With `--unseen DIR` it scores them on footage that was never used for tuning; `performance.md` says where that
comes from. With `--minutes N` it times both on so many minutes of 1080p. It needs the `ffmpeg` program.
"""

import itertools
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import av
import numpy as np
from yardstick import parser_for, print_machine

from talkcue.job import Job
from talkcue.media.shots.detection import detect_shot_changes

RATE = 24
WIDTH, HEIGHT = 320, 180
FILM = "tears-of-steel.webm"
# The first frame of each shot, model-labelled from contact sheets.
CUTS = {
    FILM: [
        *(52, 122, 158, 221, 309, 715, 788, 872, 901, 987, 1127, 1157, 1203, 1234, 1246, 1284, 1345, 1378),
        *(1430, 1472, 1525, 1571, 1618, 1650, 1689),
    ],
    "perspective-video.mp4": [161, 246, 358],
}
UNSEEN_CUTS = {
    "bikes.mp4": [30, 76, 137, 187, 242],
    "Megamind.avi": [1, 98, 154, 200],
    **{name: [] for name in ("bigbuckbunny.mp4", "carphone_pristine.mp4", "cockatoo.mp4", "vtest.avi")},
}
EFFECTS = ("plain", "flashes", "fades", "fast pans", "dark and letterboxed", "on twos", "closer views")
CLOSER = 1.3  # how much larger a closer view of the same scene is
SHOTS_IN_MONTAGE = 30

Frames = list[np.ndarray]


def shots_in(folder: Path, labels: Mapping[str, Sequence[int]], *, with_outer: bool) -> list[Frames]:
    """Return the videos' shots that last a second or more, perhaps without the first and last: titles."""
    shots = []
    for name, cuts in labels.items():
        with av.open(folder / name) as video:
            frames = [
                each.to_ndarray(width=WIDTH, height=HEIGHT, format="rgb24") for each in video.decode(video=0)
            ]
        edges = [0, *cuts, len(frames)] if with_outer else cuts
        shots += (frames[start:end] for start, end in itertools.pairwise(edges) if end - start >= RATE)
    return shots


def closer_view(frame: np.ndarray) -> np.ndarray:
    rows, columns = (
        (size / 2 + (np.arange(size) - size / 2) / CLOSER).astype(int) for size in (HEIGHT, WIDTH)
    )
    return frame[np.ix_(rows, columns)]


def with_effect(frames: Frames, effect: str, rng: np.random.Generator) -> Iterator[np.ndarray]:
    flash_start, flash_length = rng.integers(8, len(frames) - 10), rng.integers(1, 4)
    pan_speed = rng.integers(8, 30)
    for index, frame in enumerate(frames):
        if effect == "flashes" and flash_start <= index < flash_start + flash_length:
            yield np.minimum(frame * 2.0 + 110, 255)
        elif effect == "fast pans":
            mirrored = np.concatenate([frame, frame[:, ::-1]], axis=1)
            yield np.roll(mirrored, pan_speed * max(0, index - flash_start), axis=1)[:, :WIDTH]
        elif effect == "dark and letterboxed":
            yield np.pad(frame[22:-22] * 0.3, ((22, 22), (0, 0), (0, 0)))
        else:
            yield frames[index // 2 * 2] if effect == "on twos" else frame


def montage(shots: Sequence[Frames], effect: str, rng: np.random.Generator) -> tuple[Frames, list[int]]:
    """Return random passages of the shots, joined, and the cuts. A fade or a dissolve is no cut."""
    frames: Frames = []
    cuts = []
    for number, index in enumerate(np.resize(rng.permutation(len(shots)), SHOTS_IN_MONTAGE)):
        length = rng.integers(RATE, min(len(shots[index]), 2 * RATE) + 1)
        start = rng.integers(len(shots[index]) - length + 1)
        shot = list(with_effect(shots[index][start : start + length], effect, rng))
        if effect == "fades" and number % 2:
            steps = rng.integers(6, 12)
            shares = np.arange(1, steps + 1) / (steps + 1)
            leaving = [frame * (1 - share) for frame, share in zip(frames[-steps:], shares, strict=True)]
            coming = [frame * share for frame, share in zip(shot, shares, strict=False)]
            frames[-steps:] = [*leaving, *coming] if number % 4 == 1 else list(map(np.add, leaving, coming))
            shot = shot[steps:]
        elif frames:
            cuts.append(len(frames))
        if effect == "closer views":
            cuts.append(len(frames) + length // 2)
            shot[length // 2 :] = map(closer_view, shot[length // 2 :])
        frames += (frame.astype(np.uint8) for frame in shot)
    return frames, cuts


def write_video(path: Path, frames: Frames) -> None:
    with av.open(path, "w") as video:
        stream = video.add_stream("libx264", RATE, {"preset": "veryfast"}, width=WIDTH, height=HEIGHT)
        for frame in frames:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(frame.astype(np.uint8), "rgb24")))
        video.mux(stream.encode())


def ours(path: Path) -> list[float]:
    return [ms / 1000 for ms in detect_shot_changes(path, Job())]


def scdet(path: Path) -> list[float]:
    command = ["ffmpeg", "-nostdin", "-i", str(path), "-an", "-vf", "scdet", "-f", "null", "-"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return [float(seconds) for seconds in re.findall(r"lavfi\.scd\.time: ([\d.]+)", log)]


DETECTORS: dict[str, Callable[[Path], list[float]]] = {"Talkcue": ours, "scdet": scdet}  # in seconds


def score(title: str, path: Path, cuts: Sequence[int]) -> None:
    """Print how many cuts each detector finds, to the very frame, and how many others it claims."""
    with av.open(path) as video:
        rate, first_s = video.streams.video[0].guessed_rate, next(video.decode(video=0)).time
    results = {
        name: {round((seconds - first_s) * rate) for seconds in detect(path)}
        for name, detect in DETECTORS.items()
    }
    figures = (
        f"{name} finds {len(found & set(cuts))} and {len(found - set(cuts))} false"
        for name, found in results.items()
    )
    print(f"{title}, {len(cuts)} cuts: {'; '.join(figures)}", flush=True)


def compare_speed(film: Path, minutes: float, folder: Path) -> None:
    """Time both detectors on the film, enlarged with grain to 1080p H.264 at 6 Mbit/s, and repeated."""
    once, whole = folder / "once.mp4", folder / "whole.mp4"
    seconds = str(60 * minutes)
    enlarge = ["-vf", "scale=1920:1080,noise=alls=3:allf=t", "-preset", "veryfast", "-b:v", "6M"]
    ffmpeg = ["ffmpeg", "-nostdin", "-v", "error"]
    subprocess.run([*ffmpeg, "-i", film, "-an", "-t", seconds, *enlarge, once], check=True)
    subprocess.run(
        [*ffmpeg, "-stream_loop", "-1", "-i", once, "-t", seconds, "-c", "copy", whole], check=True
    )
    for name, detect in DETECTORS.items():
        started, processor_s = time.perf_counter(), sum(os.times()[:4])
        detect(whole)
        used_s = sum(os.times()[:4]) - processor_s
        print(f"{name}: {time.perf_counter() - started:.1f} s ({used_s:.1f} s of processor)")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the montages; 0 was used for tuning")
    parser.add_argument("--minutes", type=float, help="time the detectors on this much 1080p")
    parser.add_argument("--unseen", type=Path, metavar="DIR", help="holds the videos of UNSEEN_CUTS")
    args = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        if args.minutes:
            compare_speed(args.data / "video" / FILM, args.minutes, Path(folder))
            return
        videos, labels = (args.unseen, UNSEEN_CUTS) if args.unseen else (args.data / "video", CUTS)
        for name, cuts in labels.items():
            score(name, videos / name, cuts)
        shots, rng = shots_in(videos, labels, with_outer=bool(args.unseen)), np.random.default_rng(args.seed)
        for effect in EFFECTS:
            frames, cuts = montage(shots, effect, rng)
            write_video(Path(folder) / "montage.mp4", frames)
            score(f"montage, {effect}", Path(folder) / "montage.mp4", cuts)


if __name__ == "__main__":
    main()
