"""Keeps Talkcue's own files from the other users of the computer.

Transcripts, translations and recordings lie among them. `TALKCUE_HOME` or a link may lead to a folder that
also holds a person's own files, whose permissions are never changed. Windows has no such permissions to set:
there, the folders of a person's profile are closed to others already.
"""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from talkcue.system.paths import config_dir, data_dir

_GROUP_AND_OTHERS = stat.S_IRWXG | stat.S_IRWXO
# What Talkcue keeps in its data and settings folders. A person's folder may have a folder of such a name too.
_OWN_FOLDERS = frozenset(
    {
        *("autosave", "open", "previous cuts", "punctuation", "queue", "queues", "receipts", "recordings"),
        *("clients", "removed", "replies", "spelling"),
    }
)
_OWN_FILES = frozenset(
    {
        *("memory.sqlite", "network shares.txt", "talkcue.log", "talkcue.old.log"),
        *("language.txt", "preferences.ini", "profiles.json", "server.json"),
    }
)
_OWN_NAMES = _OWN_FOLDERS | _OWN_FILES


def make_private(file: Path) -> Path:
    """Get a file ready to be written for its owner's eyes only, and return it. Raises OSError.

    A file that is missing is created, empty, with its folders as `make_own_folder` makes them. One that
    exists is changed only if it is Talkcue's own, and not, say, a colleague's that a link leads to.
    """
    real = Path(os.path.realpath(file))
    make_own_folder(real.parent)
    try:
        # An existing file is not opened, since closing it would drop the locks that SQLite holds on it.
        real.touch(0o600, exist_ok=False)
    except FileExistsError:
        if is_own(real):
            _restrict(real)
    return file


def make_own_folder(folder: Path) -> Path:
    """Make sure that a folder exists, and return it. Raises OSError.

    The folders that this creates among Talkcue's own are closed to other users.
    """
    real = Path(os.path.realpath(folder))
    missing = list(takewhile(lambda each: not each.is_dir(), (real, *real.parents)))
    for each in reversed(missing):
        each.mkdir(0o700 if _top_folder_of(each) else 0o777, exist_ok=True)
    return folder


def is_own(path: Path) -> bool:
    """Tell whether the path is among the files that Talkcue keeps for itself."""
    real = Path(os.path.realpath(path))
    top = _top_folder_of(real.parent)
    if top is None:
        return False
    return not _is_open(top) or real.relative_to(top).parts[0] in _OWN_NAMES


def close_own_folders() -> None:
    """Close what an earlier version left open to other users. A closed folder hides all that it holds."""
    has_earlier_version_run = _is_open(data_dir() / "talkcue.log")  # later versions create it private
    for top in _top_folders():
        with suppress(OSError):
            if top.name == "talkcue":  # as the system names it
                _restrict(top)
            if has_earlier_version_run:
                names = {path.name for path in top.iterdir()}
                for name in names & _OWN_FILES:
                    _restrict(top / name)
                if names <= _OWN_NAMES:
                    _restrict(top)


def mode_like(source: Path | None) -> int:
    """Return the permissions for a new file, which hide it from whoever cannot read `source`."""
    mode = 0o666
    with suppress(OSError, ValueError):
        if source and source.is_file():
            allowed = source.stat().st_mode
            if not allowed & stat.S_IRGRP:
                mode &= ~stat.S_IRWXG
            if not allowed & stat.S_IROTH:
                mode &= ~stat.S_IRWXO
    return mode


def most_private(sources: Iterable[Path]) -> Path:
    """Return the one of several files that a result of them all should take its permissions from."""
    return min(sources, key=mode_like)


def _top_folders() -> list[Path]:
    """Return the data and settings folders. The models' folder holds nothing personal, and may be shared."""
    return [Path(os.path.realpath(folder)) for folder in (data_dir(), config_dir())]


def _top_folder_of(real: Path) -> Path | None:
    """Return the data or settings folder that holds the path, or None if neither does."""
    return next((top for top in _top_folders() if real.is_relative_to(top)), None)


def _is_open(path: Path) -> bool:
    """Tell whether other users have any permission on the file or folder."""
    with suppress(OSError):
        return os.name == "posix" and bool(path.stat().st_mode & _GROUP_AND_OTHERS)
    return False


def _restrict(path: Path) -> None:
    """Take away other users' permissions, if that can be done. A link is left alone."""
    with suppress(OSError):  # some drives have no permissions
        if _is_open(path) and not path.is_symlink():
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~_GROUP_AND_OTHERS)
