"""What a person has chosen for the application, as opposed to a project."""

from pathlib import Path

from PySide6.QtCore import QSettings

from talkcue.paths import config_dir

_MOST_RECENT = 8


def store() -> QSettings:
    return QSettings(str(config_dir() / "preferences.ini"), QSettings.Format.IniFormat)


def text(key: str, default: str = "") -> str:
    value = store().value(key)
    return value if isinstance(value, str) else default


def remember(key: str, value: str) -> None:
    store().setValue(key, value)


def recent_projects() -> list[Path]:
    return [Path(line) for line in text("recent").split("\n") if line and Path(line).is_file()]


def note_recent(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_projects()])
    remember("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
