"""Calls functions in another process, on an object that lives there: the host.

Loading torch or a model holds Python's interpreter lock for seconds, which on a mere thread would freeze
the window. A crash there also leaves the window standing.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.system import log
from talkcue_app.background.child import POLL_S, Child, ChildDied
from talkcue_app.background.consent import OnRequest
from talkcue_app.background.scheduler import BATCH_DELAY_S, Priority
from talkcue_app.background.worker import Interrupted, Work

_Host = TypeVar("_Host")
_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")


class HostProcess(Generic[_Host]):
    """A process that starts on first use, and again after it has ended. Any thread may call it.

    A function receives the host, a job and the caller's arguments. The function, `make_host`, the
    arguments and the results must all be picklable. If the first argument is a document, only its
    changes since the last call are sent.

    With `on_request`, the process downloads only what the person has agreed to. That function hears of
    anything else, on the caller's thread.
    """

    def __init__(
        self, make_host: Callable[[], _Host], *, niceness: int, on_request: OnRequest | None = None
    ) -> None:
        self._on_request = on_request
        self._make_host = make_host
        self._niceness = niceness
        # The interface thread takes this lock, so it is never held while the process is waited for.
        self._lock = threading.RLock()
        self._child: Child | None = None
        self._users: set[object] = set()
        self._closes_when_idle = False

    def work(
        self,
        priority: Priority,
        function: Callable[Concatenate[_Host, Job, _Arguments], Iterator[_Result]],
        /,
        *arguments: _Arguments.args,
        **keywords: _Arguments.kwargs,
    ) -> Work[_Result]:
        """Return work for a `Task`, which yields what the generator function yields in the process."""
        bound = partial(function, **keywords)
        return lambda job: self._stream(job, priority, bound, arguments)

    def call(
        self,
        job: Job,
        function: Callable[Concatenate[_Host, Job, _Arguments], _Result],
        /,
        *arguments: _Arguments.args,
        **keywords: _Arguments.kwargs,
    ) -> _Result:
        """Return what a plain function returns in the process. It runs at the highest priority."""
        generator = partial(_yield_result, partial(function, **keywords))
        results: list[_Result] = list(self._stream(job, Priority.INTERACTIVE, generator, arguments))
        return results[0]

    def retain(self, user: object) -> None:
        """Keep the process, and so its models, until `user` releases it."""
        with self._lock:
            self._users.add(user)
            self._closes_when_idle = False

    def release(self, user: object) -> None:
        """Undo `retain`. After the last user, the process ends as soon as no call is active."""
        with self._lock:
            self._users.discard(user)
            self._closes_when_idle = not self._users
        self._close_if_unwanted()

    def release_later(self, user: object, delay_s: float) -> None:
        """Undo `retain`, but keep the process for `delay_s` more. This never waits for the process to end."""
        stand_in = object()  # so that `user` may retain the process again meanwhile
        self.retain(stand_in)
        self.release(user)
        timer = threading.Timer(delay_s, self.release, [stand_in])
        timer.daemon = True
        timer.start()

    def close(self) -> None:
        """End the process now, which returns its memory. Cancel the calls' jobs first."""
        with self._lock:
            child = self._detach_child()
        if child:
            child.terminate()

    def _stream(
        self, job: Job, priority: Priority, function: Callable[..., object], arguments: Sequence[object]
    ) -> Iterator[Any]:
        """Yield the function's results. If the process dies, decide whether this call is to blame.

        The batch and the editor must not fail for each other's crashes. When both were running, the
        editor's call is made again at once, and the batch's once the editor is quiet. Whichever crashes
        alone then fails. A call that has given results cannot be made again, so it is `Interrupted`.
        """
        has_results = False
        while True:
            try:
                for result in self._stream_once(job, priority, function, arguments):
                    has_results = True
                    yield result
                return
            except ChildDied as death:
                job.check()
                log.event("a call lost its process", priority=priority)
                message = _("The engine stopped unexpectedly, perhaps for lack of memory.")
                was_shared = Priority.BATCH in death.priorities and len(death.priorities) > 1
                if not was_shared:
                    raise TalkcueError(message) from death
                if has_results:
                    raise Interrupted(message) from death
            if priority is Priority.BATCH:
                self._wait_until_quiet(job)

    def _stream_once(
        self, job: Job, priority: Priority, function: Callable[..., object], arguments: Sequence[object]
    ) -> Iterator[Any]:
        with self._lock:
            job.check()  # under the lock, so that a cancelled call never restarts a closed process
            if not (self._child and self._child.is_alive):
                self._child = Child(self._make_host, self._niceness, self._on_request)
            child = self._child
            call = child.reserve(job, priority)
        try:
            yield from child.run(call, function, arguments)
        finally:
            self._close_if_unwanted()

    def _is_idle(self) -> bool:
        with self._lock:
            return not (self._child and self._child.active_priorities())

    def _wait_until_quiet(self, job: Job) -> None:
        quiet_since = time.monotonic()
        while time.monotonic() - quiet_since < BATCH_DELAY_S:
            job.check()
            time.sleep(POLL_S)
            if not self._is_idle():
                quiet_since = time.monotonic()

    def _close_if_unwanted(self) -> None:
        with self._lock:
            child = self._detach_child() if self._closes_when_idle and self._is_idle() else None
        if child:
            child.terminate()

    def _detach_child(self) -> Child | None:
        """Return the child for the caller to end. The next call starts another. Hold the lock for this."""
        child, self._child = self._child, None
        self._closes_when_idle = False
        return child


def _yield_result(function: Callable[..., object], *arguments: object) -> Iterator[object]:
    yield function(*arguments)
