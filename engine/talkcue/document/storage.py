"""The `.talkcue` project file: JSON, with one item a line, as docs/projects.md describes.

What is stored follows the dataclasses of `model`, and is checked against their types on loading. A new
field needs a default, and a new `VERSION` once released, or an older Talkcue would drop it on saving.
"""

import json
import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, get_args

import msgspec

from talkcue.document.media_link import MediaLink, find_media, link_to
from talkcue.document.model import Document, Item, Recognised, Settings
from talkcue.errors import TalkcueError
from talkcue.files import cause, replacing
from talkcue.paths import data_dir

SUFFIX = ".talkcue"
VERSION = 2
MAX_BYTES = 1_000_000_000  # a 3-hour talk takes about 10 MB a language

_DECODERS: dict[str, msgspec.json.Decoder[Item]] = {
    kind.__name__.lower(): msgspec.json.Decoder(kind, strict=False) for kind in get_args(Item)
}
_ENCODER = msgspec.json.Encoder(enc_hook=lambda number: number.item())  # NumPy's scalars


@dataclass(frozen=True, slots=True)
class _Header:
    format: str = ""
    version: int = 0


@dataclass(frozen=True, slots=True)
class _Body:
    items: list[tuple[str, msgspec.Raw]]
    media: MediaLink | None = None


def save(document: Document, path: Path) -> None:
    """Write the project. A file already at `path` is replaced whole or not at all."""
    path = path.resolve()
    media = document.settings.media
    link = to_json(link_to(Path(media), path.parent) if media else None)
    items = b",\n".join(map(encode_item, document.items.values()))
    data = b'{"format":"talkcue","version":%d,"media":%b,"items":[\n%b\n]}\n' % (VERSION, link, items)
    try:
        document_of(document.items)
        for _ in decode_items(msgspec.json.decode(data, type=_Body).items):
            pass  # keeping them would set the garbage collector going, and double the time
    except ValueError as error:
        raise TalkcueError(f"Cannot write {path}, because it would not open again: {error}.") from error
    with replacing(path) as aside:
        aside.write_bytes(data)
        if path.is_file():
            shutil.copymode(path, aside)


def load(path: Path) -> Document:
    """Read a project. Its media's path is absolute, and leads to where the file is now, if that is found."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TalkcueError(f"{path} is larger than the {MAX_BYTES // 10**9} GB limit for a project.")
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    except OSError as error:
        raise TalkcueError(f"Cannot read {path}: {cause(error)}.") from error
    header = None
    try:
        header = msgspec.json.decode(data, type=_Header)
        if header.format != "talkcue" or header.version < 1:
            raise TalkcueError(f"{path} is not a Talkcue project.")
        if header.version > VERSION:
            raise TalkcueError(
                f"{path} was saved by a newer version of Talkcue, so update Talkcue to open it."
            )
        document, link = _parse(data)
    except (ValueError, RecursionError) as error:
        if header is None and b'"talkcue"' not in data[:100]:
            raise TalkcueError(f"{path} is {'not a Talkcue project' if data else 'empty'}.") from error
        raise TalkcueError(f"{path} is damaged: {cause(error)}.") from error
    if not document.settings.media:
        return document
    media = find_media(document.settings.media, link, path.resolve().parent)
    return document_of({**document.items, 0: replace(document.settings, media=str(media))})


def save_previous_cut(document: Document, project: Path | None) -> Path:
    """Keep a copy, under an unused name, of a project whose video is about to be replaced."""
    folder = project.parent if project else data_dir() / "previous cuts"
    name = (project or Path(document.settings.media or "Untitled")).stem
    paths = (folder / f"{name} (cut {number}){SUFFIX}" for number in count(1))
    path = next(path for path in paths if not path.exists())
    save(document, path)
    return path


def to_json(value: Any) -> bytes:
    """One line. Half a surrogate pair, which UTF-8 cannot hold, becomes a question mark."""
    try:
        return _ENCODER.encode(value)
    except UnicodeEncodeError:
        plain = msgspec.to_builtins(value, enc_hook=_ENCODER.enc_hook)
        return json.dumps(plain, ensure_ascii=False).encode(errors="replace")


def encode_item(item: Item) -> bytes:
    return to_json((type(item).__name__.lower(), item))


def decode_items(items: Iterable[tuple[str, msgspec.Raw]]) -> Iterable[Item]:
    """Raises ValueError, naming the first item that is wrong."""
    for number, (kind, fields) in enumerate(items, 1):
        if kind not in _DECODERS:
            raise ValueError(f"item {number} is of the unknown kind {kind[:40]!r}")
        try:
            yield _DECODERS[kind].decode(fields)
        except msgspec.DecodeError as error:
            raise ValueError(f"in item {number}, {cause(error)}") from error


def document_of(items: Mapping[int, Item]) -> Document:
    """Raises ValueError unless the items make a document."""
    settings = items.get(0)
    if not isinstance(settings, Settings) or not isinstance(items.get(1), Recognised):
        raise ValueError("its settings are missing")
    for code in (settings.language, *settings.targets):  # they become parts of file names
        if not re.fullmatch(r"[\w-]{1,35}", code):
            raise ValueError(f"{code[:40]!r} is not a language code")
    return Document.of(settings, items.values())


def _parse(data: bytes) -> tuple[Document, MediaLink | None]:
    body = msgspec.json.decode(data, type=_Body)
    items = {item.id: item for item in decode_items(body.items)}
    if len(items) < len(body.items):
        raise ValueError("two items have the same id")
    return document_of(items), body.media
