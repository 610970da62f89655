"""Tells the project files that this person saved from those that somebody else did.

The preferences know them by their content, so a file stays one's own when it is moved or copied, and no
project says who saved it.
"""

from pathlib import Path

from talkcue.files.fingerprint import Fingerprint
from talkcue_app import preferences

_PREFERENCE = "own-saves"
_MOST_SAVES = 2000


def note_own_save(path: Path) -> None:
    if key := _key_of(path):
        preferences.remember(_PREFERENCE, " ".join([key, *_keys()][:_MOST_SAVES]))


def is_own_save(path: Path) -> bool:
    return _key_of(path) in _keys()


def _keys() -> list[str]:
    return preferences.text(_PREFERENCE).split()


def _key_of(path: Path) -> str:
    try:
        fingerprint = Fingerprint.of(path)
    except OSError:
        return ""
    return f"{fingerprint.size:x}{fingerprint.digest[:8]}"
