"""What the window shows while no project is open."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QDateTime, QEvent, QLocale, QSize, Qt, Signal
from PySide6.QtWidgets import QLabel, QLayout, QListWidget, QListWidgetItem, QToolButton, QWidget

from talkcue import i18n
from talkcue.document.autosave import Recovery, recoverable
from talkcue.i18n import _
from talkcue.job import Progress
from talkcue.models.catalogue import ModelTask, entries
from talkcue.models.plan import DownloadPlan, plan_to_recognise
from talkcue.models.status import is_at_hand
from talkcue_app import preferences
from talkcue_app.background.progress_text import progress_text
from talkcue_app.ui import theme
from talkcue_app.ui.icons import application_icon, icon
from talkcue_app.ui.registry import Registry
from talkcue_app.ui.widgets import STRETCH, button, column, configured, label, panel, row, scaled_font

_PAGE_WIDTH = 620
_MOST_RECOVERIES = 3


class _WayToStart(NamedTuple):
    command: str
    icon: str
    title: str


_WAYS_TO_START = (
    _WayToStart("file.open", "open", _("Open a file")),
    _WayToStart("file.live", "live", _("Live captions")),
    _WayToStart("file.record", "record", _("Record")),
    _WayToStart("file.sample", "sample", _("Try the sample")),
)


def _first_run_plan() -> DownloadPlan:
    """Return what most talks need, or nothing once any speech model is here."""
    if any(is_at_hand(entry) for entry in entries().values() if ModelTask.RECOGNITION in entry.tasks):
        return DownloadPlan()
    return DownloadPlan(plan_to_recognise("").rankings)


class Welcome(QWidget):
    """Offers the ways to start, any unsaved work that a crash left, and the recent projects."""

    open_requested = Signal(Path)
    recover_requested = Signal(Recovery)
    discard_requested = Signal(Recovery)
    download_requested = Signal(DownloadPlan)

    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self._registry = registry
        self._tiles = {way.icon: self._tile(way) for way in _WAYS_TO_START}
        self._download: Progress | None = None
        self.outlook = label(wrap=True)
        self.download_button = button(_("&Download now"), self._ask_for_download, primary=True)
        buttons = column(self.download_button, button(_("Models…"), partial(self._run, "help.models")))
        first_run = row(self.outlook, buttons, margin=12, spacing=12)
        first_run.setStretch(0, 1)
        self._first_run = panel(first_run, "card")
        self._recoveries = column()
        self._recent_title = label(_("Recent projects"), bold=True)
        self.recent = configured(
            QListWidget(), accessibleName=_("Recent projects"), textElideMode=Qt.TextElideMode.ElideMiddle
        )
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.itemActivated.connect(self._open_recent)
        self.recent.itemClicked.connect(self._open_recent)
        self._lay_out()
        self.setFocusProxy(self._tiles["open"])
        self.refresh()

    def refresh(self) -> None:
        self._colour_icons()
        self.show_outlook()
        self._list_recent_projects()
        self._list_recoveries()

    def show_outlook(self) -> None:
        """Say what has to be downloaded before a talk can be subtitled, or how far that has come."""
        if self._download:
            text = f"{progress_text(self._download)}\n" + _("You can try the sample meanwhile.")
        elif text := _first_run_plan().text:
            text += " " + _("The sample needs no download.")
        self.outlook.setText(text)
        self.download_button.setVisible(self._download is None)
        self._first_run.setVisible(bool(text))

    def show_download(self, progress: Progress | None) -> None:
        """Show how far the model manager's downloads have come, or that there are none."""
        if progress != self._download:
            self._download = progress
            self.show_outlook()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self._colour_icons()

    def _lay_out(self) -> None:
        hint = _("Or drop a video, a recording, a subtitle file or a project on this window.")
        parts = column(
            self._heading(),
            row(*self._tiles.values(), spacing=12),
            label(hint, tone="muted"),
            self._first_run,
            self._recoveries,
            column(self._recent_title, self.recent),
            spacing=20,
        )
        page = panel(parts)
        page.setFixedWidth(_PAGE_WIDTH)
        self.setLayout(column(STRETCH, row(STRETCH, page, STRETCH), STRETCH))

    def _heading(self) -> QLayout:
        logo = QLabel(pixmap=application_icon().pixmap(QSize(64, 64), self.devicePixelRatioF()))
        words = column(
            label("Talkcue", scale=2.2, bold=True),
            label(
                _("Subtitle a talk in another language. Your recordings stay on this computer."), tone="muted"
            ),
            spacing=0,
        )
        return row(logo, words, STRETCH, spacing=16)

    def _tile(self, way: _WayToStart) -> QToolButton:
        tile = configured(QToolButton(), text=way.title, iconSize=QSize(40, 40))
        tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tile.setFont(scaled_font(tile.font(), 1.1))
        tile.setProperty("tile", True)
        tile.setFixedSize(146, 116)
        tile.clicked.connect(lambda: self._run(way.command))
        return tile

    def _ask_for_download(self) -> None:
        self._tiles["sample"].setFocus()  # since the button is about to go
        self.download_requested.emit(_first_run_plan())

    def _run(self, command: str) -> None:
        self._registry[command].trigger()

    def _colour_icons(self) -> None:
        for symbol, tile in self._tiles.items():
            tile.setIcon(icon(symbol, theme.current().accent))

    def _list_recent_projects(self) -> None:
        self.recent.clear()
        for path in preferences.recent_projects():
            item = QListWidgetItem(f"{path.stem}   ·   {path.parent}", self.recent)
            item.setData(Qt.ItemDataRole.UserRole, path)
        count = self.recent.count()
        self.recent.setFixedHeight(count * self.recent.sizeHintForRow(0) + 6)
        self._recent_title.setVisible(count > 0)
        self.recent.setVisible(count > 0)

    def _open_recent(self, item: QListWidgetItem) -> None:
        if self.isVisible():  # some desktops report one click as both signals
            self.open_requested.emit(item.data(Qt.ItemDataRole.UserRole))

    def _list_recoveries(self) -> None:
        while item := self._recoveries.takeAt(0):
            if old_banner := item.widget():
                old_banner.deleteLater()
        for recovery in recoverable()[:_MOST_RECOVERIES]:
            self._recoveries.addWidget(self._recovery_banner(recovery))

    def _recovery_banner(self, recovery: Recovery) -> QWidget:
        moment = QDateTime.fromSecsSinceEpoch(int(recovery.modified.timestamp()))
        time = QLocale(i18n.language()).toString(moment, "dd MMMM, HH:mm")
        text = _("Unsaved work on “{title}”, from {time}").format(title=recovery.title, time=time)
        line = row(
            label(text, wrap=True),
            button(_("Recover"), partial(self.recover_requested.emit, recovery), primary=True),
            button(_("Discard"), partial(self.discard_requested.emit, recovery)),
            margin=8,
        )
        line.setStretch(0, 1)
        return panel(line, "banner")
