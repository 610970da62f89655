"""Writes a copy of a video, as H.264, with subtitles drawn into the picture. The caller does the drawing."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray

from talkcue.document.model import Cue
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.media.container import open_input
from talkcue.video.conversion import PIXEL_FORMAT, FrameConverter
from talkcue.video.dolby_vision import is_dolby_vision_only
from talkcue.video.h264 import Encoder, best_encoder
from talkcue.video.overlaps import Shown, without_overlaps
from talkcue.video.pictures import frames_of, undecodable
from talkcue.video.remux import Packet, open_remuxer

# Takes the cues that show together, a width and a height. Returns [height, width, RGBA], with straight alpha.
Draw = Callable[[Sequence[Cue], int, int], NDArray[np.uint8]]

_TIME_BASE = Fraction(1, 90_000)
_DEFAULT_FRAME_RATE = Fraction(25)
_MAX_DELAY_MS = 50  # a cue that the next frame would show later than this gets a frame of its own


def burn_in(
    video: Path,
    cues: Sequence[Cue],
    draw: Draw,
    output: Path,
    job: Job,
    made_from: Path | None = None,
    final_path: Callable[[], Path] | None = None,
) -> None:
    """Write the video with the cues drawn on its picture as a player shows it: upright, with square pixels.

    HDR is tone-mapped. The audio is copied, but an MP4 gets AAC, which every player has. Raises TalkcueError
    if there is no text or no picture, or if the picture cannot be decoded.
    """
    if not any(cue.text for cue in cues):
        raise TalkcueError(_("There are no subtitles to put in {path}.").format(path=output))
    with open_remuxer(video, output, job, made_from, final_path) as remuxer:
        if not remuxer.picture_streams:
            raise TalkcueError(_("{video} has no picture to draw subtitles on.").format(video=video))
        source = remuxer.picture_streams[0]
        if is_dolby_vision_only(source):
            message = _("{name} has only Dolby Vision colours: burn into an HDR10 or SDR version of it.")
            raise TalkcueError(message.format(name=video.name))
        remuxer.check_cues_fit(cues)
        encoder = best_encoder()
        converter = FrameConverter(source, _first_frame(video, source.index), encoder.most_pixels)
        if converter.is_scaled_down:
            message = _("{name} is too large for the encoder, and its copy has {width} × {height} pixels.")
            job.notice(message.format(name=video.name, width=converter.size[0], height=converter.size[1]))
        if converter.is_tone_mapped:
            job.notice(_("{name} is HDR, and its copy has ordinary colours (SDR).").format(name=video.name))
        burner = _Burner(source, converter, encoder, remuxer.output, cues, draw)
        source.codec_context.thread_type = "AUTO"
        remuxer.run({source: burner.write, **remuxer.add_audio(only_aac=not remuxer.is_matroska)})
        burner.finish(end_ms=(remuxer.source.duration or 0) // 1000)


def _first_frame(video: Path, stream_index: int) -> av.VideoFrame:
    """Decode a frame ahead of the export: only a frame tells its rotation, which the output's size needs."""
    with open_input(video) as container:
        stream = container.streams[stream_index]
        assert isinstance(stream, av.VideoStream)
        frame = next(frames_of(container, stream), None)
    if frame is None:
        raise undecodable(video)
    return frame


