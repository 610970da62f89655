"""Where Talkcue keeps its files. The folders may not exist yet.

`TALKCUE_HOME` moves settings and data; `TALKCUE_CACHE` moves the converted models.
"""

import hashlib
import os
import re
import unicodedata
from importlib.util import find_spec
from pathlib import Path

from platformdirs import PlatformDirs

_SYSTEM = PlatformDirs("talkcue", appauthor=False)


def cache_dir() -> Path:
    """Return the folder for what can be made again, such as converted models."""
    return _folder_from_environment("TALKCUE_CACHE") or _SYSTEM.user_cache_path


def former_speech_cache_dir() -> Path:
    """Return the folder in which version 0.1 kept the speech model's output, so that it can be removed."""
    return (_folder_from_environment("TALKCUE_HOME") or _SYSTEM.user_cache_path) / "speech"


def config_dir() -> Path:
    """Return the folder for preferences, rule profiles and word lists."""
    home = _folder_from_environment("TALKCUE_HOME")
    return home / "config" if home else _SYSTEM.user_config_path


def data_dir() -> Path:
    """Return the folder for unsaved work, recordings, the translation memory and the log."""
    home = _folder_from_environment("TALKCUE_HOME")
    return home / "data" if home else _SYSTEM.user_data_path


def clients_dir() -> Path:
    """Return the folder that holds a folder for each client."""
    return data_dir() / "clients"


def client_dir(name: str) -> Path:
    """Return a client's folder. Any text will do as the name, whose capitals and spacing do not count."""
    return clients_dir() / _file_name_for(name, "client")


def adaptations_dir(client: str) -> Path:
    """Return the folder for what was learnt from a client's projects or, with no name, the person's own."""
    return (client_dir(client) if client else data_dir()) / "adaptations"


def live_events_dir() -> Path:
    """Return the folder that holds the setup of each event with live captions."""
    return config_dir() / "events"


def live_event_file(name: str) -> Path:
    """Return the file for an event's setup. Its name is taken as a client's is."""
    return live_events_dir() / f"{_file_name_for(name, 'event')}.json"


def is_same_client(name: str, other: str) -> bool:
    return client_dir(name) == client_dir(other)


def package_dir(name: str) -> Path:
    """Return the folder of an installed package, without the cost of importing it."""
    package = find_spec(name)
    assert package is not None and package.origin is not None
    return Path(package.origin).parent


def _file_name_for(name: str, fallback: str) -> str:
    key = " ".join(unicodedata.normalize("NFC", name).casefold().split())
    readable = "-".join(re.findall("[a-z0-9]+", key))[:40] or fallback
    digest = hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()[:12]
    return f"{readable}-{digest}"


def _folder_from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
