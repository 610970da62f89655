"""The `.talkcue` project file: JSON, with one item a line, as docs/reference/data-files.md describes.

What is stored follows the dataclasses of `model`, and is checked against their types on loading. A new
field needs a default, and a new `VERSION` once released, or an older Talkcue would drop it on saving.
"""

import codecs
import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, get_args

import msgspec

from talkcue.document.ids import RECOGNISED_ID, SETTINGS_ID
from talkcue.document.markup import checksum_of
from talkcue.document.media_link import MediaLink, find_media, link_to
from talkcue.document.migration import migrated
from talkcue.document.model import (
    UNDETECTED,
    Comment,
    Cue,
    Document,
    Gap,
    Item,
    Recognised,
    Settings,
    as_stored,
)
from talkcue.document.shot_changes import ShotChanges
from talkcue.document.versions import Version
from talkcue.errors import TalkcueError
from talkcue.files.io import cause, read_bytes, replacing
from talkcue.i18n import _
from talkcue.limits import MAX_CUE_CHARS, MAX_PROJECT_BYTES, too_large
from talkcue.system.paths import data_dir

SUFFIX = ".talkcue"
VERSION = 3
_FURTHEST_MS = 10**9  # Qt counts time in 32 bits

Stamp = tuple[int, int] | None  # a file's size and time of change; None if there is no file

_DECODERS: dict[str, msgspec.json.Decoder[Item]] = {
    kind.__name__.lower(): msgspec.json.Decoder(kind, strict=False) for kind in get_args(Item)
}
_PAIR = msgspec.json.Decoder(tuple[str, msgspec.Raw])
_ENCODER = msgspec.json.Encoder(enc_hook=lambda number: number.item())  # NumPy's scalars


@dataclass(frozen=True, slots=True)
class _Header:
    format: str = ""
    version: int = 0


@dataclass(frozen=True, slots=True)
class _Body:
    items: list[tuple[str, msgspec.Raw]]
    media: MediaLink | None = None


def save(document: Document, path: Path, made_from: Path | None = None) -> None:
    """Write the project. A file already at `path` is replaced whole or not at all.

    A new file is no more open to other users than `made_from`, which is the recording by default.
    It works an item at a time, so that on a thread it never holds the interpreter for long.
    """
    media = document.settings.media_path
    link = to_json(link_to(media, _folder_of(path)) if media else None)
    try:
        document_of(document.items)  # raises ValueError unless they make a document
        with replacing(path, made_from=made_from or media) as aside, aside.open("wb") as file:
            file.write(b'{"format":"talkcue","version":%d,"media":%b,"items":[' % (VERSION, link))
            for number, item in enumerate(document.items.values(), 1):
                line = encode_item(item)
                _decode_item(number, *_PAIR.decode(line), VERSION)  # check that it will open again
                separator = b",\n" if number > 1 else b"\n"
                file.write(separator + line)
            file.write(b"\n]}\n")
            if file.tell() > MAX_PROJECT_BYTES:
                raise too_large(path, MAX_PROJECT_BYTES)
    except ValueError as error:
        message = _("Cannot write {path}, because it would not open again: {cause}.")
        raise TalkcueError(message.format(path=path, cause=error)) from error


def load(path: Path) -> Document:
    """Read a project. Its media's path is absolute, and leads to where the file is now, if that is found."""
    data = read_bytes(path, MAX_PROJECT_BYTES).removeprefix(codecs.BOM_UTF8)
    not_a_project = TalkcueError(_("{path} is not a Talkcue project.").format(path=path))
    if not data:
        raise TalkcueError(_("{path} is empty.").format(path=path))
    header = None
    try:
        header = msgspec.json.decode(data, type=_Header)
        if header.format != "talkcue" or header.version < 1:
            raise not_a_project
        if header.version > VERSION:
            message = _("{path} was saved by a newer version of Talkcue, so update Talkcue to open it.")
            raise TalkcueError(message.format(path=path))
        document, link = _parse(data, header.version)
    except (ValueError, RecursionError) as error:
        if header is None and b'"talkcue"' not in data[:100]:
            raise not_a_project from error
        raise TalkcueError(_("{path} is damaged: {cause}.").format(path=path, cause=cause(error))) from error
    if not document.settings.media:
        return document
    media = find_media(document.settings.media, link, _folder_of(path))
    return document_of({**document.items, SETTINGS_ID: replace(document.settings, media=str(media))})


def media_link_in(path: Path) -> MediaLink | None:
    """Return what a project that loads knows of its recording, as that was when the project was saved."""
    data = read_bytes(path, MAX_PROJECT_BYTES).removeprefix(codecs.BOM_UTF8)
    return msgspec.json.decode(data, type=_Body).media


def stamp_of(path: Path) -> Stamp:
    """Return a value that differs once anybody has saved the file again."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def project_name(document: Document, project: Path | None) -> str:
    """Return the name of the project's file or, until it has one, of its recording."""
    named_after = project or document.settings.media_path
    return named_after.stem if named_after else _("Untitled")


