"""The menu with which a person narrows the review queue to some languages and one kind of stop."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from talkcue.document.model import Settings
from talkcue.i18n import _, number
from talkcue.languages import title
from talkcue.review.filters import ALL_LANGUAGES, TRANSLATIONS, StopFilter
from talkcue.review.queue import without_repeats
from talkcue_app.editor.state.reviewer import Reviewer
from talkcue_app.editor.state.session import ProjectSession


class FilterMenu(QMenu):
    """Each line says how many stops there would be."""

    def __init__(self, parent: QWidget, session: ProjectSession, reviewer: Reviewer) -> None:
        super().__init__(parent)
        self._session, self._reviewer = session, reviewer
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        document, chosen = self._session.document, self._reviewer.filter
        stops = self._session.current_queue().stops
        for language, text in _language_titles(document.settings).items():
            self._add(text, replace(chosen, language=language), language == chosen.language_in(document))
        self.addSeparator()
        kinds = {stop.reason: stop.title for stop in sorted(stops, key=lambda stop: stop.reason.value)}
        self._add(_("All kinds"), replace(chosen, reason=None), chosen.reason is None)
        for reason, text in kinds.items():
            self._add(text, replace(chosen, reason=reason), reason is chosen.reason)

    def _add(self, text: str, choice: StopFilter, is_chosen: bool) -> None:
        count = len(without_repeats(choice.apply(self._session.queue.stops, self._session.document)))
        action = self.addAction(f"{text}\t{number(count)}", partial(self._reviewer.set_filter, choice))
        action.setCheckable(True)
        action.setChecked(is_chosen)


def _language_titles(settings: Settings) -> dict[str, str]:
    """Return what each of the filter's choices of language is called."""
    titles = {ALL_LANGUAGES: _("All languages")}
    if settings.targets:
        titles[TRANSLATIONS] = _("Translations")
        titles |= {language: title(language) for language in (settings.language, *settings.targets)}
    return titles
