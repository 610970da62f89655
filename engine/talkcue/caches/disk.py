"""Small results that are kept between runs, each in a file of its own.

Every such cache is declared at the end of this module. Talkcue prunes those in `DISK_CACHES` at each start.
"""

import math
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from talkcue.system.paths import cache_dir, data_dir
from talkcue.system.privacy import make_private

_SECONDS_PER_DAY = 24 * 3600


@dataclass(frozen=True, slots=True)
class DiskCache:
    """Texts by key, where a key is a file's name. Any thread or process may use it.

    No method raises for a failure of the disk, which only makes the cache forget. A text may have been cut
    short by a crash, so check it when you parse it.
    """

    folder: Callable[[], Path]
    key_pattern: str  # the user may point Talkcue at a folder with files of their own, which never match this
    days_kept: float = math.inf
    max_entries: float = math.inf
    is_private: bool = True  # false for facts about models, whose folder several users may share
    makes_folder: bool = True  # false if the folder is somebody else's; a private cache always makes its own

    def __contains__(self, key: str) -> bool:
        with suppress(OSError):
            return self._path(key).exists()
        return False

    def get(self, key: str) -> str | None:
        """Return the text that is stored under the key, or None."""
        try:
            return self._path(key).read_text("utf-8")
        except (OSError, UnicodeError):
            return None

    def put(self, key: str, text: str) -> None:
        assert re.fullmatch(self.key_pattern, key), "such an entry would never be pruned"
        path = self._path(key)
        with suppress(OSError):
            if self.is_private:
                make_private(path)
            elif self.makes_folder:
                path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")

    def discard(self, key: str) -> None:
        with suppress(OSError):
            self._path(key).unlink()

    def prune(self) -> None:
        """Remove the entries that are older than `days_kept`, and the oldest of any above `max_entries`."""
        expiry = time.time() - self.days_kept * _SECONDS_PER_DAY
        newest_first = sorted(self._entries(), reverse=True)
        for rank, (written_at, key) in enumerate(newest_first):
            if written_at < expiry or rank >= self.max_entries:
                self.discard(key)

    def _entries(self) -> list[tuple[float, str]]:
        """Return when each entry was written, with its key."""
        entries = []
        with suppress(OSError):
            for path in self.folder().iterdir():
                if re.fullmatch(self.key_pattern, path.name):
                    with suppress(OSError):  # another process may have just removed it
                        entries.append((path.stat().st_mtime, path.name))
        return entries

    def _path(self, key: str) -> Path:
        return self.folder() / key


# A translation server's replies that came before a failure, by the digests of their questions.
SERVER_REPLIES = DiskCache(lambda: data_dir() / "replies", r"[0-9a-f]{32}", days_kept=7, max_entries=200_000)
# The language that was detected in a recording, by the recording's digest, track and channel.
DETECTED_LANGUAGES = DiskCache(
    lambda: data_dir() / "queue", r"[0-9a-f]{32}\.-?\d+--?\d+\.language", days_kept=60, max_entries=100_000
)
# The shot changes that were detected in a video, by its fingerprint and the detector's version.
SHOT_CHANGES = DiskCache(
    lambda: data_dir() / "shots", r"[0-9a-f]{64}-\d+\.v\d+", days_kept=180, max_entries=10_000
)
DISK_CACHES = (SERVER_REPLIES, DETECTED_LANGUAGES, SHOT_CHANGES)

# The models that the hub refused when it was last asked. A refusal never expires, since it must hold offline.
HUB_REFUSALS = DiskCache(lambda: cache_dir() / "refused", r"[\w.-]+@[\w.-]+", is_private=False)


def check_verdicts(converted_model: Path) -> DiskCache:
    """Return the results of a translator's known-answer checks, whose keys are like "check-en-fr".

    They are in the converted model's folder, so that they go when it is removed or made again. A folder
    that held nothing but a verdict would pass for a converted model, so one that is gone is not made again.
    """
    return DiskCache(lambda: converted_model, r"check-[\w-]+", is_private=False, makes_folder=False)
