"""A dialog in which a person ticks those of several changes that should be made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from talkcue.i18n import _
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import button, configured

Value = TypeVar("Value")


@dataclass(frozen=True)
class TickRow(Generic[Value]):
    """A value, the texts that show it, and whether it starts ticked."""

    value: Value
    columns: Sequence[str]
    ticked: bool


class TickListDialog(FormDialog, Generic[Value]):
    """Lists at least one row."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        verb: str,
        rows: Sequence[TickRow[Value]],
        *,
        hint: str,
    ) -> None:
        super().__init__(parent, title, verb)
        self._values = [row.value for row in rows]
        self.list = configured(
            QTreeWidget(),
            rootIsDecorated=False,
            columnCount=len(rows[0].columns),
            headerHidden=True,
            accessibleName=title,
        )
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._items = [QTreeWidgetItem(self.list, list(row.columns)) for row in rows]
        for row, item in zip(rows, self._items, strict=True):
            _tick(item, ticked=row.ticked)
        self.list.setCurrentItem(self._items[0])
        role = QDialogButtonBox.ButtonRole.ResetRole
        self.buttons.addButton(button(_("Tick &all"), lambda: self._tick_all(ticked=True)), role)
        self.buttons.addButton(button(_("Tick &none"), lambda: self._tick_all(ticked=False)), role)
        self.body.insertWidget(self.body.indexOf(self.form), self.list, 1)
        self.note(hint)
        self.resize(760, 440)
        self.first_field = self.list

    def ticked(self) -> list[Value]:
        pairs = zip(self._values, self._items, strict=True)
        return [value for value, item in pairs if item.checkState(0) == Qt.CheckState.Checked]

    def _tick_all(self, *, ticked: bool) -> None:
        for item in self._items:
            _tick(item, ticked=ticked)


def _tick(item: QTreeWidgetItem, *, ticked: bool) -> None:
    item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
