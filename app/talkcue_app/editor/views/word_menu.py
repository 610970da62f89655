"""The pop-up menu of a word's alternatives and spellings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from talkcue.editing.find_replace import TextMatch, replace_matches
from talkcue.i18n import _, percent_chance
from talkcue_app.editor.state.reviewer import Reviewer
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.spelling import SpellChecker
from talkcue_app.editor.views.cue_editor import CueEditor
from talkcue_app.ui.registry import Registry

_CUE_COMMANDS = ("play.cue", "cue.split", "cue.merge", "cue.break", "cue.speaker", "cue.insert", "cue.delete")


class WordMenu:
    """It is also the text field's context menu, and then has the clipboard's and the cue's commands too."""

    def __init__(
        self,
        editor: CueEditor,
        selection: Selection,
        reviewer: Reviewer,
        spelling: SpellChecker,
        registry: Registry,
    ) -> None:
        self._editor, self._selection, self._reviewer = editor, selection, reviewer
        self._spelling, self._registry = spelling, registry

    def show_at_caret(self) -> None:
        menu = self._menu_for_word()
        menu.popup(self._editor.viewport().mapToGlobal(self._editor.cursorRect().bottomLeft()))
        if menu.actions():
            menu.setActiveAction(menu.actions()[0])

    def show_at(self, point: QPoint) -> None:
        """Show the context menu for a point in the text field."""
        editor = self._editor
        if not editor.textCursor().hasSelection():
            editor.setTextCursor(editor.cursorForPosition(point))
        menu = self._menu_for_word()
        menu.addSeparator()
        menu.addAction(_("Cut"), editor.cut)
        menu.addAction(_("Copy"), editor.copy)
        menu.addAction(_("Paste"), editor.paste)
        menu.addSeparator()
        menu.addActions([self._registry[command] for command in _CUE_COMMANDS])
        menu.popup(editor.viewport().mapToGlobal(point))

    def _menu_for_word(self) -> QMenu:
        menu = QMenu(self._editor.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for index, remedy in enumerate(self._reviewer.remedies()):
            alternative = remedy.alternative
            title = _without_mnemonic(alternative.text) or _("Delete the word")
            chance = percent_chance(alternative.probability)
            self._add(menu, f"{title}\t{chance}", partial(self._reviewer.pick, index))
        for misspelling in self._spelling.misspellings_at_caret():
            self._add_spellings(menu, misspelling)
        return menu

    def _add_spellings(self, menu: QMenu, misspelling: TextMatch) -> None:
        language, word = misspelling.cue.language, misspelling.cue.text[misspelling.start : misspelling.end]
        menu.addSeparator()
        for spelling in self._spelling.suggestions(language, word):
            self._add(menu, _without_mnemonic(spelling), partial(self._respell, misspelling, spelling))
        title = _("Add “{word}” to the dictionary").format(word=word)
        self._add(menu, title, partial(self._spelling.add_word, language, word))

    def _add(self, menu: QMenu, title: str, action: Callable[[], object]) -> None:
        menu.addAction(title, lambda: self._registry.perform(title, action))

    def _respell(self, misspelling: TextMatch, spelling: str) -> None:
        self._selection.edit(
            _("Correct spelling"),
            lambda document: replace_matches(document, [misspelling], spelling, keep_capital=False),
        )


def _without_mnemonic(text: str) -> str:
    return text.replace("&", "&&")
