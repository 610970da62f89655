"""Recording from a microphone, to subtitle afterwards."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from talkcue.media.record import Recorder, microphones, new_recording_path
from talkcue_app.editor.dialogs.form import FormDialog
from talkcue_app.widgets import ask, choice, clock, configured, label


class RecordDialog(FormDialog):
    """Once it is confirmed, `path` is the recording."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Record", "Start recording")
        self.path: Path | None = None
        self._recorder: Recorder | None = None
        self._device = choice("Microphone", [("Default", ""), *((each, each) for each in microphones())])
        self._level = configured(QProgressBar(), textVisible=False, accessibleName="Level")
        self._time = label(clock(0), scale=1.6)
        self.add("&Microphone", self._device)
        self.add("Level", self._level)
        self.add("Time", self._time)
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(self._poll)
        self.commit = self._stop

    def accept(self) -> None:
        if self._recorder:
            super().accept()
        else:
            self.attempt(self._start)

    def reject(self) -> None:
        if self._recorder:
            if not ask(self, "Throw this recording away?", "Throw it away"):
                return
            self._timer.stop()
            self._recorder.discard()
        super().reject()

    def _start(self) -> None:
        self._recorder = Recorder(new_recording_path(), self._device.currentData() or None)
        self._device.setEnabled(False)
        self.confirm.setText("Stop and subtitle")
        self._timer.start()

    def _stop(self) -> None:
        recorder, self._recorder = self._recorder, None
        self._timer.stop()
        self._device.setEnabled(True)
        self.confirm.setText("Start recording")
        self.path = recorder.stop() if recorder else None

    def _poll(self) -> None:
        if recorder := self._recorder:
            self._level.setValue(round(100 * recorder.level))
            self._time.setText(clock(recorder.duration_ms))
            self.problem.setText(recorder.problem or "")
            self.problem.setVisible(bool(recorder.problem))
