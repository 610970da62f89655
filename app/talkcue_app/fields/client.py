"""The field in which a job's client is chosen, made or edited."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from talkcue.clients.model import Client
from talkcue.clients.store import client_names, has_client, load_client
from talkcue.clients.summary import describe_resources
from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.glossary.model import Glossary
from talkcue.i18n import _, pgettext
from talkcue_app.fields.client_dialog import ClientDialog
from talkcue_app.signals import Signal
from talkcue_app.ui.widgets import button, column, combo_box, label, row, set_options, show_report


class ClientField:
    """Put `with_report` in the layout, under a caption that leads to `box`."""

    def __init__(self, parent: QWidget, settings: Callable[[], Settings], chosen: str = "") -> None:
        """A new client starts from `settings`. `chosen` may name a client that is not on this computer."""
        self.chosen = Signal[Client | None]()  # the person has chosen or changed the client
        self.has_imported = False  # into a client's memory
        self._parent, self._settings = parent, settings
        self.box = combo_box(_("Client"), ())
        self.new_button = button(_("&New…"), self._make)
        self.edit_button = button(_("&Edit…"), self._edit)
        self.report = label(tone="muted", wrap=True)
        self.report.setParent(parent)  # or it would be shown as a window until it is laid out
        controls = row(self.box, self.new_button, self.edit_button)
        controls.setStretch(0, 1)
        self.with_report = column(controls, self.report)
        self.offer(chosen)
        self.box.currentIndexChanged.connect(lambda: self.chosen.emit(self._show_client()))

    @property
    def name(self) -> str:
        """The chosen client's name, which is empty if there is none."""
        return str(self.box.currentData())

    def client(self) -> Client | None:
        """Return the chosen client as it is saved now. Raise TalkcueError if it cannot be read."""
        return load_client(self.name) if self.name else None

    def applied_to(self, settings: Settings) -> Settings:
        """Return the settings with the chosen client's, except for the rules, which have their own field."""
        client = self.client()
        return replace(client.applied_to(settings), profile=settings.profile) if client else settings

    def offer(self, chosen: str) -> None:
        """List the clients afresh, with this one chosen."""
        names = dict.fromkeys(filter(None, (*client_names(), chosen)))
        with QSignalBlocker(self.box):
            options = [(pgettext("client", "None"), ""), *((name, name) for name in names)]
            set_options(self.box, options, chosen)
        self._show_client()

    def _show_client(self) -> Client | None:
        """Say what the chosen client brings, or why it cannot be used. Return it if it can."""
        client = None
        try:
            client = self.client()
            report = " · ".join(describe_resources(client)) if client else ""
        except TalkcueError as error:
            report = str(error)
        show_report(self.report, report)
        self.edit_button.setEnabled(bool(self.name))
        return client

    def _make(self) -> None:
        settings = self._settings()
        if settings.client:  # whose terms and adaptation are not for another client
            settings = replace(Glossary().applied_to(settings), adaptation=None)
        self._run_dialog(Client.of("", replace(settings, language=settings.language or "en")))

    def _edit(self) -> None:
        """Edit the chosen client. One that only a colleague has is made from the project's settings."""
        if not has_client(self.name):
            self._run_dialog(Client.of(self.name, self._settings()))
        elif client := self._show_client():
            self._run_dialog(client)

    def _run_dialog(self, client: Client) -> None:
        dialog = ClientDialog(self._parent, client)
        if dialog.run():
            self.has_imported |= dialog.memory.path is not None
            self.offer(dialog.saved.name if dialog.saved else "")
            self.chosen.emit(dialog.saved)
            if dialog.notices:
                show_report(self.report, "\n".join([self.report.text(), *dialog.notices]))
            self.box.setFocus()
