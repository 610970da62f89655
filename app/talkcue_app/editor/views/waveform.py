"""The audio over time, with the spoken words and the cues, whose edges can be dragged."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from talkcue.document.model import Cue, Document, Gap
from talkcue.document.patch import Patch
from talkcue.editing.timing import retime
from talkcue.i18n import _
from talkcue_app.editor.state.cue_drag import CueDrag, Grip, grab_cue
from talkcue_app.editor.state.playback import PlaybackControl
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.state.waveform_peaks import WaveformPeaks
from talkcue_app.editor.views.waveform_painter import (
    LANE_HEIGHT,
    RULER_HEIGHT,
    WORDS_HEIGHT,
    WaveformLayout,
    WavePicture,
    paint_cue,
    paint_shot_changes,
    paint_words,
)
from talkcue_app.ui import theme
from talkcue_app.ui.widgets import scaled_font

_LEAST_WAVE_HEIGHT = 36
_GRIP_PIXELS = 6
_SNAP_PIXELS = 8
_LEAST_DRAG_PIXELS = 3  # less is a click
_SCROLL_PIXELS_PER_NOTCH = 80
_ZOOM_PER_NOTCH = 1.25
_LEAST_MS_PER_PIXEL = 2.0
_MOST_MS_PER_PIXEL = 200.0


class _Drawn(NamedTuple):
    item: Cue | Gap
    is_current: bool = False


class Waveform(QWidget):
    """Follows the playhead and the current cue. A click seeks, and a drag retimes a cue."""

    def __init__(
        self, session: ProjectSession, selection: Selection, playback: PlaybackControl, peaks: WaveformPeaks
    ) -> None:
        super().__init__()
        self._session, self._selection, self._playback, self._peaks = session, selection, playback, peaks
        self._start_ms = 0
        self._ms_per_pixel = 9.0
        self._languages: tuple[str, ...] = ()
        self._current: Cue | None = None
        self._drag: CueDrag | None = None
        self._wave = WavePicture()
        self._drawn: set[_Drawn] = set()
        self._shot_changes_ms: tuple[int, ...] = ()
        self._playhead_x = 0
        self.setMinimumHeight(RULER_HEIGHT + _LEAST_WAVE_HEIGHT + WORDS_HEIGHT + 2 * LANE_HEIGHT)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(_("Waveform"))
        self.setAccessibleDescription(
            _("Drag a cue's edge to retime it; hold Shift not to snap to words or shot changes.")
        )
        playback.moved.connect(self._follow_playhead)
        playback.state_changed.connect(self.update)
        peaks.changed.connect(self.update)

    @property
    def lanes(self) -> WaveformLayout:
        """Where times and languages are on the widget at present."""
        return WaveformLayout(
            self._start_ms,
            self._ms_per_pixel,
            self.width(),
            self.height(),
            self._languages,
            self._playback.frame_rate,
        )

    def follow_selection(self) -> None:
        """Repaint what has changed in the document, and scroll to the current cue if it is another."""
        before, cue, languages = self._current, self._selection.cue, self._selection.grid.languages
        if languages != self._languages or _language_of(cue) != _language_of(before):
            self.update()
        self._languages, self._current = languages, cue
        shot_changes_ms = self._session.rules[self._selection.language].shot_changes_ms
        if shot_changes_ms != self._shot_changes_ms:
            self._shot_changes_ms = shot_changes_ms
            self.update()
        is_playing_on = self._playback.playing and not self._playback.passage
        if cue and (before is None or before.id != cue.id) and not (self._drag or is_playing_on):
            self._reveal(cue.start_ms, cue.end_ms)
        drawn = self._items_in_view()
        for item, _is_current in drawn ^ self._drawn:
            self._update_between(item.start_ms, item.end_ms)
        self._drawn = drawn

    def zoom(self, factor: float, about_ms: int | None = None) -> None:
        """Magnify around a time, which by default is the playhead's."""
        about_ms = self._playback.position_ms if about_ms is None else about_ms
        x = min(max(self.lanes.x_of(about_ms), 0), self.width())
        self._ms_per_pixel = min(max(self._ms_per_pixel / factor, _LEAST_MS_PER_PIXEL), _MOST_MS_PER_PIXEL)
        self._scroll_to(about_ms - x * self._ms_per_pixel)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, lanes = theme.current(), self.lanes
        from_ms, to_ms = lanes.ms_at(event.rect().left() - 2), lanes.ms_at(event.rect().right() + 2)
        current = self._drag.preview if self._drag else self._current
        wave = self._wave.pixmap(lanes, self._peaks.levels, self.font(), self.devicePixelRatioF())
        with QPainter(self) as painter:
            painter.setFont(scaled_font(self.font(), 0.85))
            painter.fillRect(event.rect(), QColor(colours.surface))
            for gap in self._gaps_between(from_ms, to_ms):
                if not gap.reviewed:
                    box = lanes.box(gap.start_ms, gap.end_ms, lanes.wave_area)
                    painter.fillRect(box, QColor(colours.doubt_fill))
            if current:
                box = lanes.box(current.start_ms, current.end_ms, lanes.wave_area)
                painter.fillRect(box, QColor(colours.selected))
            painter.drawPixmap(0, 0, wave)
            paint_words(painter, lanes, self._session.document, from_ms, to_ms)
            self._paint_cues(painter, self._cues_between(from_ms, to_ms), current)
            paint_shot_changes(painter, lanes, self._shot_changes_ms, from_ms, to_ms)
            self._playhead_x = round(lanes.x_of(self._playback.position_ms))
            painter.fillRect(self._playhead_x - 1, 0, 2, self.height(), QColor(colours.breach))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._drawn = self._items_in_view()

    def changeEvent(self, event: QEvent) -> None:
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = (event.angleDelta().y() or event.angleDelta().x()) / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(_ZOOM_PER_NOTCH**notches, self.lanes.ms_at(event.position().x()))
        else:
            self._scroll_to(self._start_ms - _SCROLL_PIXELS_PER_NOTCH * notches * self._ms_per_pixel)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = self._grab(event.position())
        if self._drag:
            self._selection.go_to_cue(self._drag.cue)
        else:
            self._playback.seek(self.lanes.ms_at(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at_ms = self.lanes.ms_at(event.position().x())
        is_locked = self._session.document.settings.template
        if self._drag and not is_locked:
            snaps = not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._drag = self._drag_to(self._drag, at_ms, snaps=snaps)
            self.update()
        elif event.buttons() and not self._drag:
            self._playback.seek(at_ms, dragging=True)
        else:
            grab = self._grab(event.position())
            can_resize = grab and grab.grip is not Grip.WHOLE and not is_locked
            self.setCursor(Qt.CursorShape.SizeHorCursor if can_resize else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag and drag.has_moved:
            self._retime(drag)
        self.update()

    def _paint_cues(self, painter: QPainter, cues: list[Cue], current: Cue | None) -> None:
        """Paint the current cue last, so that it lies on top."""
        lanes, language = self.lanes, _language_of(self._current)
        for cue in cues:
            if current is None or cue.id != current.id:
                paint_cue(painter, lanes, cue, is_current=False, with_edges=cue.language == language)
        if current and current.language in self._languages:
            paint_cue(painter, lanes, current, is_current=True, with_edges=current.language == language)

    def _cues_between(self, start_ms: int, end_ms: int) -> list[Cue]:
        document = self._session.document
        return [cue for each in self._languages for cue in document.cues_between(each, start_ms, end_ms)]

    def _gaps_between(self, start_ms: int, end_ms: int) -> list[Gap]:
        return [gap for gap in self._session.document.gaps if gap.end_ms > start_ms and gap.start_ms < end_ms]

    def _items_in_view(self) -> set[_Drawn]:
        span = self._start_ms, self.lanes.end_ms
        cues = {_Drawn(cue, cue is self._current) for cue in self._cues_between(*span)}
        return cues | {_Drawn(gap) for gap in self._gaps_between(*span)}

    def _update_between(self, start_ms: int, end_ms: int) -> None:
        lanes = self.lanes
        left, right = (round(min(max(lanes.x_of(ms), -9), self.width() + 9)) for ms in (start_ms, end_ms))
        self.update(left - 3, 0, right - left + 6, self.height())

    def _scroll_to(self, start_ms: float) -> None:
        self._start_ms = max(round(start_ms), 0)
        self._drawn = self._items_in_view()
        self.update()

    def _reveal(self, start_ms: int, end_ms: int) -> None:
        """Scroll, if need be, so that the stretch is in view with a little of what leads up to it."""
        first_ms, last_ms = self._start_ms, self.lanes.end_ms
        margin_ms = (last_ms - first_ms) // 20
        runs_out_of_view = end_ms > last_ms - margin_ms and start_ms > first_ms + margin_ms
        if start_ms < first_ms or runs_out_of_view:
            spare_ms = (last_ms - first_ms) - (end_ms - start_ms)
            self._scroll_to(start_ms - max(min(spare_ms // 2, 4 * margin_ms), margin_ms))

    def _follow_playhead(self) -> None:
        now_ms, passage = self._playback.position_ms, self._playback.passage
        if not self._drag:
            if passage and passage[1] - passage[0] < 0.8 * self.width() * self._ms_per_pixel:
                self._reveal(*passage)
            else:
                self._reveal(now_ms, now_ms)
        x = round(self.lanes.x_of(now_ms))
        if x != self._playhead_x:
            self.update(x - 2, 0, 4, self.height())
            self.update(self._playhead_x - 2, 0, 4, self.height())

    def _grab(self, point: QPointF) -> CueDrag | None:
        """Return the drag that starts here: of a cue in its lane, or of a current-language edge above."""
        lanes = self.lanes
        lane_language = next((each for each in self._languages if lanes.lane(each).contains(point)), None)
        language = _language_of(self._current) if lane_language is None else lane_language
        if language is None or point.y() < RULER_HEIGHT:
            return None
        return grab_cue(
            self._session.document,
            language,
            lanes.ms_at(point.x()),
            reach_ms=round(_GRIP_PIXELS * self._ms_per_pixel),
            edges_only=lane_language is None,
        )

    def _drag_to(self, drag: CueDrag, at_ms: int, *, snaps: bool) -> CueDrag:
        if not drag.has_moved and abs(at_ms - drag.grabbed_ms) < _LEAST_DRAG_PIXELS * self._ms_per_pixel:
            return drag
        edge_ms = drag.edge_for(at_ms)
        if snaps:
            reach_ms = round(_SNAP_PIXELS * self._ms_per_pixel)
            rules = self._session.rules[drag.cue.language]
            edge_ms = drag.snap(self._session.document, edge_ms, reach_ms=reach_ms, rules=rules)
        rate = self._session.document.settings.frame_rate
        return drag.with_edge_at(rate.snap(edge_ms) if rate else edge_ms)

    def _retime(self, drag: CueDrag) -> None:
        def edit(document: Document) -> Patch:
            cue = document.cue(drag.cue.id) or drag.cue  # a worker may have changed it meanwhile
            return retime(document, cue, drag.preview.start_ms, drag.preview.end_ms)

        self._selection.edit(_("Retime"), edit)


def _language_of(cue: Cue | None) -> str | None:
    return cue.language if cue else None
