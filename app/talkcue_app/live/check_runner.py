"""Runs the check before an event beside the window, which polls it."""

import threading

from talkcue.document.model import Settings
from talkcue.errors import Cancelled, TalkcueError
from talkcue.i18n import _
from talkcue.job import Job, Progress
from talkcue.live.backend import LiveBackend
from talkcue.live.rehearsal import rehearse
from talkcue_app.background.progress_text import progress_text


class CheckRunner:
    """`report` says how far the check has come, and then what it found."""

    def __init__(self, backend: LiveBackend) -> None:
        self.report = ""
        self._backend = backend
        self._job = Job()
        self._thread: threading.Thread | None = None

    @property
    def is_running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def start(self, settings: Settings) -> None:
        self._job = Job(self._show_progress)
        self._thread = threading.Thread(target=self._run, args=(settings,), name="check", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """End any check, and wait until it has let go of the models. What it found no longer holds."""
        self._job.cancel()
        if self._thread:
            self._thread.join()
        self.report = ""

    def _run(self, settings: Settings) -> None:
        try:
            self.report = "\n".join(rehearse(self._backend, settings, self._job).report())
        except Cancelled:
            pass
        except TalkcueError as error:
            self.report = _("The check failed. {cause}").format(cause=error)

    def _show_progress(self, progress: Progress) -> None:
        self.report = progress_text(progress)
