"""Keeps the engine working on whatever the open project lacks: language, words, translations and checks."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from functools import partial
from typing import Any

from talkcue.document.model import Document
from talkcue.document.patch import Patch
from talkcue.editing.recognition.spoken_language import main_language, set_spoken_language
from talkcue.editing.translation.pending import PendingTranslations
from talkcue.i18n import _
from talkcue.job import Progress
from talkcue.language_tags import base_language
from talkcue.languages import name
from talkcue.models.language_models import chosen_language_model
from talkcue.pipeline import targets_of
from talkcue.translate.backends.server.config import server_in_use
from talkcue_app.background import editor_tasks
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Task, Worker
from talkcue_app.editor.state.content_checks import ContentChecks
from talkcue_app.editor.state.event_loop import EventLoop
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.signals import Signal

_SENTENCES_PER_TASK = 8  # few, so that an edited sentence never waits long for its turn


class Lane(Enum):
    """A kind of work, of which one task runs at a time. Besides these, each translation has a lane."""

    FILES = auto()
    RECOGNITION = auto()


class BackgroundWork:
    """Starts what is needed whenever the document settles. Work that fails or is cancelled stays halted
    until `resume`. Other work that the person should see and be able to cancel is given to `start`.
    """

    def __init__(
        self, loop: EventLoop, session: ProjectSession, process: EngineProcess, messages: Messages
    ) -> None:
        self.server = server_in_use()
        self._language_model = chosen_language_model()
        self.changed = Signal[()]()
        self._session, self._process, self._messages = session, process, messages
        given_notices: set[str] = set()  # once for the project, however many tasks use a model
        new_worker = partial(
            Worker,
            loop.dispatch,
            on_notice=messages.notify,
            on_failure=messages.warn,
            given_notices=given_notices,
        )
        self._workers = {lane: new_worker(on_change=self.changed.emit) for lane in Lane}
        self._translators: dict[str, Worker] = defaultdict(
            partial(new_worker, on_change=self._follow_translation)
        )
        new_checker = partial(new_worker, on_change=self._follow_checks)
        self.checks = ContentChecks(session, process, messages, new_checker)
        self._is_recognition_halted = False
        self._has_recognition_failed = False  # as opposed to being halted by the person
        self._halted_languages: set[str] = set()
        self._failed_languages: set[str] = set()  # likewise
        self._pending = PendingTranslations()
        self._timer = loop.timer(self._start_what_is_needed)
        session.settled.connect(self.look_for_work)
        self.look_for_work()

    @property
    def busy(self) -> bool:
        """Whether work is under way, or may be about to start."""
        return self._timer.is_running or self.status() is not None or self.checks.is_running

    @property
    def is_recognising(self) -> bool:
        return self._is_busy(Lane.RECOGNITION)

    @property
    def is_writing(self) -> bool:
        return self._is_busy(Lane.FILES)

    @property
    def can_resume(self) -> bool:
        is_translation_halted = not self._halted_languages.isdisjoint(self._session.document.settings.targets)
        return is_translation_halted or (self._is_recognition_halted and self._needs_recognition())

    def has_translator(self, language: str) -> bool:
        """Return whether a model or the server can and may translate the talk into the language."""
        settings = self._session.document.settings
        if not settings.allows_machine_translation(language):
            return False
        targets = targets_of(
            settings.language, recorded=bool(settings.media), language_model=self._language_model
        )
        return bool(self.server) or base_language(language) in (*targets, base_language(settings.language))

    def translates(self, language: str) -> bool:
        """Return whether the language's missing sentences are on their way."""
        return language not in self._halted_languages and self.has_translator(language)

    def status(self) -> Progress | None:
        """Return how far the foremost work has come, or None if there is no work."""
        others = _running_tasks(self._workers.values())
        tasks = others or _running_tasks(self._translators.values())
        if not tasks:
            return None
        task = tasks[0]
        if task.progress and not task.progress.counts_sentences:
            return task.progress
        if not others and self._pending.left > _SENTENCES_PER_TASK:
            return Progress(task.title, 1 - self._pending.left / self._pending.total)
        return Progress(task.title)

    def start(self, lane: Lane, task: Task[Any]) -> None:
        """Do the task after those that the lane has already."""
        self._workers[lane].start(task)

    def start_translation(self, language: str, task: Task[Any]) -> None:
        """Do the task after those that the language has already."""
        self._translators[language].start(task)

    def look_for_work(self) -> None:
        """Start whatever is needed, once the events that are waiting have been handled."""
        self._timer.start()

    def halt(self) -> None:
        """Cancel the work on files if there is any, and otherwise all the rest."""
        if self.is_writing:
            self._workers[Lane.FILES].cancel()
            return
        if _running_tasks(self._translators.values()):
            self._halted_languages.update(self._session.document.settings.targets)
            self._failed_languages.clear()
        self.halt_recognition()
        self._cancel_translation()
        self.checks.halt()

    def halt_recognition(self) -> None:
        self._is_recognition_halted, self._has_recognition_failed = True, False
        self._workers[Lane.RECOGNITION].cancel()

    def resume_after_download(self) -> None:
        """Try again what failed, perhaps for lack of a model. What the person has halted stays so."""
        if self._has_recognition_failed:
            self._is_recognition_halted = False
        self._halted_languages -= self._failed_languages
        self.checks.reconsider()
        self.look_for_work()
        self.changed.emit()

    def resume(self) -> None:
        self._is_recognition_halted = False
        self._halted_languages.clear()
        self._start_what_is_needed()
        self.changed.emit()

    def use_language(self, language: str) -> None:
        """Recognise the talk in the language that the person named, unless one was detected meanwhile."""
        if not self._session.document.settings.language:
            self._workers[Lane.RECOGNITION].cancel()
            self._set_language(language)
            self.resume()

    def follow_translator(self) -> None:
        """Use the server or the language model that the person has now chosen. The old one gets no more."""
        self.server = server_in_use()
        self._language_model = chosen_language_model()
        self._cancel_translation()
        self._halted_languages.clear()
        self.look_for_work()
        self.changed.emit()

    def cancel(self) -> None:
        """Stop for good, without waiting for the threads."""
        self._session.settled.disconnect(self.look_for_work)
        for worker in self._workers.values():
            worker.cancel()
        self._cancel_translation()
        self.checks.cancel()
        self._timer.stop()

    def close(self) -> None:
        for worker in (*self._workers.values(), *self._translators.values()):
            worker.close()
        self.checks.close()

    def _is_busy(self, lane: Lane) -> bool:
        return bool(self._workers[lane].tasks)

    def _cancel_translation(self) -> None:
        for worker in self._translators.values():
            worker.cancel()

    def _may_translate_more(self) -> bool:
        """Return whether the cores are free. Languages take turns, but one that downloads holds none up."""
        return all(map(_is_waiting_for_model, _running_tasks(self._translators.values())))

    def _follow_translation(self) -> None:
        if any(map(_is_waiting_for_model, _running_tasks(self._translators.values()))):
            self.look_for_work()
        self.changed.emit()

    def _follow_checks(self) -> None:
        if not self.checks.is_running:
            self.look_for_work()
        self.changed.emit()

    def _needs_recognition(self) -> bool:
        return not self._session.document.recognised.finished and self._session.media is not None

    def _start_what_is_needed(self) -> None:
        document = self._session.document
        has_language = bool(document.settings.language)
        if self._needs_recognition() and not (self.is_recognising or self._is_recognition_halted):
            if has_language:
                self._recognise(document)
            else:
                self._detect_language(document)
        if has_language and self._may_translate_more() and not self._session.is_typing:
            self._translate_some(document)
        if has_language and self.status() is None and not self._session.is_typing:
            self.checks.start_if_needed()

    def _detect_language(self, document: Document) -> None:
        task = Task(
            _("Finding the language"),
            self._process.work(Priority.PROJECT, editor_tasks.detect_language, document),
            on_result=self._set_language,
            on_done=self.look_for_work,
            on_error=self._ask_for_language,
        )
        self.start(Lane.RECOGNITION, task)

    def _set_language(self, language: str) -> None:
        self._session.receive(set_spoken_language(self._session.committed_document(), language))
        self._messages.withdraw("speech.language")

    def _ask_for_language(self, problem: str) -> None:
        self._is_recognition_halted = self._has_recognition_failed = True
        self._messages.offer(problem, "speech.language")

    def _recognise(self, document: Document) -> None:
        task = Task(
            _("Recognising"),
            self._process.work(Priority.PROJECT, editor_tasks.transcribe, document),
            on_result=self._receive_words,
            on_done=self._offer_main_language,
            on_error=self._recognition_failed,
            on_interrupted=self.look_for_work,
        )
        self.start(Lane.RECOGNITION, task)

    def _receive_words(self, patch: Patch) -> None:
        """Apply recognised words. If they are stale, start again from the document as it now is."""
        if not self._session.receive(patch):
            self._workers[Lane.RECOGNITION].cancel()
            self.look_for_work()

    def _offer_main_language(self) -> None:
        document = self._session.document
        language = main_language(document)
        if language != document.settings.language:
            message = _("Most of this recording is in {language}.").format(language=name(language))
            self._messages.offer(message, "file.main_language")

    def _recognition_failed(self, problem: str) -> None:
        self._is_recognition_halted = self._has_recognition_failed = True
        self._messages.warn(problem)

    def _translate_some(self, document: Document) -> None:
        wanted = filter(self.translates, document.settings.targets)
        languages = [language for language in wanted if not self._translators[language].tasks]
        due = self._pending.next_batch(document, languages, _SENTENCES_PER_TASK)
        if not due:
            return
        language, sentences = due
        task = Task(
            _("Translating into {language}").format(language=name(language)),
            self._process.work(Priority.PROJECT, editor_tasks.translate, document, language, sentences),
            on_result=partial(self._receive_translations, document, language, sentences),
            on_done=self.look_for_work,
            on_error=partial(self._translation_failed, language),
        )
        self.start_translation(language, task)

    def _receive_translations(
        self, asked: Document, language: str, sentences: list[int], patch: Patch
    ) -> None:
        """Apply translations. If they are stale, their sentences stay pending and are asked for again."""
        if self._session.receive(patch):
            self._pending.mark_tried(asked, self._session.document, language, sentences)

    def _translation_failed(self, language: str, problem: str) -> None:
        self._halted_languages.add(language)
        self._failed_languages.add(language)
        self.look_for_work()
        self._messages.warn(problem)


def _running_tasks(workers: Iterable[Worker]) -> list[Task[Any]]:
    return [worker.tasks[0] for worker in workers if worker.tasks]


def _is_waiting_for_model(task: Task[Any]) -> bool:
    return task.progress is not None and task.progress.is_unscheduled
