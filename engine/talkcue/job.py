"""How long-running work reports on itself and learns that it should stop."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

from talkcue.errors import Cancelled


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a stage has come. `fraction` is from 0 to 1, or None where it cannot be known."""

    stage: str
    fraction: float | None = None
    counts_sentences: bool = False  # the fraction covers one call to a translator, which may be one of many
    is_unscheduled: bool = False  # the work has given up its claim on the cores, as it does to download
    seconds_left: float | None = None  # an estimate
    download: str = ""  # the id of the model that is being downloaded


@dataclass(frozen=True, slots=True)
class Download:
    """A model that the hub is willing to give, and of which nothing more has been fetched yet."""

    model: str  # its id
    title: str  # what people call it
    size_bytes: int  # of what is still to come


class CoreClaim:
    """A job's claim on the cores. This one never waits; a scheduler gives out others that do."""

    @property
    def is_suspended(self) -> bool:
        return False

    def give_way(self) -> None:
        """Wait while more urgent work is running."""

    def suspended(self) -> AbstractContextManager[None]:
        """Return a context in which the job neither waits for other work nor holds it back."""
        return nullcontext()


@dataclass(frozen=True, slots=True)
class Job:
    """The handle through which slow work reports and is cancelled. Its callbacks run on the work's thread."""

    on_progress: Callable[[Progress], None] = lambda progress: None
    on_notice: Callable[[str], None] = lambda notice: None
    claim: CoreClaim = field(default_factory=CoreClaim, repr=False)
    # Jobs that report to the same place may share this set, so that `notice_once` counts for them all.
    given_notices: set[str] = field(default_factory=set, repr=False, compare=False)
    on_withdrawn: Callable[[str], None] = field(default=lambda notice: None, kw_only=True)
    # It may raise TalkcueError to forbid the download.
    before_download: Callable[[Download], object] = field(default=lambda download: None, kw_only=True)
    _stop: threading.Event = field(default_factory=threading.Event, repr=False)

    @property
    def is_cancelled(self) -> bool:
        return self._stop.is_set()

    def progress(
        self,
        stage: str,
        fraction: float | None = None,
        *,
        counts_sentences: bool = False,
        seconds_left: float | None = None,
        download: str = "",
    ) -> None:
        """Report progress, or raise `Cancelled`."""
        self.check()
        is_unscheduled = self.claim.is_suspended
        self.on_progress(Progress(stage, fraction, counts_sentences, is_unscheduled, seconds_left, download))

    def notice(self, text: str) -> None:
        """Tell the user of something that did not stop the work."""
        self.given_notices.add(text)
        self.on_notice(text)

    def notice_once(self, text: str) -> None:
        """Give a notice that holds for every use of a model, unless it has been given."""
        if text not in self.given_notices:
            self.notice(text)

    def withdraw(self, text: str) -> None:
        """Say that the cause of a notice has gone."""
        self.given_notices.discard(text)
        self.on_withdrawn(text)

    def check(self) -> None:
        """Wait while more urgent work is running, and raise `Cancelled` if this work should stop."""
        self.claim.give_way()
        if self.is_cancelled:
            raise Cancelled

    def sleep(self, seconds: float) -> None:
        """Wait without holding back other work, and raise `Cancelled` as soon as this work should stop."""
        with self.unscheduled():
            self._stop.wait(seconds)
        self.check()

    def unscheduled(self) -> AbstractContextManager[None]:
        """Return a context in which this work neither waits for more urgent work nor holds back the rest.

        Use it around a download or another wait that leaves the cores idle, and around a lock under which
        the job is checked: work that paused while holding a lock would block the work that it paused for.
        Use it under a time-out too, which would go on running while the work was paused.
        """
        return self.claim.suspended()

    def cancel(self) -> None:
        """Ask the work to stop. Any thread may call this."""
        self._stop.set()
