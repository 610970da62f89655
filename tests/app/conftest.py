from operator import attrgetter

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from talkcue.document.storage import save
from talkcue.models.catalogue import entries
from talkcue_app import preferences
from talkcue_app.background import consent
from talkcue_app.editor.state import content_checks, messages, session
from talkcue_app.launcher import Windows
from talkcue_app.ui.application import application
from waiting import PATIENCE_S

_NEVER_MS = 10**9


class Person:
    """Works the window from the keyboard. Keys go wherever the focus is, as real ones do."""

    def __init__(self, qtbot, window, folder):
        self.qtbot, self.window, self.folder = qtbot, window, folder

    bench = property(attrgetter("window.workspace.bench"))
    editor = property(attrgetter("bench.editor"))
    warning = property(attrgetter("window.messages.warning"))
    project = property(attrgetter("window.workspace.project"))
    document = property(attrgetter("project.document"))
    session = property(attrgetter("project.session"))
    selection = property(attrgetter("project.selection"))
    playback = property(attrgetter("project.playback"))
    background = property(attrgetter("project.background"))
    assistant = property(attrgetter("project.assistant"))
    reviewer = property(attrgetter("project.reviewer"))

    def press(self, *keys):
        for each in keys:
            combination = QKeySequence(each)[0]
            QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()

    def type(self, text):
        for character in text:
            if character.isascii():
                QTest.keyClick(self._focus(), character)
            else:
                event = QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, character)
                QApplication.sendEvent(self._focus(), event)
        QApplication.processEvents()

    def in_dialogs(self, begin, *answers):
        """Call `begin`, or press it if it is a key, and call each answer with the next dialog that opens."""
        pending, seen, failures = list(answers), [], []

        def look():
            dialog = QApplication.activeModalWidget()
            if dialog and not any(dialog is each for each in seen):
                seen.append(dialog)
                QTimer.singleShot(0, lambda: answer(dialog))

        def answer(dialog):
            try:
                assert pending, f"unexpected dialog: {dialog.windowTitle()}"
                pending.pop(0)(dialog)
                assert pending or not dialog.isVisible(), f"{dialog.windowTitle()} stayed open"
            except Exception as failure:
                failures.append(failure)
                dialog.done(0)

        timer = QTimer(interval=10)
        timer.timeout.connect(look)
        timer.start()
        try:
            self.press(begin) if isinstance(begin, str) else begin()
            self.until(lambda: not pending or failures)
        finally:
            timer.stop()
        if failures:
            raise failures[0]
        self._front()

    def run(self, title, *answers):
        """Through the palette."""
        self.in_dialogs("Ctrl+Shift+P", self.entering(title), *answers)

    def entering(self, text=""):
        return lambda dialog: (self.type(str(text)), self.press("Return"))

    def confirming(self, question):
        """Click the one answer of a question to which Enter says Cancel."""
        (answer,) = (each for each in question.buttons() if each is not question.defaultButton())
        answer.click()

    def open(self, document):
        save(document, self.folder / "talk.talkcue")
        self.window.files.open(self.folder / "talk.talkcue")
        QApplication.processEvents()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *keys))

    def until(self, condition, seconds=PATIENCE_S):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * seconds)

    def wait_for_engine(self):
        """Stop typing, and wait for the background work. The first run downloads and prepares the models."""
        self.session.commit_typing()
        self.until(lambda: not self.background.busy, 1800)

    def wait_for_candidates(self):
        self.until(lambda: not self.assistant.busy, 1800)

    def _focus(self):
        front = self._front()
        return front.focusWidget() or front

    def _front(self):
        if popup := QApplication.activePopupWidget():
            return popup
        front = QApplication.activeModalWidget() or self.window
        if QApplication.activeWindow() is not front:  # there is no window manager to do it
            front.activateWindow()
            self.until(lambda: QApplication.activeWindow() is front)
        return front


@pytest.fixture(autouse=True)
def _agreed_downloads(monkeypatch, request):
    """A test that is marked `models` may download any, as on a new machine. The others agree to none."""
    may_download = request.node.get_closest_marker("models")
    monkeypatch.setattr(consent, "_agreed", set(entries()) if may_download else set())


@pytest.fixture
def person(qapp, qtbot, home, tmp_path, monkeypatch, request):
    """A person at a new editor window. However slow the machine, no typing or warning ends by itself.

    Translations are checked only in tests that are marked `models`, since that loads the sentence encoder.
    """
    if not request.node.get_closest_marker("models"):
        monkeypatch.setattr(content_checks, "languages_to_check", lambda document: [])
    monkeypatch.setattr(session, "_TYPING_PAUSE_MS", _NEVER_MS)
    monkeypatch.setattr(messages, "BRIEF_MS", _NEVER_MS)
    application()
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    preferences.switch("completion", on=False)  # or what Tab does would depend on the model's speed
    window = Windows().editor
    window.showNormal()
    window.resize(1366, 740)
    qtbot.waitExposed(window)
    yield Person(qtbot, window, tmp_path)
    window.shut_down(keep_unsaved=False)
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
