"""The tabs in which one event is set up."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget, QTabBar, QWidget

from talkcue.i18n import _
from talkcue.live.audience.screen import Screen
from talkcue.live.event_setup import SavedEvent
from talkcue_app.live.audience import Audience
from talkcue_app.live.choices import Choices
from talkcue_app.live.event_tab import EventTab
from talkcue_app.live.mask_tab import MaskTab
from talkcue_app.live.page_tab import PageTab
from talkcue_app.live.screen_tab import ScreenTab
from talkcue_app.live.talk_tab import TalkTab
from talkcue_app.ui.widgets import STRETCH, column, configured, panel

_WIDTH_PX = 500


class SetupTabs(QWidget):
    """Gives the screen the event's look and masks. Its owner must call `page.stop`.

    For another event there are other tabs, which take over `talk`.
    """

    def __init__(
        self, event: SavedEvent, talk: TalkTab, choices: Choices, screen: Screen, audience: Audience
    ) -> None:
        super().__init__()
        screen.style = event.setup.look
        self.event_tab = EventTab(event)
        self.screen_tab = ScreenTab(choices, event, screen, audience)
        self.page = PageTab(event, screen)
        self.masks = MaskTab(event, screen)
        self.bar = configured(QTabBar(), drawBase=False, expanding=False)
        self._event_area = _scrolling(self.event_tab)
        pages = QStackedWidget()
        for title, page in (
            (_("Event"), self._event_area),
            (_("Talk"), _scrolling(talk)),
            (_("Screen"), _scrolling(self.screen_tab)),
            (_("Caption page"), _scrolling(self.page)),
            (_("Masked words"), self.masks),
        ):
            self.bar.addTab(title)
            pages.addWidget(page)
        self._event_area.verticalScrollBar().rangeChanged.connect(self._reveal_check_report)
        self._revealed_report = ""
        self.bar.currentChanged.connect(pages.setCurrentIndex)
        self.event_tab.languages_changed.connect(self.screen_tab.list_translations)
        self.setLayout(column(self.bar, pages, spacing=0))
        self.setFixedWidth(max(_WIDTH_PX, self.minimumSizeHint().width()))

    def _reveal_check_report(self) -> None:
        """Scroll to a report that has made the tab longer."""
        report, bar = self.event_tab.check_report.text(), self._event_area.verticalScrollBar()
        if report and report != self._revealed_report:
            bar.setValue(bar.maximum())
        self._revealed_report = report


def _scrolling(page: QWidget) -> QScrollArea:
    """Return the page in an area that scrolls if a long banner leaves it too little room."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel(column(page, STRETCH)))
    area.setMinimumWidth(page.minimumSizeHint().width())
    return area
