"""Chooses the H.264 encoder: x264 in PyAV's own wheels, and OpenH264 in the installers, which lack x264."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import av
from av.container import OutputContainer

from talkcue.errors import TalkcueError
from talkcue.i18n import _


@dataclass(frozen=True, slots=True)
class Encoder:
    """One of FFmpeg's encoders, with the options that keep a picture as it looks."""

    name: str
    options: Mapping[str, str]
    most_pixels: int | None = None  # in a frame

    def add_stream(self, output: OutputContainer, rate: Fraction, size: tuple[int, int]) -> av.VideoStream:
        stream = output.add_stream(self.name, rate, dict(self.options))
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = size
        return stream


X264 = Encoder("libx264", {"crf": "18", "preset": "veryfast"})
# Its rate control is made for calls, so the quantiser is fixed. Unless told, it writes only one key frame.
OPENH264 = Encoder(
    "libopenh264", {"profile": "high", "qmin": "20", "qmax": "20", "g": "250"}, most_pixels=4096 * 2176
)


def best_encoder() -> Encoder:
    """Return the best encoder that FFmpeg has here. Raises TalkcueError if it has none."""
    for encoder in (X264, OPENH264):
        if encoder.name in av.codecs_available:
            return encoder
    raise TalkcueError(_("Subtitles cannot be burnt in, as this FFmpeg has neither x264 nor OpenH264."))
