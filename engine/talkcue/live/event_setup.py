"""What an event keeps from talk to talk and from day to day, in a file that only its owner can read."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from filelock import FileLock

from talkcue.document.model import Settings
from talkcue.document.terms import AdaptationLink
from talkcue.errors import TalkcueError
from talkcue.files.io import exists, read_bytes, replacing, unwritable
from talkcue.glossary.model import Glossary
from talkcue.i18n import _
from talkcue.limits import MAX_TEXT_BYTES
from talkcue.live.audience.page import PORT, new_key
from talkcue.live.audience.screen import ScreenStyle
from talkcue.recognition.adaptation.links import with_latest_adaptation
from talkcue.system.paths import live_event_file, live_events_dir
from talkcue.system.privacy import make_private

UNNAMED = ""  # the event of someone who has named none
_VERSION = 1
_MAX_NAME_LENGTH = 80  # characters
_PATIENCE_S = 2  # with another room that is saving

_Stored = TypeVar("_Stored")


@dataclass(frozen=True, slots=True)
class EventSetup:
    """Fields are stored by name, so none may be renamed and a new one needs a default."""

    language: str = "en"
    targets: tuple[str, ...] = ()
    glossary: Glossary = field(default_factory=Glossary)
    masked: str = ""  # as it was typed
    look: ScreenStyle = field(default_factory=ScreenStyle)
    port: int = PORT
    key: str = field(default_factory=new_key)  # the secret part of the page's address
    adaptation: AdaptationLink | None = None

    @property
    def settings(self) -> Settings:
        """The settings for one of the event's talks."""
        return self.glossary.applied_to(Settings(self.language, self.targets, adaptation=self.adaptation))


@dataclass(frozen=True, slots=True)
class _Heading:
    """What every version of the file has."""

    format: int
    name: str


class SavedEvent:
    """The event of that name, which is new if there is none. Raises TalkcueError if its file is damaged."""

    def __init__(self, name: str = UNNAMED) -> None:
        self.name = " ".join(name.split())
        if len(self.name) > _MAX_NAME_LENGTH or not self.name.isprintable():
            message = _("An event's name has at most {limit} characters, all of them visible.")
            raise TalkcueError(message.format(limit=_MAX_NAME_LENGTH))
        self.problem: str | None = None  # why the last changes could not be saved
        self.is_new = True
        self.setup = EventSetup()
        self._path = live_event_file(self.name)
        self._unsaved: set[str] = set()  # the names of fields
        self._load()
        self._saved = self.setup  # as this room had it then, without what others have added to the file

    def change(self, **fields: Any) -> None:
        """Change fields of `setup`. They are written by the next `save`."""
        changed = {name: value for name, value in fields.items() if value != getattr(self.setup, name)}
        self.setup = replace(self.setup, **changed)
        self._unsaved.update(changed)

    def save(self) -> None:
        """Write what has changed, and leave the rest as it is, since another room may share the event.

        A failure must not end a talk, so it only sets `problem`.
        """
        if not (self._unsaved or self.is_new):
            return
        try:
            self._write()
        except TalkcueError as error:
            self.problem = _("The event's setup is not saved. {cause}").format(cause=error)
        else:
            self.problem, self.is_new, self._unsaved, self._saved = None, False, set(), self.setup

    def remove(self) -> None:
        """Delete the event's file, or set `problem`."""
        try:
            self._path.unlink(missing_ok=True)
        except OSError as error:
            self.problem = str(unwritable(self._path, error))
        else:
            self.problem, self.is_new, self._unsaved = None, False, set()

    def _load(self) -> None:
        if exists(self._path):
            self.is_new, self.setup = False, _read_setup(self._path)
            self.name = _read(self._path, _Heading).name
            self.setup = replace(
                self.setup, adaptation=with_latest_adaptation(self.setup.settings).adaptation
            )

    def _write(self) -> None:
        try:
            with FileLock(make_private(self._path.with_name("saving.lock")), _PATIENCE_S):
                content = {"format": _VERSION, "name": self.name, **msgspec.to_builtins(self._to_store())}
                with replacing(self._path) as aside:
                    aside.write_bytes(msgspec.json.format(msgspec.json.encode(content)))
        except OSError as error:
            raise unwritable(self._path, error) from error

    def _to_store(self) -> EventSetup:
        """Return the file's setup with this room's changes. Another room may have made others."""
        if not exists(self._path):
            return self.setup
        stored, before, now = _read_setup(self._path), self._saved, self.setup
        changes = {name: getattr(now, name) for name in self._unsaved}
        if "glossary" in changes and stored.glossary != before.glossary:
            changes["glossary"] = stored.glossary.with_changes(before.glossary, now.glossary)
        if "masked" in changes and stored.masked != before.masked:
            changes["masked"] = _with_changed_lines(stored.masked, before.masked, now.masked)
        return replace(stored, **changes)


class OneOffEvent(SavedEvent):
    """For a talk that belongs to no event. It starts with nothing, and keeps nothing."""

    def _load(self) -> None:
        """Read no file."""

    def save(self) -> None:
        """Write no file."""


def _with_changed_lines(text: str, before: str, after: str) -> str:
    """Return the text with the same change of lines. One that two rooms have added stands twice."""
    own, old, new = (Counter(each.splitlines()) for each in (text, before, after))
    return "\n".join((own - (old - new) + (new - old)).elements())


def event_names() -> list[str]:
    """Return the names of the saved events in alphabetical order. One that cannot be read is left out."""
    names = []
    for path in live_events_dir().glob("*.json"):
        with suppress(TalkcueError):
            names.append(_read(path, _Heading).name)
    return sorted(names, key=str.casefold)


def _read_setup(path: Path) -> EventSetup:
    if _read(path, _Heading).format > _VERSION:
        raise TalkcueError(_("{path} was written by a later Talkcue: update to use it.").format(path=path))
    return _read(path, EventSetup)


def _read(path: Path, kind: type[_Stored]) -> _Stored:
    try:
        return msgspec.json.decode(read_bytes(path, MAX_TEXT_BYTES), type=kind)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        message = _("The event's setup in {path} is damaged ({cause}): mend the file or remove it.")
        raise TalkcueError(message.format(path=path, cause=error)) from error
