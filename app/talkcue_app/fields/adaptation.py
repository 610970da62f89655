"""The field in which an adaptation is chosen."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from talkcue.clients.model import Client
from talkcue.document.model import Settings
from talkcue.document.terms import AdaptationLink
from talkcue.i18n import _, pgettext
from talkcue.recognition.adaptation.links import saved_adaptations, with_adaptation
from talkcue_app.ui import choosers
from talkcue_app.ui.widgets import choose, set_options

_ANOTHER_FILE = "\0"  # which no path is


class AdaptationBox(QComboBox):
    """Lists the person's own adaptations and those of one client, and never another client's."""

    picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(_("Adaptation"))
        self.setToolTip(_("What Talkcue has learnt from finished projects, to make fewer mistakes."))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._client = self._chosen = ""
        self._list("")
        self.activated.connect(self._pick)

    @property
    def path(self) -> Path | None:
        return Path(self.currentData()) if self.currentData() else None

    def offer(self, client: str, link: AdaptationLink | None) -> None:
        """List what may be used for the client, or for nobody, with this adaptation chosen."""
        self._client = client
        self._list(link.path if link else "")

    def follow_client(self, client: Client | None) -> None:
        """Choose the client's adaptation. With no client, choose none: the talk may be of another kind."""
        if client:
            self.offer(client.name, client.adaptation)
        else:
            self.offer("", None)

    def applied_to(self, settings: Settings) -> Settings:
        """Return the settings with the chosen adaptation. Raise TalkcueError if it does not suit them."""
        return with_adaptation(settings, self.path) if self.path else replace(settings, adaptation=None)

    def _list(self, chosen: str) -> None:
        saved = [path for owner in dict.fromkeys([self._client, ""]) for path in saved_adaptations(owner)]
        paths = dict.fromkeys(filter(None, [*map(str, saved), chosen]))
        options = [(Path(path).stem, path) for path in paths]
        set_options(
            self,
            [(pgettext("adaptation", "None"), ""), *options, (_("Another file…"), _ANOTHER_FILE)],
            chosen,
        )
        self._chosen = chosen

    def _pick(self) -> None:
        wanted = self.currentData()
        choose(self, self._chosen)
        if wanted == _ANOTHER_FILE:
            path = choosers.file_to_open(self, _("Choose an adaptation"), choosers.ADAPTATIONS)
            wanted = str(path) if path else self._chosen
        self._list(wanted)
        self.picked.emit()
