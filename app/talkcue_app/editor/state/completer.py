"""Offers the next words of a translation as it is typed."""

from functools import partial
from typing import NamedTuple

from talkcue.document.model import Cue
from talkcue.editing.translation.completion import translation_context, trim_completion
from talkcue_app.background import editor_tasks
from talkcue_app.background.editor_tasks import SuggestionModel
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.state.suggestion_client import SuggestionClient, can_suggest
from talkcue_app.signals import Signal


class _CueText(NamedTuple):
    cue: int
    text: str


class Completer:
    """Asks the model to go on from what is typed, whenever the caret is at the end of a translated cue."""

    def __init__(
        self, session: ProjectSession, selection: Selection, client: SuggestionClient, process: EngineProcess
    ) -> None:
        self.is_on = True
        self.offered = Signal[str]()  # the text to follow the caret, or "" for none
        self._session, self._selection, self._caret = session, selection, selection.caret
        self._client, self._process = client, process
        self._wanted: _CueText | None = None  # what awaits a completion
        self._completed: _CueText | None = None  # the last text that was offered, whole
        selection.typed.connect(self._complete)
        selection.moved.connect(self.dismiss)
        session.changed.connect(self._dismiss_if_forbidden)

    def switch(self, *, on: bool) -> None:
        self.is_on = on
        self.dismiss()

    def dismiss(self) -> None:
        """Withdraw the offer, and ignore any answer that is on its way."""
        self._wanted = self._completed = None
        self.offered.emit("")

    def _dismiss_if_forbidden(self) -> None:
        if self._wanted and not can_suggest(self._session.document.settings, self._selection.language):
            self.dismiss()

    def _complete(self) -> None:
        cue, settings = self._selection.cue, self._session.document.settings
        if not (self.is_on and cue and self._caret.is_at_end and can_suggest(settings, cue.language)):
            self._wanted = None
            return
        self._wanted = _CueText(cue.id, self._caret.text)
        if rest := self._rest_of_last_offer(cue):
            self.offered.emit(rest)
        else:
            self._ask(settings.language, cue)

    def _rest_of_last_offer(self, cue: Cue) -> str:
        """Return what is left of the last offer, if the person is typing just that."""
        completed, typed = self._completed, self._typed_line()
        if completed and completed.cue == cue.id and completed.text.startswith(typed):
            return completed.text.removeprefix(typed)
        return ""

    def _ask(self, source: str, cue: Cue) -> None:
        context, typed = translation_context(self._session.document, cue), self._typed_line()
        if not context.source:
            return
        needs_space = context.earlier and (not cue.words or cue.words[0].spacing)
        start = f"{context.earlier} {typed}" if needs_space else context.earlier + typed
        model = SuggestionModel(source, cue.language)
        work = self._process.work(Priority.INTERACTIVE, editor_tasks.completion, model, context.source, start)
        self._client.ask(work, partial(self._receive, _CueText(cue.id, typed), context.later))

    def _receive(self, asked: _CueText, later: str, answer: tuple[str, bool] | None) -> None:
        """Offer the answer if it agrees with whatever has been typed since the question."""
        is_wanted = self._wanted == (asked.cue, self._caret.text) and self._caret.is_at_end
        if not (answer and is_wanted):
            return
        completion, ends_sentence = answer
        whole = asked.text + trim_completion(completion, later, finished=ends_sentence)
        typed = self._typed_line()
        if whole.startswith(typed) and typed.startswith(asked.text):
            self._completed = _CueText(asked.cue, whole)
            self.offered.emit(whole.removeprefix(typed))

    def _typed_line(self) -> str:
        return self._caret.text.replace("\n", " ")
