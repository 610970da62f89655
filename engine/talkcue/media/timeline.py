"""Decodes a track and puts its audio where its timestamps say, however they jump."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.limits import MAX_HOURS, too_long
from talkcue.media.audio import RATE, Samples
from talkcue.media.container import packets_of
from talkcue.media.damage import DamageFinder
from talkcue.media.length import stated_length_s

_SLACK_SAMPLES = RATE // 25  # timestamps are rounded, to the millisecond in Matroska and worse elsewhere
# A jump beyond these starts a new clock, as in files that were joined.
_MAX_JUMP_BACK_S = 1
_MAX_JUMP_FORWARD_S = 3600
_SILENCE_PIECE_SAMPLES = 8 * RATE  # so that a long hole is never held whole
_FORMATS_WITH_ONE_CLOCK = ("mov", "matroska", "wav", "flac", "ogg")

_Format = tuple[str, av.AudioLayout, int]  # of the samples; the channels; the rate


def has_one_clock(container: InputContainer) -> bool:
    """Tell whether the format's timestamps run on through the whole file, and so hold after a seek."""
    return container.format.name.partition(",")[0] in _FORMATS_WITH_ONE_CLOCK


def audio_on_timeline(
    container: InputContainer, stream: av.AudioStream, path: Path, start: int, finder: DamageFinder
) -> Iterator[Samples]:
    """Yield the track from sample `start` on, as [channel, sample] pieces at `RATE`.

    Silence fills the gaps in the timestamps, and overlaps are dropped. `finder` is told of every packet.
    """
    clock = _Clock(container)
    resampler = _TrackResampler(stream)
    position = float(start)  # the sample at which the next frame is expected
    for frame in _frames(container, stream, finder):
        jump = clock.jump(frame, position, may_reset=resampler.has_started)
        if abs(jump) > _SLACK_SAMPLES or not resampler.accepts(frame):
            yield from resampler.restart(frame, jump)
            position += jump
        finder.note_frame(position / RATE, frame.samples / frame.rate)
        position += frame.samples * RATE / frame.rate
        if position > (MAX_HOURS * 3600 + 1) * RATE:  # the header's length may be missing or false
            raise too_long(path)
        frame.pts = None
        yield from resampler.add(frame)
    if not resampler.has_started and not start:
        raise TalkcueError(_("The sound track of {path} is empty or damaged.").format(path=path))
    yield from resampler.flush()


def _frames(
    container: InputContainer, stream: av.AudioStream, finder: DamageFinder
) -> Iterator[av.AudioFrame]:
    for packet in packets_of(container, stream):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            finder.note_failure(packet)
        else:
            finder.note_packet(packet)
            yield from frames


class _Clock:
    """Turns frames' timestamps into places in the recording."""

    def __init__(self, container: InputContainer) -> None:
        self._origin_s = (container.start_time or 0) / av.time_base
        self._known_end = stated_length_s(container) * RATE if has_one_clock(container) else 0

    def jump(self, frame: av.AudioFrame, position: float, *, may_reset: bool) -> int:
        """Return by how many samples the frame is later than `position`, or 0 if it starts a new clock."""
        if frame.time is None:
            return 0
        jump = round((frame.time - self._origin_s) * RATE - position)
        # However long it is, a hole that ends within the stated length does not start a new clock.
        is_hole = 0 < jump < self._known_end - position
        is_plausible = -_MAX_JUMP_BACK_S < jump / RATE < _MAX_JUMP_FORWARD_S
        if may_reset and not is_hole and not is_plausible:
            self._origin_s += jump / RATE
            return 0
        return jump


class _TrackResampler:
    """Converts frames to the track's channels at `RATE`. Their own format may change on the way.

    A call to FFmpeg's resampler costs more than converting one short frame, so they go a second at a time.
    """

    def __init__(self, stream: av.AudioStream) -> None:
        self._channels = stream.codec_context.channels
        self._layout = stream.codec_context.layout
        self._waiting = av.AudioFifo()
        self._resampler = av.AudioResampler()
        self._input_format: _Format | None = None
        self._overlap = 0  # samples that are yet to be dropped

    @property
    def has_started(self) -> bool:
        return self._input_format is not None

    def accepts(self, frame: av.AudioFrame) -> bool:
        return _format_of(frame) == self._input_format

    def restart(self, frame: av.AudioFrame, jump: int) -> Iterator[Samples]:
        """Yield what is held back, and get ready for `frame`, which is `jump` samples later or earlier."""
        yield from self.flush()
        self._waiting = av.AudioFifo()
        # Packed, because PyAV cannot handle eight planes or more.
        self._resampler = av.AudioResampler("flt", self._layout, RATE, frame_size=RATE)
        self._input_format = _format_of(frame)
        for done in range(0, jump, _SILENCE_PIECE_SAMPLES):
            yield np.zeros((self._channels, min(_SILENCE_PIECE_SAMPLES, jump - done)), np.float32)
        self._overlap += max(0, -jump)

    def add(self, frame: av.AudioFrame) -> Iterator[Samples]:
        """Yield the pieces that the frame completes."""
        self._waiting.write(frame)
        if self._waiting.samples >= frame.rate:
            yield from self._resample(self._waiting.read())

    def flush(self) -> Iterator[Samples]:
        """Yield all that is held back."""
        if self._waiting.samples:
            yield from self._resample(self._waiting.read())
        yield from self._resample(None)

    def _resample(self, frame: av.AudioFrame | None) -> Iterator[Samples]:
        for result in self._resampler.resample(frame):
            piece = np.asarray(result.to_ndarray(), np.float32).reshape(-1, self._channels)
            yield piece[self._overlap :].T
            self._overlap = max(0, self._overlap - len(piece))


def _format_of(frame: av.AudioFrame) -> _Format:
    return frame.format.name, frame.layout, frame.rate
