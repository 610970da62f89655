"""The batch's window. It blocks nothing, and the work goes on while it is closed."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QHeaderView, QMainWindow, QProgressBar, QTreeView

from talkcue.batch.discovery import recordings_in
from talkcue.batch.store import BatchItem
from talkcue.errors import TalkcueError
from talkcue.i18n import _, ngettext
from talkcue.subtitles.formats.registry import PROJECT, subtitle_suffixes
from talkcue_app import preferences
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.batch.controller import BatchController
from talkcue_app.batch.options_dialog import BatchOptionsDialog
from talkcue_app.batch.table import NAME_COLUMN, STATE_COLUMN, TARGETS_COLUMN, BatchTable
from talkcue_app.ui.choosers import MEDIA, files_to_open
from talkcue_app.ui.status_button import add_status_button
from talkcue_app.ui.widgets import (
    STRETCH,
    button,
    column,
    configured,
    confirm,
    label,
    row,
    set_text_or_hide,
)

_MOST_PROBLEMS_SHOWN = 3


class BatchWindow(QDialog):
    """Lists the batch, and keeps a summary of it in its parent's status bar."""

    open_requested = Signal(Path)  # a result, for the editor

    def __init__(self, parent: QMainWindow, process: EngineProcess) -> None:
        super().__init__(parent)
        self._main_window = parent
        self.controller = BatchController(process, call_on_interface_thread)
        self.table = BatchTable(self, self.controller)
        self.list = _list_view(self.table)
        self.run_button = button("", self._pause_or_resume, primary=True)
        self.open_button = button(_("&Open"), self._open_result)
        self.retry_button = button(_("&Try again"), lambda: self.controller.retry(self._retriable()))
        self.remove_button = button(_("Re&move"), self._remove_selected)
        self.details = label(wrap=True)
        self.notice = label(tone="muted", wrap=True)
        self.request = label(wrap=True)
        self.download_button = button(_("&Download"), self.controller.agree_to_downloads, primary=True)
        self.summary = label()
        self.progress = configured(QProgressBar(), textVisible=False, accessibleName=_("Progress"))
        self.status = add_status_button(parent, self.present)
        self._lay_out()
        QShortcut(QKeySequence.StandardKey.Delete, self.list, self._remove_selected)
        self.list.activated.connect(self._open_result)
        self.list.selectionModel().selectionChanged.connect(self._show_selection)
        self.controller.changed.connect(self._show_items)
        self.controller.progressed.connect(self.list.viewport().update)
        self.controller.noticed.connect(self._show_notice)
        self._show_notice("")
        self._show_items()

    @property
    def has_waiting(self) -> bool:
        return bool(self.controller.store.waiting)

    def present(self) -> None:
        """Show the window, in front."""
        self.show()
        self.raise_()
        self.activateWindow()

    def add(self, paths: Sequence[Path]) -> None:
        """Ask what is wanted of the recordings in these files and folders, and start on them."""
        self.present()
        paths = [path.absolute() for path in paths]
        try:
            found = recordings_in(paths)
        except TalkcueError as error:
            self._show_notice(str(error))
            return
        usable_count = sum(not recording.problem for recording in found)
        if not usable_count:
            self._show_notice(" ".join(recording.problem for recording in found[:_MOST_PROBLEMS_SHOWN]))
            return
        self._show_notice("")
        dialog = BatchOptionsDialog(self, paths, usable_count)
        if dialog.run():
            self.controller.add(dialog.recordings, dialog.options)

    def may_stop(self) -> bool:
        """Return whether the batch may be stopped. If it is running, the person is asked."""
        question = _("The batch has not finished. It can be resumed when you next start Talkcue.")
        return not self.controller.is_running or confirm(self._main_window, question, _("&Quit"))

    def shut_down(self) -> None:
        self.controller.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        QTimer.singleShot(0, self, lambda: self.add(paths))  # a dialog would hold the drag's source

    def _lay_out(self) -> None:
        adding = (button(_("&Add files…"), self._add_files), button(_("Add a &folder…"), self._add_folder))
        top = row(*adding, STRETCH, self.open_button, self.retry_button, self.remove_button)
        bottom = row(self.summary, self.progress, self.run_button, button(_("Close"), self.hide), spacing=12)
        offer = row(self.request, self.download_button, spacing=12)
        offer.setStretch(0, 1)
        self.setLayout(
            column(top, self.list, self.details, self.notice, offer, bottom, margin=18, spacing=10)
        )
        self.setWindowTitle(_("Batch"))
        self.setAcceptDrops(True)
        self.resize(980, 520)

    def _add_files(self) -> None:
        if paths := files_to_open(self, _("Add to the batch"), MEDIA):
            self.add(paths)

    def _add_folder(self) -> None:
        start = str(preferences.last_folder())
        if name := QFileDialog.getExistingDirectory(self, _("Add to the batch"), start):
            self.add([Path(name)])

    def _pause_or_resume(self) -> None:
        if self.controller.is_running:
            self.controller.pause()
        else:
            self.controller.start()

    def _remove_selected(self) -> None:
        self.controller.remove(self._selected())

    def _open_result(self) -> None:
        if path := self._selected_result():
            self.open_requested.emit(path)

    def _selected(self) -> list[BatchItem]:
        return [self.table.items[index.row()] for index in self.list.selectionModel().selectedRows()]

    def _retriable(self) -> list[BatchItem]:
        """Return the selected failures, but for those refused on being added, which would be so again."""
        return [item for item in self._selected() if item.has_failed and not item.recording.problem]

    def _selected_result(self) -> Path | None:
        """Return what to open for the one selected recording: its project, or else its subtitles."""
        selected = self._selected()
        outcome = selected[0].outcome if len(selected) == 1 else None
        if outcome is None:
            return None
        for suffix in (PROJECT.suffix, *subtitle_suffixes()):
            for path in (*outcome.kept, *outcome.written):
                if path.suffix == suffix:
                    return path
        return None

    def _show_notice(self, text: str) -> None:
        set_text_or_hide(self.notice, text)

    def _show_items(self) -> None:
        self.table.refresh()
        items = self.table.items
        ended_count = sum(item.outcome is not None for item in items)
        counts = _counts(items)
        is_running = self.controller.is_running
        self.summary.setText(counts if items else _("Drop recordings or folders here."))
        self.progress.setRange(0, max(len(items), 1))
        self.progress.setValue(ended_count)
        self.run_button.setText(_("&Pause") if is_running else _("&Resume"))
        self.run_button.setVisible(self.has_waiting)
        is_paused = self.has_waiting and not is_running
        title = _("Batch paused: {counts}") if is_paused else _("Batch: {counts}")
        self.status.setText(title.format(counts=counts))
        self.status.setVisible(bool(items))
        requests = self.controller.awaited_downloads
        set_text_or_hide(self.request, "\n".join(request.text for request in requests))
        self.download_button.setVisible(bool(requests))
        self._show_selection()

    def _show_selection(self) -> None:
        selected = self._selected()
        self.open_button.setEnabled(self._selected_result() is not None)
        self.retry_button.setEnabled(bool(self._retriable()))
        self.remove_button.setEnabled(bool(selected))
        set_text_or_hide(self.details, _details(selected[0]) if len(selected) == 1 else "")


