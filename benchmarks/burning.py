"""Measures the H.264 encoder that burning in chooses: `python benchmarks/burning.py VIDEO…`.

Run it with PyAV's own wheel for x264, and with the installers' for OpenH264. Nothing is drawn, so the copy
can be compared with the original, which the `ffmpeg` command does.
"""

import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from talkcue.document.model import Cue, Word
from talkcue.job import Job
from talkcue.video.burn import burn_in
from talkcue.video.h264 import best_encoder

_CUES = [Cue("en", 0, 1000, (Word("unseen"),))]


def likeness(copy: Path, original: Path) -> tuple[float, float]:
    """Return the mean PSNR, in decibels, and the SSIM of two videos that have the same frames."""
    by_number = "settb=1/25,setpts=N,split"
    graph = f"[0:v]{by_number}[a][b];[1:v]{by_number}[c][d];[a][c]psnr;[b][d]ssim"
    command = ["ffmpeg", "-i", str(copy), "-i", str(original), "-an", "-lavfi", graph, "-f", "null", "-"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return float(re.findall(r"average:([\d.]+)", report)[-1]), float(re.findall(r"All:([\d.]+)", report)[-1])


def measure(video: Path, copy: Path) -> str:
    started = time.process_time()
    burn_in(video, _CUES, lambda cues, width, height: np.zeros((height, width, 4), np.uint8), copy, Job())
    processor_s = time.process_time() - started
    with av.open(copy) as container:
        duration_s = (container.duration or 0) / av.time_base
        kilobits = sum(packet.size for packet in container.demux(video=0)) * 8 / 1000
    psnr, ssim = likeness(copy, video)
    return f"{kilobits / duration_s:.0f} kbit/s, {psnr:.1f} dB, SSIM {ssim:.4f}, {processor_s:.1f} s of CPU"


def main() -> None:
    with TemporaryDirectory() as folder:
        for video in map(Path, sys.argv[1:]):
            print(f"{best_encoder().name}, {video.name}: {measure(video, Path(folder, 'copy.mp4'))}")


if __name__ == "__main__":
    main()
