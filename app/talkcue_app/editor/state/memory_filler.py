"""Fills the translation memory's exact matches into the open project."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from talkcue.document.model import Document, Translation
from talkcue.document.patch import Patch
from talkcue.editing.translation.pending import PendingTranslations
from talkcue.i18n import _, ngettext, number
from talkcue.job import Job
from talkcue.limits import MAX_CUES
from talkcue.memory.store import memory_to_reuse
from talkcue_app.background.worker import Task, Worker
from talkcue_app.editor.state.background_work import BackgroundWork
from talkcue_app.editor.state.event_loop import EventLoop
from talkcue_app.editor.state.memory_sync import MemorySync
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.session import ProjectSession

FILL_COMMAND = "translation.fill"


class MemoryFiller:
    """A translator uses the memory by itself. This does so for the languages that have none, and for a memory
    that has gained sentences since. It needs no model, and so runs in the window's process.
    """

    def __init__(
        self,
        loop: EventLoop,
        session: ProjectSession,
        background: BackgroundWork,
        memory_sync: MemorySync,
        messages: Messages,
    ) -> None:
        self._session, self._background, self._messages = session, background, messages
        self._worker = Worker(loop.dispatch, on_failure=memory_sync.warn_once)
        self._pending = PendingTranslations()
        self._client = session.document.settings.client  # in whose memory `_pending` has been tried
        self._timer = loop.timer(self._fill_empty_sentences)
        session.settled.connect(self._timer.start)
        self._timer.start()
        self.offer_later_matches()

    @property
    def busy(self) -> bool:
        return self._timer.is_running or bool(self._worker.tasks)

    def fill(self) -> None:
        """Fill in every match whose sentence nobody has edited or checked, as a step that can be undone."""

        def receive(patch: Patch) -> None:
            if self._session.receive_as_step(_("Fill in from the memory"), patch):
                self._messages.withdraw(FILL_COMMAND)
                self._report(patch)
            else:
                self.fill()

        document = self._session.committed_document()
        self._start(partial(_all_matches, document, self._without_translator(document)), receive)

    def offer_later_matches(self) -> None:
        """Offer what the memory has gained since the project was saved, but change no text unasked."""

        def offer(patch: Patch) -> None:
            if count := _sentence_count(patch):
                message = ngettext(
                    "The memory has another translation of {count} sentence that nobody has checked.",
                    "The memory has other translations of {count} sentences that nobody has checked.",
                    count,
                )
                self._messages.offer(message.format(count=number(count)), FILL_COMMAND)

        if self._session.document.translations():
            self._start(partial(_all_matches, self._session.document, ()), offer)

    def close(self) -> None:
        self._session.settled.disconnect(self._timer.start)
        self._timer.stop()
        self._worker.close()

    def _without_translator(self, document: Document) -> list[str]:
        return [each for each in document.settings.targets if not self._background.has_translator(each)]

    def _start(self, make: Callable[[], Patch], receive: Callable[[Patch], None]) -> None:
        def work(job: Job) -> Iterator[Patch]:
            yield make()

        self._worker.start(Task(_("Searching the memory"), work, receive, on_done=self._timer.start))

    def _fill_empty_sentences(self) -> None:
        document = self._session.document
        languages = self._without_translator(document)
        if not languages or self._worker.tasks or self._session.is_typing:
            return
        if document.settings.client != self._client:
            self._client, self._pending = document.settings.client, PendingTranslations()
        if due := self._pending.next_batch(document, languages, MAX_CUES):
            self._start(partial(_matches_of, document, *due), partial(self._receive, document, *due))

    def _receive(self, asked: Document, language: str, sentences: Sequence[int], patch: Patch) -> None:
        """Apply the matches. If they are stale, their sentences stay pending and are looked up again."""
        if asked.settings.client != self._session.document.settings.client:
            return
        if self._session.receive(patch):
            self._pending.mark_tried(asked, self._session.document, language, sentences)
            if _sentence_count(patch):
                self._report(patch)

    def _report(self, patch: Patch) -> None:
        if count := _sentence_count(patch):
            message = ngettext(
                "Filled in {count} sentence from the memory.",
                "Filled in {count} sentences from the memory.",
                count,
            )
            self._messages.tell(message.format(count=number(count)))
        else:
            self._messages.tell(_("The memory has no further exact match."))


def _matches_of(document: Document, language: str, sentences: Sequence[int]) -> Patch:
    from talkcue.translate.placement.project import fill_from_memory  # which would slow the window's start

    return fill_from_memory(document, language, sentences, memory_to_reuse(document.settings.client))


def _all_matches(document: Document, without_translator: Sequence[str]) -> Patch:
    """Return the patch that puts the matches in all languages. A translator sees to its empty sentences."""
    from talkcue.translate.placement.project import replace_from_memory

    patch = Patch()
    for language in document.settings.targets:
        if language in without_translator:
            patch = patch.then(_matches_of(document, language, list(document.source_sentences)))
        else:
            patch = patch.then(
                replace_from_memory(document, language, memory_to_reuse(document.settings.client))
            )
    return patch


def _sentence_count(patch: Patch) -> int:
    """Count the sentences that the patch gives a new translation."""
    revisions = (
        (change.before.revision if isinstance(change.before, Translation) else None, change.after.revision)
        for change in patch.changes
        if isinstance(change.after, Translation)
    )
    return sum(before != after for before, after in revisions)
