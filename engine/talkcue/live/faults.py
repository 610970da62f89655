"""Lets a live session outlast any error. The operator is told of it, but not over and over."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from talkcue.errors import Cancelled, TalkcueError
from talkcue.job import Job
from talkcue.system import log

_REPEAT_AFTER_S = 60
GONE_AFTER_S = 10  # a cause that has not shown itself for so long, while work went well, has gone


class StandingNotices:
    """A job's notices about causes that come and go."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._lock = threading.Lock()
        self._told_at: dict[str, float] = {}
        self._seen_at: dict[str, float] = {}  # of the notices that stand

    def tell(self, text: str) -> None:
        """Give the notice, unless it stands and was given within the last minute."""
        now = time.monotonic()
        with self._lock:
            self._seen_at[text] = now
            if text not in self._told_at or now - self._told_at[text] >= _REPEAT_AFTER_S:
                self._told_at[text] = now
                self._job.notice(text)

    def withdraw(self, older_than_s: float = 0) -> None:
        """Withdraw the notices whose causes have not shown themselves for that long."""
        now = time.monotonic()
        with self._lock:
            for text in [text for text, at in self._seen_at.items() if now - at >= older_than_s]:
                del self._seen_at[text], self._told_at[text]
                self._job.withdraw(text)

    def withdraw_gone(self) -> None:
        self.withdraw(GONE_AFTER_S)


class FaultReporter(StandingNotices):
    """Turns errors into a job's notices, and withdraws each once work has gone well for a while.

    `bug_message` tells of an unexpected error, and holds {cause}. `retry_s` is how long failed work rests.
    """

    def __init__(self, bug_message: str, job: Job, retry_s: float = 0) -> None:
        super().__init__(job)
        self._retry_s = retry_s
        self._bug_message = bug_message

    def run(self, work: Callable[[], object]) -> bool:
        """Do the work, and return whether it came to its end. Nothing is raised, so no thread can lose it."""
        with suppress(Cancelled), self.catching():
            work()
            return True
        return False

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Report any error that ends the block, and go on after it. Only `Cancelled` passes through."""
        try:
            yield
        except Cancelled:
            raise
        except TalkcueError as error:
            self.tell(str(error))
        except Exception as error:
            log.fault(error)
            self.tell(self._bug_message.format(cause=error))
        else:
            self.withdraw(self._retry_s + GONE_AFTER_S)
