"""Remembers where each project was left. That is the person's, so the preferences have it, not the file."""

import hashlib
import os
from pathlib import Path

import msgspec

from talkcue_app import preferences
from talkcue_app.editor.state.grid import Place
from talkcue_app.editor.state.open_project import OpenProject

_PREFERENCE = "bookmarks"
_MOST_PROJECTS = 100


class _Bookmark(msgspec.Struct, frozen=True):
    place: Place
    target: str | None  # the translation that was shown
    playhead_ms: int


def remember_place(project: OpenProject) -> None:
    """Note where the person is in the project, if that has a file."""
    if project.session.path is None:
        return
    key, selection = _key_of(project.session.path), project.selection
    others = [(other, bookmark) for other, bookmark in _bookmarks().items() if other != key]
    latest = (key, _Bookmark(selection.place, selection.target, project.playback.position_ms))
    preferences.remember(_PREFERENCE, msgspec.json.encode(dict([latest, *others][:_MOST_PROJECTS])).decode())


def return_to_place(project: OpenProject) -> None:
    """Go to where the project was left. If that cue has gone, go to its time."""
    bookmark = _bookmarks().get(_key_of(project.session.path)) if project.session.path else None
    if bookmark is None:
        return
    if bookmark.target:
        project.selection.show_language(bookmark.target)
    project.selection.go_to(bookmark.place)
    project.playback.seek(bookmark.playhead_ms)


def _bookmarks() -> dict[str, _Bookmark]:
    """Return the bookmarks, the latest first."""
    try:
        return msgspec.json.decode(preferences.text(_PREFERENCE, "{}"), type=dict[str, _Bookmark])
    except msgspec.DecodeError:
        return {}


def _key_of(path: Path) -> str:
    """Return a digest of the path, so that no list of a person's projects builds up."""
    return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]
