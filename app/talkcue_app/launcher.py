"""Starts the application and wires its windows together. No window imports another.

Each window's module is imported when that window is first wanted, so that the editor appears sooner.
"""

import signal
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from talkcue.i18n import _
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.editor.window import EditorWindow
from talkcue_app.ui.application import Application, application

if TYPE_CHECKING:
    from talkcue_app.batch.window import BatchWindow
    from talkcue_app.live.window import LiveWindow
    from talkcue_app.model_manager.window import ModelManager

_FIRST_PAINT_MS = 300


class Windows:
    """An editor, the windows that it opens, and the engine's process that it shares with the batch.

    This is the editor's `OtherWindows`. Shutting the editor down closes all but the live window.
    """

    def __init__(self) -> None:
        self._process = EngineProcess()
        self.batch: BatchWindow | None = None
        self.live: LiveWindow | None = None
        self.models: ModelManager | None = None
        self.editor = EditorWindow(self._process, self)

    @property
    def is_live_open(self) -> bool:
        return self.live is not None and not self.live.is_closed

    def show_batch(self) -> None:
        self._batch_window().present()

    def add_to_batch(self, paths: Sequence[Path]) -> None:
        self._batch_window().add(paths)

    def offer_unfinished_batch(self) -> None:
        """Offer to go on with a batch that an earlier run left unfinished, if there is one."""
        from talkcue.batch.store import stored_batches

        if stored_batches() and self._batch_window().has_waiting:
            self.editor.messages.offer(_("Recordings are still waiting in the batch."), "file.queue")

    def show_live(self, *, captions: bool) -> None:
        from talkcue_app.live.choices import Choices
        from talkcue_app.live.window import LiveOptions, LiveWindow

        if self.live is None or self.live.is_closed:
            self.live = LiveWindow(Choices.remembered(), LiveOptions(captions))
            self.live.finished.connect(self.editor.open_talk)
        self.live.show()
        self.live.raise_()
        self.live.activateWindow()

    def show_models(self) -> None:
        from talkcue_app.model_manager.window import ModelManager

        if self.models is None:
            self.models = ModelManager(self.editor)
            self.models.told.connect(self.editor.messages.tell)
            self.models.warned.connect(self.editor.messages.warn)
            self.models.models_changed.connect(self.editor.workspace.welcome.show_outlook)
        self.models.present()

    def may_quit(self) -> bool:
        return self.batch is None or self.batch.may_stop()

    def close(self) -> None:
        if self.batch:
            self.batch.shut_down()
        if self.models:
            self.models.shut_down()
        self._process.close()

    def _batch_window(self) -> "BatchWindow":
        from talkcue_app.batch.window import BatchWindow

        if self.batch is None:
            self.batch = BatchWindow(self.editor, self._process)
            self.batch.open_requested.connect(self._open_in_editor)
        return self.batch

    def _open_in_editor(self, path: Path) -> None:
        self.editor.activateWindow()
        self.editor.files.open(path)


def run_editor(path: Path | None) -> int:
    """Run the editor on a recording, a subtitle file or a project, or on its welcome screen."""
    app = application()
    _let_interrupt_kill()
    windows = Windows()
    editor = windows.editor
    editor.show()
    if isinstance(app, Application):
        app.file_opened.connect(editor.open_for_system)
    if path:
        QTimer.singleShot(0, editor, lambda: editor.files.open(path))
    QTimer.singleShot(_FIRST_PAINT_MS, editor, windows.offer_unfinished_batch)
    return app.exec()


def run_live(window: "LiveWindow") -> None:
    """Run live captions as a program of their own, which hands the last talk to an editor."""
    kept_alive: list[Windows] = []

    def edit(path: Path) -> None:
        _let_interrupt_kill()
        windows = Windows()
        kept_alive.append(windows)
        windows.editor.show()
        windows.editor.open_talk(path)

    window.finished.connect(edit)
    signal.signal(signal.SIGINT, lambda number, frame: window.close())
    window.show()
    application().exec()


def _let_interrupt_kill() -> None:
    """Have Ctrl+C end the process at once. Autosave has the editor's work."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
