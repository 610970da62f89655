"""A bounded store for the speech model's output, which lasts as long as the process.

What was said can be read from it, so it is a file with no name, which the system removes when the process
ends, even by a kill. A disk that is full only makes it forget.
"""

import os
import tempfile
import threading
import weakref
from collections import deque
from contextlib import suppress
from typing import IO

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.system.paths import data_dir
from talkcue.system.privacy import make_own_folder

VARIABLE = "TALKCUE_SPEECH_CACHE_MB"
_DEFAULT_MB = 1000  # six hours of speech


class SpeechCache:
    """A ring buffer on disk, in which the newest entries overwrite the oldest. Any thread may use it."""

    def __init__(self) -> None:
        value = os.environ.get(VARIABLE) or str(_DEFAULT_MB)
        if not value.isdecimal():
            message = _("{variable} must be a number of megabytes, not “{value}”.")
            raise TalkcueError(message.format(variable=VARIABLE, value=value))
        self.limit_bytes = int(value) * 10**6
        self._file: IO[bytes] | None = None
        self._extents: dict[str, range] = {}  # each key's bytes in the file
        self._written: deque[tuple[str, range]] = deque()  # oldest first
        self._next_offset = 0
        self._lock = threading.Lock()

    def get(self, key: str) -> bytes | None:
        """Return what was put under the key, or None if that has been overwritten or never was."""
        with self._lock, suppress(OSError):
            extent = self._extents.get(key)
            if self._file and extent:
                self._file.seek(extent.start)
                return self._file.read(len(extent))
        return None

    def put(self, key: str, data: bytes) -> None:
        if not data or len(data) > self.limit_bytes:
            return
        with self._lock, suppress(OSError):
            file = self._opened()
            if self._next_offset + len(data) > self.limit_bytes:
                self._forget(range(self._next_offset, self.limit_bytes))
                self._next_offset = 0
            extent = range(self._next_offset, self._next_offset + len(data))
            self._forget(extent)
            self._extents.pop(key, None)
            file.seek(extent.start)
            if file.write(data) == len(data):
                self._extents[key] = extent
                self._next_offset = extent.stop
                self._written.append((key, extent))

    def _opened(self) -> IO[bytes]:
        """Return the file. It is not among the system's temporary files, which may be held in memory."""
        if self._file is None:
            self._file = tempfile.TemporaryFile(buffering=0, dir=make_own_folder(data_dir()))  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        return self._file

    def _forget(self, region: range) -> None:
        """Forget the oldest entries, as long as they start in the region."""
        while self._written and self._written[0][1].start in region:
            key, extent = self._written.popleft()
            if self._extents.get(key) is extent:
                del self._extents[key]
