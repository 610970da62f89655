"""Keeps the talk's names and the offers to spread a correction, and settles them as a person says."""

from collections.abc import Sequence

from talkcue.editing.find_replace import Correction, last_correction
from talkcue.editing.history import UndoStep
from talkcue.i18n import _, ngettext, number
from talkcue.review.name_list import NameEntry, NamePlace, name_entries, offers, settle_entry
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.state.term_suggestions import TermSuggestions
from talkcue_app.signals import Signal


class NameList:
    """`offers` follows the review queue, so it lags a little behind the document."""

    def __init__(
        self, session: ProjectSession, selection: Selection, terms: TermSuggestions, messages: Messages
    ) -> None:
        self.offers: list[NameEntry] = []
        self.changed = Signal[()]()
        self._session, self._selection, self._terms, self._messages = session, selection, terms, messages
        self._answered: Correction | None = None  # the correction whose offer the person has dealt with
        self._step_looked_at: UndoStep | None = None
        session.queue_changed.connect(self._follow_steps)
        terms.changed.connect(self._refresh)

    @property
    def notable_offers(self) -> list[NameEntry]:
        return [each for each in self.offers if each.is_notable]

    def entries(self) -> list[NameEntry]:
        """Return the offers, and then the names."""
        return [*self.offers, *name_entries(self._session.document, self._session.queue.names)]

    def catch_up(self) -> None:
        """Take in every change so far."""
        self._session.current_queue()
        self._refresh()

    def settle(self, entry: NameEntry, places: Sequence[NamePlace], spelling: str, *, as_term: bool) -> None:
        """Write the spelling at those places, as one undo step. An offer's other places are declined."""
        self._selection.edit(
            _("Spell a name"),
            lambda document: settle_entry(document, entry, places, spelling, as_term=as_term),
        )
        self._terms.decline(
            each.suggestion for each in entry.places if each.suggestion and each not in places
        )
        if entry.is_offer:
            self._answered = last_correction(self._session.history)
        report = ngettext("Settled {count} place.", "Settled {count} places.", len(places))
        self._messages.tell(report.format(count=number(len(places))))
        self.catch_up()

    def decline_offers(self) -> None:
        self._answered = last_correction(self._session.history)
        self._terms.decline(self._terms.suggestions)
        self._refresh()

    def _follow_steps(self) -> None:
        """A worker's changes make no new offer, so a long talk is not searched again after each."""
        last_step = next(reversed(self._session.history.done), None)
        if not self._session.is_typing and last_step is not self._step_looked_at:
            self._step_looked_at = last_step
            self._refresh()

    def _refresh(self) -> None:
        correction = last_correction(self._session.history)
        unanswered = None if correction == self._answered else correction
        self.offers = offers(self._session.document, unanswered, self._terms.suggestions)
        self.changed.emit()
