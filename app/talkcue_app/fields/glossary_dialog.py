"""Lets a person edit the glossary's terms, sounds and translations, and share them through files."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QLineEdit, QWidget

from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.glossary.model import Glossary, GlossaryEntry
from talkcue.glossary.reading import parse_glossary, read_glossary
from talkcue.glossary.writing import write_glossary
from talkcue.i18n import _
from talkcue_app.fields.glossary_table import KEEP_COLUMN, TERM_COLUMN, GlossaryModel, is_blank
from talkcue_app.ui import choosers
from talkcue_app.ui.editable_table import EditableTable
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import button, configured, label, row, set_text_or_hide

_MOST_NOTICES_SHOWN = 5


class GlossaryDialog(FormDialog):
    """Once it is confirmed, `glossary` returns what the table holds."""

    def __init__(self, parent: QWidget, settings: Settings, suggested_path: Path) -> None:
        """Show the glossary in `settings`. `suggested_path` is where to offer to save it as a file."""
        super().__init__(parent, _("Glossary"), _("Save"))
        self._settings = settings
        self._suggested_path = suggested_path
        self._model = GlossaryModel(self, settings.targets)
        self._notices: list[str] = []
        self.table = EditableTable(_("Terms"))
        self.table.setModel(self._model)
        self.search = configured(
            QLineEdit(), placeholderText=_("Find a term"), accessibleName=_("Find a term")
        )
        self.report = label(wrap=True)
        self._lay_out()
        self.table.itemDelegate().closeEditor.connect(self._move_on_from_new_term)
        self.search.textEdited.connect(self._find)
        self.commit = self._check
        self._show_entries(Glossary.of(settings).entries())

    def glossary(self) -> Glossary:
        return Glossary.from_entries(self._model.entries)

    def add_file(self, path: Path) -> None:
        """Merge a file's entries in. What was read, or why it could not be, is shown under the table."""
        self.attempt(lambda: self._merge(read_glossary(path, self._settings, self._show_notice)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handle the keys that the table has passed on."""
        if self.table.hasFocus() and event.matches(QKeySequence.StandardKey.Paste):
            self.attempt(self._paste)
        elif self.table.hasFocus() and event.matches(QKeySequence.StandardKey.Delete):
            self._delete()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        tools = row(
            self.search,
            button(_("&Remove"), self._remove_selected_rows),
            button(_("&Add from a file…"), self._choose_file),
            button(_("Save to a &file…"), lambda: self.attempt(self._save_to_file)),
        )
        self.report.hide()
        self.body.insertLayout(0, tools)
        self.body.insertWidget(1, self.table, 1)
        self.body.insertWidget(2, self.report)
        self.note(
            _(
                "Type a term in the last row, as it should be written. If its spelling hides its sound, "
                "spell that too, such as Gurtsa for Goeze. The talk is searched for new terms."
            )
        )
        self.first_field = self.table
        self.resize(900, 520)

    @property
    def _empty_row(self) -> int:
        """The last row, which waits for the next term."""
        return len(self._model.entries) - 1

    def _go_to_row(self, index: int) -> None:
        self.table.setCurrentIndex(self._model.index(min(index, self._empty_row), TERM_COLUMN))

    def _show_entries(self, entries: Sequence[GlossaryEntry]) -> None:
        self._model.set_entries(entries)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(KEEP_COLUMN, QHeaderView.ResizeMode.ResizeToContents)
        self._go_to_row(self._empty_row)

    def _show_notice(self, notice: str) -> None:
        self._notices.append(notice)
        set_text_or_hide(self.report, "\n".join(self._notices[-_MOST_NOTICES_SHOWN:]))

    def _move_on_from_new_term(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Go to the empty row if Enter has ended the typing of the term just above it."""
        current = self.table.currentIndex()
        is_newest_term = current.row() == self._empty_row - 1 and current.column() == TERM_COLUMN
        if is_newest_term and hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            self._go_to_row(self._empty_row)

    def _find(self, text: str) -> None:
        entries = enumerate(self._model.entries)
        matches = (index for index, entry in entries if text.casefold() in entry.term.casefold())
        self._go_to_row(next(matches, self._empty_row))

    def _paste(self) -> None:
        """Put one line into the current cell, unless that is a term's. Read anything else as a glossary."""
        text = QGuiApplication.clipboard().text().strip("\r\n")
        current = self.table.currentIndex()
        is_one_cell = "\t" not in text and "\n" not in text
        if is_one_cell and current.column() not in (TERM_COLUMN, KEEP_COLUMN):
            self._model.setData(current, text)
        elif text.strip():
            self._merge(parse_glossary(text, _("Clipboard"), self._settings, self._show_notice))

    def _merge(self, added: Glossary) -> None:
        """Add another glossary's entries. Rows that have no term yet are kept, at the end."""
        self.table.finish_typing()
        merged = Glossary.from_entries([*self._model.entries, *added.entries()])
        self._show_entries([*merged.entries(), *filter(_lacks_term, self._model.entries)])

    def _delete(self) -> None:
        """Remove the rows whose terms are selected, or else empty the selected cells."""
        selected = self.table.selectionModel().selectedIndexes()
        if any(index.column() == TERM_COLUMN for index in selected):
            self._remove_selected_rows()
        else:
            for index in selected:
                self._model.setData(index, "")

    def _remove_selected_rows(self) -> None:
        self.table.finish_typing()
        removed = {index.row() for index in self.table.selectionModel().selectedIndexes()}
        entries = enumerate(self._model.entries)
        self._show_entries([entry for index, entry in entries if not (index in removed or is_blank(entry))])
        if removed:
            self._go_to_row(min(removed))

    def _check(self) -> None:
        """Raise TalkcueError if saving would lose something that was typed, or pass a limit."""
        self.table.finish_typing()
        for index, entry in enumerate(self._model.entries):
            if _lacks_term(entry):
                self._go_to_row(index)
                self.table.setFocus()
                raise TalkcueError(_("This row has no term: type one, or remove the row."))
        self.glossary().check(_("The glossary"))

    def _choose_file(self) -> None:
        if path := choosers.file_to_open(self, _("Choose a glossary"), choosers.GLOSSARIES):
            self.add_file(path)

    def _save_to_file(self) -> None:
        self._check()
        if path := choosers.file_to_save(self, _("Save the glossary"), self._suggested_path, "CSV (*.csv)"):
            write_glossary(self.glossary(), path)


def _lacks_term(entry: GlossaryEntry) -> bool:
    """Return whether something was typed in the entry's row, but no term."""
    return not entry.term and not is_blank(entry)
