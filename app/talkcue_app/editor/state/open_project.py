"""Puts together the state of one open project, and takes it apart in the right order."""

from pathlib import Path

from talkcue.document.autosave import Autosave
from talkcue.document.model import Document
from talkcue.job import Progress
from talkcue_app.background import consent
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.editor.state.assistant import TranslationAssistant
from talkcue_app.editor.state.background_work import BackgroundWork
from talkcue_app.editor.state.client_ban import ClientBan
from talkcue_app.editor.state.comments import CueComments
from talkcue_app.editor.state.comparison import Comparison
from talkcue_app.editor.state.completer import Completer
from talkcue_app.editor.state.engine_edits import EngineEdits
from talkcue_app.editor.state.event_loop import EventLoop
from talkcue_app.editor.state.memory_filler import MemoryFiller
from talkcue_app.editor.state.memory_sync import MemorySync
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.name_list import NameList
from talkcue_app.editor.state.playback import PlaybackControl
from talkcue_app.editor.state.reviewer import Reviewer
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.state.shot_finder import ShotFinder
from talkcue_app.editor.state.source_terms import SourceTerms
from talkcue_app.editor.state.speaker_search import SpeakerSearch
from talkcue_app.editor.state.spelling import SpellChecker
from talkcue_app.editor.state.suggestion_client import SuggestionClient
from talkcue_app.editor.state.term_suggestions import TermSuggestions
from talkcue_app.editor.state.waveform_peaks import WaveformPeaks
from talkcue_app.signals import Signal


class OpenProject:
    """Each part is handed the parts that it needs, and none is handed this object.

    Listeners are called in the order in which they connected. The selection is made first, so that
    everything which hears of a change to the document finds the selection up to date.
    """

    def __init__(
        self,
        document: Document,
        path: Path | None,
        *,
        loop: EventLoop,
        process: EngineProcess,
        playback: PlaybackControl,
        autosave: Autosave,
        messages: Messages,
    ) -> None:
        self._process = process
        self._client = client = SuggestionClient(loop)
        self.playback = playback
        self.session = session = ProjectSession(loop, document, path, autosave)
        self.selection = selection = Selection(session)
        self._client_ban = ClientBan(loop, session, messages)  # before anything can ask a model
        self.spelling = SpellChecker(loop, session, selection, messages)
        self.source_terms = SourceTerms(session, selection)
        self.peaks = WaveformPeaks(loop, session, process, messages)
        self.shots = ShotFinder(loop, session, process, messages)
        self.background = BackgroundWork(loop, session, process, messages)
        self.engine_edits = EngineEdits(session, selection, self.background, process, messages)
        self.speaker_search = SpeakerSearch(session, self.background, process, messages)
        self.completer = Completer(session, selection, client, process)
        self.memory_sync = MemorySync(loop, session, messages)
        self.memory_filler = MemoryFiller(loop, session, self.background, self.memory_sync, messages)
        self.assistant = TranslationAssistant(
            loop, session, selection, client, process, self.completer, self.memory_sync
        )
        self.reviewer = Reviewer(session, selection, playback, self.assistant, messages)
        self.terms = TermSuggestions(loop, session, self.background, process, messages)
        self.names = NameList(session, selection, self.terms, messages)
        self.comments = CueComments(session, selection)
        self.comparison = Comparison(session, selection)
        process.retain(self)

        self.changed = Signal[()]()  # anything that a command's state or the status bar may depend on
        for signal in (
            session.changed,
            session.settled,
            selection.moved,
            self.background.changed,
            self.shots.changed,
            self.terms.changed,
        ):
            signal.connect(self.changed.emit)

    @property
    def document(self) -> Document:
        return self.session.document

    def status(self) -> Progress | None:
        """Return how far the foremost work has come. The search for shot changes comes after all other."""
        return self.background.status() or self.background.checks.progress or self.shots.status()

    def halt(self) -> None:
        """Cancel the work that `status` tells of."""
        if status := self.status():
            consent.withdraw(status.download)
        is_foremost = self.background.status() or self.background.checks.progress
        (self.background if is_foremost else self.shots).halt()

    def close(self) -> None:
        """Stop all the project's work. The engine's process ends too, unless the batch needs it."""
        self.speaker_search.cancel()
        self._client_ban.close()
        self.session.close()
        engine_users = (self._client, self.terms, self.peaks, self.shots, self.background)
        for user in engine_users:
            user.cancel()
        self._process.release(self)  # before their threads are waited for, since they may be waiting for it
        for part in (*engine_users, self.memory_filler, self.memory_sync, self.assistant, self.spelling):
            part.close()
