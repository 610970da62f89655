"""Starts the application and wires its windows together. No window imports another.

Each window's module is imported when that window is first wanted, so that the editor appears sooner.
"""

import signal
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from talkcue.i18n import _
from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.plan import Ranking
from talkcue_app.background.consent import DownloadRequest
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.editor.window import EditorWindow
from talkcue_app.ui.application import Application, application

if TYPE_CHECKING:
    from talkcue_app.batch.window import BatchWindow
    from talkcue_app.learning.window import LearningWindow
    from talkcue_app.live.window import LiveWindow
    from talkcue_app.model_manager.window import ModelManager

_FIRST_PAINT_MS = 300


class Windows:
    """An editor, the windows that it opens, and the engine's process that it shares with the batch.

    This is the editor's `OtherWindows`. Shutting the editor down closes all but the live window.
    """

    def __init__(self) -> None:
        self._process = EngineProcess(lambda request: call_on_interface_thread(partial(self._ask, request)))
        self.batch: BatchWindow | None = None
        self.learning: LearningWindow | None = None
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

    def show_learning(self) -> None:
        from talkcue_app.learning.window import LearningWindow

        if self.learning is None:
            self.learning = LearningWindow(self.editor, self._process)
            self.learning.ended.connect(lambda outcome: self.editor.messages.offer(outcome, "file.learn"))
        self.learning.present()

    def show_models(self) -> None:
        self._model_manager().present()

    def download_models(self, rankings: Iterable[Ranking]) -> None:
        self._model_manager().download(rankings)

    def free_originals(self, entries: Sequence[CatalogueEntry]) -> None:
        self._model_manager().free(entries)

    def may_quit(self) -> bool:
        return all(window.may_stop() for window in (self.batch, self.learning) if window)

    def close(self) -> None:
        for window in (self.batch, self.learning, self.models):
            if window:
                window.shut_down()
        self._process.close()

    def _ask(self, request: DownloadRequest) -> None:
        """Put a download to the person. It may be for the editor or the batch, which share the engine."""
        self.editor.model_offers.ask(request)
        if self.batch:
            self.batch.controller.note_request(request)

    def _follow_downloads(self) -> None:
        self.editor.follow_downloads()
        if self.batch:
            self.batch.controller.retry_after_download()

    def _model_manager(self) -> "ModelManager":
        from talkcue_app.model_manager.window import ModelManager

        if self.models is None:
            self.models = models = ModelManager(self.editor)
            welcome = self.editor.workspace.welcome
            models.told.connect(self.editor.messages.tell)
            models.warned.connect(self.editor.messages.warn)
            models.models_changed.connect(welcome.show_outlook)
            models.progressed.connect(lambda: welcome.show_download(models.download_progress))
            models.finished_downloads.connect(self._follow_downloads)
        return self.models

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
