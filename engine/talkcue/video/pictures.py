"""Reads the picture that a video shows at any time, for a preview."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.media.container import open_input, packets_of, picture_stream
from talkcue.video.conversion import FrameConverter

_MOST_PIXELS = 1280 * 720
_FARTHEST_WITHOUT_SEEKING_MS = 3000
_SEEK_LEADS_MS = (0, 1000, 4000, 16_000)  # in a file with no index, decoding starts after the place sought


@dataclass(frozen=True, slots=True)
class Picture:
    start_ms: int
    rgba: NDArray[np.uint8]  # [height, width, RGBA]


def undecodable(video: Path) -> TalkcueError:
    message = _("The picture in {video} is damaged or in a format that cannot be decoded.")
    return TalkcueError(message.format(video=video))


def frames_of(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    """Yield the stream's frames from where the container stands, without those that are damaged."""
    for packet in packets_of(container, stream):
        with suppress(av.InvalidDataError):
            yield from packet.decode()


class PictureReader:
    """Gives pictures as they would be burnt, though smaller. It is quickest when times rise in small steps.

    The file is opened at the first request.
    """

    def __init__(self, video: Path) -> None:
        self._video = video
        self._files = ExitStack()
        self._container: InputContainer | None = None
        self._converter: FrameConverter | None = None
        self._frames: Iterator[tuple[int, av.VideoFrame]] = iter(())  # each with its start, in milliseconds
        self._coming: tuple[int, av.VideoFrame] | None = None
        self._picture: Picture | None = None
        self._asked_ms = 0

    def picture_at(self, ms: int) -> Picture:
        """Return what shows at this time: the same object until that changes. Raises TalkcueError."""
        try:
            return self._read(ms)
        except (OSError, av.FFmpegError) as error:
            raise undecodable(self._video) from error

    def close(self) -> None:
        self._files.close()

    def _read(self, ms: int) -> Picture:
        self._container = self._container or self._files.enter_context(open_input(self._video))
        stream = picture_stream(self._container)
        if stream is None or stream.codec_context is None:
            raise undecodable(self._video)
        latest = None
        if not (
            self._picture and self._picture.start_ms <= ms <= self._asked_ms + _FARTHEST_WITHOUT_SEEKING_MS
        ):
            self._frames = _timed_frames_around(self._container, stream, ms)
            latest, self._coming = next(self._frames, None), next(self._frames, None)
        self._asked_ms = ms
        while self._coming and self._coming[0] <= ms:
            latest, self._coming = self._coming, next(self._frames, None)
        if latest:
            start_ms, frame = latest
            self._converter = self._converter or FrameConverter(stream, frame, _MOST_PIXELS)
            rgba = self._converter.convert(frame).to_ndarray(format="rgba")
            self._picture = Picture(start_ms, np.ascontiguousarray(rgba, np.uint8))
        if self._picture is None:
            raise undecodable(self._video)
        return self._picture


def _timed_frames_around(
    container: InputContainer, stream: av.VideoStream, ms: int
) -> Iterator[tuple[int, av.VideoFrame]]:
    """Return the frames from a key frame before `ms`, timed from the start of the file, as cues are."""
    origin_s, time_base = Fraction(container.start_time or 0, av.time_base), stream.time_base or Fraction(1)
    if not stream.codec_context.is_open:
        stream.codec_context.thread_type = "AUTO"
    for lead_ms in _SEEK_LEADS_MS:
        container.seek(int((origin_s + Fraction(ms - lead_ms, 1000)) / time_base), stream=stream)
        frames = (
            (int(1000 * (frame.pts * time_base - origin_s)), frame)
            for frame in frames_of(container, stream)
            if frame.pts is not None
        )
        first = list(islice(frames, 1))
        if first and first[0][0] <= ms:
            break
    return chain(first, frames)
