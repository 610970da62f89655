"""A glossary's entries as the rows of a table."""

import html
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from talkcue import languages
from talkcue.glossary.model import ANY_LANGUAGE, SOUNDS_SEPARATOR, GlossaryEntry, split_sounds
from talkcue.i18n import _
from talkcue.tables.table import clean_cell

_Index = QModelIndex | QPersistentModelIndex
TERM_COLUMN, _SOUNDS_COLUMN, KEEP_COLUMN, _FIRST_LANGUAGE_COLUMN = range(4)
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class GlossaryModel(QAbstractTableModel):
    """The last row is always empty, for the next term. The last column holds the notes."""

    def __init__(self, parent: QObject, targets: Sequence[str]) -> None:
        super().__init__(parent)
        self.entries = [GlossaryEntry("")]
        self._targets = targets
        self._languages = list(targets)  # which have a column each

    @property
    def note_column(self) -> int:
        return _FIRST_LANGUAGE_COLUMN + len(self._languages)

    def set_entries(self, entries: Sequence[GlossaryEntry]) -> None:
        """Show the entries, with a column for each target and for any other language that they have."""
        self.beginResetModel()
        self.entries = [*entries, GlossaryEntry("")]
        stated = {code for entry in entries for code in _languages_in_cells(entry)}
        self._languages = list(dict.fromkeys([*self._targets, *sorted(stated)]))
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return self.note_column + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if role != _Role.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        titles = (
            _("Any language") if code == ANY_LANGUAGE else languages.title(code) for code in self._languages
        )
        return [_("Term"), _("Sounds like"), _("Do not translate"), *titles, _("Note")][section]

    def flags(self, index: _Index) -> Qt.ItemFlag:
        editing = (
            Qt.ItemFlag.ItemIsUserCheckable if index.column() == KEEP_COLUMN else Qt.ItemFlag.ItemIsEditable
        )
        return super().flags(index) | editing

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        entry, column = self.entries[index.row()], index.column()
        if column == KEEP_COLUMN:
            state = Qt.CheckState.Checked if entry.is_kept else Qt.CheckState.Unchecked
            return state if role == _Role.CheckStateRole and entry.term else None
        if role == _Role.ToolTipRole and column == self.note_column and entry.note:
            return f"<p>{html.escape(entry.note)}</p>"
        return self._text(entry, column) if role in (_Role.DisplayRole, _Role.EditRole) else None

    def setData(self, index: _Index, value: object, role: int = _Role.EditRole) -> bool:
        row = index.row()
        self.entries[row] = self._with_value(self.entries[row], index.column(), value)
        self.dataChanged.emit(self.index(row, 0), self.index(row, self.note_column))
        if not is_blank(self.entries[-1]):
            self.beginInsertRows(_ROOT, len(self.entries), len(self.entries))
            self.entries.append(GlossaryEntry(""))
            self.endInsertRows()
        return True

    def _text(self, entry: GlossaryEntry, column: int) -> str:
        if column == TERM_COLUMN:
            return entry.term
        if column == _SOUNDS_COLUMN:
            return SOUNDS_SEPARATOR.join(entry.sounds)
        if column == self.note_column:
            return entry.note
        return entry.translations.get(self._languages[column - _FIRST_LANGUAGE_COLUMN], "")

    def _with_value(self, entry: GlossaryEntry, column: int, value: object) -> GlossaryEntry:
        """Return the entry with one cell changed. A kept term is its own translation into any language."""
        if column == KEEP_COLUMN:
            is_kept = value in (Qt.CheckState.Checked, Qt.CheckState.Checked.value)
            return _with_translation(entry, ANY_LANGUAGE, entry.term if is_kept else "")
        text = clean_cell(str(value))
        if column == TERM_COLUMN:
            kept = {ANY_LANGUAGE: text} if entry.is_kept else {}
            return replace(entry, term=text, translations={**entry.translations, **kept})
        if column == _SOUNDS_COLUMN:
            return replace(entry, sounds=split_sounds(text))
        if column == self.note_column:
            return replace(entry, note=text)
        return _with_translation(entry, self._languages[column - _FIRST_LANGUAGE_COLUMN], text)


def is_blank(entry: GlossaryEntry) -> bool:
    return not (entry.term or entry.sounds or entry.note or any(entry.translations.values()))


def _with_translation(entry: GlossaryEntry, language: str, translation: str) -> GlossaryEntry:
    """Return the entry with this translation, or without one into the language if it is empty."""
    translations = {**entry.translations, language: translation}
    return replace(entry, translations={code: text for code, text in translations.items() if text})


def _languages_in_cells(entry: GlossaryEntry) -> set[str]:
    """Return the languages of the entry's translations, without the one that its tick box stands for."""
    return set(entry.translations) - {ANY_LANGUAGE} if entry.is_kept else set(entry.translations)
