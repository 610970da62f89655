"""Has the video's shot changes detected in the background, once for each recording."""

from dataclasses import replace

from talkcue.document.patch import Patch
from talkcue.document.shot_changes import ShotChanges
from talkcue.i18n import _
from talkcue.job import Progress
from talkcue_app.background import shot_tasks
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Task, Worker
from talkcue_app.editor.state.event_loop import EventLoop
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.signals import Signal


class ShotFinder:
    """Its work gives way to recognition and translation. Once halted, it waits for `start`."""

    def __init__(
        self, loop: EventLoop, session: ProjectSession, process: EngineProcess, messages: Messages
    ) -> None:
        self.changed = Signal[()]()
        self._session, self._process = session, process
        self._worker = Worker(loop.dispatch, on_change=self.changed.emit, on_failure=messages.warn_briefly)
        self._media: str | None = None  # that was last looked at
        self._found: ShotChanges | None = None  # in that recording
        self._timer = loop.timer(self._follow_document)
        session.settled.connect(self._timer.start)
        self._timer.start()

    @property
    def busy(self) -> bool:
        return bool(self._worker.tasks)

    def status(self) -> Progress | None:
        """Return how far the detection has come, or None unless a video is being decoded."""
        return self._worker.tasks[0].progress if self.busy else None

    def start(self) -> None:
        """Detect the shot changes, unless the project has those of its recording as that is now."""
        self.halt()
        self._found = None
        if media := self._session.media:
            known = self._session.document.shot_changes.recording
            work = self._process.work(Priority.BATCH, shot_tasks.shot_changes, media, known)
            self._worker.start(
                Task(_("Finding shot changes"), work, self._receive, on_interrupted=self.start)
            )

    def halt(self) -> None:
        self._worker.cancel()

    def cancel(self) -> None:
        """Stop for good, without waiting for the thread."""
        self._session.settled.disconnect(self._timer.start)
        self._timer.stop()
        self.halt()

    def close(self) -> None:
        self._worker.close()

    def _follow_document(self) -> None:
        document = self._session.document
        if document.settings.media != self._media:
            self._media = document.settings.media
            self.start()
        elif self._found and self._found.recording != document.shot_changes.recording:
            self._receive(self._found)  # undoing a person's first shot change has taken the others with it

    def _receive(self, found: ShotChanges) -> None:
        self._found, document = found, self._session.document
        shots = replace(document.shot_changes, detected_ms=found.detected_ms, recording=found.recording)
        self._session.receive(Patch.of(document, [shots]), needs_saving=False)
