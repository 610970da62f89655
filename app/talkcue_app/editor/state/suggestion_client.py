"""Questions to the translation model while a person waits for the answer."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.language_tags import same_language
from talkcue.languages import name
from talkcue.models.language_models import chosen_language_model
from talkcue.models.translation_routes import has_model
from talkcue_app.background.progress_text import progress_text
from talkcue_app.background.worker import Task, Work, Worker
from talkcue_app.editor.state.event_loop import EventLoop
from talkcue_app.signals import Signal

_Answer = TypeVar("_Answer")


def can_suggest(settings: Settings, language: str) -> bool:
    """Return whether a model can and may suggest wordings in one of the project's languages."""
    pair = settings.language, language
    return settings.allows_machine_translation(language) and (
        _has_local_model(*pair) or _has_chosen_model(*pair)
    )


def no_translator_error(settings: Settings, language: str) -> TalkcueError:
    """Return the error that says why no model translates into the language."""
    if settings.allows_machine_translation(language):
        problem = _("There is no translation model for {language}.")
    else:
        problem = _("This project uses no machine translation for {language}.")
    return TalkcueError(problem.format(language=name(language)))


@cache  # because it is asked at every key
def _has_local_model(source: str, target: str) -> bool:
    """Return whether the catalogue has a model for the pair. A server makes no suggestions."""
    return has_model(source, target)


def _has_chosen_model(source: str, target: str) -> bool:
    chosen = chosen_language_model()
    return chosen is not None and not same_language(source, target) and chosen.knows(source, target)


class SuggestionClient:
    """Asks one question at a time. Of those that come meanwhile, only the latest is asked."""

    def __init__(self, loop: EventLoop) -> None:
        self.changed = Signal[()]()
        self._worker = Worker(loop.dispatch, on_change=self.changed.emit)
        self._waiting: Task[Any] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._worker.tasks)

    @property
    def stage(self) -> str:
        """What holds the answer up, such as a download. It is empty if nothing does."""
        progress = self._worker.tasks[0].progress if self.busy else None
        return progress_text(progress) if progress else ""

    def ask(
        self,
        question: Work[_Answer],
        on_answer: Callable[[_Answer], object],
        on_error: Callable[[str], object] = lambda problem: None,
    ) -> None:
        def fail(problem: str) -> None:
            on_error(problem)
            self._ask_next()

        self._waiting = Task(_("Suggesting"), question, on_answer, on_done=self._ask_next, on_error=fail)
        self._ask_next()

    def cancel(self) -> None:
        self._waiting = None
        self._worker.cancel()

    def close(self) -> None:
        self._worker.close()

    def _ask_next(self) -> None:
        if self._waiting and not self.busy:
            task, self._waiting = self._waiting, None
            self._worker.start(task)
