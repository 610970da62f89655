"""The operator's window, hearing a real audio device."""

import multiprocessing
import re
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fake_live_backend import FakeLiveBackend
from media_files import sample_speech, write_sound
from studio import running_studio
from talkcue.document import storage
from talkcue.live.event_setup import SavedEvent
from talkcue.media.audio import RATE
from talkcue.media.decode import speech_channel
from talkcue_app.live.audience import monitor_name
from talkcue_app.live.choices import Choices
from talkcue_app.live.window import LiveOptions, LiveWindow
from talkcue_app.ui.application import application
from waiting import PATIENCE_S

pytestmark = pytest.mark.slow

Key = Qt.Key


class Operator:
    def __init__(self, qtbot, studio, folder):
        self.qtbot, self.studio, self.folder, self.results = qtbot, studio, folder, []

    def open(self, captions, event=None, **choices):
        self.window = LiveWindow(Choices(folder=str(self.folder), **choices), LiveOptions(captions), event)
        self.window.finished.connect(self.results.append)
        self.window.show()
        self.until(lambda: self.window.capture.is_open)
        return self.window

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        QTest.keyClick(self.window, key, modifier)

    def stop(self):
        self.press(Key.Key_F5, Qt.KeyboardModifier.ShiftModifier)
        self.until(lambda: not self.window.isVisible())
        return self.results[0]

    def until(self, condition, seconds=PATIENCE_S):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * seconds)


@pytest.fixture
def operator(qapp, qtbot, tmp_path):
    application()
    with running_studio() as studio:
        operator = Operator(qtbot, studio, tmp_path)
        yield operator
        operator.until(operator.window.close)
        operator.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def engine_processes():
    return {each for each in multiprocessing.active_children() if each.name == "engine"}


@pytest.mark.models
def test_from_the_microphone_to_the_overlay_and_through_a_crash_of_the_engine(operator):
    """A slow machine skips passages, so this asks for no more of the talk than its commonest word."""

    def shown(language):
        return " ".join(overlay.lines.get(language, ()))

    def written():
        return " ".join(path.read_text("utf-8") for path in operator.folder.glob("*.en.srt"))

    others = engine_processes()
    event = SavedEvent()
    event.change(targets=("fr",), masked="the")
    window = operator.open(True, event)
    overlay = window.audience.overlay
    window.captions.style = replace(window.captions.style, lines=5, hold_s=0)
    operator.until(lambda: window.session.is_ready, 1800)  # the first run downloads and prepares the models
    assert not overlay.isVisible() and window.tabs.page.server is None
    operator.press(Key.Key_F5)
    operator.studio.speak()
    operator.until(lambda: "***" in shown("en") and shown("fr") and "the" in written().split(), 600)

    [engine] = engine_processes() - others
    engine.kill()
    operator.until(lambda: re.search("stopped unexpectedly|restarted", window.banner.text.text()))
    spoken = window.captions.texts()[0]
    last_number = max(spoken.numbers[: spoken.committed])  # those of tentative words are given out again
    operator.press(Key.Key_F7)
    operator.until(lambda: window.captions.texts()[0].words, 600)
    assert window.captions.texts()[0].numbers[0] >= last_number
    assert QApplication.activeModalWidget() is None

    project = storage.load(operator.stop())
    words = [word for cue in project.cues("en") for word in cue.words]
    assert "the" in [word.text for word in words] and project.gaps
    assert all(word.confidence and word.end_ms for word in words)


def test_plain_recording_is_the_same_with_the_captions_off(operator):
    def recorded_ms():
        return window.session.talk.recording.duration_ms

    operator.studio.hum(440)
    window = operator.open(False)
    operator.until(lambda: window.talk_tab.meters[0].value() > 50)
    window.talk_tab.title.setText("First")
    operator.press(Key.Key_F5)
    operator.until(lambda: recorded_ms() > 3000)
    operator.press(Key.Key_F6)
    operator.until(lambda: "Paused" in window.state.text())
    window.talk_tab.title.setText("Second")
    operator.press(Key.Key_F8)
    operator.until(lambda: recorded_ms() > 3000)
    assert not window.audience.overlay.isVisible()
    assert operator.stop() == operator.folder / "Second.wav"
    recorded = np.concatenate(list(speech_channel(operator.folder / "First.wav")))
    loudest_hertz = np.abs(np.fft.rfft(recorded)).argmax() * RATE / len(recorded)
    assert loudest_hertz == pytest.approx(440, abs=10)


def test_a_file_starts_and_stops_its_own_talk(qtbot, tmp_path, monkeypatch):
    backend, results = FakeLiveBackend(), []
    backend.process = Mock()
    monkeypatch.setattr("talkcue_app.live.window.RemoteBackend", lambda *options: backend)
    write_sound(tmp_path / "in.wav", sample_speech()[: 5 * RATE // 4])
    window = LiveWindow(Choices(folder=str(tmp_path)), LiveOptions(media=tmp_path / "in.wav"))
    qtbot.addWidget(window)
    window.finished.connect(results.append)
    qtbot.waitUntil(lambda: window.is_closed, timeout=1000 * PATIENCE_S)
    assert [cue.text for cue in storage.load(results[0]).cues("en")] == ["W0", "W1"]


def test_the_overlay_is_dragged_and_the_projector_waits_for_its_monitor(operator):
    window = operator.open(False, projector="Beamer")
    audience, overlay = window.audience, window.audience.overlay
    window.tabs.screen_tab.click_through.click()
    assert overlay.isVisible() and overlay.windowFlags() & Qt.WindowType.WindowTransparentForInput
    operator.until(lambda: "“Beamer” is unplugged" in window.banner.text.text())
    assert not audience.projector.isVisible()

    window.tabs.screen_tab.click_through.click()
    before = overlay.pos()
    QTest.mousePress(overlay, Qt.MouseButton.LeftButton, pos=QPoint(100, 30))
    QTest.mouseMove(overlay, QPoint(110, 10))
    QTest.mouseRelease(overlay, Qt.MouseButton.LeftButton)
    assert overlay.pos() == before + QPoint(10, -20)

    window.choices.projector = monitor_name(QGuiApplication.primaryScreen())
    audience.arrange()
    assert audience.projector.isFullScreen() and audience.problem is None
    QTest.keyClick(audience.projector, Key.Key_Escape)
    assert not audience.projector.isVisible()
    window.close()
    assert Choices.remembered().overlay_place[0] == before.x() + 10
