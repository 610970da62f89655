"""Has the open project's translations checked, after each change to them or to their source."""

from collections.abc import Callable

from talkcue.document.authorship import has_persons_text
from talkcue.document.model import Document
from talkcue.document.patch import Patch
from talkcue.i18n import _
from talkcue.job import Progress
from talkcue.translate.content.coverage import Coverage
from talkcue_app.background import check_tasks
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Task, Worker
from talkcue_app.editor.state.session import ProjectSession


def languages_to_check(document: Document) -> list[str]:
    """Return the translations that have any cues."""
    return [language for language in document.settings.targets if document.cues(language)]


class ContentChecks:
    """What the checks find arrives as the translations' flags, and so reaches the review queue.

    The sentence encoder is downloaded once a person has written or imported a translation. The other checks
    go on meanwhile.
    """

    def __init__(
        self, session: ProjectSession, process: EngineProcess, new_worker: Callable[[], Worker]
    ) -> None:
        self._session, self._process = session, process
        self._checker, self._fetcher = new_worker(), new_worker()
        self._checked: Document | None = None  # the revision that needs no check
        self._awaited = 0  # how many of that revision's languages are unchecked, as after `halt`
        self._coverage: dict[str, Coverage] = {}  # of each language's last check
        self._fetched_for: set[str] = set()
        self._is_cancelled = False

    @property
    def is_running(self) -> bool:
        return bool(self._checker.tasks)

    @property
    def is_complete(self) -> bool:
        """Whether the flags are those of the document as it is now."""
        document = self._session.document
        return (document is self._checked and not self._awaited) or not languages_to_check(document)

    @property
    def progress(self) -> Progress | None:
        """How far a download or a long check has come. The check of an edit is too quick to report."""
        tasks = (*self._checker.tasks, *self._fetcher.tasks)
        return next((task.progress for task in tasks if task.progress), None)

    @property
    def gaps(self) -> dict[str, list[str]]:
        """What the last check of each language left out, in sentences."""
        return {language: coverage.gaps for language, coverage in self._coverage.items()}

    def reconsider(self) -> None:
        """Have the check done again if it was cut short, or lacked a model that may be here by now."""
        lacked_encoder = any(coverage.lacks_encoder for coverage in self._coverage.values())
        if not self.is_running and (lacked_encoder or not self.is_complete):
            self._forget()

    def start_if_needed(self) -> None:
        """Check the document as it is now, unless that has been done or a check is running."""
        document = self._session.document
        languages = languages_to_check(document)
        if self._is_cancelled or self.is_running or document is self._checked or not languages:
            return
        self._checked, self._awaited = document, len(languages)
        work = self._process.work(Priority.PROJECT, check_tasks.check_translations, document, languages)
        self._checker.start(
            Task(_("Checking the translation"), work, self._receive, on_interrupted=self._forget)
        )
        for language in languages:
            if language not in self._fetched_for and has_persons_text(document, language):
                self._fetch_encoder(document.settings.language, language)

    def halt(self) -> None:
        """Stop what is running. The next edit is checked all the same, but nothing is downloaded again."""
        self._checker.cancel()
        self._fetcher.cancel()

    def cancel(self) -> None:
        """Stop for good, without waiting for the threads."""
        self._is_cancelled = True
        self.halt()

    def close(self) -> None:
        self._checker.close()
        self._fetcher.close()

    def _receive(self, result: tuple[Patch, Coverage]) -> None:
        """Apply the flags. If they are stale, the document has changed, and so is checked again."""
        patch, coverage = result
        self._coverage[coverage.target] = coverage
        self._awaited -= 1
        is_current = self._session.document is self._checked
        if patch and self._session.receive(patch, needs_saving=False) and is_current:
            self._checked = self._session.document

    def _fetch_encoder(self, source: str, target: str) -> None:
        self._fetched_for.add(target)
        work = self._process.work(Priority.PROJECT, check_tasks.fetch_encoder, source, target)
        self._fetcher.start(Task(_("Downloading a model"), work, lambda _model: self._forget()))

    def _forget(self) -> None:
        self._checked = None
