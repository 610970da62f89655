"""Says in a dialog what its work will download. Confirming the dialog agrees to that."""

from collections.abc import Iterable

from talkcue.models.language_models import chosen_language_model
from talkcue.models.plan import DownloadPlan, plan_to_recognise, plan_to_translate
from talkcue.translate.backends.server.config import server_in_use
from talkcue_app.background import consent
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import set_text_or_hide


class DownloadNote:
    """A note above the dialog's buttons, which takes no room while every model is here."""

    def __init__(self, dialog: FormDialog) -> None:
        self._label = dialog.note("")
        self._plan = DownloadPlan()
        dialog.accepted.connect(self._agree)

    @property
    def text(self) -> str:
        return self._label.text()

    def show(self, plan: DownloadPlan) -> None:
        self._plan = plan
        set_text_or_hide(self._label, plan.text)

    def _agree(self) -> None:
        consent.agree(self._plan.models)


def recording_plan(language: str, targets: Iterable[str], quality: str) -> DownloadPlan:
    """Return what the window needs to subtitle a recording."""
    return plan_to_recognise(language, quality) | translation_plan(language, targets)


def translation_plan(language: str, targets: Iterable[str]) -> DownloadPlan:
    """Return what the window needs to translate, which is nothing while a server does that."""
    return (
        DownloadPlan() if server_in_use() else plan_to_translate(language, targets, chosen_language_model())
    )
