"""Searches the talk in the background for the terms that a person has corrected or put in the glossary."""

from collections.abc import Iterable, Sequence

from talkcue.document.suggestion import LearnedTerm, WordSuggestion
from talkcue.editing.recognition.suggestions import CorrectionTracker, locate_suggestion
from talkcue.glossary.model import Glossary
from talkcue.i18n import _
from talkcue_app.background import editor_tasks
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Task, Worker
from talkcue_app.editor.state.background_work import BackgroundWork, Lane
from talkcue_app.editor.state.event_loop import EventLoop
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.signals import Signal


class TermSuggestions:
    """Holds the changes to the source that wait for the person's yes or no. It makes none by itself."""

    def __init__(
        self,
        loop: EventLoop,
        session: ProjectSession,
        background: BackgroundWork,
        process: EngineProcess,
        messages: Messages,
    ) -> None:
        self.suggestions: list[WordSuggestion] = []  # in order of time
        self.changed = Signal[()]()
        self._session, self._background = session, background
        self._process, self._messages = process, messages
        self._worker = Worker(loop.dispatch, on_failure=messages.warn_briefly)
        self._corrections = CorrectionTracker()
        self._first_settings = self._settings = session.document.settings
        self._added_to_glossary: set[LearnedTerm] = set()
        self._learned: set[LearnedTerm] = set()  # from the glossary's additions and from corrections
        self._searched: set[LearnedTerm] = set()
        self._declined: set[tuple[int, str]] = set()
        self._was_recognised = session.document.recognised.finished
        self._is_reconsidering_due = False  # once recognition has finished
        session.settled.connect(self._follow)

    @property
    def busy(self) -> bool:
        return bool(self._worker.tasks)

    @property
    def can_search(self) -> bool:
        """Whether the words are the recogniser's, and it is free."""
        return bool(self._session.document.recognised.model) and not self._background.is_recognising

    @property
    def can_reconsider(self) -> bool:
        """Whether there is a recording whose words are the recogniser's, or will be."""
        is_recognised = bool(self._session.document.recognised.model) or self._background.is_recognising
        return is_recognised and self._session.media is not None

    def search_for_all_terms(self) -> None:
        """Search for every term of the glossary and the context. What was declined is offered again."""
        self._declined.clear()
        work = self._process.work(Priority.PROJECT, editor_tasks.suggest_terms, self._session.document, None)
        self._background.start(Lane.RECOGNITION, Task(_("Searching for terms"), work, self._receive_answer))

    def reconsider(self) -> None:
        """Recognise the talk again with the present settings, as soon as it has been recognised once."""
        document = self._session.document
        self._is_reconsidering_due = not document.recognised.finished
        if document.recognised.finished:
            work = self._process.work(Priority.PROJECT, editor_tasks.reconsider, document)
            self._background.start(Lane.RECOGNITION, Task(_("Recognising again"), work, self._receive_answer))

    def decline(self, suggestions: Iterable[WordSuggestion]) -> None:
        self._declined.update(map(_identity, suggestions))
        self._publish(self.suggestions)

    def cancel(self) -> None:
        """Stop for good, without waiting for the thread."""
        self._session.settled.disconnect(self._follow)
        self._worker.cancel()

    def close(self) -> None:
        self._worker.close()

    def _follow(self) -> None:
        self._update_learned_terms()
        document = self._session.document
        if self._was_recognised != document.recognised.finished:
            self._was_recognised = document.recognised.finished
            self._searched = set()  # words have come that no search has seen
            if self._is_reconsidering_due:
                self.reconsider()
        unsearched = self._learned - self._searched
        if unsearched and document.recognised.model and not self.busy:
            self._searched |= unsearched
            work = self._process.work(
                Priority.PROJECT, editor_tasks.suggest_terms, document, tuple(unsearched)
            )
            self._worker.start(Task(_("Searching for terms"), work, self._receive_found, self._follow))

    def _update_learned_terms(self) -> None:
        """Learn what is new, and withdraw the suggestions of terms that an undo has taken back."""
        settings = self._session.document.settings
        if settings is not self._settings:
            self._settings = settings
            self._added_to_glossary = _added_terms(Glossary.of(self._first_settings), Glossary.of(settings))
        before = self._learned
        self._learned = self._corrections.learned_terms(self._session.history) | self._added_to_glossary
        self._searched &= self._learned
        withdrawn = _spellings(before) - _spellings(self._learned)
        self._publish([each for each in self.suggestions if each.term not in withdrawn])

    def _receive_found(self, found: Sequence[WordSuggestion]) -> None:
        """Take what a search that nobody asked for has found, for the terms that are still wanted."""
        wanted = _spellings(self._learned)
        self._publish([*self.suggestions, *(each for each in found if each.term in wanted)])

    def _receive_answer(self, found: Sequence[WordSuggestion]) -> None:
        self._publish([*self.suggestions, *found])
        if not self.suggestions:
            self._messages.tell(_("There is nothing to suggest."))

    def _publish(self, suggestions: Sequence[WordSuggestion]) -> None:
        """Of the suggestions that still apply, keep the likeliest for each word."""
        kept: list[WordSuggestion] = []
        taken_words: set[int] = set()
        for suggestion in sorted(suggestions, key=lambda each: -each.probability):
            words = [word.id for word in suggestion.words]
            is_open = _identity(suggestion) not in self._declined and taken_words.isdisjoint(words)
            if is_open and locate_suggestion(self._session.document, suggestion):
                kept.append(suggestion)
                taken_words.update(words)
        kept.sort(key=lambda each: each.words[0].start_ms or 0)
        if kept != self.suggestions:
            self.suggestions = kept
            self.changed.emit()


def _identity(suggestion: WordSuggestion) -> tuple[int, str]:
    """Return what is the same when a later search makes the suggestion again."""
    return suggestion.words[0].id, suggestion.text


def _spellings(terms: Iterable[LearnedTerm]) -> set[str]:
    return {each.term for each in terms}


def _added_terms(before: Glossary, now: Glossary) -> set[LearnedTerm]:
    """Return the terms that are new, or that have a new pronunciation."""
    terms = set(now.terms) - set(before.terms)
    pronunciations = set(now.sounds) - set(before.sounds)
    return {*map(LearnedTerm, terms), *(LearnedTerm(each.term, each.text, True) for each in pronunciations)}
