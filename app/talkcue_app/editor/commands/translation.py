"""The Translation menu. Its last commands, for clients, the memory and translators, need no project."""

from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from talkcue.clients.assigning import assign_client
from talkcue.clients.store import has_client, load_client
from talkcue.document.model import Formality, Settings
from talkcue.editing.settings import change_settings, remove_language, set_formality
from talkcue.editing.translation.machine import add_target, post_editing_report
from talkcue.i18n import _
from talkcue.languages import name
from talkcue.translate.constraints.formality import supports_formality
from talkcue.translate.placement.resegment import resegment_translations
from talkcue_app import preferences
from talkcue_app.editor.dialogs.language_model import LanguageModelDialog
from talkcue_app.editor.dialogs.server import ServerDialog
from talkcue_app.editor.state.assistant import TranslationAssistant
from talkcue_app.editor.state.completer import Completer
from talkcue_app.editor.state.engine_edits import EngineEdits
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.views.workspace import COMPLETION_PREFERENCE, Workspace
from talkcue_app.fields.downloads import DownloadNote, translation_plan
from talkcue_app.fields.project import ADDRESS_TITLES, MachineTranslationBox, add_targets
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.registry import Commands
from talkcue_app.ui.widgets import ask_which, combo_box

commands: Commands["TranslationMenu"] = Commands(_("Tra&nslation"))
resource_commands: Commands["TranslationResourcesMenu"] = Commands(commands.menu)


def _add_formality_command(formality: Formality) -> None:
    @commands.add(
        f"translation.address_{formality or 'either'}",
        ADDRESS_TITLES[formality],
        submenu=_("Form of address"),
        checked=lambda menu: menu.settings.address == formality,
        starts_group=not formality,
    )
    def choose(menu: "TranslationMenu") -> None:
        menu.choose_formality(formality)


@dataclass(frozen=True)
class TranslationMenu:
    parent: QWidget
    messages: Messages
    session: ProjectSession
    selection: Selection
    assistant: TranslationAssistant
    completer: Completer
    engine_edits: EngineEdits

    @property
    def settings(self) -> Settings:
        return self.session.document.settings

    @property
    def _target(self) -> str:
        """The translation that is shown, for a command that is enabled only while there is one."""
        assert self.selection.target
        return self.selection.target

    def _has_target(self) -> bool:
        return self.selection.target is not None

    def _may_use_model(self) -> bool:
        return self._has_target() and self.settings.allows_machine_translation(self._target)

    @commands.add("translation.add", _("Add a language…"), "Ctrl+Shift+L", icon="language")
    def add_language(self) -> None:
        box = combo_box(_("Language"), ())
        taken = self.session.document.languages
        add_targets(box, self.settings.language, taken, recorded=self.session.media is not None)
        dialog = FormDialog(self.parent, _("Add a language"), _("Add"))
        dialog.add(_("Translate &into"), box)
        is_allowed = not self.settings.without_machine_translation
        machine_translation = MachineTranslationBox(is_allowed=is_allowed)
        machine_translation.setEnabled(is_allowed or not self.settings.client)
        dialog.add("", machine_translation)
        box.setPlaceholderText(_("Choose a language"))
        box.setCurrentIndex(-1)  # or Enter would add whichever comes first in the alphabet
        dialog.confirm.setEnabled(False)
        box.currentIndexChanged.connect(lambda: dialog.confirm.setEnabled(True))
        downloads = DownloadNote(dialog)

        def show_downloads() -> None:
            wanted = [box.currentData()] if box.currentData() and machine_translation.isChecked() else []
            downloads.show(translation_plan(self.settings.language, wanted))

        box.currentIndexChanged.connect(show_downloads)
        machine_translation.toggled.connect(show_downloads)
        show_downloads()
        if dialog.run():
            language, is_wanted = box.currentData(), machine_translation.isChecked()
            self.selection.edit(
                _("Add a language"),
                lambda document: add_target(document, language, machine_translation=is_wanted),
            )
            self.selection.show_language(language)

    @commands.add("translation.next", _("Show the next language"), "Ctrl+L", enabled=_has_target)
    def show_next_language(self) -> None:
        targets = self.settings.targets
        self.selection.show_language(targets[(targets.index(self._target) + 1) % len(targets)])

    @commands.add("translation.remove", _("Remove the language shown"), enabled=_has_target)
    def remove_language(self) -> None:
        language = self._target
        self.selection.edit(_("Remove a language"), lambda document: remove_language(document, language))
        self.messages.tell(_("Removed {language}. Undo brings it back.").format(language=name(language)))

    @commands.add(
        "translation.again",
        _("Translate this sentence again"),
        "Ctrl+T",
        enabled=_may_use_model,
        starts_group=True,
    )
    def translate_again(self) -> None:
        self.engine_edits.translate_again(self._target)

    @commands.add("translation.others", _("Other translations"), "F9", enabled=_may_use_model)
    def ask_for_translations(self) -> None:
        self.assistant.ask_for_translations()

    @commands.add("translation.words", _("Other words at the caret"), "Shift+F9", enabled=_may_use_model)
    def ask_for_words(self) -> None:
        self.assistant.ask_for_words()

    @commands.add("translation.complete", _("Complete as I type"), checked=lambda menu: menu.completer.is_on)
    def toggle_completion(self) -> None:
        self.completer.switch(on=not self.completer.is_on)
        preferences.switch(COMPLETION_PREFERENCE, on=self.completer.is_on)

    _add_formality_command("")
    _add_formality_command("formal")
    _add_formality_command("informal")

    def choose_formality(self, formality: Formality) -> None:
        if formality == self.settings.address:
            return
        self.selection.edit(_("Form of address"), lambda document: set_formality(document, formality))
        unsupported = [name(target) for target in self.settings.targets if not supports_formality(target)]
        if formality and unsupported:
            problem = _("Talkcue cannot tell formal from informal in {languages}.")
            self.messages.warn(problem.format(languages=", ".join(unsupported)))
        else:
            self.messages.tell(_("Sentences that you have not edited or checked are being translated again."))

    @commands.add(
        "translation.cut",
        _("Cut cues for each language"),
        enabled=_has_target,
        checked=lambda menu: not menu.settings.template,
    )
    def toggle_own_cues(self) -> None:
        """Give each language cues of its own, or have all take the source's as a locked template."""
        template = not self.settings.template
        if template:
            question = _("Translations will take the source's cues and times, which will be locked.")
            all_sentences = _("Move every translation")
        else:
            question = _("Each language will get cues and times of its own, which fit its sentences.")
            all_sentences = _("Cut every translation afresh")
        moves_all = ask_which(self.parent, question, {True: all_sentences, False: _("Only new sentences")})
        if moves_all:
            self.selection.edit(
                _("Cut cues"), lambda document: resegment_translations(document, template=template)
            )
        elif moves_all is not None:
            settings = replace(self.settings, template=template)
            self.selection.edit(_("Cut cues"), lambda document: change_settings(document, settings))


