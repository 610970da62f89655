"""Keeps commands from replacing files by accident, and from working for an output they cannot write."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path

from talkcue import languages
from talkcue.errors import TalkcueError
from talkcue.files.io import check_writable, replacing
from talkcue.i18n import _
from talkcue.subtitles.export import encode_content
from talkcue.subtitles.formats.definition import FileContent
from talkcue.subtitles.formats.registry import PROJECT
from talkcue_app.cli.console import say


class OutputFile:
    """Where a command's result goes. Make it before the work: it raises TalkcueError if the path will not do.

    A file that is saved there during the work stays, and the result takes an unused name beside it.
    `force` replaces any file but a project, and `replaces_project` lets it replace that too.
    """

    def __init__(self, path: Path, force: bool, *, replaces_project: bool = False) -> None:
        self.path = path  # changes if the result has to give way
        self._asked_path, self._force, self._replaces_project = path, force, replaces_project
        if self._is_taken():
            refuse_existing([path], force)
        check_writable(path)

    @property
    def has_given_way(self) -> bool:
        return self.path != self._asked_path

    @property
    def exit_status(self) -> int:
        """1 if the result has another name, so that no script goes on with the wrong file."""
        return 1 if self.has_given_way else 0

    def write(self, content: FileContent, *, bom: bool = False, made_from: Path | None = None) -> None:
        with self._replacing(made_from) as aside:
            aside.write_bytes(encode_content(content, self.path, bom=bom))

    def write_lines(self, lines: Iterable[str], *, made_from: Path | None = None) -> None:
        """Write a text that may be too large to hold whole."""
        with self._replacing(made_from) as aside, aside.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(lines)

    def write_beside(self, content: FileContent, suffix: str, *, made_from: Path | None = None) -> Path:
        """Save work that cannot take the asked format under an unused name with another suffix."""
        path = self.path.with_suffix(suffix)
        other = OutputFile(_unused_path_beside(path) if os.path.lexists(path) else path, force=False)
        other.write(content, made_from=made_from)
        return other.path

    def free_path(self) -> Path:
        """Return the path that the result can take at this moment, and say so if that has changed."""
        if self._is_taken():
            taken, self.path = self.path, _unused_path_beside(self._asked_path)
            message = _("{path} was saved during the work, so it stays as it is. The result goes to {other}.")
            say(message.format(path=taken, other=self.path))
        return self.path

    def _replacing(self, made_from: Path | None) -> AbstractContextManager[Path]:
        return replacing(self.free_path(), made_from=made_from, final_path=self.free_path)

    def _is_taken(self) -> bool:
        if self._force:
            return is_existing_project(self.path) and not self._replaces_project
        return os.path.lexists(self.path)


def refuse_existing(paths: Iterable[Path], force: bool) -> None:
    """Raise TalkcueError if a file exists. With `force`, only a project is refused."""
    for path in paths:
        if force and is_existing_project(path):
            message = _("{path} is a project, which --force does not replace: choose another name.")
            raise TalkcueError(message.format(path=path))
        if os.path.lexists(path) and not force:
            raise TalkcueError(_("{path} already exists: use --force to replace it.").format(path=path))


def is_existing_project(path: Path) -> bool:
    """Return whether the path is, or links to, a file with a project's name."""
    # Unlike Path.is_file, this never raises, not even for a folder that may not be read.
    return os.path.isfile(path) and os.path.realpath(path).lower().endswith(PROJECT.suffix)  # noqa: PTH113


def _unused_path_beside(path: Path) -> Path:
    """Return a path such as "talk (new 1).fr.srt", whose name still tells its language and format."""
    name, _language = languages.split_file_name(path.name)
    ending = path.name.removeprefix(name)
    paths = (path.with_name(f"{name} (new {number}){ending}") for number in count(1))
    return next(each for each in paths if not os.path.lexists(each))
