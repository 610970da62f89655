"""Opens the sample project, which needs no model, and so can be explored while one is downloaded."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from talkcue.document import storage
from talkcue.document.model import Document
from talkcue.i18n import _
from talkcue.models.plan import DownloadPlan
from talkcue_app.background import consent
from talkcue_app.editor.other_windows import OtherWindows
from talkcue_app.editor.project.opening import ProjectOpener
from talkcue_app.editor.project.saving import Saver
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.open_project import OpenProject
from talkcue_app.editor.views.workspace import Workspace
from talkcue_app.fields.downloads import recording_plan
from talkcue_resources import sample_project

SAMPLE_COMMAND = "file.sample"
RETURN_COMMAND = "file.return"


class SampleOpener:
    """The sample opens as a project with no file, so that saving it never changes the installed one.

    A recording that was waiting for its model is put aside meanwhile, and its downloads go on.
    """

    def __init__(
        self,
        workspace: Workspace,
        messages: Messages,
        saver: Saver,
        projects: ProjectOpener,
        other_windows: OtherWindows,
    ) -> None:
        self._workspace, self._messages = workspace, messages
        self._saver, self._projects, self._other_windows = saver, projects, other_windows
        self._put_aside: tuple[str, Callable[[], object]] | None = None  # its name, and what opens it again
        self._was_waiting = False
        workspace.changed.connect(self._invite_while_waiting)

    @property
    def can_return(self) -> bool:
        return self._put_aside is not None

    def open(self) -> None:
        if not self._saver.may_close_project():
            return
        project = self._workspace.project
        plan = (
            self._put_project_aside(project) if project and _waits_for_download(project) else DownloadPlan()
        )
        self._workspace.start_project(storage.load(sample_project()), None)
        agreed = consent.agreed()
        if rankings := [each for each in plan.lacking if any(entry.id in agreed for entry in each)]:
            self._other_windows.download_models(rankings)

    def offer_return(self) -> None:
        """Offer to go back to the recording that was put aside, now that the downloads have ended."""
        if self._put_aside:
            name, _reopen = self._put_aside
            self._messages.offer(_("“{name}” is waiting to be subtitled.").format(name=name), RETURN_COMMAND)

    def return_to_recording(self) -> None:
        if self._put_aside:
            _name, reopen = self._put_aside
            before = self._workspace.project
            reopen()
            if self._workspace.project is not before:
                self._put_aside = None

    def _put_project_aside(self, project: OpenProject) -> DownloadPlan:
        """Note how to open the project again, and return what it needs."""
        session, settings = project.session, project.document.settings
        self._put_aside = session.name, partial(self._reopen, session.path, Document.of(settings))
        return recording_plan(settings.language, settings.machine_targets, settings.quality)

    def _reopen(self, path: Path | None, unsaved: Document) -> None:
        if path:
            self._projects.open(path)
        elif self._saver.may_close_project():
            self._workspace.start_project(unsaved, None)

    def _invite_while_waiting(self) -> None:
        project = self._workspace.project
        was_waiting, self._was_waiting = self._was_waiting, bool(project and _waits_for_download(project))
        if self._was_waiting and not was_waiting:
            invitation = _("You can explore the editor on a sample talk meanwhile. The download goes on.")
            self._messages.offer(invitation, SAMPLE_COMMAND)
        elif was_waiting and not self._was_waiting:
            self._messages.withdraw(SAMPLE_COMMAND)


def _waits_for_download(project: OpenProject) -> bool:
    """Return whether there is nothing to edit yet, because recognition is downloading its model."""
    if not project.background.is_recognising or project.document.cues(project.document.settings.language):
        return False
    status = project.background.status()
    return status is not None and bool(status.download)