@dataclass(frozen=True)
class TranslationResourcesMenu:
    workspace: Workspace
    messages: Messages

    @resource_commands.add("translation.client", _("Client…"), starts_group=True)
    def choose_client(self) -> None:
        from talkcue_app.editor.dialogs.project_client import ProjectClientDialog  # loads XML libraries

        project = self.workspace.project
        dialog = ProjectClientDialog(self.workspace, project.document.settings if project else None)
        if dialog.run() and project:
            name = project.document.settings.client
            former = load_client(name) if name and has_client(name) else None
            project.selection.edit(
                _("Client"), lambda document: assign_client(document, dialog.client, former)
            )
            if report := post_editing_report(project.document):
                self.messages.warn(report)
        if project and dialog.field.has_imported:
            project.memory_filler.fill()

    @resource_commands.add("translation.memory", _("Memory…"))
    def show_memory(self) -> None:
        from talkcue_app.editor.dialogs.memory import MemoryDialog  # loads XML libraries, for TMX

        project = self.workspace.project
        if project is None:
            MemoryDialog(self.workspace, None, None).run()
            return
        document = project.document
        dialog = MemoryDialog(self.workspace, document, project.selection.target, document.settings.client)
        dialog.run()
        project.assistant.search_memory()
        if dialog.has_imported:
            project.memory_filler.fill()

    @resource_commands.add("translation.language_model", _("Language model…"))
    def choose_language_model(self) -> None:
        project = self.workspace.project
        dialog = LanguageModelDialog(self.workspace, project.document.settings if project else None)
        if dialog.run() and project:
            settings = replace(project.document.settings, title=dialog.talk_title.text().strip())
            if settings != project.document.settings:
                project.selection.edit(_("Title"), lambda document: change_settings(document, settings))
            project.background.follow_translator()

    @resource_commands.add("translation.server", _("Server…"))
    def choose_server(self) -> None:
        if ServerDialog(self.workspace).run() and self.workspace.project:
            background = self.workspace.project.background
            background.follow_translator()
