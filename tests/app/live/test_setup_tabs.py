from PySide6.QtCore import QObject

from talkcue.live.audience.screen import Screen
from talkcue.live.event_setup import SavedEvent
from talkcue_app.live.audience import Audience
from talkcue_app.live.choices import Choices
from talkcue_app.live.setup_tabs import SetupTabs
from talkcue_app.live.talk_tab import TalkTab


def test_with_little_room_the_tab_scrolls_to_the_checks_report(qtbot):
    choices, screen, owner = Choices(), Screen(), QObject()
    audience = Audience(owner, screen, choices)
    tabs = SetupTabs(SavedEvent(), TalkTab(choices, True), choices, screen, audience)
    qtbot.addWidget(tabs)
    tabs.setFixedHeight(200)
    tabs.show()
    qtbot.waitExposed(tabs)
    report = tabs.event_tab.check_report
    assert report.visibleRegion().isEmpty()
    report.setText("It keeps up.\nWords are final in a second.\nSo are clauses.")
    qtbot.waitUntil(lambda: report.visibleRegion().boundingRect().size() == report.size())
    audience.close()
