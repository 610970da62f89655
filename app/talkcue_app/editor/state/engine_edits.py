"""Edits that a person asks for and the engine works out, such as punctuating or translating again."""

from collections.abc import Sequence
from pathlib import Path

from talkcue.document.conform import MatchedSpan, conform_to_cut
from talkcue.document.model import Cue, GapKind
from talkcue.document.patch import Patch
from talkcue.document.storage import save_previous_cut
from talkcue.editing.source_lock import refuse_if_source_locked
from talkcue.editing.translation.rewording import release_to_model
from talkcue.errors import TalkcueError
from talkcue.i18n import _, ngettext
from talkcue.languages import name
from talkcue_app.background import editor_tasks
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Task
from talkcue_app.editor.state.background_work import BackgroundWork, Lane
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.state.suggestion_client import no_translator_error


class EngineEdits:
    """Editing goes on meanwhile. Each result is one undo step, or is dropped with a word if it is stale."""

    def __init__(
        self,
        session: ProjectSession,
        selection: Selection,
        background: BackgroundWork,
        process: EngineProcess,
        messages: Messages,
    ) -> None:
        self._session, self._selection, self._background = session, selection, background
        self._process, self._messages = process, messages

    def recognise_span(self, start_ms: int, end_ms: int) -> None:
        def receive(patch: Patch) -> None:
            if not self._session.receive_as_step(_("Recognise passage"), patch):
                problem = _("The passage changed meanwhile, so the new words were not used.")
                self._messages.warn_briefly(problem)
            elif not any(isinstance(change.after, Cue) for change in patch.changes):
                self._messages.warn_briefly(_("No words were recognised in that passage."))

        work = self._process.work(
            Priority.INTERACTIVE, editor_tasks.recognise_span, self._session.document, start_ms, end_ms
        )
        self._background.start(Lane.RECOGNITION, Task(_("Recognising a passage"), work, receive))

    def translate_again(self, language: str) -> None:
        """Translate the current cue's sentences again, even where a person has edited the translation."""
        if not self._background.has_translator(language):
            raise no_translator_error(self._session.document.settings, language)
        sentences = sorted({word.sentence for word in self._selection.require_cue().words})
        release = release_to_model(self._session.document, language, sentences)

        def receive(patch: Patch) -> None:
            if not self._session.receive_as_step(_("Translate again"), release.then(patch)):
                problem = _("The sentence was edited meanwhile, so the new translation was not used.")
                self._messages.warn_briefly(problem)

        released = release.applied_to(self._session.document)
        work = self._process.work(Priority.INTERACTIVE, editor_tasks.translate, released, language, sentences)
        title = _("Translating into {language}").format(language=name(language))
        self._background.start_translation(
            language, Task(title, work, receive, self._background.look_for_work)
        )

    def punctuate(self) -> None:
        refuse_if_source_locked(self._session.document)
        title = _("Punctuate")

        def receive(result: tuple[Patch, int]) -> None:
            patch, changed_cues = result
            self._apply(title, patch, _punctuation_report(changed_cues))

        work = self._process.work(Priority.PROJECT, editor_tasks.punctuate, self._session.document)
        self._background.start(Lane.RECOGNITION, Task(title, work, receive))

    def find_sounds(self) -> None:
        title = _("Find sounds")

        def receive(patch: Patch) -> None:
            self._apply(title, patch, _sounds_report(len(patch.changes)))

        work = self._process.work(Priority.PROJECT, editor_tasks.find_sounds, self._session.document)
        self._background.start(Lane.RECOGNITION, Task(title, work, receive))

    def check_can_align(self) -> None:
        """Raise TalkcueError unless there is a recording and the cues' times may change."""
        if self._session.media is None:
            raise TalkcueError(_("Timing needs the recording: locate the video first."))
        if self._session.document.settings.template:
            problem = _("This project is a template, so its times are locked: unlock them under Timing.")
            raise TalkcueError(problem)

    def align_script(self, script: Path) -> None:
        """Make the source's cues from a script, timed to the recording, in place of recognised words."""
        self._background.halt_recognition()
        self._align(_("Time a script"), script)

    def align_cues(self) -> None:
        """Move the source's cues to where their words are spoken."""
        self._align(_("Move onto the speech"), None)

    def check_can_conform(self) -> None:
        """Raise TalkcueError unless the old video is there and has been recognised."""
        if self._session.media is None:
            problem = _("The new cut is matched against the old one, so locate the old video first.")
            raise TalkcueError(problem)
        if not self._session.document.recognised.finished:
            raise TalkcueError(_("Let recognition finish before you replace the video."))

    def conform(self, new_cut: Path) -> None:
        """Move the project onto a corrected cut of its video."""
        title = _("Replace video")
        basis = Patch().based_on(self._session.document)

        def receive(match: tuple[Sequence[MatchedSpan], int]) -> None:
            if basis.is_stale(self._session.committed_document()):  # as when another cut came first
                self._warn_of_stale(title)
            else:
                self._move_onto_cut(title, new_cut, *match)

        work = self._process.work(Priority.PROJECT, editor_tasks.match_cut, self._session.document, new_cut)
        self._background.start(Lane.FILES, Task(_("Matching the new cut"), work, receive))

    def _align(self, title: str, script: Path | None) -> None:
        def receive(result: tuple[Patch, int, int]) -> None:
            patch, unsaid, unwritten = result
            self._apply(title, patch, _alignment_report(unsaid, unwritten, of_script=script is not None))

        work = self._process.work(Priority.PROJECT, editor_tasks.align, self._session.document, script)
        self._background.start(Lane.RECOGNITION, Task(title, work, receive))

    def _move_onto_cut(
        self, title: str, new_cut: Path, shared: Sequence[MatchedSpan], duration_ms: int
    ) -> None:
        session = self._session
        result = conform_to_cut(session.document, shared, duration_ms, new_cut)
        previous = save_previous_cut(session.document, session.path) if result.removed else None
        self._selection.edit(title, lambda document: result.patch)
        changed = sum(gap.kind is GapKind.RECUT and not gap.reviewed for gap in session.document.gaps)
        self._messages.warn(_conform_report(new_cut, changed, len(result.removed), previous))
        if not session.document.settings.template:
            for start_ms, end_ms in result.added:
                self.recognise_span(start_ms, end_ms)

    def _apply(self, title: str, patch: Patch, report: str) -> None:
        if self._session.receive_as_step(title, patch, self._selection.place):
            self._messages.warn(report)
        else:
            self._warn_of_stale(title)

    def _warn_of_stale(self, title: str) -> None:
        message = _("The subtitles changed meanwhile, so “{title}” was not applied. Try it again.")
        self._messages.warn(message.format(title=title))


