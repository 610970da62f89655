"""A line under the cues that says when a spelling may belong at more places. It never takes the keyboard."""

from PySide6.QtWidgets import QFrame, QSizePolicy

from talkcue.i18n import _, ngettext, number
from talkcue_app.editor.state.name_list import NameList
from talkcue_app.editor.state.reviewer import Reviewer
from talkcue_app.editor.views.names_panel import NamesPanel
from talkcue_app.ui.registry import Registry
from talkcue_app.ui.widgets import button, icon_button, label, row, without_keyboard

_MOST_NAMED = 3


class OfferBar(QFrame):
    def __init__(self, names: NameList, reviewer: Reviewer, panel: NamesPanel, registry: Registry) -> None:
        super().__init__()
        self._names, self._reviewer, self._panel, self._registry = names, reviewer, panel, registry
        self.text = label()
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._review = button("", registry["review.everywhere"].trigger)
        decline = icon_button("close", _("Decline the suggestions"), names.decline_offers)
        without_keyboard(self._review, decline)
        line = row(self.text, self._review, decline, margin=4)
        line.setStretch(0, 1)
        self.setLayout(line)
        self.setProperty("card", True)
        self.setContentsMargins(8, 0, 0, 0)
        self.hide()
        for signal in (names.changed, reviewer.arrived, panel.toggled):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        """Stay away while the Names panel shows the offers, or while a name's stop is about to spread one."""
        is_wanted = self._panel.isHidden() and not self._reviewer.is_at_name
        self.setVisible(is_wanted and bool(self._names.notable_offers))
        self.text.setText(self._summary())
        self._review.setText("   ".join([_("Review…"), self._registry.keys("review.everywhere")]).strip())

    def _summary(self) -> str:
        offers = self._names.notable_offers
        count = sum(len(each.places) for each in offers)
        spellings = [each.spelling for each in offers if each.spelling]
        if not spellings:
            message = ngettext("{count} change is suggested.", "{count} changes are suggested.", count)
            return message.format(count=number(count))
        if len(spellings) > _MOST_NAMED:
            spellings[_MOST_NAMED:] = ["…"]
        message = ngettext(
            "{count} more place may need: {names}", "{count} more places may need: {names}", count
        )
        return message.format(count=number(count), names=", ".join(spellings))
