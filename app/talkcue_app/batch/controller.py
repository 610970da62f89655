"""Works through the stored batch, one recording at a time, whenever the editor leaves the engine free."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from talkcue.batch.discovery import FoundRecording
from talkcue.batch.model import BatchOptions, Outcome
from talkcue.batch.store import BatchItem, BatchStore
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Progress
from talkcue_app.background import batch_tasks, consent
from talkcue_app.background.consent import DownloadRequest
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Dispatch, Task, Worker
from talkcue_app.signals import Signal

_MODELS_KEPT_S = 5.0  # so that a short pause does not load them again


class BatchController:
    """Starts, pauses and edits the batch. It knows no Qt, and the window observes it.

    It retains the engine's process only while it is running and for a few seconds more, so a batch that is
    paused or done gives its models' memory back.
    """

    def __init__(self, process: EngineProcess, dispatch: Dispatch) -> None:
        self.changed = Signal[()]()  # the items, or which of them is current
        self.progressed = Signal[()]()
        self.noticed = Signal[str]()
        self.store = BatchStore()
        self.current: BatchItem | None = None  # being subtitled
        self._process = process
        self._requests: list[DownloadRequest] = []
        self._worker = Worker(dispatch, on_change=self.progressed.emit, on_notice=self.noticed.emit)

    @property
    def is_running(self) -> bool:
        return self.current is not None

    @property
    def progress(self) -> Progress | None:
        """How far the current recording has come, once it has said so."""
        return self._worker.tasks[0].progress if self._worker.tasks else None

    @property
    def awaited_downloads(self) -> list[DownloadRequest]:
        """The downloads for lack of which a recording has failed."""
        return [request for request in self._requests if self._failed_for(request)]

    def note_request(self, request: DownloadRequest) -> None:
        """Note a download that the engine has asked for, perhaps for the current recording."""
        if self.is_running and request not in self._requests:
            self._requests.append(request)

    def agree_to_downloads(self) -> None:
        """Allow the awaited downloads, and try their recordings again."""
        for request in self.awaited_downloads:
            consent.agree(request.models)
        self.retry(self._take_agreed_failures())

    def retry_after_download(self) -> None:
        """Try again the recordings that lacked a model, unless the person has paused the batch."""
        is_paused = bool(self.store.waiting) and not self.is_running
        if not is_paused and (items := self._take_agreed_failures()):
            self.retry(items)

    def add(self, recordings: Sequence[FoundRecording], options: BatchOptions) -> None:
        """Put the recordings at the end of the batch, and start it."""
        with self._noticing_errors():
            self.store.add(recordings, options)
        self.start()

    def start(self) -> None:
        """Start on the first recording that waits, unless one is being subtitled."""
        if not self.is_running:
            self._start_next()
        self.changed.emit()

    def pause(self) -> None:
        """Stop the batch. The current recording keeps what has been done of it."""
        self._cancel_current()
        self._process.release_later(self, _MODELS_KEPT_S)
        self.changed.emit()

    def retry(self, items: Sequence[BatchItem]) -> None:
        """Let the items wait again, and start the batch."""
        for item in items:
            with self._noticing_errors():
                self.store.set_outcome(item, None)
        self.start()

    def remove(self, items: Sequence[BatchItem]) -> None:
        """Take the items out of the batch. If one of them is being subtitled, go on with the next."""
        with self._noticing_errors():
            self.store.remove(items)
        if self.current in items:
            self._cancel_current()
            self._start_next()
        self.changed.emit()

    def close(self) -> None:
        """Stop for good, and leave what still waits for the next start."""
        self._cancel_current()
        self._process.release(self)
        self._worker.close()
        self.store.close()

    def _take_agreed_failures(self) -> list[BatchItem]:
        """Forget the requests that have since been agreed to, and return the items that failed for them."""
        agreed = [request for request in self._requests if request.models <= consent.agreed()]
        self._requests = [request for request in self._requests if request not in agreed]
        return [item for request in agreed for item in self._failed_for(request)]

    def _failed_for(self, request: DownloadRequest) -> list[BatchItem]:
        return [item for item in self.store.items if item.outcome and request.text in item.outcome.problem]

    def _cancel_current(self) -> None:
        self.current = None
        self._worker.cancel()

    def _start_next(self) -> None:
        self.current = next(iter(self.store.waiting), None)
        if self.current is None:
            self._process.release_later(self, _MODELS_KEPT_S)
        else:
            self._process.retain(self)
            self._worker.start(self._task_for(self.current))

    def _task_for(self, item: BatchItem) -> Task[Outcome]:
        options = self.store.options_of(item)
        outcomes: list[Outcome] = []
        return Task(
            _("Subtitling"),
            self._process.work(Priority.BATCH, batch_tasks.subtitle, item.recording, options),
            on_result=outcomes.append,
            on_done=lambda: self._finish(item, outcomes[0]),
            on_error=partial(self._fail, item),
        )

    def _fail(self, item: BatchItem, problem: str) -> None:
        """Record that the engine's process died. Any other problem comes back as an outcome."""
        self._finish(item, Outcome(item.recording.media, problem=problem))

    def _finish(self, item: BatchItem, outcome: Outcome) -> None:
        with self._noticing_errors():
            self.store.set_outcome(item, outcome)
        self._start_next()
        self.changed.emit()

    @contextmanager
    def _noticing_errors(self) -> Iterator[None]:
        try:
            yield
        except TalkcueError as error:
            self.noticed.emit(str(error))
