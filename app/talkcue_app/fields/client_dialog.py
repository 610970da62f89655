"""The form in which a client is made, changed or removed."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from talkcue import languages
from talkcue.clients.model import Client
from talkcue.clients.store import has_client, remove_client
from talkcue.clients.summary import memory_summary, pair_count
from talkcue.clients.updating import save_with_memory_files
from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.glossary.model import Glossary
from talkcue.i18n import _, ngettext, number
from talkcue.job import Job
from talkcue.tables.reading import TABLE_SUFFIXES
from talkcue_app import preferences
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.background.worker import Task, Worker
from talkcue_app.fields.adaptation import AdaptationBox
from talkcue_app.fields.glossary import GlossaryField
from talkcue_app.fields.glossary_dialog import GlossaryDialog
from talkcue_app.fields.house_style import HouseStyleFields
from talkcue_app.fields.project import MachineTranslationBox, address_box, profile_box
from talkcue_app.ui.choosers import PathField, file_filter, file_to_open
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import button, combo_box, configured, confirm, variant_options


class ClientDialog(FormDialog):
    """Confirming it saves the client. `saved` then holds that, or None if the client was removed."""

    def __init__(self, parent: QWidget, client: Client) -> None:
        """Show a saved client, or else a new one that starts from these values."""
        self._is_new = not (client.name and has_client(client.name))
        super().__init__(parent, _("New client") if self._is_new else _("Client"), _("Save"))
        self.saved: Client | None = None
        self._settings = client.settings  # with the terms that the client has so far
        self.notices: list[str] = []  # from importing into the memory
        self._worker = Worker(
            call_on_interface_thread, on_notice=self.notices.append, on_failure=self._show_failure
        )
        self.name = configured(QLineEdit(client.name), accessibleName=_("Name"), enabled=self._is_new)
        every_language = variant_options(languages.codes(), client.language, *client.targets)
        self.language = combo_box(_("Language"), every_language, client.language)
        targets = [(_("Varies"), ""), *every_language]
        self.target = combo_box(_("Translate into"), targets, next(iter(client.targets), ""))
        self.machine_translation = MachineTranslationBox(is_allowed=client.allows_machine_translation)
        self.profile = profile_box(_("Rules"), client.profile)
        self.address = address_box(client.address)
        self.house_style = HouseStyleFields(client.house_style)
        self.glossary = GlossaryField(self._chosen_settings)
        self.glossary.setPlaceholderText(_("A file of terms to add: a list, CSV, XLSX or TBX"))
        self.memory = PathField(_("Memory"), self._choose_memory_file)
        self.memory.setPlaceholderText(_("A file of translations to add: TMX, or a table"))
        self.adaptation = AdaptationBox()
        self.adaptation.offer(client.name, client.adaptation)
        self._lay_out()
        self.contents = self.note("")
        self._show_contents()
        for box in (self.language, self.target):
            box.currentIndexChanged.connect(self.glossary.refresh_soon)
        self.commit = self._start_saving

    def accept(self) -> None:
        """Begin to save. The dialog closes once that is done, since a large memory takes a while."""
        self.attempt(self.commit)

    def reject(self) -> None:
        if not self._worker.tasks:  # or the client would be saved after Cancel
            super().reject()

    def done(self, result: int) -> None:
        self._worker.close()
        super().done(result)

    def _lay_out(self) -> None:
        self.add(_("&Name"), self.name)
        self.add(_("&Language"), self.language)
        self.add(_("&Translate into"), self.target)
        self.add("", self.machine_translation)
        self.add(_("&Rules"), self.profile)
        self.add(_("Form of &address"), self.address)
        self.add(_("&Glossary"), self.glossary, self.glossary.with_report)
        self.add(_("Memor&y"), self.memory, self.memory.with_button)
        self.add(_("Ada&ptation"), self.adaptation)
        self.house_style.add_to(self)
        role = QDialogButtonBox.ButtonRole.ResetRole
        self.buttons.addButton(button(_("E&dit the terms…"), lambda: self.attempt(self._edit_terms)), role)
        if not self._is_new:
            self.buttons.addButton(button(_("Remove…"), lambda: self.attempt(self._remove)), role)
            self.first_field = self.language
        self.setMinimumWidth(620)  # for the hints in its fields

    def _chosen_settings(self) -> Settings:
        """Return what the form says, without the terms in the file that it names."""
        target, usual_targets = self.target.currentData(), self._settings.targets
        if usual_targets[:1] != (target,):  # the form shows only the first of several
            usual_targets = (target,) if target else ()
        return replace(
            self._settings,
            language=self.language.currentData(),
            targets=usual_targets,
            without_machine_translation=self.machine_translation.bans,
            profile=self.profile.currentData(),
            address=self.address.currentData(),
            house_style=self.house_style.style(),
        )

    def _show_contents(self) -> None:
        glossary = Glossary.of(self._settings)
        lines = [_("Glossary: {summary}").format(summary=glossary.summary())] if glossary.terms else []
        if not self._is_new:
            summary = memory_summary(self._settings.client)
            lines.append(_("Memory: {summary}").format(summary=summary))
        lines.append(_("The memory is used in this client's projects, and in no other."))
        self.contents.setText("\n".join(lines))

    def _choose_memory_file(self) -> Path | None:
        kinds = file_filter(_("TMX and tables"), ".tmx", *TABLE_SUFFIXES)
        return file_to_open(self, _("Import into the memory"), kinds)

    def _edit_terms(self) -> None:
        settings = self.glossary.applied_to(self._chosen_settings())
        dialog = GlossaryDialog(self, settings, preferences.last_folder() / (_("glossary") + ".csv"))
        if dialog.run():
            self._settings = dialog.glossary().applied_to(self._settings)
            self.glossary.clear()
            self._show_contents()

    def _remove(self) -> None:
        name = self._settings.client
        count = pair_count(name)
        question = ngettext(
            "Delete the client “{name}” for good, with its glossary and its memory of {count} pair?",
            "Delete the client “{name}” for good, with its glossary and its memory of {count} pairs?",
            count,
        )
        if confirm(self, question.format(name=name, count=number(count)), _("Delete")):
            remove_client(name)
            self._close()

    def _start_saving(self) -> None:
        name, paths = self.name.text(), [self.memory.path] if self.memory.path else []
        if self._is_new and has_client(name):
            raise TalkcueError(_("There is a client “{name}” already.").format(name=name))
        client = Client.of(
            name, self.adaptation.applied_to(self.glossary.applied_to(self._chosen_settings()))
        )

        def save(job: Job) -> Iterator[Client]:
            yield save_with_memory_files(client, paths, job.notice)

        self.notices.clear()  # of an attempt that failed
        self.buttons.setEnabled(False)
        self.contents.setText(_("Saving…"))
        self._worker.start(Task(_("Saving the client"), save, self._note_saved, on_done=self._close))

    def _note_saved(self, client: Client) -> None:
        self.saved = client

    def _close(self) -> None:
        self.done(QDialog.DialogCode.Accepted)

    def _show_failure(self, problem: str) -> None:
        self.buttons.setEnabled(True)
        self._show_contents()
        self.show_problem(problem)
