"""Asks what to export, and writes it in the background."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from talkcue.document.model import Cue, Document, Word
from talkcue.editing.settings import change_settings
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.subtitles.export import render, write_files
from talkcue.subtitles.speaker_marks import marked_cues
from talkcue.subtitles.without_labels import project_without_labels
from talkcue_app.background import editor_tasks
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.background.scheduler import Priority
from talkcue_app.background.worker import Task, Work
from talkcue_app.editor.dialogs.burn_style import BurnStyleDialog
from talkcue_app.editor.dialogs.export import ExportDialog
from talkcue_app.editor.dialogs.export_plan import ExportPlan
from talkcue_app.editor.dialogs.spoken_language import ask_spoken_language
from talkcue_app.editor.state.background_work import BackgroundWork, Lane
from talkcue_app.editor.state.grid import Place
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.views.workspace import Workspace


class Exporter:
    def __init__(self, workspace: Workspace, messages: Messages, process: EngineProcess) -> None:
        self._workspace, self._messages, self._process = workspace, messages, process

    def export(self) -> None:
        """Show the export dialog. Write what it asks for, or go to the cue that was chosen in its list."""
        project = self._workspace.require_project()
        session, background = project.session, project.background
        playback, spelling = project.playback, project.spelling
        playback.pause()
        if not self._ensure_language(session, background):
            return
        has_video, spellers = playback.has_video, spelling.all_spellers()
        clock = playback.video_clock() if has_video else None
        dialog = ExportDialog(self._workspace, session, spellers, has_video=has_video, clock=clock)
        dialog.burn_style_asked.connect(partial(self.choose_burn_style, dialog))
        if has_video and project.shots.busy and any(rules.shot_ms for rules in session.rules.values()):
            dialog.note(_("Shot changes are still being found, so no cue has been checked against them."))

        def follow_checks() -> None:
            dialog.follow_checks(background.checks.gaps, are_complete=background.checks.is_complete)

        def follow_spellers() -> None:
            dialog.follow_spellers(spelling.all_spellers())

        background.checks.reconsider()
        background.look_for_work()
        follow_checks()
        background.changed.connect(follow_checks)
        spelling.changed.connect(follow_spellers)
        is_confirmed = dialog.run()
        spelling.changed.disconnect(follow_spellers)
        background.changed.disconnect(follow_checks)
        if is_confirmed:
            self._write(dialog.plan, session, background)
        elif remark := dialog.chosen_remark:
            _edit_at(project.selection, Place(remark.language, remark.at_ms, remark.cue))

    def choose_burn_style(self, parent: QWidget, language: str) -> None:
        """Ask how burnt-in subtitles look, and show that with the language's cues at the playhead."""
        project, bench = self._workspace.require_project(), self._workspace.bench
        assert bench
        project.playback.pause()
        document = project.session.document
        cues = _example_cues(document, language, project.playback.position_ms)
        dialog = BurnStyleDialog(parent, document.settings.burn_style, bench.video.still(), cues)
        if dialog.run():
            style = dialog.chosen_style()
            project.selection.edit(
                _("Change the style of burnt-in subtitles"),
                lambda current: change_settings(current, replace(current.settings, burn_style=style)),
            )

    def _ensure_language(self, session: ProjectSession, background: BackgroundWork) -> bool:
        """Return whether the spoken language is known, after asking if need be. It names the files."""
        if not session.document.settings.language and (language := ask_spoken_language(self._workspace)):
            background.use_language(language)
        return bool(session.document.settings.language)

    def _write(self, plan: ExportPlan, session: ProjectSession, background: BackgroundWork) -> None:
        document, made_from = session.document, session.most_private_source
        if not plan.labels:
            document, _omissions = project_without_labels(document)

        def start(title: str, work: Work[object]) -> None:
            background.start(Lane.FILES, Task(title, work, self._report))

        if plan.subtitles:
            start(_("Exporting"), partial(_write_texts, document, plan, made_from))
        video = plan.video
        if video and video.is_burnt:
            [language] = video.languages
            start(_("Burning subtitles in"), partial(_burn, document, language, video.path, made_from))
        elif video:
            task = editor_tasks.add_soft_subtitles
            work = self._process.work(
                Priority.PROJECT, task, document, video.languages, video.path, made_from
            )
            start(_("Adding subtitle tracks"), work)

    def _report(self, written: object) -> None:
        self._messages.tell(_("Exported {written}").format(written=written))


def _edit_at(selection: Selection, place: Place) -> None:
    selection.go_to(place)
    selection.take_keyboard()


def _example_cues(document: Document, language: str, at_ms: int) -> list[Cue]:
    """Return the cues with text that show at this time, or else the nearest one, or else a sample."""
    written = [cue for cue in marked_cues(document, language) if cue.text]
    if shown := [cue for cue in written if cue.start_ms <= at_ms < cue.end_ms]:
        return shown
    sample = Cue(language, 0, 0, (Word(_("Subtitles will look like this.")),))
    return [min(written, key=lambda cue: abs(cue.middle_ms - at_ms), default=sample)]


def _write_texts(document: Document, plan: ExportPlan, made_from: Path, job: Job) -> Iterator[str]:
    """Write the subtitle files, and yield a phrase that says which and where."""
    texts = {
        file.path: render(
            document,
            file.language,
            file.format,
            second_language=file.second_language,
            frame_rate=plan.frame_rate,
            start_timecode=plan.start_timecode,
        )
        for file in plan.subtitles
    }
    write_files(texts, bom=plan.bom, made_from=made_from)
    names = ", ".join(path.name for path in texts)
    yield _("{files} to {folder}").format(files=names, folder=plan.subtitles[0].path.parent)


def _burn(document: Document, language: str, output: Path, made_from: Path, job: Job) -> Iterator[Path]:
    """Draw the subtitles into the video. This runs in the window's process, whose fonts drew the preview."""
    from talkcue_app.ui.burning import burn_subtitles  # loads PyAV

    video, style = document.settings.require_media(), document.settings.burn_style
    burn_subtitles(video, marked_cues(document, language), output, job, style, made_from=made_from)
    yield output
