"""Decodes a video into pictures that are just large enough to tell one shot from another."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from talkcue.media.container import packets_of

WIDTH, HEIGHT = 48, 32  # whatever the picture's shape
_SAMPLES = 4  # along each side of a thumbnail's pixel; averaging all of a 1080p picture is far slower
# The deblocking filter is a large part of decoding H.264 and HEVC, and its work is lost in a thumbnail.
_DECODER_OPTIONS = {"skip_loop_filter": "all"}

Pixels = NDArray[np.int16]  # [Y U V, row, column], from 0 to 255


class Thumbnail(NamedTuple):
    time_s: Fraction  # from the start of the recording
    pixels: Pixels


def thumbnails_of(container: InputContainer, stream: av.VideoStream) -> Iterator[Thumbnail]:
    """Yield a thumbnail of each frame that can be decoded, in order of time."""
    stream.thread_type = "AUTO"
    stream.codec_context.options = dict(_DECODER_OPTIONS)
    reformatter = VideoReformatter()
    start_s = Fraction(container.start_time or 0, av.time_base)
    frame_s = 1 / (stream.guessed_rate or Fraction(25))
    time_s = -frame_s
    is_avi = container.format.name == "avi"  # it stores no times to show frames at, and FFmpeg's guesses err
    for frame in _frames(container, stream):
        stamp = frame.dts if is_avi else frame.pts
        stated_s = None if stamp is None or not frame.time_base else stamp * frame.time_base - start_s
        time_s = stated_s if stated_s is not None and stated_s > time_s else time_s + frame_s
        sampled = reformatter.reformat(
            frame, _SAMPLES * WIDTH, _SAMPLES * HEIGHT, "yuv444p", interpolation="POINT", threads=1
        )
        yield Thumbnail(time_s, _averaged(sampled.to_ndarray().astype(np.int16)))


def _frames(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    for packet in packets_of(container, stream):
        with suppress(av.FFmpegError):  # a damaged packet costs only its own pictures
            yield from packet.decode()


def _averaged(samples: Pixels) -> Pixels:
    rows = samples.reshape(-1, HEIGHT, _SAMPLES, _SAMPLES * WIDTH).sum(axis=2, dtype=np.int16)
    # Adding slices is several times faster than summing along so short an axis.
    sums = sum(rows[:, :, first::_SAMPLES] for first in range(_SAMPLES))
    return np.asarray(sums // _SAMPLES**2, np.int16)
