"""The page's address for a talk that belongs to no event.

Readers should outlast a restart, but must not be able to open the next, unrelated talk.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from talkcue.live.audience.page import new_key
from talkcue.system.paths import data_dir
from talkcue.system.privacy import make_private

RESTART_WITHIN_S = 300
_RENEW_S = 10


@contextmanager
def one_off_key(port: int) -> Iterator[str]:
    """Give the key that this port was served under in the last minutes, or else a new one.

    Its file is renewed while the key is in use, so its time tells when a run ended, even by a crash.
    """
    path = data_dir() / "page" / f"{port}.key"
    key = _recent_key(path) or new_key()
    with suppress(OSError):  # then a restart gets a new one
        make_private(path).write_text(key, "ascii")
    has_ended = threading.Event()

    def renew() -> None:
        while not has_ended.wait(_RENEW_S):
            with suppress(OSError):
                path.touch(0o600)

    thread = threading.Thread(target=renew, name="address", daemon=True)
    thread.start()
    try:
        yield key
    finally:
        has_ended.set()
        thread.join()


def _recent_key(path: Path) -> str | None:
    with suppress(OSError, UnicodeError):
        key = path.read_text("ascii")
        is_whole = len(key) == len(new_key())
        if is_whole and abs(time.time() - path.stat().st_mtime) < RESTART_WITHIN_S:
            return key
    return None
