"""Opens a saved project, or the unsaved work that a crash left of one."""

from pathlib import Path

from talkcue.document import storage
from talkcue.document.autosave import Autosave, Recovery, recoverable
from talkcue.editing.recognition.grown_recording import resume_after_growth
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue_app import preferences
from talkcue_app.editor.project.bookmarks import return_to_place
from talkcue_app.editor.project.claim import ProjectClaim
from talkcue_app.editor.project.reading import SavedProject, read_project, read_unsaved_work
from talkcue_app.editor.project.saving import Saver
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.views.workspace import Workspace
from talkcue_app.ui.widgets import ask_which, confirm
from talkcue_resources import sample_project


class ProjectOpener:
    def __init__(
        self, workspace: Workspace, messages: Messages, saver: Saver, claim: ProjectClaim, autosave: Autosave
    ) -> None:
        self._workspace, self._messages = workspace, messages
        self._saver, self._claim, self._autosave = saver, claim, autosave

    def open(self, path: Path) -> None:
        """Open the project in place of the present one. Raise TalkcueError first if it cannot be read."""
        saved = read_project(self._workspace, path)
        if not (saved and self._saver.may_close_project()):
            return
        if path.resolve() == sample_project().resolve():  # which Save must not write over
            self._workspace.start_project(saved.document, None)
            return
        recovery = next((each for each in recoverable() if each.project == path), None)
        wants_recovery = self._ask_to_recover(recovery) if recovery else False
        if recovery and wants_recovery:
            self._workspace.show_welcome()
            self.recover(recovery)
        elif wants_recovery is not None:
            self._open_saved(path, saved)

    def recover(self, recovery: Recovery) -> None:
        """Open the unsaved work, or warn that it cannot be read."""
        try:
            document = read_unsaved_work(self._workspace, recovery)
            if document is None:
                return
            self._autosave.adopt(recovery, document)
        except TalkcueError as error:
            self._messages.warn(str(error))
            return
        project = self._workspace.show_project(document, recovery.project)
        return_to_place(project)
        session = project.session
        if recovery.project:
            self._claim.take(recovery.project)
        elif document.headers:
            # Who might read the subtitle files is no longer known, so the private journal stands in.
            session.sources.append(self._autosave.journal)
        session.mark_recovered(recovery.stamp)
        self._check_recording(session)

    def discard(self, recovery: Recovery) -> None:
        """Delete the unsaved work, if the person confirms that."""
        question = _("Discard the unsaved work on “{title}” for good?").format(title=recovery.title)
        if confirm(self._workspace, question, _("Discard")):
            recovery.discard()
            self._workspace.refresh_welcome()

    def _ask_to_recover(self, recovery: Recovery) -> bool | None:
        question = _("Talkcue stopped with unsaved work on “{title}”.").format(title=recovery.title)
        return ask_which(
            self._workspace, question, {True: _("Recover it"), False: _("Open the saved version")}
        )

    def _open_saved(self, path: Path, saved: SavedProject) -> None:
        was_saved_meanwhile = saved.stamp != storage.stamp_of(path)  # while the questions were being asked
        latest = read_project(self._workspace, path) if was_saved_meanwhile else saved
        if latest is None:
            return
        project = self._workspace.start_project(latest.document, path)
        return_to_place(project)
        session = project.session
        session.stamp = latest.stamp
        self._claim.take(path)
        self._check_recording(session)
        preferences.add_recent_project(path)

    def _check_recording(self, session: ProjectSession) -> None:
        """Warn if the recording is missing, and go on recognising it if it has grown."""
        media = session.document.settings.media
        if media and not session.media:
            problem = _("Cannot find {path}. Choose File, Locate video to say where it is now.")
            self._messages.warn(problem.format(path=media))
            return
        patch = resume_after_growth(session.document)
        if patch and session.receive(patch):
            self._messages.tell(_("The recording has grown since it was recognised, so recognition goes on."))
