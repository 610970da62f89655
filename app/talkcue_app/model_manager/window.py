"""The window that lists the models. It blocks nothing, and its work goes on while it is closed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QItemSelectionModel, Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMainWindow,
    QProgressBar,
    QTreeWidget,
    QTreeWidgetItem,
)

from talkcue.i18n import _, ngettext
from talkcue.job import Job, Progress
from talkcue.models import needs, status
from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.plan import Ranking, freeing_offer
from talkcue.models.status import InstallState, InstallStatus
from talkcue.pipeline import Engine
from talkcue_app.background import consent, model_tasks
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.progress_text import progress_text
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Task, Work, Worker
from talkcue_app.ui import theme
from talkcue_app.ui.status_button import add_status_button
from talkcue_app.ui.widgets import STRETCH, button, column, configured, confirm, label, row

_STATUS_ROLE = Qt.ItemDataRole.UserRole
_PURPOSE_COLUMN = 0
_ID_COLUMN = 1
_STATE_COLUMN = len(status.HEADINGS) - 1
_MAX_REPORT_LINES = 4
_STOPPING_MS = 1000  # for cancelled work to leave its files as they will stay


class ModelManager(QDialog):
    """Lists the models, and downloads, verifies, frees, removes, exports and imports them."""

    models_changed = Signal()
    progressed = Signal()
    finished_downloads = Signal()  # all have ended, well or badly, and were not cancelled
    told = Signal(str)  # a report, while this window is closed
    warned = Signal(str)  # a problem, while this window is closed

    def __init__(self, parent: QMainWindow) -> None:
        super().__init__(parent)
        self._process = EngineProcess()
        self._worker = Worker(call_on_interface_thread, on_change=self._update_controls, on_notice=self._note)
        self._requested: set[str] = set()  # the ids of the models that the running downloads may fetch
        self._better: list[CatalogueEntry] = []  # the translators for which a fallback is in use
        self._create_widgets()
        self._lay_out()
        self.status = add_status_button(parent, self.present)
        self.setWindowTitle(_("Models"))
        self.resize(min(1240, self.screen().availableSize().width()), 600)
        self.filter.textChanged.connect(self._filter)
        self.list.itemSelectionChanged.connect(self._update_controls)
        self._clear_reports()

    def _create_widgets(self) -> None:
        prompt = _("Find a language or a model")
        self.filter = configured(
            QLineEdit(), placeholderText=prompt, accessibleName=prompt, clearButtonEnabled=True
        )
        self.list = _model_list()
        self.download_button = button(_("&Download"), self._download, primary=True)
        self.verify_button = button(_("&Verify"), self._verify)
        self.free_button = button(_("&Free space…"), self._free)
        self.remove_button = button(_("&Remove…"), self._remove)
        self.export_button = button(_("&Export to a folder…"), self._export)
        self.import_button = button(_("&Import from a folder…"), self._import)
        self.better_button = button(_("Select the &better ones"), self._select_better)
        self.cancel_button = button(_("Cancel"), self.cancel)
        self.stage = label()
        self.progress = configured(QProgressBar(), textVisible=False, accessibleName=_("Progress"))
        self.report = label(wrap=True)
        self.problem = label(tone="problem", wrap=True)
        self._fallback_note = label(wrap=True)
        self._summary = label(tone="muted")

    def _lay_out(self) -> None:
        purpose = _("Each model is downloaded from Hugging Face when it is first needed, or here in advance.")
        fallback_row = row(self._fallback_note, self.better_button, spacing=12)
        fallback_row.setStretch(0, 1)
        for_selection = (self.download_button, self.verify_button, self.free_button, self.remove_button)
        self.setLayout(
            column(
                label(purpose, tone="muted", wrap=True),
                self.filter,
                self.list,
                fallback_row,
                row(*for_selection, STRETCH, self.export_button, self.import_button),
                row(self.stage, self.progress, self.cancel_button, spacing=12),
                self.report,
                self.problem,
                row(self._summary, STRETCH, button(_("Close"), self.hide)),
                margin=18,
                spacing=10,
            )
        )

    def present(self) -> None:
        """Show the window, up to date and in front."""
        self.refresh()
        self.show()
        self.raise_()
        self.activateWindow()

    def refresh(self) -> None:
        """List the models afresh, and keep the selection and the place in the list."""
        selected = {each.entry.id for each in self._selected()}
        scrolled = self.list.verticalScrollBar().value()
        statuses = status.listed_statuses()
        self.list.clear()
        for each in sorted(statuses, key=_is_absent_translator):
            item = _add_item(self.list, each)
            if each.entry.id in selected:
                self.list.setCurrentItem(item, 0, QItemSelectionModel.SelectionFlag.NoUpdate)
                item.setSelected(True)
        self._show_fallbacks(statuses)
        self._filter()
        self.list.verticalScrollBar().setValue(scrolled)
        self._summary.setText(status.disk_summary(statuses))
        self.models_changed.emit()

    @property
    def download_progress(self) -> Progress | None:
        """How far the downloads have come, or None if there are none."""
        return self._progress() if self._requested else None

    def download(self, rankings: Iterable[Ranking]) -> None:
        """Download and prepare the best model that can be had of each ranking."""
        for ranking in rankings:
            self._requested.update(entry.id for entry in ranking)
            self._start(self._process.work(Priority.PROJECT, model_tasks.download, ranking))

    def free(self, entries: Sequence[CatalogueEntry]) -> None:
        """Remove the models' originals, and keep their prepared copies."""
        for entry in entries:
            consent.withdraw(entry.id)
            self._start(self._process.work(Priority.PROJECT, model_tasks.free, entry))

    def cancel(self) -> None:
        while self._requested:
            consent.withdraw(self._requested.pop())
        self._clear_reports()
        self._worker.cancel()
        QTimer.singleShot(_STOPPING_MS, self, self.refresh)

    def shut_down(self) -> None:
        self._worker.cancel()
        self._process.close()
        self._worker.close()
        self.hide()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.refresh()  # the editor downloads models too

    def _items(self) -> list[QTreeWidgetItem]:
        return list(filter(None, map(self.list.topLevelItem, range(self.list.topLevelItemCount()))))

    def _selected(self) -> list[InstallStatus]:
        return [_status_of(item) for item in self._items() if item.isSelected() and not item.isHidden()]

    def _filter(self) -> None:
        words = self.filter.text().casefold().split()
        for item in self._items():
            text = f"{item.text(_PURPOSE_COLUMN)} {item.text(_ID_COLUMN)}".casefold()
            item.setHidden(not all(word in text for word in words))
        self._update_controls()

    def _start_for_selected(self, task: Callable[[Engine, Job, CatalogueEntry], Iterator[str]]) -> None:
        for each in self._selected():
            self._start(self._process.work(Priority.PROJECT, task, each.entry))

    def _show_fallbacks(self, statuses: list[InstallStatus]) -> None:
        self._better = needs.better_translators(each.entry for each in statuses if each.is_here)
        names = ", ".join(entry.short_name for entry in self._better)
        text = _("A weaker fallback model is used in place of {models}.").format(models=names)
        configured(self._fallback_note, text=text, visible=bool(self._better))
        self.better_button.setVisible(bool(self._better))

    def _select_better(self) -> None:
        """Select their lines, which show what each would take, and leave the download to the person."""
        self.filter.clear()
        for item in self._items():
            item.setSelected(_status_of(item).entry in self._better)
        self.list.scrollToItem(self.list.selectedItems()[0])
        self.download_button.setFocus()

    def _download(self) -> None:
        self.download((each.entry,) for each in self._selected())

    def _verify(self) -> None:
        self._start_for_selected(model_tasks.verify)

    def _freeable(self) -> list[CatalogueEntry]:
        return [each.entry for each in self._selected() if status.freeable_bytes(each.entry)]

    def _free(self) -> None:
        entries = self._freeable()
        if entries and confirm(self, freeing_offer(entries), _("Free the space")):
            self.free(entries)

    def _remove(self) -> None:
        count = len(self._selected())
        question = ngettext(
            "Remove this model? Any program that uses it will have to download it again.",
            "Remove these models? Any program that uses them will have to download them again.",
            count,
        )
        if confirm(self, question, _("Remove")):
            for each in self._selected():
                consent.withdraw(each.entry.id)
            self._start_for_selected(model_tasks.remove)

    def _exportable(self) -> list[InstallStatus]:
        """Return the whole downloads among the selected models, or among all if none is selected."""
        statuses = self._selected() or map(_status_of, self._items())
        return [each for each in statuses if each.whole_download]

    def _export(self) -> None:
        entries = [each.entry for each in self._exportable()]
        title = ngettext(
            "Export {count} model to a folder", "Export {count} models to a folder", len(entries)
        )
        if folder := QFileDialog.getExistingDirectory(self, title.format(count=len(entries))):
            self._start(self._process.work(Priority.PROJECT, model_tasks.export, entries, Path(folder)))

    def _import(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, _("Import models from a folder")):
            self._start(self._process.work(Priority.PROJECT, model_tasks.import_from, Path(folder)))

    def _start(self, remote: Work[str]) -> None:
        def work(job: Job) -> Iterator[str]:
            try:
                yield from remote(job)
            finally:
                self._process.close()  # converting loads torch, whose memory only ending gives back

        if not self._worker.tasks:
            self._clear_reports()
        self._worker.start(Task(_("Models"), work, self._succeeded, self._ended, self._failed))

    def _clear_reports(self) -> None:
        for each in (self.report, self.problem):
            configured(each, text="", visible=False)

    def _note(self, text: str) -> None:
        _append_line(self.report, text)

    def _ended(self) -> None:
        self.refresh()
        if self._requested and not self._worker.tasks:
            self._requested.clear()
            self.finished_downloads.emit()

    def _succeeded(self, text: str) -> None:
        _append_line(self.report, text)
        if self.isHidden():
            self.told.emit(text)

    def _failed(self, text: str) -> None:
        _append_line(self.problem, text)
        if self.isHidden():
            self.warned.emit(text)
        self._ended()

    def _update_controls(self) -> None:
        selected = self._selected()
        self.download_button.setEnabled(any(map(_can_download, selected)))
        is_any_here = any(each.is_here for each in selected)
        self.verify_button.setEnabled(is_any_here)
        self.free_button.setEnabled(bool(self._freeable()))
        self.remove_button.setEnabled(is_any_here)
        self.export_button.setEnabled(bool(self._exportable()))
        self._show_progress()

    def _progress(self) -> Progress | None:
        tasks = self._worker.tasks
        return (tasks[0].progress or Progress(_("Starting"))) if tasks else None

    def _show_progress(self) -> None:
        """Show how far the first task is, here and in the editor's status bar, and how many more wait."""
        tasks = self._worker.tasks
        for widget in (self.stage, self.progress, self.cancel_button, self.status):
            widget.setVisible(bool(tasks))
        progress = self._progress() or Progress("")
        waiting = f"   (+{len(tasks) - 1})" if len(tasks) > 1 else ""
        self.stage.setText(progress_text(progress) + waiting)
        self.status.setText(progress_text(replace(progress, stage=_("Models"))))
        self.progress.setMaximum(0 if progress.fraction is None else 100)
        self.progress.setValue(round(100 * (progress.fraction or 0)))
        self.progressed.emit()


