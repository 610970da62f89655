"""The glossary's editor: terms, how they sound and how they are translated, and the files that share them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QTableView,
    QWidget,
)

from talkcue.document.model import Settings
from talkcue.i18n import _
from talkcue.languages import title
from talkcue.recognition.glossary import SOUNDS_APART, Entry, Glossary, sounds_in, tidied
from talkcue_app.editor.dialogs import choosers
from talkcue_app.editor.dialogs.form import FormDialog
from talkcue_app.widgets import button, configured, row

Index = QModelIndex | QPersistentModelIndex
_TERM, _SOUNDS, _KEEP, _FIRST_LANGUAGE = range(4)
_Role = Qt.ItemDataRole
_TOP = QModelIndex()


class _Entries(QAbstractTableModel):
    """The last row is always empty, for the next term."""

    def __init__(self, parent: QWidget, targets: Sequence[str]) -> None:
        super().__init__(parent)
        self.entries = [Entry("")]
        self._targets = self._codes = list(targets)

    def show(self, entries: Sequence[Entry]) -> None:
        self.beginResetModel()
        self.entries = [*entries, Entry("")]
        stated = {code for entry in entries for code in entry.translations if code or not entry.is_kept}
        self._codes = list(dict.fromkeys([*self._targets, *sorted(stated)]))
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: Index = _TOP) -> int:
        return _FIRST_LANGUAGE + len(self._codes)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if role != _Role.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        languages = (title(code) if code else _("Any language") for code in self._codes)
        return [_("Term"), _("Sounds like"), _("Do not translate"), *languages][section]

    def flags(self, index: Index) -> Qt.ItemFlag:
        change = Qt.ItemFlag.ItemIsUserCheckable if index.column() == _KEEP else Qt.ItemFlag.ItemIsEditable
        is_open = self.entries[index.row()].term or index.column() == _TERM
        return super().flags(index) | change if is_open else super().flags(index)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        entry, column = self.entries[index.row()], index.column()
        if column == _KEEP:
            state = Qt.CheckState.Checked if entry.is_kept else Qt.CheckState.Unchecked
            return state if role == _Role.CheckStateRole and entry.term else None
        if role not in (_Role.DisplayRole, _Role.EditRole):
            return None
        if column >= _FIRST_LANGUAGE:
            return entry.translations.get(self._codes[column - _FIRST_LANGUAGE], "")
        return entry.term if column == _TERM else SOUNDS_APART.join(entry.sounds)

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        at, column, text = index.row(), index.column(), tidied(str(value))
        entry = self.entries[at]
        if column == _TERM:
            entry = Entry(text, entry.sounds, {**entry.translations, **({"": text} if entry.is_kept else {})})
        elif column == _SOUNDS:
            entry = replace(entry, sounds=sounds_in(text))
        elif column == _KEEP:
            is_kept = value in (Qt.CheckState.Checked, Qt.CheckState.Checked.value)
            entry = replace(entry, translations={**entry.translations, "": entry.term * is_kept})
        else:
            code = self._codes[column - _FIRST_LANGUAGE]
            entry = replace(entry, translations={**entry.translations, code: text})
        self.entries[at] = entry
        self.dataChanged.emit(self.index(at, 0), self.index(at, self.columnCount() - 1))
        if self.entries[-1].term:
            self.beginInsertRows(_TOP, len(self.entries), len(self.entries))
            self.entries.append(Entry(""))
            self.endInsertRows()
        return True


class GlossaryDialog(FormDialog):
    def __init__(self, parent: QWidget, settings: Settings, suggested: Path) -> None:
        """`suggested` is where to offer to save a file."""
        super().__init__(parent, _("Glossary"), _("Save"))
        self._languages, self._suggested = (settings.language, *settings.targets), suggested
        self._model = _Entries(self, settings.targets)
        self.table = configured(
            QTableView(), accessibleName=_("Terms"), wordWrap=False, tabKeyNavigation=False
        )
        self.table.setModel(self._model)
        self.table.setEditTriggers(self.table.editTriggers() | QAbstractItemView.EditTrigger.SelectedClicked)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.itemDelegate().closeEditor.connect(self._on_to_the_next)
        self.search = configured(
            QLineEdit(), placeholderText=_("Find a term"), accessibleName=_("Find a term")
        )
        self.search.textEdited.connect(self._find)
        tools = row(
            self.search,
            button(_("&Remove"), self._remove),
            button(_("&Add from a file…"), self._choose),
            button(_("Save to a &file…"), lambda: self.attempt(self._write)),
        )
        self.body.insertWidget(0, self.table, 1)
        self.body.insertLayout(0, tools)
        self.note(
            _(
                "Type a term in the last row, as it should be written. If its spelling hides its sound, "
                "spell that too, such as Gurtsa for Goeze. The talk is searched for new terms."
            )
        )
        self.resize(820, 520)
        self.first_field = self.table
        self.commit = self._commit
        self._show(Glossary.of(settings).entries())

    def glossary(self) -> Glossary:
        return Glossary.from_entries(self._model.entries)

    def add_file(self, path: Path) -> None:
        self.attempt(lambda: self._add(Glossary.read(path, None, self._languages).entries()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the table has passed on."""
        if self.table.hasFocus() and event.matches(QKeySequence.StandardKey.Paste):
            lines = QGuiApplication.clipboard().text().splitlines()
            self._add([Entry(tidied(line.partition("\t")[0])) for line in lines])
        elif self.table.hasFocus() and event.matches(QKeySequence.StandardKey.Delete):
            self._remove()
        else:
            super().keyPressEvent(event)

    def _add(self, entries: Sequence[Entry]) -> None:
        self._show(Glossary.from_entries([*self._model.entries, *entries]).entries())

    def _show(self, entries: Sequence[Entry], current: int | None = None) -> None:
        self._model.show(entries)
        self.table.setCurrentIndex(
            self._model.index(len(entries) if current is None else min(current, len(entries)), _TERM)
        )

    def _commit(self) -> None:
        self.table.setFocus()  # which ends the typing in a cell
        self.glossary().check(_("The glossary"))

    def _on_to_the_next(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter after a new term leads to the next."""
        current, last = self.table.currentIndex(), len(self._model.entries) - 1
        if hint == hint.SubmitModelCache and (current.row(), current.column()) == (last - 1, _TERM):
            self.table.setCurrentIndex(current.siblingAtRow(last))

    def _find(self, text: str) -> None:
        rows = (
            at for at, entry in enumerate(self._model.entries) if text.casefold() in entry.term.casefold()
        )
        self.table.setCurrentIndex(self._model.index(next(rows, len(self._model.entries) - 1), _TERM))

    def _remove(self) -> None:
        rows = {index.row() for index in self.table.selectionModel().selectedIndexes()}
        kept = [entry for at, entry in enumerate(self._model.entries) if at not in rows and entry.term]
        self._show(kept, min(rows, default=None))

    def _choose(self) -> None:
        if path := choosers.file_to_open(self, _("Choose a glossary"), choosers.GLOSSARIES):
            self.add_file(path)

    def _write(self) -> None:
        if path := choosers.file_to_save(self, _("Save the glossary"), self._suggested, choosers.GLOSSARIES):
            self.glossary().write(path)
