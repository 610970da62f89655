"""The batch's recordings as rows: each one's name, its target languages and its state."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from talkcue import languages
from talkcue.batch.store import BatchItem
from talkcue.i18n import _
from talkcue_app.background.progress_text import progress_text
from talkcue_app.batch.controller import BatchController
from talkcue_app.ui import theme

NAME_COLUMN, TARGETS_COLUMN, STATE_COLUMN = range(3)
_HEADINGS = (_("Recording"), _("Into"), _("State"))
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class BatchTable(QAbstractTableModel):
    """Shows `items`, which are the controller's as they were at the last `refresh`."""

    def __init__(self, parent: QObject, controller: BatchController) -> None:
        super().__init__(parent)
        self._controller = controller
        self.items: list[BatchItem] = []

    def refresh(self) -> None:
        """Follow the controller. The selection stays, unless recordings came or went."""
        items = self._controller.store.items.copy()
        if [item.recording for item in items] == [item.recording for item in self.items]:
            self.items = items
            self.dataChanged.emit(self.index(0, 0), self.index(len(items) - 1, len(_HEADINGS) - 1))
        else:
            self.beginResetModel()
            self.items = items
            self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return _HEADINGS[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: _Index, role: int = 0) -> Any:
        item = self.items[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return self._text(item, index.column())
        if role == Qt.ItemDataRole.ForegroundRole and index.column() == STATE_COLUMN:
            return self._state_colour(item)
        return None

    def _text(self, item: BatchItem, column: int) -> str:
        if column == NAME_COLUMN:
            return item.recording.media.name
        if column == TARGETS_COLUMN:
            targets = self._controller.store.options_of(item).settings.targets
            return ", ".join(map(languages.title, targets))
        return self._state(item)

    def _state(self, item: BatchItem) -> str:
        if item.has_failed:
            return _("Failed")
        if item.outcome:
            return _("Done") if item.outcome.written else _("Done before")
        if item != self._controller.current:
            return _("Waiting")
        progress = self._controller.progress
        return progress_text(progress) if progress else _("Starting")

    def _state_colour(self, item: BatchItem) -> QColor | None:
        colours = theme.current()
        if item.outcome:
            return QColor(colours.breach if item.has_failed else colours.accent)
        return None if item == self._controller.current else QColor(colours.muted)
