"""Has the engine find who speaks: when recognition has ended, and whenever the person asks."""

from dataclasses import replace
from functools import partial

from talkcue.document.model import Document, Item, Recognised, SpeakerCount
from talkcue.document.patch import Patch
from talkcue.document.speakers import FoundSpeakers, speakers_of
from talkcue.editing.source_lock import refuse_if_source_locked
from talkcue.editing.speakers.found import no_longer_awaited, put_found_speakers
from talkcue.i18n import _, ngettext
from talkcue_app.background import editor_tasks
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Task
from talkcue_app.editor.state.background_work import BackgroundWork, Lane
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.session import ProjectSession


class SpeakerSearch:
    """Editing goes on meanwhile. The speakers are put on the words as they are by then, as one undo step."""

    def __init__(
        self, session: ProjectSession, background: BackgroundWork, process: EngineProcess, messages: Messages
    ) -> None:
        self._session, self._background = session, background
        self._process, self._messages = process, messages
        self._tried: Recognised | None = None  # so that a search that failed or was cancelled is not repeated
        session.settled.connect(self._start_if_awaited)
        self._start_if_awaited()

    @property
    def can_search(self) -> bool:
        document = self._session.document
        is_ready = bool(document.cues(document.settings.language)) and not self._background.is_recognising
        return is_ready and self._session.media is not None

    def search(self, count: SpeakerCount) -> None:
        """Find so many speakers. Raise TalkcueError if the source is a locked template."""
        document = self._session.committed_document()
        refuse_if_source_locked(document)
        wanted: list[Item] = [
            replace(document.settings, speakers=count),
            replace(document.recognised, awaits_speakers=False),
        ]
        self._start(Patch.of(document, wanted).applied_to(document), was_asked=True)

    def cancel(self) -> None:
        self._session.settled.disconnect(self._start_if_awaited)

    def _start_if_awaited(self) -> None:
        document = self._session.document
        if document.recognised.awaits_speakers and document.recognised != self._tried and self._session.media:
            self._tried = document.recognised
            self._start(document, was_asked=False)

    def _start(self, document: Document, *, was_asked: bool) -> None:
        work = self._process.work(Priority.PROJECT, editor_tasks.find_speakers, document)
        receive = partial(self._receive, was_asked=was_asked)
        self._background.start(Lane.RECOGNITION, Task(_("Finding the speakers"), work, receive))

    def _receive(self, found: FoundSpeakers, *, was_asked: bool) -> None:
        session = self._session
        session.receive(no_longer_awaited(session.committed_document()), needs_saving=False)
        self._tried = None
        # Only a project that was neither edited nor saved is sure to have no cue that a person has timed.
        may_recut = not (was_asked or session.history.done or session.path)
        if patch := put_found_speakers(session.document, found, may_recut=may_recut, only_new=not was_asked):
            session.receive_as_step(_("Find the speakers"), patch)
        if count := len(speakers_of(session.document)):
            message = ngettext(
                "{count} person speaks. Speech > Speakers gives them a name.",
                "{count} people speak. Speech > Speakers gives them names.",
                count,
            )
            self._messages.tell(message.format(count=count))
        elif was_asked:
            self._messages.tell(_("No second voice was found."))
