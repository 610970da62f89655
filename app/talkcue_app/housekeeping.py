"""Removes the caches and copies that Talkcue keeps only for a while. It runs whenever Talkcue starts.

A person may point Talkcue at folders that hold files of their own. So a file is removed only if it has a name
that Talkcue makes up, never for the folder that it is in.
"""

import os
import re
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from talkcue.caches.disk import DISK_CACHES
from talkcue.files.partial import remove_abandoned
from talkcue.system.paths import cache_dir, clients_dir, data_dir, former_speech_cache_dir
from talkcue.system.privacy import close_own_folders

_SECONDS_PER_DAY = 24 * 3600
_DIGEST = r"(\.\d+-\d+\.)?[0-9a-f]{32}"  # version 0.1 named its partial files with such a prefix
_REMOVED_PAIRS = ("removed", r"\d{4}-\d\d-\d\d-\d{6}\+*\.tmx")  # beside each translation memory
# Copies of a person's work, and records of it, by their folder in the data folder and their names' pattern.
_DAYS_KEPT = {
    ("queue", rf"{_DIGEST}\.(talkcue|recording)"): 7,  # unfinished work on a recording
    ("page", r"[0-9a-f]{16}\.jsonl?|\d+\.key"): 1,  # what the caption page showed, and where
    _REMOVED_PAIRS: 30,
    ("receipts", _DIGEST): 730,  # they hold no text
}
_FILES_SAMPLED = 5  # to tell a former cache from a person's folder of the same name


def tidy_up() -> None:
    """Remove what has expired, and mend what earlier versions left. No failure here stops the work."""
    close_own_folders()
    _remove_former_cache(former_speech_cache_dir(), r"[0-9a-f]{64}|tmp\w{8}", _holds_cached_speech)
    _remove_former_cache(cache_dir() / "server", _DIGEST, _holds_replies)
    _remove_former_cache(cache_dir() / "style", r"[0-9a-f]{24}\.json", _holds_reranker_weights)
    for cache in DISK_CACHES:
        cache.prune()
    _remove_work_on_deleted_recordings()
    for (folder, pattern), days in _DAYS_KEPT.items():
        _remove_older(_files_in(data_dir() / folder, pattern), time.time() - days * _SECONDS_PER_DAY)
    _remove_clients_removed_pairs()
    for folder in ("autosave", "queue", "queues", "removed"):
        remove_abandoned(data_dir() / folder)


def _files_in(folder: Path, pattern: str) -> list[Path]:
    with suppress(OSError):
        return [path for path in folder.iterdir() if re.fullmatch(pattern, path.name)]
    return []


def _remove_older(files: list[Path], deadline: float) -> None:
    for path in files:
        with suppress(OSError):
            if path.stat().st_mtime < deadline:
                path.unlink()


def _remove_clients_removed_pairs() -> None:
    folder, pattern = _REMOVED_PAIRS
    deadline = time.time() - _DAYS_KEPT[_REMOVED_PAIRS] * _SECONDS_PER_DAY
    for client in _files_in(clients_dir(), r".+-[0-9a-f]{12}"):
        _remove_older(_files_in(client / folder, pattern), deadline)


def _remove_work_on_deleted_recordings() -> None:
    """Remove the saved work on each recording that is gone. A note beside it holds the recording's path."""
    for note in _files_in(data_dir() / "queue", rf"{_DIGEST}\.recording"):
        with suppress(OSError):
            if not os.path.exists(note.read_bytes()):  # noqa: PTH110 (a name need not be valid Unicode)
                note.with_suffix(".talkcue").unlink(missing_ok=True)
                note.unlink()


def _remove_former_cache(folder: Path, pattern: str, is_cached: Callable[[Path], bool]) -> None:
    """Remove an earlier version's cache. Other programs name files by digests, so the content must agree."""
    files = _files_in(folder, pattern)
    with suppress(OSError):
        if any(map(is_cached, files[:_FILES_SAMPLED])):
            for path in files:
                path.unlink(missing_ok=True)
            folder.rmdir()


def _holds_cached_speech(path: Path) -> bool:
    """Tell whether the file starts with the checksum of its name and of the rest of it."""
    with path.open("rb") as file:
        checksum, data = file.read(4), file.read(10**7)
    return checksum == zlib.crc32(data, zlib.crc32(path.name.encode())).to_bytes(4)


def _holds_replies(path: Path) -> bool:
    with path.open("rb") as file:
        return re.match(rb'\{"[0-9a-f]{32}": \["', file.read(64)) is not None


def _holds_reranker_weights(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(64).startswith(b'{"model": 1.0, "length": ')
