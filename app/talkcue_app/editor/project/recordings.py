"""Starts a project from a recording, or tells the open one where its recording has gone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox

from talkcue.document.model import Document
from talkcue.editing.recognition.spoken_language import with_spoken_language
from talkcue.editing.settings import change_settings
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue_app.background import editor_tasks
from talkcue_app.background.editor_tasks import Source
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Task, Worker
from talkcue_app.editor.dialogs.new_project import RecordingDialog
from talkcue_app.editor.project.saving import Saver
from talkcue_app.editor.project.subtitle_files import SubtitleOpener
from talkcue_app.editor.project.terms import split_term_files
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.views.workspace import Workspace
from talkcue_app.ui.after_dialogs import AfterDialogs


class RecordingOpener:
    """The engine looks into a recording first, so a file that is none gets a warning and changes nothing."""

    def __init__(
        self,
        workspace: Workspace,
        messages: Messages,
        saver: Saver,
        process: EngineProcess,
        subtitles: SubtitleOpener,
    ) -> None:
        self._workspace, self._messages = workspace, messages
        self._saver, self._process, self._subtitles = saver, process, subtitles
        self._inspector = Worker(call_on_interface_thread, on_failure=messages.warn)
        self._after_dialogs = AfterDialogs(workspace)

    def open(self, path: Path, term_files: Sequence[Path] = ()) -> None:
        """Ask for a new project's settings, with any glossary and context files filled in, and start it."""

        def ask(source: Source) -> None:
            self._after_dialogs.call(partial(self._ask_and_start, path, source, term_files))

        self._inspect(path, ask)

    def recognise_again(self, language: str) -> None:
        """Start a new project with the open one's settings, so that that one stays as it was saved."""
        old = self._workspace.require_project().session
        if self._saver.may_close_project():
            settings = with_spoken_language(old.document.settings, language)
            new = self._workspace.start_project(Document.of(settings), None).session
            new.rename(_("{name} (recognised again)").format(name=old.name))

    def relocate(self, path: Path) -> None:
        """Make this the open project's recording."""
        project = self._workspace.require_project()
        selection = project.selection

        def use(source: Source) -> None:
            if self._workspace.project is project:
                self._messages.dismiss()
                selection.edit(
                    _("Locate video"),
                    lambda document: change_settings(document, replace(document.settings, media=str(path))),
                )

        self._inspect(path, use)

    def close(self) -> None:
        self._after_dialogs.cancel()
        self._inspector.close()

    def _inspect(self, path: Path, then: Callable[[Source], object]) -> None:
        self._messages.tell(_("Opening {name}…").format(name=path.name))
        work = self._process.work(Priority.INTERACTIVE, editor_tasks.inspect, path)
        self._inspector.cancel()
        self._inspector.start(Task(_("Opening"), work, then))

    def _ask_and_start(self, path: Path, source: Source, term_files: Sequence[Path]) -> None:
        self._messages.tell("")
        if not source.tracks:
            self._open_own_subtitles(path)
            return
        dialog = RecordingDialog(self._workspace, path, source)
        if source.has_subtitles:
            self._offer_own_subtitles(dialog, path)
        glossaries, documents = split_term_files(term_files)
        dialog.glossary.setText(str(glossaries[0]) if glossaries else "")
        dialog.attempt(lambda: dialog.context.add_files(documents))
        if dialog.run() and self._saver.may_close_project():
            self._workspace.start_project(Document.of(dialog.settings), None)

    def _offer_own_subtitles(self, dialog: RecordingDialog, path: Path) -> None:
        """Give the dialog another button, since a video that has subtitles need not be recognised."""

        def change_dialogs() -> None:
            dialog.reject()
            QTimer.singleShot(0, self._workspace, lambda: self._open_own_subtitles(path))

        button = dialog.buttons.addButton(
            _("&Open its subtitles instead"), QDialogButtonBox.ButtonRole.ActionRole
        )
        button.clicked.connect(change_dialogs)

    def _open_own_subtitles(self, path: Path) -> None:
        try:
            self._subtitles.open(path)
        except TalkcueError as error:
            self._messages.warn(str(error))
