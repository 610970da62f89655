"""The dialog that shows what an edit to the whole file would change, before it is made."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QHeaderView, QTreeView, QWidget

from talkcue.document.model import Document
from talkcue.document.patch import Patch
from talkcue.editing.source_lock import unless_source_locked
from talkcue.editing.whole_file import preview
from talkcue.editing.whole_file.preview import CueChange
from talkcue.frame_rate import FrameRate
from talkcue.i18n import _
from talkcue.languages import name
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import configured, label

_TYPING_PAUSE_MS = 300
_COLUMN_TITLES = (_("Cue"), _("Now"), _("After"))
_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole


class ChangesModel(QAbstractTableModel):
    """A row for each change. If it `has_ticks`, `unticked` holds the ids of the cues to leave as they are."""

    def __init__(self, parent: QWidget, *, has_ticks: bool) -> None:
        super().__init__(parent)
        self.changes: Sequence[CueChange] = ()
        self.unticked: set[int] = set()
        self._has_ticks = has_ticks
        self._rate: FrameRate | None = None
        self._names_language = False

    def show(self, changes: Sequence[CueChange], rate: FrameRate | None) -> None:
        self.beginResetModel()
        self.changes, self._rate = changes, rate
        self._names_language = bool(changes) and changes[0].language != changes[-1].language
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.changes)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(_COLUMN_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        return _COLUMN_TITLES[section] if role == _Role.DisplayRole else None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if self._has_ticks and index.column() == 0 else flags

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        change = self.changes[index.row()]
        if role == _Role.DisplayRole:
            place = (
                f"{change.number}\n{name(change.language)}" if self._names_language else str(change.number)
            )
            return (place, *preview.describe(change, self._rate))[index.column()]
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft
        if role == _Role.CheckStateRole and self._has_ticks and index.column() == 0:
            return Qt.CheckState.Unchecked if change.before[0].id in self.unticked else Qt.CheckState.Checked
        return None

    def setData(self, index: _Index, value: object, role: int = _Role.EditRole) -> bool:
        self.unticked ^= {self.changes[index.row()].before[0].id}
        self.dataChanged.emit(index, index)
        return True


class PreviewDialog(FormDialog):
    """Its fields stand above a list of the changes. Confirming makes them, as one undoable step.

    A subclass gives `make_patch`, and calls `refresh_soon` when a field changes.
    """

    def __init__(
        self,
        parent: QWidget,
        session: ProjectSession,
        selection: Selection,
        title: str,
        verb: str,
        *,
        has_ticks: bool = False,
    ) -> None:
        super().__init__(parent, title, verb)
        self.session, self.language = session, selection.language
        self.model = ChangesModel(self, has_ticks=has_ticks)
        self.list = configured(QTreeView(), rootIsDecorated=False, alternatingRowColors=True)
        self.summary = label(bold=True, wrap=True)
        self._selection = selection
        self._every_language: QCheckBox | None = None
        self._previewed: tuple[Document, Patch] | None = None
        self._remark = ""
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.refresh)

        self.model.dataChanged.connect(self._show_summary)
        self.list.setModel(self.model)
        self.list.setAccessibleName(_("Changes"))
        self.list.setStyleSheet("QTreeView::item { padding: 3px 4px }")
        for column in (1, 2):
            self.list.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.body.insertWidget(self.body.indexOf(self.problem), self.list, 1)
        self.body.insertWidget(self.body.indexOf(self.problem), self.summary)
        self.resize(880, 620)
        self.commit = self._apply

    @property
    def languages(self) -> tuple[str, ...]:
        """Those that the edit is for."""
        is_for_all = self._every_language is not None and self._every_language.isChecked()
        return self.session.document.languages if is_for_all else (self.language,)

    def make_patch(self, document: Document) -> Patch:
        """Return the edit that the fields ask for. Raise TalkcueError if they will not do."""
        raise NotImplementedError

    def remark_on(self, result: Document) -> str:
        """Return what else a person should know of the document as the edit would leave it."""
        return ""

    def ticked_part(self, patch: Patch) -> Patch:
        """Return the edit without the changes that the person has unticked."""
        return patch

    def add_language_choice(self) -> None:
        """Add a field that makes the edit hold for every language, if there are several."""
        if len(self.session.document.languages) > 1:
            self._every_language = configured(QCheckBox(_("In every &language")), checked=True)
            self._every_language.toggled.connect(self.refresh_soon)
            self.add("", self._every_language)

    def refresh_soon(self) -> None:
        self._previewed = None
        self._pause.start()

    def refresh(self) -> None:
        if not self.attempt(self._preview):
            self.model.show((), None)
            self.summary.clear()

    def run(self) -> bool:
        self.refresh()
        return super().run()

    def _preview(self) -> Patch:
        """Return the edit, and show it. It is made afresh if a field or a worker has changed anything."""
        self._pause.stop()
        document = self.session.document
        if self._previewed and self._previewed[0] is document:
            return self._previewed[1]
        patch = unless_source_locked(document, self.make_patch(document))
        changes, result = preview.cue_changes(document, patch), patch.applied_to(document)
        self.model.show(changes, document.settings.frame_rate)
        self.list.setCurrentIndex(self.model.index(0, 0))
        self._previewed, self._remark = (document, patch), self.remark_on(result)
        self._show_summary()
        return patch

    def _show_summary(self) -> None:
        ticked = [each for each in self.model.changes if each.before[0].id not in self.model.unticked]
        self.summary.setText(f"{preview.summary_of(ticked)} {self._remark}".strip())

    def _apply(self) -> None:
        patch = self.ticked_part(self._preview())
        self._selection.edit(self.windowTitle(), lambda document: patch)
