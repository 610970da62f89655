"""Paints the waveform's parts: the ruler, the wave, the spoken words and a lane of cues for each language."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPixmap, QTextOption

from talkcue.document.model import Cue, Document, visible_words
from talkcue.doubts.priority import LEAST_PRIORITY, doubt
from talkcue.frame_rate import FrameRate
from talkcue.subtitles.shot_rules import shot_changes_between
from talkcue.subtitles.time_notation import clock_time
from talkcue.writing_systems import one_line
from talkcue_app.background.editor_tasks import PEAKS_A_SECOND, amplitude
from talkcue_app.ui import theme
from talkcue_app.ui.typesetting import text_option
from talkcue_app.ui.widgets import scaled_font

RULER_HEIGHT = 18
WORDS_HEIGHT = 18
LANE_HEIGHT = 24
_TICK_STEPS_MS = (500, 1000, 2000, 5000, 10_000, 30_000)
_LEAST_TICK_SPACING = 65  # pixels
_WORDS_SHOWN_UP_TO_MS_PER_PIXEL = 25
_WORDS_MARGIN_MS = 2000  # a word that starts out of view may reach into it
_LAST_WORD_WIDTH = 200
_NOTCH_SIZE = 6  # pixels
_LOUDNESS_MARGIN_S = 10
_QUIETEST_FULL_SCALE = 0.003  # so that silence is not magnified into a wave
_WAVE_EXPONENT = 0.7  # lifts quiet syllables
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True, slots=True)
class WaveformLayout:
    """Where times and lanes are in the widget, in pixels."""

    start_ms: int
    ms_per_pixel: float
    width: int
    height: int
    languages: tuple[str, ...]
    frame_rate: FrameRate | None = None  # if set, the ruler counts the seconds of its time code

    @property
    def end_ms(self) -> int:
        return self.ms_at(self.width)

    @property
    def wave_area(self) -> QRectF:
        below = WORDS_HEIGHT + LANE_HEIGHT * len(self.languages) + 2
        return QRectF(0, RULER_HEIGHT, self.width, self.height - RULER_HEIGHT - below)

    def lane(self, language: str) -> QRectF:
        from_bottom = len(self.languages) - self.languages.index(language)
        return QRectF(0, self.height - from_bottom * LANE_HEIGHT - 2, self.width, LANE_HEIGHT)

    def x_of(self, ms: float) -> float:
        return (ms - self.start_ms) / self.ms_per_pixel

    def ms_at(self, x: float) -> int:
        return max(round(self.start_ms + x * self.ms_per_pixel), 0)

    def box(self, start_ms: int, end_ms: int, band: QRectF) -> QRectF:
        """Return the part of a horizontal band that lies between the times."""
        width = (end_ms - start_ms) / self.ms_per_pixel
        return QRectF(self.x_of(start_ms), band.top(), width, band.height())


class WavePicture:
    """The wave and the ruler, which are drawn again only when they would look different."""

    def __init__(self) -> None:
        self._drawn_from: object = None
        self._pixmap = QPixmap()

    def pixmap(self, layout: WaveformLayout, levels: bytearray, font: QFont, pixel_ratio: float) -> QPixmap:
        first, last = (ms * PEAKS_A_SECOND // 1000 for ms in (layout.start_ms, layout.end_ms))
        inputs = (layout, levels[first:last], theme.current(), pixel_ratio)
        if inputs != self._drawn_from:
            self._drawn_from = inputs
            height = layout.wave_area.bottom()
            self._pixmap = QPixmap(round(layout.width * pixel_ratio), round(height * pixel_ratio))
            self._pixmap.setDevicePixelRatio(pixel_ratio)
            self._pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(self._pixmap) as painter:
                painter.setPen(QColor(theme.current().wave))
                painter.drawLines(list(_wave_strokes(layout, levels)))
                painter.setFont(scaled_font(font, 0.8))
                _paint_ruler(painter, layout)
        return self._pixmap


def _wave_strokes(layout: WaveformLayout, levels: bytearray) -> Iterator[QLineF]:
    """Yield a stroke for each pixel, scaled to the loudest audio nearby so that a quiet speaker shows."""
    area = layout.wave_area
    first = layout.start_ms * PEAKS_A_SECOND / 1000
    per_pixel = layout.ms_per_pixel * PEAKS_A_SECOND / 1000
    margin = _LOUDNESS_MARGIN_S * PEAKS_A_SECOND
    nearby = levels[max(int(first) - margin, 0) : int(first + per_pixel * layout.width) + margin]
    loudest = max(amplitude(max(nearby, default=0)), _QUIETEST_FULL_SCALE)
    reach = area.height() / 2 - 1
    height_of_level = [(amplitude(level) / loudest) ** _WAVE_EXPONENT * reach for level in range(256)]
    middle, count = area.center().y(), int(per_pixel) + 1
    measured_width = int((len(levels) - first) / per_pixel) - 1
    for x in range(min(layout.width, measured_width)):
        index = int(first + x * per_pixel)
        height = height_of_level[max(levels[index : index + count])]
        yield QLineF(x, middle - height, x, middle + height)


def _paint_ruler(painter: QPainter, layout: WaveformLayout) -> None:
    colours = theme.current()
    least_step_ms = _LEAST_TICK_SPACING * layout.ms_per_pixel
    step_ms = next((ms for ms in _TICK_STEPS_MS if ms > least_step_ms), _TICK_STEPS_MS[-1])
    decimals = 1 if step_ms < 1000 else 0
    painter.setPen(QColor(colours.muted))
    rate = layout.frame_rate
    first_ms = rate.timecode_ms(layout.start_ms) if rate else layout.start_ms
    for ms in itertools.count(first_ms // step_ms * step_ms, step_ms):
        x = layout.x_of(rate.clock_ms(ms) if rate else ms)
        if x >= layout.width:
            break
        painter.fillRect(QRectF(x, 3, 1, RULER_HEIGHT - 5), QColor(colours.line))
        painter.drawText(QRectF(x + 4, 0, 80, RULER_HEIGHT), _LEFT, clock_time(ms, decimals))


def paint_words(
    painter: QPainter, layout: WaveformLayout, document: Document, from_ms: int, to_ms: int
) -> None:
    """Paint each spoken word under the wave, from where it starts, as far as there is room."""
    if layout.ms_per_pixel > _WORDS_SHOWN_UP_TO_MS_PER_PIXEL:
        return
    colours, top = theme.current(), layout.wave_area.bottom()
    source = document.settings.language
    cues = document.cues_between(source, from_ms - _WORDS_MARGIN_MS, to_ms + _WORDS_MARGIN_MS)
    words = [word for cue in cues for word in visible_words(cue.words) if word.start_ms is not None]
    lefts = [layout.x_of(word.start_ms or 0) for word in words]
    for index, (word, x) in enumerate(zip(words, lefts, strict=True)):
        room = lefts[index + 1] - x - 3 if index + 1 < len(words) else _LAST_WORD_WIDTH
        if x + room < layout.x_of(from_ms) - 4 or x > layout.x_of(to_ms):
            continue
        painter.fillRect(QRectF(x, top, 1, WORDS_HEIGHT - 4), QColor(colours.line))
        if room > 10:
            painter.setPen(QColor(colours.doubt if doubt(word) >= LEAST_PRIORITY else colours.muted))
            text = painter.fontMetrics().elidedText(word.text, Qt.TextElideMode.ElideRight, int(room) + 1)
            painter.drawText(QRectF(x + 2, top - 2, room + 2, WORDS_HEIGHT), _LEFT, text)


def paint_shot_changes(
    painter: QPainter, layout: WaveformLayout, times_ms: Sequence[int], from_ms: int, to_ms: int
) -> None:
    """Paint each shot change as a broken line from top to bottom, with a notch that sets it apart."""
    colour, margin_ms = QColor(theme.current().text), round(_NOTCH_SIZE * layout.ms_per_pixel)
    for ms in shot_changes_between(times_ms, from_ms - margin_ms, to_ms + margin_ms):
        x = round(layout.x_of(ms))
        painter.setPen(QPen(colour, 1, Qt.PenStyle.DashLine))
        painter.drawLine(x, RULER_HEIGHT, x, layout.height)
        for row in range(_NOTCH_SIZE):
            half_width = _NOTCH_SIZE - 1 - row
            painter.fillRect(x - half_width, RULER_HEIGHT + row, 2 * half_width + 1, 1, colour)


def paint_cue(
    painter: QPainter, layout: WaveformLayout, cue: Cue, *, is_current: bool, with_edges: bool
) -> None:
    """Paint the cue as a bar in its lane. `with_edges`, lines rise from its ends through the wave."""
    colours = theme.current()
    outline = QColor(colours.accent if is_current else colours.line)
    bar = layout.box(cue.start_ms, cue.end_ms, layout.lane(cue.language)).adjusted(0.5, 1.5, -0.5, -1.5)
    if with_edges:
        thickness = 2 if is_current else 1
        for x in (bar.left(), bar.right()):
            edge = QRectF(x + 1 - thickness, RULER_HEIGHT, thickness, bar.top() - RULER_HEIGHT)
            painter.fillRect(edge, outline)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(outline))
    painter.setBrush(QColor(colours.accent if is_current else colours.window))
    painter.drawRoundedRect(bar, 4, 4)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    in_view = bar.intersected(QRectF(0, 0, layout.width, layout.height)).adjusted(6, 0, -4, 0)
    if in_view.width() > 20:
        painter.setPen(QColor(colours.on_accent if is_current else colours.text))
        _paint_cue_text(painter, in_view, cue)


def _paint_cue_text(painter: QPainter, box: QRectF, cue: Cue) -> None:
    text = painter.fontMetrics().elidedText(one_line(cue.text), Qt.TextElideMode.ElideRight, int(box.width()))
    option = text_option(cue.language)
    option.setAlignment(option.alignment() | Qt.AlignmentFlag.AlignVCenter)
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    painter.drawText(box, text, option)
