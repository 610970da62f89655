"""The operator's window during a talk, by mouse and keyboard, with a stand-in for the models."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fake_live_backend import WORD_MS, FakeLiveBackend
from talkcue.document.model import Alternative, Word
from talkcue.live import audio_buffer
from talkcue.live.correcting.transcript import Transcript
from talkcue.live.event_setup import SavedEvent
from talkcue.media.audio import RATE
from talkcue_app import preferences
from talkcue_app.live.choices import Choices
from talkcue_app.live.transcript_view import TranscriptView
from talkcue_app.live.window import LiveOptions, LiveWindow
from waiting import PATIENCE_S

Key, Modifier = Qt.Key, Qt.KeyboardModifier


class Operator:
    def __init__(self, qtbot, folder, backend):
        self.qtbot, self.folder, self.backend, self.window = qtbot, folder, backend, None
        self.opened = []

    def open(self):
        self.window = LiveWindow(replace(Choices.remembered(), folder=str(self.folder)), LiveOptions())
        self.opened.append(self.window)
        self.window.show()
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        return self.window

    def say(self, text):
        self.backend.script += text.split()
        self.window.session.feed(np.zeros(len(text.split()) * RATE // 2, np.float32))
        self.until(lambda: len(self.transcript().split()) == len(self.backend.script))

    def transcript(self):
        return " ".join(self.window.desk_panel.transcript.toPlainText().split())

    def press(self, key, modifier=Modifier.NoModifier):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        QTest.keyClick(QApplication.focusWidget() or self.window, key, modifier)

    def type(self, text):
        for letter in text:
            QTest.keyClicks(QApplication.focusWidget(), letter)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * PATIENCE_S)


@pytest.fixture
def operator(qtbot, tmp_path, monkeypatch):
    backend = FakeLiveBackend()
    backend.process = Mock()
    capture = Mock(problem=None, available=[], levels=[])
    monkeypatch.setattr("talkcue_app.live.window.RemoteBackend", lambda *options: backend)
    monkeypatch.setattr("talkcue_app.live.window.Capture", lambda feed, inputs: capture)
    monkeypatch.setattr("talkcue.capture.microphones.RATE", RATE)
    monkeypatch.setattr(audio_buffer, "STEP_MS", WORD_MS)
    operator = Operator(qtbot, tmp_path, backend)
    yield operator
    for window in operator.opened:
        operator.until(window.close)
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_a_name_is_corrected_by_keyboard_and_the_event_has_it_the_next_day(operator):
    window = operator.open()
    for code in ("fr", "de"):
        window.tabs.event_tab.targets.toggle(code)
    window.tabs.screen_tab.translations.toggle("de")
    window.start_talk()
    operator.say("We thank Kalla, who came.")
    operator.press(Key.Key_F2)
    operator.press(Key.Key_Left, Modifier.ControlModifier)
    operator.type("Kala")
    operator.press(Key.Key_Return)
    assert operator.transcript() == "We thank Kala, who came."
    lines = {"en": ["We thank Kala, who came."], "fr": ["we thank kala, who came."]}
    operator.until(
        lambda: window.audience.overlay.lines == window.preview.lines == lines | {"de": lines["fr"]}
    )

    operator.press(Key.Key_F4)
    operator.type("Back at 14:00")
    operator.press(Key.Key_Return)
    operator.until(lambda: window.preview.lines["de"][-1] == "back at 14:00")
    operator.until(window.close)
    setup = operator.open().saved_event.setup
    assert (setup.glossary.terms, setup.targets, setup.look.translations) == (("Kala",), *[("fr", "de")] * 2)


def test_a_click_offers_the_alternatives_and_undo_restores_the_word(operator, monkeypatch):
    recognise = operator.backend.recognise

    def with_alternatives(*arguments):
        step = recognise(*arguments)
        return replace(
            step, committed=[replace(w, alternatives=(Alternative("There", 0.3),)) for w in step.committed]
        )

    monkeypatch.setattr(operator.backend, "recognise", with_alternatives)
    window = operator.open()
    window.start_talk()
    operator.say("Their it is.")
    view, box = window.desk_panel.transcript, window.desk_panel.box
    window.activateWindow()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(20, 12))
    assert box.isVisible() and box.text.selectedText() == "Their"
    first = box.alternatives.visualItemRect(box.alternatives.item(0)).center()
    QTest.mouseClick(box.alternatives.viewport(), Qt.MouseButton.LeftButton, pos=first)
    assert operator.transcript() == "There it is." and not box.isVisible()
    operator.until(window.registry["live.undo"].isEnabled)
    operator.press(Key.Key_Z, Modifier.ControlModifier)
    assert operator.transcript() == "Their it is." and not window.saved_event.setup.glossary.terms


def test_each_event_has_its_own_setup_and_the_former_preferences_become_the_unnamed_one(operator):
    preferences.remember(
        "live",
        '{"inputs":["USB"],"language":"de","target":"fr","folder":"","look":{"shown":"both","size":44},'
        '"overlay":false,"overlay_place":null,"port":9001,"key":"secret","masked":"darn"}',
    )
    window = operator.open()
    window.choose_event("Summit")
    window.tabs.masks.words.setPlainText("heck")
    assert window.captions.mask("darn heck") == "darn ****" and window.captions.style.size == 32
    operator.until(window.close)
    window = operator.open()
    assert window.saved_event.name == "Summit" and window.choices.inputs == ("USB",)
    window.choose_event("")
    assert window.captions.mask("darn heck") == "**** heck" and window.captions.style.size == 44
    setup = SavedEvent().setup
    assert (setup.language, setup.targets, setup.port, setup.key) == ("de", ("fr",), 9001, "secret")


def test_the_transcript_stays_where_it_was_scrolled_to(qtbot):
    qtbot.addWidget(view := TranscriptView())
    view.resize(300, 150)
    view.show()
    transcript, bar = Transcript("en"), view.verticalScrollBar()

    def speak():
        for _ in range(30):
            transcript.add([Word("One"), Word("🙂more.")], [Word("And")])
            view.show_transcript(transcript)

    speak()
    assert bar.value() == bar.maximum() > 0
    QTest.keyClick(view, Key.Key_PageUp)
    scrolled_to = bar.value()
    speak()
    assert bar.value() == scrolled_to and view.is_behind
    QTest.keyClick(view, Key.Key_End)
    speak()
    assert bar.value() == bar.maximum() and not view.is_behind
    view.select_last_word()
    assert view.extraSelections()[0].cursor.selectedText() == "🙂more."


def test_the_check_reports_in_the_event_tab_and_never_holds_up_a_talk(operator, monkeypatch):
    window = operator.open()
    tab = window.tabs.event_tab
    operator.until(tab.check.isEnabled)
    with monkeypatch.context() as patch:
        patch.setattr("talkcue.live.rehearsal.REHEARSAL_S", 0)
        tab.check.click()
        operator.until(lambda: "does not keep up" in tab.check_report.text())  # no word can have come
    operator.until(lambda: tab.check.isEnabled() and "Stop" not in tab.check.text())
    tab.check.click()
    operator.until(lambda: "Captioning a sample" in tab.check_report.text())
    window.start_talk()
    operator.say("Hello.")
    assert not tab.check_report.text() and not tab.check.isEnabled()
    assert len(list(operator.folder.glob("*.wav"))) == 1
