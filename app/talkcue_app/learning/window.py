"""Learns from finished projects in the background, and says what that has gained."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMainWindow,
    QPlainTextEdit,
    QProgressBar,
    QSizePolicy,
)

from talkcue.clients.store import client_names, load_client, save_client
from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.files.io import check_writable
from talkcue.i18n import _, percent, pgettext
from talkcue.recognition.adaptation.links import path_for_adaptation, with_adaptation
from talkcue.system.paths import adaptations_dir
from talkcue_app.background import learning_tasks
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.learning_tasks import Learnt
from talkcue_app.background.progress_text import progress_text
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Task, Worker
from talkcue_app.ui import choosers
from talkcue_app.ui.form import FormLayout
from talkcue_app.ui.status_button import add_status_button
from talkcue_app.ui.widgets import (
    STRETCH,
    button,
    column,
    combo_box,
    configured,
    confirm,
    label,
    row,
    set_options,
    show_report,
)

_PATH = Qt.ItemDataRole.UserRole


class LearningWindow(QDialog):
    """It may be closed while it works. Its parent's status bar then shows the progress."""

    ended = Signal(str)  # what came of it, if the window is closed by then

    def __init__(self, parent: QMainWindow, process: EngineProcess) -> None:
        super().__init__(parent)
        self._process = process
        self.worker = Worker(
            call_on_interface_thread,
            on_change=self._show_progress,
            on_notice=self._show_notice,
            on_failure=self._show_failure,
        )
        self.projects = configured(QListWidget(), accessibleName=_("Projects"), minimumHeight=80)
        # The list gives way to the reports, so that the window stays on a small screen.
        self.projects.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.projects.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.add_button = button(_("&Add projects…"), self._ask_for_projects)
        self.remove_button = button(_("Re&move"), self._remove_selected)
        self.client = combo_box(_("Client"), ())
        self.name = configured(
            QLineEdit(), accessibleName=_("Name"), placeholderText=_("Such as the event or the speaker")
        )
        self.gain = label(bold=True, wrap=True)
        self.details = label(wrap=True)
        self.notices = configured(
            QPlainTextEdit(), readOnly=True, accessibleName=_("Remarks"), fixedHeight=70
        )
        self.problem = label(tone="problem", wrap=True)
        self.stage = label()
        self.progress = configured(QProgressBar(), textVisible=False, accessibleName=_("Progress"))
        self.folder_button = button(_("Show the &folder"), self._show_folder)
        self.run_button = button("", self._start_or_stop, primary=True)
        self.status = add_status_button(parent, self.present)
        self._lay_out()
        self.name.returnPressed.connect(self._start_or_stop)
        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.projects,
            self._remove_selected,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        self._clear_reports()
        self._show_progress()

    def present(self) -> None:
        """Show the window, in front."""
        if not self.worker.tasks:
            clients = [(pgettext("client", "None"), ""), *((name, name) for name in client_names())]
            set_options(self.client, clients, self.client.currentData())
        self.show()
        self.raise_()
        self.activateWindow()

    def add(self, paths: Iterable[Path]) -> None:
        """List these projects, or recordings with transcripts, unless they are listed."""
        for path in paths:
            if path not in self._paths():
                item = QListWidgetItem(f"{path.name}   ·   {path.parent}", self.projects)
                item.setData(_PATH, path)

    def may_stop(self) -> bool:
        """Return whether the work may be stopped. If there is any, the person is asked."""
        question = _("Talkcue is still learning. With the same projects, it can later go on from here.")
        return not self.worker.tasks or confirm(self, question, _("&Quit"))

    def shut_down(self) -> None:
        self.worker.close()

    def _lay_out(self) -> None:
        purpose = _(
            "Talkcue learns names, terms and your usual corrections from the sentences that you have "
            "checked or edited. Choose saved projects of one kind, such as one event or one speaker."
        )
        form = FormLayout()
        form.add(
            _("&Projects"),
            self.projects,
            row(self.projects, column(self.add_button, self.remove_button, STRETCH)),
        )
        form.add(_("Cl&ient"), self.client)
        form.add(_("&Name"), self.name)
        buttons = row(self.folder_button, STRETCH, self.run_button, button(_("Close"), self.hide))
        reports = (self.gain, self.details, self.notices, self.problem, self.stage, self.progress)
        self.setLayout(column(label(purpose, wrap=True), form, *reports, buttons, margin=18, spacing=12))
        self.setWindowTitle(_("Learn from finished projects"))
        self.resize(700, 440)
        self.add_button.setFocus()

    def _paths(self) -> list[Path]:
        return [self.projects.item(at).data(_PATH) for at in range(self.projects.count())]

    def _ask_for_projects(self) -> None:
        self.add(choosers.files_to_open(self, _("Choose finished projects"), choosers.CORRECTED_TALKS))

    def _remove_selected(self) -> None:
        for item in self.projects.selectedItems():
            self.projects.takeItem(self.projects.row(item))

    def _show_folder(self) -> None:
        folder = adaptations_dir(self.client.currentData())
        if folder.is_dir():
            QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
        else:
            show_report(self.problem, _("Nothing has been learnt yet."))

    def _start_or_stop(self) -> None:
        self._clear_reports()
        if self.worker.tasks:
            self.worker.cancel()
            self._show_notice(_("Stopped. With the same projects, it goes on from here."))
            return
        try:
            self._start(self.client.currentData())
        except TalkcueError as error:
            self._show_failure(str(error))

    def _start(self, client: str) -> None:
        if not self._paths():
            raise TalkcueError(_("Add the projects to learn from."))
        output = path_for_adaptation(self.name.text(), client)
        check_writable(output)
        if choosers.may_replace(self, [output]):
            work = self._process.work(Priority.BATCH, learning_tasks.learn, self._paths(), client, output)
            self.run_button.setFocus()  # the fields are about to be disabled
            start_again = partial(self._start, client)
            self.worker.start(
                Task(_("Learning"), work, partial(self._receive, client, output), on_interrupted=start_again)
            )

    def _receive(self, client: str, output: Path, learnt: Learnt) -> None:
        """Show the result, and give it to the client if there is one."""
        lines = list(learnt.details)
        if learnt.is_saved and client:
            save_client(
                replace(load_client(client), adaptation=with_adaptation(Settings(""), output).adaptation)
            )
            lines.append(
                _("New projects for {client} now use “{name}”.").format(client=client, name=output.stem)
            )
        elif learnt.is_saved:
            advice = _("For the next talk of this kind, choose “{name}” under Adaptation.")
            lines.append(advice.format(name=output.stem))
        show_report(self.gain, learnt.gain)
        show_report(self.details, "\n".join(lines))
        if not self.isVisible():
            self.ended.emit(f"{_('Talkcue has finished learning.')} {learnt.gain}")

    def _show_failure(self, problem: str) -> None:
        show_report(self.problem, problem)
        if not self.isVisible():
            self.ended.emit(problem)

    def _show_notice(self, notice: str) -> None:
        self.notices.appendPlainText(notice)
        self.notices.show()

    def _clear_reports(self) -> None:
        self.notices.clear()
        for line in (self.gain, self.details, self.notices, self.problem):
            line.hide()

    def _show_progress(self) -> None:
        task = next(iter(self.worker.tasks), None)
        progress = task.progress if task else None
        fraction = (progress.fraction if progress else None) or 0
        for field in (self.projects, self.add_button, self.remove_button, self.client, self.name):
            field.setEnabled(task is None)
        for sign in (self.stage, self.progress, self.status):
            sign.setVisible(task is not None)
        self.run_button.setText(_("&Stop") if task else _("&Learn"))
        self.stage.setText(progress_text(progress))
        self.progress.setValue(round(100 * fraction))
        self.status.setText(_("Learning: {share}").format(share=percent(fraction, rounds_down=True)))
