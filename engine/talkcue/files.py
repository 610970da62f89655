"""Reading users' text files and writing results, with errors that name the file and the cause."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from talkcue.errors import TalkcueError

MAX_TEXT_BYTES = 50_000_000


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, with `\\n` for every line end and no byte-order mark."""
    from charset_normalizer import from_bytes

    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise TalkcueError(f"{path} is larger than the {MAX_TEXT_BYTES // 10**6} MB limit for text.")
        data = path.read_bytes()
        decoded = data.decode(encoding) if encoding else from_bytes(data).best()
    except OSError as error:
        raise TalkcueError(f"Cannot read {path}: {cause(error)}.") from error
    except (UnicodeError, LookupError) as error:
        raise TalkcueError(f"Cannot read {path} as {encoding}: {error}.") from error
    if decoded is None:
        raise TalkcueError(f"{path} is not text in any known encoding.")
    return str(decoded).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path beside `path` to write to. It takes `path`'s place whole, or leaves no trace."""
    aside = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield aside
            with aside.open("rb+") as file:
                os.fsync(file.fileno())
            aside.replace(path)
        finally:
            aside.unlink(missing_ok=True)
    except OSError as error:
        raise TalkcueError(f"Cannot write {path}: {cause(error)}.") from error


def cause(error: Exception) -> str:
    """The system's own words for a failure, fit to end a sentence."""
    text = str(getattr(error, "strerror", None) or error).rstrip(".")
    return text[:1].lower() + text[1:]
