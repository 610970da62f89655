"""The playback controls under the video."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from talkcue.i18n import _, number
from talkcue.subtitles.time_notation import clock_time, format_time
from talkcue_app.editor.state.playback import SPEEDS, PlaybackControl
from talkcue_app.ui.icons import icon
from talkcue_app.ui.registry import Registry
from talkcue_app.ui.widgets import (
    action_button,
    combo_box,
    configured,
    label,
    row,
    without_keyboard,
)

_BUTTONS = ("play.toggle", "play.cue", "play.loop")
_PAGE_MS = 10_000
_HOUR_MS = 3_600_000


class Transport(QWidget):
    def __init__(self, playback: PlaybackControl, registry: Registry) -> None:
        super().__init__()
        self._playback = playback
        self._play_action = registry["play.toggle"]
        self.time = label(tone="muted", scale=0.9)
        self._slider = configured(
            QSlider(Qt.Orientation.Horizontal), pageStep=_PAGE_MS, accessibleName=_("Position")
        )
        speeds = ((number(speed, 2).rstrip("0").rstrip(".,") + "×", speed) for speed in SPEEDS)
        self._speed = combo_box(_("Playback speed"), speeds, 1.0)
        without_keyboard(self._slider, self._speed)
        buttons = (action_button(registry[command]) for command in _BUTTONS)
        self.setLayout(row(*buttons, self._slider, self.time, self._speed, spacing=4))

        self._slider.actionTriggered.connect(self._seek_to_slider)
        self._speed.activated.connect(lambda: playback.set_speed(self._speed.currentData()))
        playback.moved.connect(self._show_position)
        playback.state_changed.connect(self._show_state)
        self._show_state()

    def _seek_to_slider(self) -> None:
        self._playback.seek(self._slider.sliderPosition(), dragging=True)

    def _show_position(self) -> None:
        position_ms = self._playback.position_ms
        self.time.setText(self._time_text(position_ms))
        if not self._slider.isSliderDown():
            self._slider.setValue(position_ms)

    def _time_text(self, ms: int) -> str:
        duration_ms = self._playback.duration_ms
        total = f" / {clock_time(duration_ms)}" if duration_ms else ""
        return format_time(ms, self._playback.frame_rate) + total

    def _show_state(self) -> None:
        longest = self._time_text(self._playback.duration_ms or _HOUR_MS)
        metrics = self.time.fontMetrics()
        self.time.setFixedSize(metrics.horizontalAdvance(longest) + 4, metrics.height())  # so nothing jitters
        self._slider.setMaximum(self._playback.duration_ms)
        self._speed.setCurrentIndex(self._speed.findData(self._playback.speed))
        self._play_action.setIcon(icon("pause" if self._playback.playing else "play"))
        self._show_position()
