"""Checks spelling in the project's languages, with dictionaries that load in the background."""

from collections.abc import Iterator
from functools import partial

from talkcue.document.house_style import Spelling
from talkcue.document.model import Cue, Settings
from talkcue.editing.find_replace import TextMatch
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.languages import name
from talkcue.text.spelling import Speller, open_speller
from talkcue_app.background.worker import Task, Worker
from talkcue_app.editor.state.event_loop import EventLoop
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.signals import Signal

_Spans = tuple[tuple[int, int], ...]


class SpellChecker:
    """Until a language's dictionary has loaded, nothing in it is misspelt. Nor is a known spelling."""

    def __init__(
        self, loop: EventLoop, session: ProjectSession, selection: Selection, messages: Messages
    ) -> None:
        self._messages = messages
        self.changed = Signal[()]()  # other words count as misspelt now
        self._session, self._selection, self._caret = session, selection, selection.caret
        self._spellers: dict[str, Speller | None] = {}
        self._loading: set[str] = set()
        self._settings = session.document.settings
        self._criteria = _criteria_of(self._settings)
        self._last_question: object = None
        self._last_answer: _Spans = ()
        self._loader = Worker(loop.dispatch)
        session.changed.connect(self._follow_settings)
        for language in selection.grid.languages:
            self.speller(language)

    def speller(self, language: str) -> Speller | None:
        """Return the language's speller, or None if it has none or is still loading it."""
        if language not in self._spellers:
            self._spellers[language] = None
            self._loading.add(language)
            load, receive = partial(_load_speller, language), partial(self._receive_speller, language)
            give_up = partial(self._do_without_speller, language)
            self._loader.start(Task(_("Loading a dictionary"), load, receive, on_error=give_up))
        return self._spellers[language]

    def all_spellers(self) -> dict[str, Speller] | None:
        """Return the speller of each language that has one, or None while any is still loading."""
        found = {language: self.speller(language) for language in self._session.document.languages}
        if not self._loading.isdisjoint(found):
            return None
        return {language: speller for language, speller in found.items() if speller}

    def misspelt(self, language: str, text: str) -> _Spans:
        """Return the start and end of each misspelt word in the text."""
        speller = self.speller(language)
        question = (speller, text, self._criteria)
        if question != self._last_question:  # at each key, both the text field and the table ask
            self._last_question = question
            self._last_answer = speller.find_misspellings(text, *self._criteria) if speller else ()
        return self._last_answer

    def suggestions(self, language: str, word: str) -> tuple[str, ...]:
        """Return the words that may have been meant, in the project's spelling."""
        speller, spelling = self.speller(language), self._session.document.settings.house_style.spelling
        return speller.suggestions(word, spelling) if speller else ()

    def misspellings_at_caret(self) -> list[TextMatch]:
        """Return the misspelt words that the caret is in or touches."""
        cue, (caret, _selection_end) = self._selection.cue, self._caret.span
        matches = self._misspellings(cue) if cue else []
        return [match for match in matches if match.start <= caret <= match.end]

    def next_misspelling(self) -> TextMatch | None:
        """Return the first one from the caret on in the current column, going round at the end.

        Raise TalkcueError if the language has no dictionary.
        """
        language, current = self._selection.language, self._selection.cue
        if self.speller(language) is None:
            problem = _("No spelling dictionary for {language} is installed.")
            raise TalkcueError(problem.format(language=name(language)))
        document = self._session.document
        cues = document.cues(language)
        if not cues:
            return None
        here = document.index(current) if current else 0
        start, end = self._caret.span
        for match in self._misspellings(cues[here]):
            if match.end > end or start == end == match.end:
                return match
        others = (*cues[here + 1 :], *cues[: here + 1])
        return next((match for cue in others for match in self._misspellings(cue)), None)

    def add_word(self, language: str, word: str) -> None:
        """Add the word to the person's own dictionary."""
        if speller := self.speller(language):
            speller.add(word)
            self._last_question = None
            self.changed.emit()

    def close(self) -> None:
        self._loader.close()

    def _misspellings(self, cue: Cue) -> list[TextMatch]:
        return [TextMatch(cue, start, end) for start, end in self.misspelt(cue.language, cue.text)]

    def _receive_speller(self, language: str, speller: Speller | None) -> None:
        self._spellers[language] = speller
        self._loading.discard(language)
        if speller and speller.notice:
            self._messages.warn(speller.notice)
        self.changed.emit()

    def _do_without_speller(self, language: str, problem: str) -> None:
        self._messages.warn(problem)
        self._receive_speller(language, None)

    def _follow_settings(self) -> None:
        before, self._settings = self._settings, self._session.document.settings
        if self._settings is not before and (criteria := _criteria_of(self._settings)) != self._criteria:
            self._criteria = criteria
            self.changed.emit()


def _criteria_of(settings: Settings) -> tuple[tuple[str, ...], Spelling]:
    """Return the settings that decide what is misspelt."""
    return settings.known_spellings, settings.house_style.spelling


def _load_speller(language: str, job: Job) -> Iterator[Speller | None]:
    yield open_speller(language)