class _Burner:
    """Decodes one stream's packets, draws the cues on its frames, and encodes them into the output."""

    def __init__(
        self,
        source: av.VideoStream,
        converter: FrameConverter,
        encoder: Encoder,
        output: OutputContainer,
        cues: Sequence[Cue],
        draw: Draw,
    ) -> None:
        rate = source.guessed_rate or _DEFAULT_FRAME_RATE
        self._frame_ms = Fraction(1000) / rate
        self._converter = converter
        self._output = output
        self._stream = encoder.add_stream(output, rate, converter.size)
        _describe(self._stream, converter)
        self._draw = draw
        shown = (Shown(cue.start_ms, cue.end_ms, cue) for cue in cues if cue.text)
        self._stretches = list(without_overlaps(shown))
        self._changes_ms = sorted({ms for each in self._stretches for ms in (each.start_ms, each.end_ms)})
        self._drawn_cues: Sequence[Cue] = ()
        self._overlay: _Overlay | None = None  # of the drawn cues
        self._last_picture: av.VideoFrame | None = None
        self._last_ms = Fraction(0)

    def write(self, packet: Packet) -> None:
        try:
            frames = packet.decode()
        except av.InvalidDataError:  # the picture before stays up
            return
        for frame in frames:
            time_ms = self._time_ms(frame)
            earliest_ms = 0 if self._last_picture is None else self._last_ms + 1
            if time_ms >= earliest_ms:
                self._repeat_last_picture_until(time_ms)
                self._last_picture, self._last_ms = self._converter.convert(frame), time_ms
                self._encode(self._last_picture, time_ms)

    def finish(self, end_ms: int) -> None:
        self._repeat_last_picture_until(Fraction(end_ms))
        self._output.mux(self._stream.encode())

    def _time_ms(self, frame: av.VideoFrame) -> Fraction:
        """Return when the frame shows. One that does not say so follows the last at the usual rate."""
        if frame.pts is not None and frame.time_base is not None:
            return frame.pts * frame.time_base * 1000
        return Fraction(0) if self._last_picture is None else self._last_ms + self._frame_ms

    def _repeat_last_picture_until(self, time_ms: Fraction) -> None:
        """Add a frame wherever the cues change meanwhile: a screen recording may have none for seconds."""
        if self._last_picture is None:
            return
        first = bisect_left(self._changes_ms, self._last_ms + 1)
        end = bisect_left(self._changes_ms, time_ms - _MAX_DELAY_MS)
        for change_ms in self._changes_ms[first:end]:
            self._encode(self._last_picture, Fraction(change_ms))

    def _encode(self, picture: av.VideoFrame, time_ms: Fraction) -> None:
        planes = picture.to_ndarray()
        if cues := self._cues_at(time_ms):
            planes = self._overlay_of(cues).over(planes)
        # A new frame leaves behind the old one's side data, such as its rotation.
        frame = av.VideoFrame.from_ndarray(planes, PIXEL_FORMAT)
        frame.pts = round(time_ms / 1000 / _TIME_BASE)
        frame.time_base = _TIME_BASE
        frame.pict_type = PictureType.NONE
        self._output.mux(self._stream.encode(frame))

    def _cues_at(self, time_ms: Fraction) -> Sequence[Cue]:
        index = bisect_right(self._stretches, int(time_ms), key=lambda stretch: stretch.start_ms) - 1
        if index >= 0 and time_ms < self._stretches[index].end_ms:
            return self._stretches[index].content
        return ()

    def _overlay_of(self, cues: Sequence[Cue]) -> "_Overlay":
        """Return the cues as drawn. They are drawn once, and kept for as long as they show."""
        if self._overlay is None or cues is not self._drawn_cues:
            rgba = self._draw(cues, *self._converter.size)
            self._drawn_cues, self._overlay = cues, _Overlay(rgba, self._converter.matrix)
        return self._overlay


def _describe(stream: av.VideoStream, converter: FrameConverter) -> None:
    """Give the output's stream its clock, and tag it with the colours of the converter's frames."""
    stream.time_base = _TIME_BASE
    encoder = stream.codec_context
    encoder.time_base = _TIME_BASE
    encoder.thread_type = "AUTO"
    encoder.color_range = ColorRange.MPEG
    encoder.color_primaries = converter.primaries
    encoder.color_trc = converter.transfer
    encoder.colorspace = converter.matrix_tag


class _Overlay:
    """A drawing, kept as the samples of a picture that it touches and what it does to each."""

    def __init__(self, rgba: NDArray[np.uint8], matrix: Colorspace) -> None:
        drawing = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgba), "rgba")
        yuv = drawing.reformat(format=PIXEL_FORMAT, dst_colorspace=matrix, dst_color_range=ColorRange.MPEG)
        luma_alpha = rgba[..., 3].astype(np.uint16)
        # Each of the two planes of colour has a sample for every square of four pixels.
        chroma_alpha = (
            luma_alpha[::2, ::2] + luma_alpha[1::2, ::2] + luma_alpha[::2, 1::2] + luma_alpha[1::2, 1::2]
        ) // 4
        alpha = np.concatenate([luma_alpha.ravel(), chroma_alpha.ravel(), chroma_alpha.ravel()])
        self._indices = np.flatnonzero(alpha)
        self._transparency = 255 - alpha[self._indices]
        self._added = yuv.to_ndarray().ravel()[self._indices] * alpha[self._indices] + 127  # for rounding

    def over(self, planes: NDArray[Any]) -> NDArray[Any]:
        """Return a copy of the picture's planes with the drawing blended in."""
        samples = planes.flatten()
        samples[self._indices] = (samples[self._indices] * self._transparency + self._added) // 255
        return samples.reshape(planes.shape)
