"""Asks the operator before the live captions' models are downloaded."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from talkcue.i18n import _
from talkcue.models.plan import DownloadPlan
from talkcue_app.background import consent
from talkcue_app.background.consent import DownloadRequest
from talkcue_app.ui.widgets import button, label, row


class DownloadOffer(QFrame):
    """It appears when the engine asks for one model, and then offers all that the captions lack at once."""

    agreed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.plan = DownloadPlan()  # of the chosen languages
        self._models: set[str] = set()
        self._request_texts: set[str] = set()
        self.text = label(wrap=True)
        self.button = button(_("Download"), self._agree, primary=True)
        line = row(self.text, self.button, margin=6)
        line.setStretch(0, 1)
        self.setLayout(line)
        self.setProperty("banner", True)
        self.hide()

    def ask(self, request: DownloadRequest) -> None:
        self._request_texts.add(request.text)
        if request.models <= consent.agreed():  # the call was made before the operator answered
            return
        planned = self.plan.models
        if request.models <= planned:
            self._models = planned
            self.text.setText(self.plan.text)
        else:
            self._models = set(request.models)
            self.text.setText(request.text)
        self.show()

    def stands_for(self, notice: str) -> bool:
        """Tell whether the notice is only the failure of work that lacked one of the models."""
        return notice in self._request_texts

    def _agree(self) -> None:
        consent.agree(self._models)
        self.hide()
        self.agreed.emit()
