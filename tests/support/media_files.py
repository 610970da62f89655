"""Writes small media files for tests."""

import shutil
import subprocess
from fractions import Fraction
from functools import cache

import av
import numpy as np
import pytest

from talkcue.media.audio import RATE
from talkcue.media.decode import speech_channel
from talkcue_resources import sample_talk

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True)


@cache
def sample_speech():
    return np.concatenate(list(speech_channel(sample_talk())))


def write_sound(
    path,
    channels,
    *,
    codec="pcm_f32le",
    layout=None,
    start_s=0,
    missing=(),
    video=False,
    tracks=1,
    options=None,
):
    """[channel, sample], less the tenths of a second in `missing`. Track n is 1/n as loud."""
    channels = np.atleast_2d(channels).astype(np.float32)
    layout = layout or {1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}[len(channels)]
    with av.open(str(path), "w", options=options) as container:
        streams = [container.add_stream(codec, RATE, layout=layout) for _ in range(tracks)]
        if video:
            picture = container.add_stream("mpeg4", 5, width=32, height=32)
            for _ in range(10):
                container.mux(picture.encode(av.VideoFrame(32, 32, "yuv420p")))
            container.mux(picture.encode())
        for tenth, at in enumerate(range(0, channels.shape[1], RATE // 10)):
            for number, stream in enumerate(() if tenth in missing else streams, 1):
                packed = channels[:, at : at + RATE // 10].T.reshape(1, -1) / number
                frame = av.AudioFrame.from_ndarray(packed, "flt", layout)
                frame.rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), at + int(start_s * RATE)
                container.mux(stream.encode(frame))
        for stream in streams:
            container.mux(stream.encode())
    return path


def write_blank_video(path, rate, frames):
    """Write a video whose pictures come at these frames of `rate`."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("mpeg4", rate, width=16, height=16)
        for frame in frames:
            picture = av.VideoFrame(16, 16, "yuv420p")
            picture.pts, picture.time_base = frame, 1 / Fraction(rate)
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path
