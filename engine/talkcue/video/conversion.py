"""Turns decoded frames into the picture that an ordinary player and screen would show."""

import math
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc

from talkcue.video.tone_mapping import is_hdr, write_colour_table

PIXEL_FORMAT = "yuv420p"  # which needs an even width and height
_HDR_FORMAT = "gbrp16le"
_STANDARD_DEFINITION_HEIGHT = 576
_FILTERS_BY_ROTATION = {
    0: [],
    90: [("transpose", "cclock")],
    180: [("hflip", ""), ("vflip", "")],
    270: [("transpose", "clock")],
}
# The matrices between RGB and YUV, by the numbers of ITU-T H.273, with which frames are tagged.
_BT709, _BT601, _BT2020 = 1, 6, 9
_MATRICES = {
    _BT709: Colorspace.ITU709,
    5: Colorspace.ITU601,
    _BT601: Colorspace.ITU601,
    7: Colorspace.SMPTE240M,
    _BT2020: Colorspace.BT2020,
}


class FrameConverter:
    """Makes frames upright and SDR, with square pixels, in `PIXEL_FORMAT` with limited range.

    Its attributes describe the frames that it returns. With `most_pixels`, larger ones are scaled down.
    """

    def __init__(
        self, stream: av.VideoStream, first_frame: av.VideoFrame, most_pixels: int | None = None
    ) -> None:
        width, height = first_frame.width * (stream.sample_aspect_ratio or 1), first_frame.height
        scale = min(1, (most_pixels / (width * height)) ** 0.5) if most_pixels else 1
        self.is_scaled_down = scale < 1
        self._width, self._height = 2 * round(width * scale / 2), 2 * math.ceil(height * scale / 2)
        degrees = round(first_frame.rotation / 90) % 4 * 90
        self.size = (self._height, self._width) if degrees in (90, 270) else (self._width, self._height)
        self.is_tone_mapped = is_hdr(first_frame)
        self.primaries: int = ColorPrimaries.BT709 if self.is_tone_mapped else first_frame.color_primaries
        self.transfer: int = ColorTrc.BT709 if self.is_tone_mapped else first_frame.color_trc
        self.matrix_tag = _BT709 if self.is_tone_mapped else _matrix_tag(first_frame)
        self.matrix = _MATRICES[self.matrix_tag]
        self._rotation = _FILTERS_BY_ROTATION[degrees]
        self._graph: av.filter.Graph | None = None

    def convert(self, frame: av.VideoFrame) -> av.VideoFrame:
        source_matrix = _MATRICES[_matrix_tag(frame)]
        if self.is_tone_mapped:
            frame = frame.reformat(self._width, self._height, _HDR_FORMAT, src_colorspace=source_matrix)
            return self._as_yuv(self._filtered(frame), self.size, None)
        frame = self._as_yuv(frame, (self._width, self._height), source_matrix)
        return self._filtered(frame) if self._rotation else frame

    def _as_yuv(
        self, frame: av.VideoFrame, size: tuple[int, int], matrix: Colorspace | None
    ) -> av.VideoFrame:
        return frame.reformat(
            *size,
            PIXEL_FORMAT,
            src_colorspace=None if frame.format.is_rgb else matrix,
            dst_colorspace=self.matrix,
            dst_color_range=ColorRange.MPEG,
        )

    def _filtered(self, frame: av.VideoFrame) -> av.VideoFrame:
        self._graph = self._graph or self._graph_for(frame)
        self._graph.vpush(frame)
        return self._graph.vpull()

    def _graph_for(self, frame: av.VideoFrame) -> av.filter.Graph:
        graph = av.filter.Graph()
        source = graph.add_buffer(
            width=frame.width, height=frame.height, format=frame.format, time_base=Fraction(1, 1000)
        )
        filters = [graph.add(name, arguments) for name, arguments in self._rotation]
        if self.is_tone_mapped:
            with TemporaryDirectory() as folder:
                write_colour_table(frame, table := Path(folder, "colours.cube"))
                filters.append(graph.add("lut3d", file=str(table)))
        graph.link_nodes(source, *filters, graph.add("buffersink")).configure()
        return graph


def _matrix_tag(frame: av.VideoFrame) -> int:
    """Return the frame's matrix or, if it names none, the one that players assume."""
    if frame.colorspace in _MATRICES:
        return frame.colorspace
    if is_hdr(frame):
        return _BT2020
    return _BT709 if frame.height > _STANDARD_DEFINITION_HEIGHT else _BT601
