"""The editor's window. It makes the parts that outlast a project, and nothing imports it but the launcher."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from talkcue.document.autosave import Autosave
from talkcue.i18n import _
from talkcue_app import preferences
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.editor.commands.file import FileMenu
from talkcue_app.editor.commands.help import HelpMenu
from talkcue_app.editor.commands.menu_bar import MenuBar
from talkcue_app.editor.commands.view import ViewMenu
from talkcue_app.editor.other_windows import OtherWindows
from talkcue_app.editor.project.claim import ProjectClaim
from talkcue_app.editor.project.encodings import Encodings
from talkcue_app.editor.project.exporting import Exporter
from talkcue_app.editor.project.files import FileRouter
from talkcue_app.editor.project.model_offers import ModelOffers
from talkcue_app.editor.project.opening import ProjectOpener
from talkcue_app.editor.project.recordings import RecordingOpener
from talkcue_app.editor.project.sample import SampleOpener
from talkcue_app.editor.project.saving import Saver
from talkcue_app.editor.project.subtitle_files import SubtitleOpener
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.views.banner import Banner
from talkcue_app.editor.views.qt_event_loop import QtEventLoop
from talkcue_app.editor.views.status_bar import StatusBar
from talkcue_app.editor.views.theme_switch import ThemeSwitch
from talkcue_app.editor.views.tool_bar import ToolBar
from talkcue_app.editor.views.workspace import Workspace
from talkcue_app.ui.after_dialogs import AfterDialogs
from talkcue_app.ui.icons import application_icon
from talkcue_app.ui.registry import Registry
from talkcue_app.ui.widgets import column, panel, row

_USUAL_SIZE = QSize(1600, 960)


class EditorWindow(QMainWindow):
    """Menus, a tool bar, a banner and a status bar, around the welcome screen or a project."""

    def __init__(self, process: EngineProcess, other_windows: OtherWindows) -> None:
        super().__init__()
        loop = QtEventLoop(self)
        self.other_windows = other_windows
        self.messages = Messages(loop)
        self.registry = Registry(self, self.messages.warn_briefly, before_action=self._commit_typing)
        self.theme = ThemeSwitch(self, self.registry)
        self._after_dialogs = AfterDialogs(self)
        self._autosave = Autosave(self._warn_from_any_thread)
        self.workspace = Workspace(self.registry, self.messages, process, self._autosave)
        file_menu = self._set_up_files(process)
        self.model_offers = ModelOffers(self.workspace, self.messages, other_windows)
        view_menu = ViewMenu(self.messages, self.theme, other_windows, self.model_offers)
        help_menu = HelpMenu(self, self.registry)
        self._menu_bar = MenuBar(
            self.registry, self.workspace, self.messages, file_menu, view_menu, help_menu
        )
        self.banner = Banner(self.messages, self.registry)
        self.status_bar = StatusBar(self.messages, self.registry)
        self._tool_bar = ToolBar(self.registry)
        self._lay_out()
        self._restore_geometry()

        self._bars_timer = loop.timer(self._refresh_bars)
        self.workspace.changed.connect(self._follow_project)
        self.workspace.switched.connect(self._refresh)
        self.registry.apply_keys_and_icons()
        self._refresh()
        self.workspace.welcome.setFocus()

    def open_talk(self, path: Path) -> None:
        """Come forward with the project, or the plain recording, of a live talk that has just ended."""
        self._after_dialogs.call(partial(self._show_talk, path))

    def open_for_system(self, path: Path) -> None:
        """Open a file that the system hands over, as macOS does for a double click on it."""
        self._after_dialogs.call(partial(self.files.open, path))

    def follow_downloads(self) -> None:
        """Go on with whatever waited for the model manager's downloads, which have ended."""
        self.model_offers.resume_work()
        if self._sample.can_return:  # Returning clears the banner, so freeing is offered after recognition.
            self._sample.offer_return()
        else:
            self.model_offers.offer_to_free()

    def shut_down(self, *, keep_unsaved: bool) -> None:
        """Stop all threads and the engine. With `keep_unsaved`, the next start offers to recover the work."""
        self._after_dialogs.cancel()
        self.workspace.close_project()
        self._recordings.close()
        self.saver.close()
        self.other_windows.close()
        if not keep_unsaved:
            self._autosave.clear()
        self._autosave.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        drop = partial(self.registry.perform, _("Open"), partial(self.files.drop, paths))
        QTimer.singleShot(0, self, drop)  # later, or a dialog would hold up the source of the drag

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.other_windows.may_quit() and self.saver.may_close_project()):
            event.ignore()
            return
        preferences.remember("geometry", bytes(self.saveGeometry().toBase64().data()).decode())
        self.hide()
        if self.other_windows.is_live_open:
            self.workspace.show_welcome()  # the window comes back when the talk is stopped
        else:
            self.shut_down(keep_unsaved=False)

    @property
    def _session(self) -> ProjectSession | None:
        project = self.workspace.project
        return project.session if project else None

    def _show_talk(self, path: Path) -> None:
        self.show()
        self.activateWindow()
        self.files.open(path)
        self.messages.tell(_("The talk's files are in {parent}").format(parent=path.parent))
        if self._session and self._session.path == path:
            advice = _("These words were recognised live, with less to go on than a file gives.")
            self.messages.offer(advice, "file.again")

    def _commit_typing(self) -> None:
        """The registry calls this before everything that a person asks for."""
        if self._session:
            self._session.commit_typing()

    def _warn_from_any_thread(self, text: str) -> None:
        call_on_interface_thread(partial(self.messages.warn, text))

    def _set_up_files(self, process: EngineProcess) -> FileMenu:
        """Make the objects that open, save and export, and return the menu that leads to them."""
        workspace, messages = self.workspace, self.messages
        claim, encodings = ProjectClaim(messages), Encodings(workspace, messages)
        self.saver = saver = Saver(workspace, messages, claim)
        self.projects = projects = ProjectOpener(workspace, messages, saver, claim, self._autosave)
        subtitles = SubtitleOpener(workspace, messages, saver, encodings)
        self._recordings = recordings = RecordingOpener(workspace, messages, saver, process, subtitles)
        add_to_batch = self.other_windows.add_to_batch
        self.files = files = FileRouter(workspace, messages, projects, recordings, subtitles, add_to_batch)
        encodings.changed.connect(self.registry.refresh)
        welcome = workspace.welcome
        welcome.open_requested.connect(files.open)
        welcome.recover_requested.connect(projects.recover)
        welcome.discard_requested.connect(projects.discard)
        welcome.download_requested.connect(lambda plan: self.other_windows.download_models(plan.lacking))
        self._sample = SampleOpener(workspace, messages, saver, projects, self.other_windows)
        exporter = Exporter(workspace, messages, process)
        return FileMenu(
            workspace,
            messages,
            self.other_windows,
            files,
            saver,
            recordings,
            subtitles,
            encodings,
            exporter,
            self._sample,
        )

    def _lay_out(self) -> None:
        banner_row = row(self.banner)
        banner_row.setContentsMargins(8, 0, 8, 0)
        self.setCentralWidget(panel(column(banner_row, self.workspace, spacing=4)))
        self.addToolBar(self._tool_bar)
        self.setStatusBar(self.status_bar)
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def _restore_geometry(self) -> None:
        """Be as at the last closing or, the first time, of the usual size if the screen has room for it."""
        if not self.restoreGeometry(QByteArray.fromBase64(preferences.text("geometry").encode())):
            self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize()))
            if self.size() != _USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _refresh(self) -> None:
        self.registry.refresh()
        self._refresh_bars()

    def _follow_project(self) -> None:
        self.registry.refresh()  # now, since the next key may already be waiting
        self._bars_timer.start()

    def _refresh_bars(self) -> None:
        project, session = self.workspace.project, self._session
        self._tool_bar.show_selection(project.selection if project else None)
        self.status_bar.show_project(project)
        self.setWindowTitle(f"{session.name}[*] – Talkcue" if session else "Talkcue")  # untranslated
        is_modified = session is not None and session.unsaved
        if is_modified != self.isWindowModified():
            self.setWindowModified(is_modified)  # a round trip to the window system
