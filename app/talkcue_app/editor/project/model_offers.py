"""What the editor's banner offers about models: to download one that is missing, and to free its original."""

from talkcue.models.plan import freeing_offer, worth_freeing
from talkcue_app import preferences
from talkcue_app.background import consent
from talkcue_app.background.consent import DownloadRequest
from talkcue_app.editor.other_windows import OtherWindows
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.views.workspace import Workspace

DOWNLOAD_COMMAND = "help.download"
FREE_COMMAND = "help.free"
_OFFERED_TO_FREE = "offered to free"  # untranslated: a preference, which lists the models


class ModelOffers:
    """The model manager does the work, so it goes on when the project is closed."""

    def __init__(self, workspace: Workspace, messages: Messages, other_windows: OtherWindows) -> None:
        self._workspace, self._messages, self._other_windows = workspace, messages, other_windows
        self._requests: dict[frozenset[str], DownloadRequest] = {}
        self._was_recognising = False
        workspace.changed.connect(self._follow_recognition)

    def ask(self, request: DownloadRequest) -> None:
        """Offer the download. The work that needs it has stopped, or has gone on without."""
        self._requests[request.models] = request
        self._messages.offer(request.text, DOWNLOAD_COMMAND)

    def download(self) -> None:
        """Download what the banner offers, or else show what there is to download."""
        shown = [each for each in self._requests.values() if each.text in self._messages.warning]
        self._requests = {}
        self._messages.withdraw(DOWNLOAD_COMMAND)
        for request in shown:
            consent.agree(request.models)
            self._other_windows.download_models(request.plan.rankings)
        if not shown:
            self._other_windows.show_models()

    def resume_work(self) -> None:
        """Go on with the work that lacked a model, now that the downloads have ended."""
        if project := self._workspace.project:
            project.background.resume_after_download()

    def offer_to_free(self) -> None:
        """Make the offer once for each model."""
        models, offered = worth_freeing(), preferences.text(_OFFERED_TO_FREE).split()
        if new := [entry.id for entry in models if entry.id not in offered]:
            preferences.remember(_OFFERED_TO_FREE, " ".join([*offered, *new]))
            self._messages.offer(freeing_offer(models), FREE_COMMAND)

    def free(self) -> None:
        """Free what the banner offers to, or else show the models, where any can be."""
        if FREE_COMMAND in self._messages.offered_commands:
            self._messages.withdraw(FREE_COMMAND)
            self._other_windows.free_originals(worth_freeing())
        else:
            self._other_windows.show_models()

    def _follow_recognition(self) -> None:
        """Recognition downloads and prepares its own model, if that was agreed to when it was started."""
        project = self._workspace.project
        was_recognising = self._was_recognising
        self._was_recognising = project is not None and project.background.is_recognising
        if project and was_recognising and project.document.recognised.finished:
            self.offer_to_free()
