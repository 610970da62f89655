"""A bounded store for what can be worked out again from a recording.

What was said can be read from it, so only its owner may open it. A file that is damaged, or a disk that
is full, only makes it forget.
"""

import os
import tempfile
import threading
import zlib
from contextlib import suppress
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.paths import speech_cache_dir

VARIABLE = "TALKCUE_SPEECH_CACHE_MB"
_USUAL_MB = 1000  # nine hours of speech
_SLACK = 20  # old files are looked for each time that this part of the limit has been written


class SpeechCache:
    """Any thread or process may use it. The files that were used longest ago make room."""

    def __init__(self) -> None:
        value = os.environ.get(VARIABLE) or str(_USUAL_MB)
        if not value.isdecimal():
            message = _("{variable} must be a number of megabytes, not “{value}”.")
            raise TalkcueError(message.format(variable=VARIABLE, value=value))
        self.folder, self.limit_bytes = speech_cache_dir(), int(value) * 10**6
        self._room = 0
        self._lock = threading.Lock()

    def get(self, key: str) -> bytes | None:
        with suppress(OSError):
            if not self.limit_bytes:
                return None
            data = (self.folder / key).read_bytes()
            if data[:4] == _checksum(key, data[4:]):
                os.utime(self.folder / key)
                return data[4:]
        return None

    def put(self, key: str, data: bytes) -> None:
        if len(data) + 4 > self.limit_bytes:
            return
        with self._lock, suppress(OSError):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            if len(data) + 4 > self._room:
                self._room = max(self.limit_bytes // _SLACK, len(data) + 4)
                self._trim(self.limit_bytes - self._room)
            self._room -= len(data) + 4
            handle, aside = tempfile.mkstemp(dir=self.folder)  # which only the owner can read
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(_checksum(key, data) + data)
                Path(aside).replace(self.folder / key)
            finally:
                Path(aside).unlink(missing_ok=True)

    def clear(self) -> int:
        """Returns the bytes freed."""
        return self._trim(0)

    def _trim(self, to_bytes: int) -> int:
        files = []
        for path in self.folder.glob("*"):
            with suppress(OSError):  # another process may be trimming too
                files.append((path.stat().st_mtime_ns, path.stat().st_size, path))
        held = freed = 0
        for _used, size, path in sorted(files, reverse=True):
            held += size
            if held > to_bytes:
                with suppress(OSError):
                    path.unlink()
                    freed += size
        return freed


def _checksum(key: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(4)
