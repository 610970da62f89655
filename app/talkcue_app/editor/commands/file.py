"""The File menu."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from talkcue.editing.recognition.spoken_language import main_language
from talkcue.i18n import _
from talkcue_app import preferences
from talkcue_app.editor.other_windows import OtherWindows
from talkcue_app.editor.project.encodings import Encodings
from talkcue_app.editor.project.exporting import Exporter
from talkcue_app.editor.project.files import FileRouter
from talkcue_app.editor.project.recordings import RecordingOpener
from talkcue_app.editor.project.rolling_captions import repair_project
from talkcue_app.editor.project.sample import RETURN_COMMAND, SAMPLE_COMMAND, SampleOpener
from talkcue_app.editor.project.saving import Saver
from talkcue_app.editor.project.subtitle_files import SubtitleOpener
from talkcue_app.editor.state.background_work import BackgroundWork
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.views.workspace import Workspace
from talkcue_app.ui import choosers
from talkcue_app.ui.registry import Commands, MenuEntry

commands: Commands["FileMenu"] = Commands(_("&File"))


@dataclass(frozen=True)
class FileMenu:
    """It lasts as long as the window, so a command that needs a project says so in `enabled`."""

    workspace: Workspace
    messages: Messages
    other_windows: OtherWindows
    files: FileRouter
    saver: Saver
    recordings: RecordingOpener
    subtitles: SubtitleOpener
    encodings: Encodings
    exporter: Exporter
    sample: SampleOpener

    @property
    def _session(self) -> ProjectSession:
        return self.workspace.require_project().session

    @property
    def _background(self) -> BackgroundWork:
        return self.workspace.require_project().background

    def _has_project(self) -> bool:
        return self.workspace.project is not None

    def _has_recording(self) -> bool:
        return self._has_project() and self._session.media is not None

    def _has_foreign_passages(self) -> bool:
        return self._has_recording() and any(gap.language for gap in self._session.document.gaps)

    def _came_from_subtitles(self) -> bool:
        return self._has_project() and bool(self._session.document.headers)

    def _is_working(self) -> bool:
        return self._has_project() and self.workspace.require_project().status() is not None

    def _can_resume(self) -> bool:
        return self._has_project() and self._background.can_resume

    @commands.add("file.open", _("Open…"), "Ctrl+O", icon="open")
    def open(self) -> None:
        if path := choosers.file_to_open(self.workspace, _("Open"), choosers.ANYTHING):
            self.files.open(path)

    def recent_projects(self) -> Iterator[MenuEntry]:
        for path in preferences.recent_projects():
            yield f"{path.stem}   ·   {path.parent}", partial(self.files.open, path)

    @commands.add("file.queue", _("Batch of recordings…"))
    def show_batch(self) -> None:
        self.messages.withdraw("file.queue")
        self.other_windows.show_batch()

    @commands.add("file.learn", _("Learn from finished projects…"))
    def show_learning(self) -> None:
        self.messages.withdraw("file.learn")
        self.other_windows.show_learning()

    @commands.add("file.live", _("Live captions…"))
    def show_live_captions(self) -> None:
        self.other_windows.show_live(captions=True)

    @commands.add("file.record", _("Record…"))
    def record(self) -> None:
        self.other_windows.show_live(captions=False)

    @commands.add(SAMPLE_COMMAND, _("Open the sample talk"))
    def open_sample(self) -> None:
        self.sample.open()

    @commands.add(RETURN_COMMAND, _("Go back to your recording"), enabled=lambda menu: menu.sample.can_return)
    def return_to_recording(self) -> None:
        self.sample.return_to_recording()

    @commands.add("file.save", _("Save"), "Ctrl+S", icon="save", enabled=_has_project, starts_group=True)
    def save(self) -> None:
        self.saver.save()

    @commands.add("file.save_as", _("Save as…"), "Ctrl+Shift+S", enabled=_has_project)
    def save_as(self) -> None:
        self.saver.save(choose_file=True)

    @commands.add("file.export", _("Export…"), "Ctrl+E", icon="export", enabled=_has_project)
    def export(self) -> None:
        self.exporter.export()

    @commands.add("file.burn_style", _("Style of burnt-in subtitles…"), enabled=_has_project)
    def choose_burn_style(self) -> None:
        self.exporter.choose_burn_style(self.workspace, self.workspace.require_project().selection.language)

    @commands.add("file.import", _("Import subtitles…"), enabled=_has_project, starts_group=True)
    def import_subtitles(self) -> None:
        if path := choosers.file_to_open(self.workspace, _("Import subtitles"), choosers.SUBTITLES):
            self.subtitles.import_into_project(path)

    @commands.add(
        "file.encoding", _("Open again in another encoding…"), enabled=lambda menu: menu.encodings.has_files
    )
    def open_in_another_encoding(self) -> None:
        self.encodings.open_again()

    @commands.add("file.repair", _("Repair rolling captions"), enabled=_came_from_subtitles)
    def repair_rolling_captions(self) -> None:
        project = self.workspace.require_project()
        repair_project(self.workspace, project.session, project.selection, self.messages)

    @commands.add("file.locate", _("Locate video…"), enabled=_has_project)
    def locate_video(self) -> None:
        if path := choosers.file_to_open(self.workspace, _("Locate the video"), choosers.MEDIA):
            self.recordings.relocate(path)

    @commands.add("file.again", _("Recognise again at file quality"), enabled=_has_recording)
    def recognise_again(self) -> None:
        self.recordings.recognise_again(self._session.document.settings.language)

    @commands.add(
        "file.main_language", _("Recognise again in the main language"), enabled=_has_foreign_passages
    )
    def recognise_in_main_language(self) -> None:
        self.recordings.recognise_again(main_language(self._session.document))

    @commands.add("file.recut", _("Replace video with a new cut…"), enabled=_has_project)
    def replace_video(self) -> None:
        engine_edits = self.workspace.require_project().engine_edits
        engine_edits.check_can_conform()
        if path := choosers.file_to_open(self.workspace, _("Choose the new cut"), choosers.MEDIA):
            engine_edits.conform(path)

    @commands.add(
        "file.cancel", _("Cancel the work in progress"), "Ctrl+.", enabled=_is_working, starts_group=True
    )
    def cancel_work(self) -> None:
        self.workspace.require_project().halt()

    @commands.add("file.resume", _("Resume the work"), enabled=_can_resume)
    def resume_work(self) -> None:
        self.messages.dismiss()
        self._background.resume()

    @commands.add("file.close", _("Close project"), "Ctrl+W", enabled=_has_project, starts_group=True)
    def close_project(self) -> None:
        if self.saver.may_close_project():
            self.workspace.show_welcome()

    @commands.add("file.quit", _("Quit"), "Ctrl+Q")
    def quit(self) -> None:
        self.workspace.window().close()
