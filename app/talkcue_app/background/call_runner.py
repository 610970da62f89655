"""The child's side of a `HostProcess`: runs each call on a thread of its own, under one scheduler."""

import os
import pickle
import queue
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection

from talkcue.document.ids import use_odd_ids
from talkcue.document.model import Document, Item
from talkcue.errors import Cancelled, TalkcueError
from talkcue.job import Job
from talkcue.system import log
from talkcue_app.background.consent import refuse_unless_among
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
from talkcue_app.background.scheduler import ScheduledClaim, Scheduler

GRACE_S = 1.0  # for a cancelled call to remove its half-written files


def serve(pipe: Connection, make_host: Callable[[], object], niceness: int) -> None:
    """Answer calls until the parent process terminates this one, or ends."""
    use_odd_ids()
    log.watch()
    if hasattr(os, "nice"):  # Windows has none
        os.nice(niceness)
    runner = _CallRunner(pipe, make_host)
    end_requests: queue.SimpleQueue[None] = queue.SimpleQueue()  # unlike an event, safe in a signal handler

    def receive_requests() -> None:
        try:
            runner.receive_requests()
        finally:
            end_requests.put(None)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, frame: end_requests.put(None))
    threading.Thread(target=receive_requests, name="requests", daemon=True).start()
    end_requests.get()
    runner.stop_calls()
    os._exit(0)


@dataclass(frozen=True, slots=True)
class _RunningCall:
    job: Job
    claim: ScheduledClaim
    thread: threading.Thread


class _CallRunner:
    def __init__(self, pipe: Connection, make_host: Callable[[], object]) -> None:
        self._pipe = pipe
        self._sender = Sender(pipe)
        self._scheduler = Scheduler()
        self._calls: dict[int, _RunningCall] = {}
        self._make_host = make_host
        self._making_host = threading.Lock()
        self._host: object | None = None
        self._is_stopping = False

    def receive_requests(self) -> None:
        """Act on the parent's messages until it closes the pipe or ends."""
        document = Document({})
        changes: dict[int, Item | None] = {}
        with suppress(EOFError, OSError):
            while True:
                match self._pipe.recv():
                    case DocumentChanges(items):
                        changes |= items
                    case StartCall() as request:
                        if request.takes_document and changes:  # another call may come between the parts
                            document = document.updated(changes)
                            changes = {}
                        self._start(request, document)
                    case CancelCall(call_id):
                        self._cancel(call_id)

    def stop_calls(self) -> None:
        """Cancel every call, and give them a moment to tidy up.

        They report nothing more. If the system ended this process, say for lack of memory, their callers
        must see that it died, and not a cancellation that they never asked for.
        """
        self._is_stopping = True
        calls = self._calls.copy()
        for call_id in calls:
            self._cancel(call_id)
        deadline = time.monotonic() + GRACE_S
        for call in calls.values():
            if call.thread.is_alive():
                call.thread.join(deadline - time.monotonic())

    def _start(self, request: StartCall, document: Document) -> None:
        report = partial(self._report, request.call_id)
        claim = self._scheduler.begin(request.priority)
        job = Job(
            on_progress=report,
            on_notice=lambda text: report(Noticed(text)),
            claim=claim,
            given_notices=set(request.given_notices),
        )
        if request.allowed_downloads is not None:
            job = replace(
                job, before_download=partial(refuse_unless_among, request.allowed_downloads, report)
            )
        thread = threading.Thread(target=self._run, args=(request, document), name="call", daemon=True)
        self._calls[request.call_id] = _RunningCall(job, claim, thread)
        thread.start()

    def _cancel(self, call_id: int) -> None:
        if call := self._calls.get(call_id):
            call.job.cancel()
            self._scheduler.end(call.claim)

    def _run(self, request: StartCall, document: Document) -> None:
        call = self._calls[request.call_id]
        failure = None
        try:
            call.job.check()
            function, arguments = pickle.loads(request.function_and_arguments)
            if request.takes_document:
                arguments = (document, *arguments)
            for value in function(self._shared_host(), call.job, *arguments):
                self._report(request.call_id, Yielded(pickle.dumps(value)))
        except BaseException as error:  # a panic in a Rust library is no Exception
            failure = _for_parent(error)
        self._scheduler.end(call.claim)
        del self._calls[request.call_id]
        self._report(request.call_id, Ended(failure))

    def _shared_host(self) -> object:
        """Return the object that all calls share. The first call makes it, and reports any failure."""
        with self._making_host:
            if self._host is None:
                self._host = self._make_host()
            return self._host

    def _report(self, call_id: int, report: Report) -> None:
        if not self._is_stopping:
            self._sender.send(CallReport(call_id, report))


def _for_parent(error: BaseException) -> Exception:
    """Log the error, and return one of a plain type. Its own could make the parent import a heavy module."""
    if isinstance(error, Cancelled):
        return Cancelled()
    if isinstance(error, TalkcueError):
        log.reported(error)
        return TalkcueError(str(error))
    log.fault(error)
    return RuntimeError(f"{type(error).__name__}: {error}")
