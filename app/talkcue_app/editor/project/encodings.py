"""Remembers how each subtitle file was decoded, so that it can be opened again in another encoding."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from talkcue import languages
from talkcue.document.model import Cue, Document
from talkcue.files.text import WrongEncoding, decode_file
from talkcue.i18n import _
from talkcue.subtitles.formats.model import SubtitleFile
from talkcue.subtitles.reading import is_in_binary_format, read_subtitle_file
from talkcue_app.editor.dialogs.encoding import EncodingDialog
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.views.workspace import Workspace
from talkcue_app.signals import Signal
from talkcue_app.ui.widgets import confirm

OpenAgain = Callable[[str], object]  # takes an encoding


@dataclass(frozen=True, slots=True)
class DecodedSubtitles:
    path: Path
    language: str
    subtitles: SubtitleFile
    notices: tuple[str, ...]
    encoding: str = ""  # empty for a binary format, or a video's track
    assumption: str = ""  # a notice that the encoding is a guess, if it is one


@dataclass(frozen=True, slots=True)
class _OpenedFile:
    open_again: OpenAgain
    encoding: str = ""
    language: str = ""  # which it filled, unless it was refused
    cues: tuple[Cue, ...] = ()  # as they were then


class Encodings:
    """It forgets the files when their project is closed."""

    def __init__(self, workspace: Workspace, messages: Messages) -> None:
        self.changed = Signal[()]()
        self._workspace, self._messages = workspace, messages
        self._files: dict[Path, _OpenedFile] = {}  # the latest last
        workspace.closing.connect(self._files.clear)

    @property
    def has_files(self) -> bool:
        return bool(self._files)

    def read(
        self, path: Path, language: str, encoding: str | None, open_again: OpenAgain
    ) -> DecodedSubtitles:
        """Read a subtitle file. If its encoding is what stops that, the command to choose one is offered."""
        notices: list[str] = []
        if is_in_binary_format(path):
            subtitles = read_subtitle_file(path, on_notice=notices.append)
            return DecodedSubtitles(path, language, subtitles, tuple(notices))
        try:
            decoded = decode_file(path, encoding, [language] if language else [])
        except WrongEncoding as error:
            earlier = self._files.pop(path, _OpenedFile(open_again))
            self._add(path, replace(earlier, open_again=open_again))
            self._messages.offer(str(error), "file.encoding")
            raise
        subtitles = read_subtitle_file(path, decoded.encoding, notices.append)
        return DecodedSubtitles(
            path, language, subtitles, tuple(notices), decoded.encoding, decoded.assumption
        )

    def announce(self, file: DecodedSubtitles, document: Document, open_again: OpenAgain) -> None:
        """Give the notices of a file that is now in the document, and remember how to read it again."""
        for path, earlier in list(self._files.items()):
            if path == file.path or earlier.language == file.language:
                del self._files[path]
        if file.encoding:
            cues = document.cues(file.language)
            self._files[file.path] = _OpenedFile(open_again, file.encoding, file.language, cues)
        self.changed.emit()
        for notice in file.notices:
            self._messages.warn(notice)
        if file.assumption:
            self._messages.offer(file.assumption, "file.encoding")

    def open_again(self) -> None:
        """Ask for an encoding, and for leave to replace whatever was edited since the file was read."""
        dialog = EncodingDialog(self._workspace, {path: each.encoding for path, each in self._files.items()})
        if not dialog.run():
            return
        file, encoding = self._files[dialog.path], dialog.encoding.currentData()
        if self._may_replace(file):
            self._messages.dismiss()
            file.open_again(encoding)

    def _add(self, path: Path, file: _OpenedFile) -> None:
        self._files[path] = file
        self.changed.emit()

    def _may_replace(self, file: _OpenedFile) -> bool:
        project = self._workspace.project
        if not (project and file.language) or project.document.cues(file.language) == file.cues:
            return True
        question = _(
            "The subtitles in {language} have changed since the file was opened. "
            "Replace them with the file's? Undo brings them back."
        )
        return confirm(self._workspace, question.format(language=languages.name(file.language)), _("Replace"))
