"""Saves the open project: without stalling the window, and never unasked over another's save."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from talkcue.document import storage
from talkcue.document.model import Document
from talkcue.i18n import _
from talkcue.job import Job
from talkcue_app import preferences
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.background.worker import Task, Worker
from talkcue_app.editor.project.bookmarks import remember_place
from talkcue_app.editor.project.claim import ProjectClaim
from talkcue_app.editor.state.background_work import BackgroundWork
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.views.workspace import Workspace
from talkcue_app.ui.choosers import file_to_save
from talkcue_app.ui.widgets import ask_which, confirm

AT_ONCE_ITEMS = 600  # a project of this size is written in about 20 ms


class Saver:
    """A long project is written while the person works on. It is waited for before the project closes."""

    def __init__(self, workspace: Workspace, messages: Messages, claim: ProjectClaim) -> None:
        self._workspace, self._messages, self._claim = workspace, messages, claim
        self._worker = Worker(call_on_interface_thread, on_failure=self._failed)
        self._has_failed = False
        workspace.closing.connect(self._let_go)

    def save(self, *, choose_file: bool = False, wait: bool = False) -> bool:
        """Save the project. Return False if the person cancelled, or if it is known to have failed."""
        session = self._workspace.require_project().session
        self._worker.wait()
        path = self._ask_for_file(session, session.name) if choose_file else self._destination(session)
        if path is None:
            return False
        self._has_failed = False
        document = session.committed_document()
        work = partial(_write, document, path, session.most_private_source)
        self._worker.start(Task(_("Save"), work, partial(self._saved, session, document, path)))
        if wait or len(document.items) <= AT_ONCE_ITEMS:
            self._worker.wait()
        else:
            self._messages.tell(_("Saving {path}…").format(path=path))
        return not self._has_failed

    def may_close_project(self) -> bool:
        """Return whether the open project, if any, may be closed. Offer to save what would be lost."""
        project = self._workspace.project
        if project is None:
            return True
        session, playback = project.session, project.playback
        playback.pause()
        self._worker.wait()
        if not self._may_stop_writing(project.background):
            return False
        if not session.unsaved:
            return True
        question = _("Save the changes to “{name}”?").format(name=session.name)
        wants_save = ask_which(self._workspace, question, {True: _("&Save"), False: _("&Don't save")})
        if wants_save is None:
            return False
        return self.save(wait=True) if wants_save else True

    def close(self) -> None:
        self._worker.wait()
        self._worker.close()

    def _let_go(self) -> None:
        self._worker.wait()
        remember_place(self._workspace.require_project())
        self._claim.release()

    def _may_stop_writing(self, background: BackgroundWork) -> bool:
        status = background.status()
        if not (status and background.is_writing):
            return True
        return confirm(self._workspace, _("{work} has not finished.").format(work=status.stage), _("Stop it"))

    def _destination(self, session: ProjectSession) -> Path | None:
        """Return the project's own file, unless it has none or somebody else has saved it meanwhile."""
        if session.path is None:
            return self._ask_for_file(session, session.name)
        if storage.stamp_of(session.path) in (None, session.stamp):
            return session.path
        question = _("“{name}” was saved by another window or program after you opened it.")
        answers = {True: _("Save mine as a &copy…"), False: _("&Replace that version")}
        as_copy = ask_which(self._workspace, question.format(name=session.name), answers)
        if as_copy is None:
            return None
        if as_copy:
            return self._ask_for_file(session, _("{name} (copy)").format(name=session.name))
        return session.path

    def _ask_for_file(self, session: ProjectSession, name: str) -> Path | None:
        kinds = _("Talkcue projects (*{suffix})").format(suffix=storage.SUFFIX)
        return file_to_save(
            self._workspace, _("Save project"), session.folder / (name + storage.SUFFIX), kinds
        )

    def _saved(self, session: ProjectSession, document: Document, path: Path, stamp: storage.Stamp) -> None:
        if path != session.path:
            self._claim.take(path)
        session.mark_saved(document, path, stamp)
        preferences.add_recent_project(path)
        remember_place(self._workspace.require_project())
        self._messages.withdraw("file.save_as")
        self._messages.tell(_("Saved {path}").format(path=path))

    def _failed(self, cause: str) -> None:
        self._has_failed = True
        advice = _("{cause} Your work is still here: free some room, or save it elsewhere.")
        self._messages.offer(advice.format(cause=cause), "file.save_as")


def _write(document: Document, path: Path, made_from: Path, job: Job) -> Iterator[storage.Stamp]:
    storage.save(document, path, made_from)
    yield storage.stamp_of(path)
