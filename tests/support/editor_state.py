"""Runs the editor's state with no window, no engine and no clock."""

import queue
import threading
from collections import defaultdict

from talkcue.document.autosave import Autosave
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.open_project import OpenProject
from talkcue_app.signals import Signal
from waiting import PATIENCE_S


class ManualLoop:
    """An event loop whose time passes only when a test says so."""

    def __init__(self):
        self.now_ms = 0
        self._due_ms = {}
        self._dispatched = queue.SimpleQueue()

    def dispatch(self, callback):
        self._dispatched.put(callback)

    def timer(self, callback):
        return _ManualTimer(self, callback)

    def advance(self, ms=0):
        """Let time pass, and fire the timers that fall due."""
        end_ms = self.now_ms + ms
        while due := [timer for timer, due_ms in self._due_ms.items() if due_ms <= end_ms]:
            timer = min(due, key=self._due_ms.get)
            self.now_ms = self._due_ms.pop(timer)
            timer.callback()
        self.now_ms = end_ms

    def run_until(self, condition):
        """Deliver what the workers report until the condition holds. No time passes."""
        self.advance()
        while not condition():
            self._dispatched.get(timeout=PATIENCE_S)()
            self.advance()


class _ManualTimer:
    def __init__(self, loop, callback):
        self._loop, self.callback = loop, callback

    @property
    def is_running(self):
        return self in self._loop._due_ms

    def start(self, delay_ms=0):
        self._loop._due_ms[self] = self._loop.now_ms + delay_ms

    def stop(self):
        self._loop._due_ms.pop(self, None)


class ScriptedProcess:
    """Stands in for the engine's process.

    `answers[function]` takes the job and the call's arguments, and returns the one result. Other functions
    yield nothing. `calls[function]` has the arguments of each piece of work that was made.
    """

    def __init__(self):
        self.answers, self.calls = {}, defaultdict(list)
        self.gate = threading.Event()  # an answer can wait for this, which opens at the latest on closing

    def work(self, priority, function, *arguments):
        self.calls[function].append(arguments)
        answer = self.answers.get(function)
        return lambda job: [answer(job, *arguments)] if answer else []

    def retain(self, user):
        pass

    def release(self, user):
        self.gate.set()


class SilentPlayback:
    """A player whose playhead moves only when a test moves it."""

    def __init__(self):
        self.position_ms, self.playing, self.passage = 0, False, None
        self.moved = Signal()

    def seek(self, ms):
        self.position_ms, self.passage = ms, None
        self.moved.emit()

    def play(self, passage=None):
        self.playing, self.passage = True, passage

    def pause(self):
        self.playing = False

    def play_until(self, ms):
        while self.position_ms < ms:
            self.position_ms += 100
            self.moved.emit()


class HeadlessEditor:
    """What the window would give a project, and a record of what it would show in the status bar."""

    def __init__(self):
        self.loop, self.process, self.playback = ManualLoop(), ScriptedProcess(), SilentPlayback()
        self.messages, self.remarks = Messages(self.loop), []
        self.messages.told.connect(self.remarks.append)
        self.project = None
        self._autosave = Autosave()

    def open(self, document, path=None):
        self.project = OpenProject(
            document,
            path,
            loop=self.loop,
            process=self.process,
            playback=self.playback,
            autosave=self._autosave,
            messages=self.messages,
        )
        return self.project

    def type(self, text):
        """Type over what is selected, a key at a time."""
        selection = self.project.selection
        for key in text:
            caret = selection.caret
            typed = caret.text[: caret.start] + key + caret.text[caret.end :]
            selection.type_text(typed, caret.start + 1, caret.start + 1)

    def wait_for_work(self):
        project = self.project
        parts = (project.background, project.assistant, project.terms, project.memory_filler)
        self.loop.run_until(lambda: not any(part.busy for part in parts))

    def close(self):
        if self.project:
            self.project.close()
        self._autosave.close()
