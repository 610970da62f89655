"""The parent's side of one child process, from its start to its end."""

import itertools
import multiprocessing
import pickle
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from talkcue.document.model import Document
from talkcue.errors import Cancelled
from talkcue.job import Job, Progress
from talkcue_app.background import consent
from talkcue_app.background.call_runner import GRACE_S, serve
from talkcue_app.background.consent import DownloadRequest, OnRequest
from talkcue_app.background.messages import (
    CallReport,
    CancelCall,
    DocumentChanges,
    Ended,
    Noticed,
    Report,
    Sender,
    StartCall,
    Yielded,
)
from talkcue_app.background.scheduler import Priority

POLL_S = 0.05
_ITEMS_PER_MESSAGE = 100  # pickling holds the interpreter lock, which the window needs


class ChildDied(Exception):
    """The process ended during a call. `priorities` are those of all the calls that were running."""

    def __init__(self, priorities: frozenset[Priority]) -> None:
        super().__init__(priorities)
        self.priorities = priorities


@dataclass(frozen=True, slots=True)
class Call:
    """A call that the child has been or is about to be given, and the reports that have come about it."""

    id: int
    job: Job
    priority: Priority
    reports: queue.SimpleQueue[Report] = field(default_factory=queue.SimpleQueue)


class Child:
    """Starts a process that serves calls. Any number of threads may have calls in it at once."""

    def __init__(self, make_host: Callable[[], object], niceness: int, on_request: OnRequest | None) -> None:
        self._on_request = on_request
        context = multiprocessing.get_context("spawn")  # forking is unsafe beside Qt and OpenMP
        self._pipe, childs_end = context.Pipe()
        self._process = context.Process(
            target=serve, args=(childs_end, make_host, niceness), name="engine", daemon=True
        )
        self._process.start()
        childs_end.close()
        self._sender = Sender(self._pipe)
        self._call_ids = itertools.count()
        self._calls_lock = threading.Lock()
        self._calls: dict[int, Call] = {}
        self._has_ended = False
        self._priorities_at_end: frozenset[Priority] = frozenset()
        self._document_lock = threading.Lock()
        self._sent_document = Document({})
        threading.Thread(target=self._receive_reports, name="reports", daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return not self._has_ended and self._process.is_alive()

    def active_priorities(self) -> frozenset[Priority]:
        """Return the priorities of the calls that have neither ended nor been cancelled."""
        with self._calls_lock:
            return frozenset(call.priority for call in self._calls.values() if not call.job.is_cancelled)

    def reserve(self, job: Job, priority: Priority) -> Call:
        """Return a call for `run`. It counts as active from now."""
        with self._calls_lock:
            call = Call(next(self._call_ids), job, priority)
            self._calls[call.id] = call
            if self._has_ended:
                call.reports.put(Ended(ChildDied(self._priorities_at_end | {priority})))
        return call

    def run(self, call: Call, function: Callable[..., object], arguments: Sequence[object]) -> Iterator[Any]:
        """Yield what the function yields in the child. Raise what it raises, or `ChildDied`."""
        try:
            self._send_call(call, function, arguments)
            while True:
                match self._next_report(call):
                    case Yielded(value):
                        yield pickle.loads(value)
                    case Progress() as progress:
                        call.job.on_progress(progress)
                    case Noticed(text):
                        call.job.notice(text)
                    case DownloadRequest() as request if self._on_request:
                        self._on_request(request)
                    case Ended(None):
                        return
                    case Ended(Exception() as error):
                        raise error
        finally:
            self._sender.send(CancelCall(call.id))  # in case the caller has stopped reading
            with self._calls_lock:
                del self._calls[call.id]

    def terminate(self) -> None:
        """End the process, by force if its calls do not stop in time."""
        self._process.terminate()
        self._process.join(2 * GRACE_S)
        self._process.kill()
        self._process.join()

    def _send_call(self, call: Call, function: Callable[..., object], arguments: Sequence[object]) -> None:
        """Send the call. Of a document that is its first argument, send only what the child lacks."""
        allowed = consent.agreed() if self._on_request else None
        start_call = partial(StartCall, call.id, call.priority, frozenset(call.job.given_notices), allowed)
        first = arguments[0] if arguments else None
        if not isinstance(first, Document):
            pickled = pickle.dumps((function, arguments))
            self._sender.send(start_call(pickled, takes_document=False))
            return
        pickled = pickle.dumps((function, arguments[1:]))
        with self._document_lock:
            changes = list(first.changes_since(self._sent_document).items())
            for start in range(0, len(changes), _ITEMS_PER_MESSAGE):
                self._sender.send(DocumentChanges(dict(changes[start : start + _ITEMS_PER_MESSAGE])))
            self._sent_document = first
            self._sender.send(start_call(pickled, takes_document=True))

    def _next_report(self, call: Call) -> Report:
        """Wait for the call's next report. If its job is cancelled first, stop it and raise `Cancelled`."""
        while not call.job.is_cancelled:
            with suppress(queue.Empty):
                return call.reports.get(timeout=POLL_S)
        self._sender.send(CancelCall(call.id))
        _wait_for_end(call)
        raise Cancelled

    def _receive_reports(self) -> None:
        try:
            while True:
                message: CallReport = self._pipe.recv()
                if call := self._calls.get(message.call_id):
                    call.reports.put(message.report)
        except (EOFError, OSError):  # the child has ended
            pass
        finally:
            self._fail_calls()
            self._sender.close()

    def _fail_calls(self) -> None:
        with self._calls_lock:
            self._has_ended = True
            self._priorities_at_end = frozenset(call.priority for call in self._calls.values())
            for call in self._calls.values():
                call.reports.put(Ended(ChildDied(self._priorities_at_end)))


def _wait_for_end(call: Call) -> None:
    """Wait a moment for a cancelled call to end, so that the next one finds its files tidied away.

    One that is loading a library takes longer, and is left to end by itself.
    """
    deadline = time.monotonic() + GRACE_S
    while (left_s := deadline - time.monotonic()) > 0:
        try:
            if isinstance(call.reports.get(timeout=left_s), Ended):
                return
        except queue.Empty:
            return
