"""Notices that a model's file is no longer what was downloaded or converted.

Reading gigabytes at every start would be slow, so a file is trusted while its size and time are as recorded.
"""

import hashlib
import json
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from talkcue.errors import TalkcueError
from talkcue.files.io import replacing
from talkcue.job import Job

OnBlock = Callable[[bytes], object]  # is given each block of a file as it is read

_BLOCK_BYTES = 1 << 22
_FOUND_DAMAGED = -1  # recorded in place of the time
_MAX_SAFETENSORS_HEADER_BYTES = 100_000_000
_writing = threading.Lock()


class Checksum(NamedTuple):
    """What a file was like when it was last read whole."""

    size: int
    modified_ns: int
    sha256: str


class Checksums:
    """The checksums of the files in `folder`, which are kept in `file`."""

    def __init__(self, folder: Path, file: Path) -> None:
        self.folder = folder
        self.file = file

    def read(self) -> dict[str, Checksum]:
        """Return the checksums by file name, or none if their file is missing or damaged."""
        try:
            return {name: Checksum(*fields) for name, fields in json.loads(self.file.read_bytes()).items()}
        except (OSError, ValueError, TypeError, AttributeError):
            return {}

    def record(self, name: str, sha256: str) -> None:
        """Record that the file, as it is now, has this SHA-256."""
        status = (self.folder / name).stat()
        self._store(name, Checksum(status.st_size, status.st_mtime_ns, sha256))

    def looks_intact(self, name: str) -> bool:
        """Tell whether the file is of the right size and not known to be damaged, reading next to nothing."""
        path = self.folder / name
        recorded = self.read().get(name)
        try:
            if recorded:
                return path.stat().st_size == recorded.size and recorded.modified_ns != _FOUND_DAMAGED
            return _ends_properly(path)
        except OSError:
            return False

    def is_untouched(self, name: str) -> bool:
        """Tell whether this is the very file that was recorded, and neither a link nor a later copy."""
        recorded = self.read().get(name)
        try:
            status = (self.folder / name).lstat()
        except OSError:
            return False
        return recorded is not None and (status.st_size, status.st_mtime_ns) == recorded[:2]

    def is_intact(self, name: str, job: Job, on_block: OnBlock | None = None) -> bool:
        """Tell whether the file has its checksum. It is read if it may have changed, or for `on_block`."""
        if not self.looks_intact(name):
            return False
        path = self.folder / name
        recorded = self.read().get(name)
        try:
            status = path.stat()
            expected = recorded.sha256 if recorded else _hash_in_link(path)
            is_untouched = recorded is not None and recorded.modified_ns == status.st_mtime_ns
            if not expected or (is_untouched and not on_block):
                return True
            sha256 = sha256_of(path, on_block or (lambda block: job.check()))
            is_intact = expected == (sha256 if len(expected) == len(sha256) else git_hash(path))
        except OSError:
            return False
        with suppress(TalkcueError):  # a cache that cannot be written to only means reading again
            modified_ns = status.st_mtime_ns if is_intact else _FOUND_DAMAGED
            self._store(name, Checksum(status.st_size, modified_ns, sha256))
        return is_intact

    def _store(self, name: str, checksum: Checksum) -> None:
        with _writing, replacing(self.file) as aside:
            aside.write_text(json.dumps(self.read() | {name: checksum}), "utf-8")


@dataclass(frozen=True, slots=True)
class ModelFiles:
    """The files of one download or one converted copy, by their names within its folder."""

    checksums: Checksums
    names: list[str]

    @property
    def folder(self) -> Path:
        return self.checksums.folder

    @property
    def paths(self) -> list[Path]:
        return [self.folder / name for name in self.names]

    def look_intact(self) -> bool:
        return all(map(self.checksums.looks_intact, self.names))

    def are_intact(self, job: Job) -> bool:
        return all(self.checksums.is_intact(name, job) for name in self.names)


def files_under(folder: Path) -> list[str]:
    """Return the relative names of the files in a folder and its subfolders, broken links included."""
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())


def byte_progress(stage: str, total_bytes: int, job: Job) -> OnBlock:
    """Return a function that counts the blocks it is given, and reports them as the stage's progress."""
    done_bytes = 0

    def count(block: bytes) -> None:
        nonlocal done_bytes
        done_bytes += len(block)
        job.progress(stage, min(done_bytes / max(total_bytes, 1), 1))

    return count


def sha256_of(path: Path, on_block: OnBlock) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            digest.update(block)
            on_block(block)
    return digest.hexdigest()


def sha1_of(path: Path, prefix: bytes = b"") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha1(prefix)).hexdigest()


def git_hash(path: Path) -> str:
    """Return the SHA-1 by which git, and so the hub, knows a small file."""
    return sha1_of(path, b"blob %d\0" % path.stat().st_size)


def _hash_in_link(path: Path) -> str:
    """Return the hash that names the file's content, if the hub's own client made it a link to that."""
    name = path.resolve().name
    return name if re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", name) else ""


def _ends_properly(path: Path) -> bool:
    """Tell whether a file that has no checksum is as long as its format says."""
    size = path.stat().st_size
    with path.open("rb") as file:
        if path.suffix == ".json":
            file.seek(max(size - 64, 0))
            return file.read().rstrip().endswith((b"}", b"]"))
        if path.suffix != ".safetensors":
            return size > 0
        header_bytes = int.from_bytes(file.read(8), "little")
        try:
            header = json.loads(file.read(min(header_bytes, _MAX_SAFETENSORS_HEADER_BYTES)))
            ends = [tensor["data_offsets"][1] for name, tensor in header.items() if name != "__metadata__"]
            return bool(size == 8 + header_bytes + max(ends, default=0))
        except (ValueError, LookupError, TypeError, AttributeError):
            return False