def save_previous_cut(document: Document, project: Path | None) -> Path:
    """Keep a copy, under an unused name, of a project whose video is about to be replaced."""
    folder = project.parent if project else data_dir() / "previous cuts"
    name = project_name(document, project)
    paths = (folder / f"{name} (cut {number}){SUFFIX}" for number in count(1))
    path = next(path for path in paths if not path.exists())
    save(document, path)
    return path


def to_json(value: Any) -> bytes:
    """Return one line of JSON. Half a surrogate pair, which UTF-8 cannot hold, becomes a question mark."""
    try:
        return _ENCODER.encode(value)
    except UnicodeEncodeError:
        plain = msgspec.to_builtins(value, enc_hook=_ENCODER.enc_hook)
        return json.dumps(plain, ensure_ascii=False).encode(errors="replace")


def encode_item(item: Item) -> bytes:
    """Return the item as it is stored: a JSON pair of its class's name and its fields."""
    if isinstance(item, Settings):
        item = as_stored(item)
    elif isinstance(item, Cue):
        item = _without_former_text(item)
    return to_json((type(item).__name__.lower(), item))


def _without_former_text(cue: Cue) -> Cue:
    """Drop the file's text from a cue whose words have changed, so that no removed word is stored."""
    if cue.attributes.markup is None or cue.attributes.checksum == checksum_of(cue.text):
        return cue
    return replace(cue, attributes=cue.attributes.without_markup())


def decode_items(items: Iterable[tuple[str, msgspec.Raw]], version: int) -> Iterable[Item]:
    """Read items in that version of the format. Raises ValueError, naming the first that is wrong."""
    return (_decode_item(number, kind, fields, version) for number, (kind, fields) in enumerate(items, 1))


def document_of(items: Mapping[int, Item]) -> Document:
    """Return the document that the items make. Raise ValueError if they make none."""
    settings = items.get(SETTINGS_ID)
    if not isinstance(settings, Settings) or not isinstance(items.get(RECOGNISED_ID), Recognised):
        raise ValueError(_("its settings are missing"))
    known = [] if settings.language == UNDETECTED else [settings.language]
    for code in (*known, *settings.targets):  # they become parts of file names
        if not re.fullmatch(r"[\w-]{1,35}", code):
            raise ValueError(_("{text} is not a language code").format(text=repr(code[:40])))
    if "\0" in (settings.media or ""):
        raise ValueError(_("the path of its recording is not a path"))
    return Document.of(settings, items.values())


def _decode_item(number: int, kind: str, fields: msgspec.Raw, version: int) -> Item:
    if kind not in _DECODERS:
        message = _("item {number} is of the unknown kind {kind}")
        raise ValueError(message.format(number=number, kind=repr(kind[:40])))
    try:
        item = _DECODERS[kind].decode(migrated(kind, fields, version))
    except msgspec.DecodeError as error:
        raise ValueError(_("in item {number}, {cause}").format(number=number, cause=cause(error))) from error
    if not _is_in_range(item):
        raise ValueError(
            _("in item {number}, a time or another number is out of range").format(number=number)
        )
    return item


def _is_in_range(item: Item) -> bool:
    """Return whether the program can bear the item's numbers.

    This is lenient, since an item that fails here cannot be saved.
    """
    if isinstance(item, Recognised):
        return 0 <= item.until_ms <= _FURTHEST_MS
    if isinstance(item, Gap):
        return max(abs(item.start_ms), abs(item.end_ms)) <= _FURTHEST_MS
    if isinstance(item, Comment):
        return max(abs(item.at_ms), abs(item.into_sentence_ms)) <= _FURTHEST_MS
    if isinstance(item, Version):
        return all(
            0 <= cue.start_ms <= cue.end_ms <= _FURTHEST_MS and 1 <= cue.place <= 9 for cue in item.cues
        )
    if isinstance(item, ShotChanges):
        return all(0 <= ms <= _FURTHEST_MS for ms in item.times_ms)
    if not isinstance(item, Cue):
        return True
    for word in item.words:
        if abs(word.start_ms or 0) > _FURTHEST_MS or abs(word.end_ms or 0) > _FURTHEST_MS:
            return False
        if not -1 < (word.confidence or 0) < 2:
            return False
        for alternative in word.alternatives:
            if not (-1 < alternative.probability < 2 and 0 <= alternative.span <= MAX_CUE_CHARS):
                return False
    return item.end_ms <= _FURTHEST_MS and 1 <= item.place <= 9


def _folder_of(path: Path) -> Path:
    return Path(os.path.realpath(path)).parent


def _parse(data: bytes, version: int) -> tuple[Document, MediaLink | None]:
    body = msgspec.json.decode(data, type=_Body)
    items = {item.id: item for item in decode_items(body.items, version)}
    if len(items) < len(body.items):
        raise ValueError(_("two items have the same id"))
    return document_of(items), body.media
