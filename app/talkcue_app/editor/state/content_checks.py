"""Has the open project's translations checked, after each change to them or to their source."""

from collections.abc import Callable
from functools import partial

from talkcue.document.authorship import has_persons_text
from talkcue.document.model import Document
from talkcue.document.patch import Patch
from talkcue.i18n import _
from talkcue.job import Progress
from talkcue.models.catalogue import meaning_model
from talkcue.models.plan import DownloadPlan
from talkcue.translate.content.coverage import Coverage
from talkcue_app.background import check_tasks, consent
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Task, Worker
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.session import ProjectSession

DOWNLOAD_COMMAND = "review.download"


def languages_to_check(document: Document) -> list[str]:
    """Return the translations that have any cues."""
    return [language for language in document.settings.targets if document.cues(language)]


def _encoder_plan(coverage: Coverage) -> DownloadPlan:
    entry = meaning_model(coverage.source, coverage.target)
    return DownloadPlan(((entry,),) if entry else ())


class ContentChecks:
    """What the checks find arrives as the translations' flags, and so reaches the review queue.

    The sentence encoder is large, so it is downloaded only on request. That is offered once, when a person
    has written or imported a translation. The other checks do without it.
    """

    def __init__(
        self,
        session: ProjectSession,
        process: EngineProcess,
        messages: Messages,
        new_worker: Callable[[], Worker],
    ) -> None:
        self._session, self._process, self._messages = session, process, messages
        self._checker, self._fetcher = new_worker(), new_worker()
        self._checked: Document | None = None  # the revision that needs no check
        self._awaited = 0  # how many of that revision's languages are unchecked, as after `halt`
        self._coverage: dict[str, Coverage] = {}  # of each language's last check
        self._has_offered_encoder = False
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

    @property
    def can_download_encoder(self) -> bool:
        return bool(self._without_encoder()) and not self._fetcher.tasks

    def download_encoder(self) -> None:
        """Fetch the sentence encoder in the background, and then check again."""
        self._messages.withdraw(DOWNLOAD_COMMAND)
        offer_again = partial(self._messages.offer, command=DOWNLOAD_COMMAND)
        for each in self._without_encoder():
            consent.agree(_encoder_plan(each).models)
            work = self._process.work(Priority.PROJECT, check_tasks.fetch_encoder, each.source, each.target)
            task = Task(_("Downloading a model"), work, on_done=self._forget, on_error=offer_again)
            self._fetcher.start(task)

    def reconsider(self) -> None:
        """Have the check done again if it was cut short, or lacked a model that may be here by now."""
        if not self.is_running and (self._without_encoder() or not self.is_complete):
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

    def halt(self) -> None:
        """Stop what is running. The next edit is checked all the same."""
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
        if coverage.has_encoder:
            self._messages.withdraw(DOWNLOAD_COMMAND)
        elif not self._has_offered_encoder and has_persons_text(self._session.document, coverage.target):
            self._offer_encoder(coverage)

    def _offer_encoder(self, coverage: Coverage) -> None:
        if cost := _encoder_plan(coverage).text:
            self._has_offered_encoder = True
            offer = _("Talkcue can also check translations for unrelated text.")
            self._messages.offer(f"{offer} {cost}", DOWNLOAD_COMMAND)

    def _without_encoder(self) -> list[Coverage]:
        return [coverage for coverage in self._coverage.values() if coverage.lacks_encoder]

    def _forget(self) -> None:
        self._checked = None
