"""The Edit menu."""

from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from talkcue.editing.history import UndoStep
from talkcue.editing.house_style import set_house_style
from talkcue.editing.settings import change_settings
from talkcue.editing.words import Emphasis, toggle_style
from talkcue.i18n import _, ngettext, number
from talkcue.languages import name
from talkcue_app.editor.dialogs.house_style import ask_house_style
from talkcue_app.editor.dialogs.rules import RulesDialog
from talkcue_app.editor.project.terms import edit_glossary
from talkcue_app.editor.state.grid import Place
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.reviewer import Reviewer
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.state.spelling import SpellChecker
from talkcue_app.editor.views.find_bar import FindBar
from talkcue_app.editor.views.word_menu import WordMenu
from talkcue_app.ui.registry import Commands

commands: Commands["EditMenu"] = Commands(_("&Edit"))


@dataclass(frozen=True)
class EditMenu:
    parent: QWidget
    messages: Messages
    session: ProjectSession
    selection: Selection
    reviewer: Reviewer
    spelling: SpellChecker
    find_bar: FindBar
    word_menu: WordMenu

    @commands.add("edit.undo", _("Undo"), "Ctrl+Z", icon="undo", enabled=lambda menu: menu.session.can_undo)
    def undo(self) -> None:
        if step := self.session.undo():
            self._show_step(step, _("Undone: {step}"))

    @commands.add("edit.redo", _("Redo"), "Ctrl+Y", icon="redo", enabled=lambda menu: menu.session.can_redo)
    def redo(self) -> None:
        if step := self.session.redo():
            self._show_step(step, _("Redone: {step}"))

    @commands.add("edit.find", _("Find…"), "Ctrl+F", icon="find", starts_group=True)
    def find(self) -> None:
        self.find_bar.open(replacing=False)

    @commands.add("edit.find_next", _("Find next"), "F3")
    def find_next(self) -> None:
        self.find_bar.find_next()

    @commands.add("edit.find_previous", _("Find previous"), "Shift+F3")
    def find_previous(self) -> None:
        self.find_bar.find_previous()

    @commands.add("edit.replace", _("Replace…"), "Ctrl+H")
    def find_and_replace(self) -> None:
        self.find_bar.open(replacing=True)

    @commands.add("edit.spelling", _("Next misspelling"), "F7")
    def go_to_misspelling(self) -> None:
        if misspelling := self.spelling.next_misspelling():
            self.selection.select_match(misspelling)
            self.reviewer.leave()
            self.word_menu.show_at_caret()
        else:
            language = name(self.selection.language)
            self.messages.tell(_("No misspelling was found in {language}.").format(language=language))

    @commands.add("edit.italic", _("Italic"), "Ctrl+I", starts_group=True)
    def toggle_italic(self) -> None:
        self._toggle_style(_("Italic"), "italic")

    @commands.add("edit.bold", _("Bold"), "Ctrl+B")
    def toggle_bold(self) -> None:
        self._toggle_style(_("Bold"), "bold")

    @commands.add("edit.underline", _("Underline"), "Ctrl+U")
    def toggle_underline(self) -> None:
        self._toggle_style(_("Underline"), "underline")

    @commands.add("edit.rules", _("Rules…"), starts_group=True)
    def edit_rules(self) -> None:
        dialog = RulesDialog(self.parent, self.session.document.settings.profile, self.selection.language)
        if dialog.run():
            self.selection.edit(
                _("Change rules"),
                lambda document: change_settings(
                    document, replace(document.settings, profile=dialog.profile)
                ),
            )
            self.session.reload_rules()

    @commands.add("edit.style", _("House style…"))
    def edit_house_style(self) -> None:
        before = self.session.document
        if style := ask_house_style(self.parent, before.settings.house_style):
            rules = self.session.rules
            self.selection.edit(
                _("Change house style"), lambda document: set_house_style(document, style, rules)
            )
            cues = (cue for language in before.languages for cue in before.cues(language))
            count = sum(cue.text != (self.session.document.cue(cue.id) or cue).text for cue in cues)
            report = ngettext("Rewrote {count} cue.", "Rewrote {count} cues.", count)
            self.messages.tell(report.format(count=number(count)))

    @commands.add("edit.glossary", _("Glossary…"))
    def edit_glossary(self) -> None:
        edit_glossary(self.parent, self.session, self.selection)

    def _show_step(self, step: UndoStep, report: str) -> None:
        """Go to where a step was undone or redone, and say which it was."""
        if isinstance(step.place, Place):
            self.selection.go_to(step.place)
        self.reviewer.leave()
        self.messages.tell(report.format(step=step.title))

    def _toggle_style(self, title: str, style: Emphasis) -> None:
        start, end = self.selection.caret.span
        self.selection.edit_cue(title, lambda document, cue: toggle_style(document, cue, style, start, end))
