"""What a window's process and its child say to each other. All their calls share one pipe."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

from talkcue.document.model import Item
from talkcue.job import Progress
from talkcue_app.background.consent import DownloadRequest
from talkcue_app.background.scheduler import Priority


@dataclass(frozen=True, slots=True)
class DocumentChanges:
    """Some of what has changed in the document since the child was last sent one."""

    items: dict[int, Item | None]


@dataclass(frozen=True, slots=True)
class StartCall:
    """Run a function. With `takes_document`, the document goes before the other arguments.

    The function and its arguments stay pickled until they reach the call's own thread, since unpickling
    them may import heavy modules, which would hold up every other message.
    """

    call_id: int
    priority: Priority
    given_notices: frozenset[str]  # those that the caller's job has had
    allowed_downloads: frozenset[str] | None  # None allows them all
    function_and_arguments: bytes
    takes_document: bool


@dataclass(frozen=True, slots=True)
class CancelCall:
    """Stop a call when it next checks its job."""

    call_id: int


@dataclass(frozen=True, slots=True)
class Yielded:
    """A pickled value that the function yielded."""

    value: bytes


@dataclass(frozen=True, slots=True)
class Noticed:
    """A notice for the caller's job."""

    text: str


@dataclass(frozen=True, slots=True)
class Ended:
    """The function has returned, or has raised `error`."""

    error: Exception | None


Request = DocumentChanges | StartCall | CancelCall
Report = Yielded | Progress | Noticed | DownloadRequest | Ended


@dataclass(frozen=True, slots=True)
class CallReport:
    """A report from the child about one call."""

    call_id: int
    report: Report


class Sender:
    """Lets many threads send on one end of a pipe."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._lock = threading.Lock()

    def send(self, message: Request | CallReport) -> None:
        """Send the message. A broken pipe is ignored here, since the thread that reads it finds out too."""
        with self._lock, suppress(OSError):
            self._pipe.send(message)

    def close(self) -> None:
        with self._lock:
            self._pipe.close()