def _punctuation_report(cues: int) -> str:
    if not cues:
        return _("The subtitles are punctuated already.")
    return ngettext("Punctuated {count} cue.", "Punctuated {count} cues.", cues).format(count=cues)


def _sounds_report(count: int) -> str:
    if not count:
        return _("No new sounds were found between the cues.")
    report = ngettext("Found {count} sound to review.", "Found {count} sounds to review.", count)
    return report.format(count=count)


def _alignment_report(unsaid: int, unwritten: int, *, of_script: bool) -> str:
    """Return a report of how many passages were written but not said, and said but not written."""
    sentences = [_("The text is timed.")]
    if unsaid:
        if of_script:
            remark = ngettext(
                "Not said: {count} passage, listed under Speech > Words that were left out.",
                "Not said: {count} passages, listed under Speech > Words that were left out.",
                unsaid,
            )
        else:
            remark = ngettext(
                "Not said: {count} passage, marked as doubtful.",
                "Not said: {count} passages, marked as doubtful.",
                unsaid,
            )
        sentences.append(remark.format(count=unsaid))
    if unwritten:
        remark = ngettext(
            "Said but not written: {count} passage, which the review offers to recognise.",
            "Said but not written: {count} passages, which the review offers to recognise.",
            unwritten,
        )
        sentences.append(remark.format(count=unwritten))
    return " ".join(sentences)


def _conform_report(new_cut: Path, changed_passages: int, lost_cues: int, previous: Path | None) -> str:
    report = ngettext(
        "The cues now follow {name}, with {count} changed passage to review.",
        "The cues now follow {name}, with {count} changed passages to review.",
        changed_passages,
    ).format(name=new_cut.name, count=changed_passages)
    if previous is None:
        return report
    loss = ngettext(
        "{count} cue lost its sound; the previous version is in {path}.",
        "{count} cues lost their sound; the previous version is in {path}.",
        lost_cues,
    ).format(count=lost_cues, path=previous)
    return f"{report} {loss}"