def _model_list() -> QTreeWidget:
    tree = configured(
        QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True, accessibleName=_("Models")
    )
    tree.setHeaderLabels(status.HEADINGS)
    tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
    tree.header().setStretchLastSection(False)
    tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    for wide in (_PURPOSE_COLUMN, _ID_COLUMN):
        tree.header().setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)
    return tree


def _add_item(tree: QTreeWidget, model: InstallStatus) -> QTreeWidgetItem:
    item = QTreeWidgetItem(tree, model.cells)
    item.setData(0, _STATUS_ROLE, model)
    if model.entry.files:  # a leftover folder gets no tooltip, where its name might be read as rich text
        item.setToolTip(_PURPOSE_COLUMN, model.entry.purpose)
        item.setToolTip(_ID_COLUMN, model.entry.id)
    palette = theme.current()
    colours = {InstallState.DAMAGED: palette.breach, InstallState.READY: palette.accent}
    item.setForeground(_STATE_COLUMN, QColor(colours.get(model.state, palette.muted)))
    return item


def _status_of(item: QTreeWidgetItem) -> InstallStatus:
    model: InstallStatus = item.data(0, _STATUS_ROLE)
    return model


def _is_absent_translator(model: InstallStatus) -> bool:
    return model.entry.is_translator and not model.is_here


def _can_download(model: InstallStatus) -> bool:
    is_complete = model.state is InstallState.READY and model.whole_download
    return bool(model.entry.files) and not is_complete


def _append_line(lines: QLabel, text: str) -> None:
    latest = [*lines.text().splitlines(), text][-_MAX_REPORT_LINES:]
    configured(lines, text="\n".join(latest), visible=True)
