"""Small videos with known cuts."""

from fractions import Fraction

import av
import numpy as np

from talkcue.video.h264 import best_encoder

WIDTH, HEIGHT = 96, 64


def shot(seed, length=30, speed=1):
    """Return the frames of a pan across a random scene, `speed` pixels at a time."""
    scene = np.random.default_rng(seed).uniform(20, 160, (HEIGHT // 8, 100, 3)).repeat(8, 0).repeat(8, 1)
    return [scene[:, speed * index : speed * index + WIDTH] for index in range(length)]


def write_video(path, frames, rate=Fraction(25), start_frame=0):
    with av.open(str(path), "w") as video:
        stream = best_encoder().add_stream(video, rate, (WIDTH, HEIGHT))
        for index, pixels in enumerate(frames, start_frame):
            frame = av.VideoFrame.from_ndarray(pixels.clip(0, 255).astype(np.uint8), "rgb24")
            frame.pts = index
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return path