def _list_view(table: BatchTable) -> QTreeView:
    view = configured(QTreeView(), rootIsDecorated=False, uniformRowHeights=True, accessibleName=_("Batch"))
    view.setModel(table)
    view.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
    view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    header = view.header()
    header.setStretchLastSection(False)
    header.setSectionResizeMode(NAME_COLUMN, QHeaderView.ResizeMode.Stretch)
    header.resizeSection(TARGETS_COLUMN, 170)
    header.resizeSection(STATE_COLUMN, 480)  # for a download, with its size and the time left
    return view


def _counts(items: Sequence[BatchItem]) -> str:
    """Return a text such as "2 of 4 done, 1 failed"."""
    failed = sum(item.has_failed for item in items)
    done = sum(item.outcome is not None for item in items) - failed
    text = _("{done} of {count} done").format(done=done, count=len(items))
    if failed:
        text += ", " + ngettext("{count} failed", "{count} failed", failed).format(count=failed)
    return text


def _details(item: BatchItem) -> str:
    """Return the lines that are shown under the list while only this item is selected."""
    outcome = item.outcome
    if outcome is None:
        return str(item.recording.media)
    if outcome.problem:
        return outcome.problem
    lines = list(outcome.remarks)
    if count := outcome.flagged:
        message = ngettext(
            "{count} translated sentence needs a look.", "{count} translated sentences need a look.", count
        )
        lines.append(message.format(count=count))
    for message, paths in (
        (_("Wrote {files} in {folder}"), outcome.written),
        (_("Kept {files}, already in {folder}"), outcome.kept),
    ):
        if paths:
            lines.append(message.format(files=", ".join(path.name for path in paths), folder=paths[0].parent))
    return "\n".join(lines)
