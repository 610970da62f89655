"""Decides what to do with files that are opened or dropped on the window, by their kinds."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from talkcue.document import storage
from talkcue.errors import TalkcueError
from talkcue.files.media_suffixes import MEDIA_SUFFIXES
from talkcue.files.sniffing import WORKBOOKS
from talkcue.i18n import _
from talkcue.subtitles.formats.registry import has_subtitle_suffix
from talkcue_app.editor.project.opening import ProjectOpener
from talkcue_app.editor.project.recordings import RecordingOpener
from talkcue_app.editor.project.subtitle_files import SubtitleOpener
from talkcue_app.editor.project.terms import edit_context, edit_glossary, is_term_file, split_term_files
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.open_project import OpenProject
from talkcue_app.editor.views.workspace import Workspace


class FileRouter:
    """A file that cannot be used gets a warning, and the open project stays."""

    def __init__(
        self,
        workspace: Workspace,
        messages: Messages,
        projects: ProjectOpener,
        recordings: RecordingOpener,
        subtitles: SubtitleOpener,
        add_to_batch: Callable[[Sequence[Path]], None],
    ) -> None:
        self._workspace, self._messages = workspace, messages
        self._projects, self._recordings, self._subtitles = projects, recordings, subtitles
        self._add_to_batch = add_to_batch

    def open(self, path: Path) -> None:
        """Open a project, a subtitle file or a recording, or hand a folder to the batch."""
        path = path.absolute()
        with self._warning_of_errors():
            if path.is_dir():
                self._add_to_batch([path])
            elif path.suffix.lower() == storage.SUFFIX:
                self._projects.open(path)
            elif has_subtitle_suffix(path) or path.suffix.lower() in WORKBOOKS:
                self._subtitles.open(path)
            else:
                self._recordings.open(path)

    def drop(self, paths: Sequence[Path]) -> None:
        """Take files that were dropped together.

        Subtitles join the open project, unless they come with their video. Documents and glossaries go to
        the recording that they come with, or else to the open project. Several recordings are a batch.
        """
        term_files = [path for path in paths if is_term_file(path)]
        subtitles = [path for path in paths if path not in term_files and has_subtitle_suffix(path)]
        others = [path for path in paths if path not in term_files and path not in subtitles]
        recordings = [path for path in others if path.suffix.lower() in MEDIA_SUFFIXES or path.is_dir()]
        project = self._workspace.project
        with self._warning_of_errors():
            if len(recordings) > 1 or any(path.is_dir() for path in recordings):
                self._add_to_batch(recordings)
            elif term_files and recordings and not subtitles:
                self._recordings.open(recordings[0], term_files)
            elif term_files and project and not others:
                self._add_terms(project, term_files + subtitles)
            elif term_files and not (subtitles or others):
                raise TalkcueError(_("Open the recording first, or drop it together with these files."))
            elif subtitles and project and not others:
                for path in subtitles:
                    self._subtitles.import_into_project(path)
            elif subtitles:
                self._subtitles.open(subtitles[0], media=others[0] if others else None)
            elif others:
                self.open(others[0])

    def _add_terms(self, project: OpenProject, paths: Sequence[Path]) -> None:
        glossaries, documents = split_term_files(paths)
        if glossaries:
            edit_glossary(self._workspace, project.session, project.selection, glossaries)
        if documents:
            edit_context(self._workspace, project.session, project.selection, project.terms, documents)

    @contextmanager
    def _warning_of_errors(self) -> Iterator[None]:
        try:
            yield
        except TalkcueError as error:
            self._messages.warn(str(error))
