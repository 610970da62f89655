"""The translation memory: pairs of sentences in an SQLite file, with exact and close lookup.

A source sentence is indexed by its *shape*, a string with one character for each word. The edit
distance between two shapes is that between the sentences in words, and shapes are short enough to
compare a query with every one of them.
"""

import re
import sqlite3
import threading
import time
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from talkcue.errors import TalkcueError
from talkcue.files import cause
from talkcue.i18n import _
from talkcue.paths import data_dir

CONFIRMED = ""  # the origin of a pair that a person confirmed; any other origin is a file's name
LEAST_LIKENESS = 0.6

# `_shape` is part of the format: a change to it needs a new version, which fills the column again.
_VERSION = 1
_APPLICATION = int.from_bytes(b"TcTM")
_SCHEMA = (
    """CREATE TABLE pairs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        source_language TEXT NOT NULL, target_language TEXT NOT NULL,
        source TEXT NOT NULL, target TEXT NOT NULL,
        origin TEXT NOT NULL, added_s INTEGER NOT NULL, shape TEXT NOT NULL)""",
    "CREATE INDEX pairs_by_shape ON pairs (source_language, target_language, shape)",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {_VERSION}",
)
_DIRECTION = "source_language = ? AND target_language = ?"
_ORIGIN = "origin = coalesce(?, origin)"
_WEAKEST_FIRST = "ORDER BY origin = '', id"
_BUSY_S = 60
_MOST_SHAPES = 30  # whose sentences are fetched and compared letter by letter

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+")
_SPACE = re.compile(r"[\x00-\x20\x7f\x85\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]+")
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "\u00a0": " ", "\u202f": " "})


class Pair(NamedTuple):
    source: str
    target: str


@dataclass(frozen=True, slots=True)
class Match:
    """`likeness` is the share of the words that need no edit. It is 1 only for an exact match."""

    source: str
    target: str
    likeness: float


@dataclass(frozen=True, slots=True)
class Holding:
    """How many pairs the memory has in one direction from one origin."""

    source_language: str
    target_language: str
    origin: str
    count: int


class Memory:
    """Any thread or process may use it. With no path it lives in RAM. Reading never makes the file.

    Where a sentence has several translations, a confirmed one wins over an imported one, and then the
    newer over the older.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._in_ram = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self._lock, self._indexing = threading.RLock(), threading.Lock()
        self._shapes: dict[tuple[str, str], tuple[int, list[str]]] = {}  # with the last id among them
        _create(self._in_ram)  # also stands in, empty, for a file that is not there yet

    def __del__(self) -> None:
        self._in_ram.close()

    def add(self, source: str, target: str, pairs: Iterable[Pair], origin: str = CONFIRMED) -> int:
        """All of the pairs or, after an error, none. Returns how many of them are new."""
        new, now_s = 0, int(time.time())
        with self._open(writing=True) as db:
            for pair in dict.fromkeys(filter(all, map(_tidied, pairs))):
                row = (source, target, _shape(pair.source), *pair)
                same = f"FROM pairs WHERE {_DIRECTION} AND shape = ? AND source = ? AND target = ?"
                known = db.execute(f"SELECT 1 {same}", row).fetchone()
                if known and origin != CONFIRMED:
                    continue
                if known:  # confirmed again, it becomes the newest
                    db.execute(f"DELETE {same}", row)
                new += not known
                db.execute(
                    "INSERT INTO pairs (source_language, target_language, shape, source, target, origin,"
                    " added_s) VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (*row, origin, now_s),
                )
        return new

    def remove(self, source: str, target: str, pairs: Iterable[Pair]) -> int:
        with self._open(writing=True) as db:
            return db.executemany(
                f"DELETE FROM pairs WHERE {_DIRECTION} AND shape = ? AND source = ? AND target = ?",
                ((source, target, _shape(pair.source), *pair) for pair in map(_tidied, pairs)),
            ).rowcount

    def pairs(self, source: str, target: str, origin: str | None = None) -> list[Pair]:
        """Of two translations of a sentence, the one that wins comes later."""
        query = f"SELECT source, target FROM pairs WHERE {_DIRECTION} AND {_ORIGIN}"
        with self._open() as db:
            return list(map(Pair._make, db.execute(f"{query} {_WEAKEST_FIRST}", (source, target, origin))))

    def containing(
        self, source: str, target: str, text: str, limit: int, origin: str | None = None
    ) -> list[Pair]:
        """The newest pairs that have the text on either side, in any case."""
        wanted = _key(text).casefold()
        with self._open() as db:
            rows = db.execute(
                f"SELECT source, target FROM pairs NOT INDEXED WHERE {_DIRECTION} AND {_ORIGIN}"
                " ORDER BY id DESC",
                (source, target, origin),
            )
            with closing(rows):
                found = (row for row in rows if wanted in "\n".join(row).translate(_PLAIN).casefold())
                return [Pair._make(row) for _place, row in zip(range(limit), found, strict=False)]

    def holdings(self) -> list[Holding]:
        with self._open() as db:
            query = "SELECT source_language, target_language, origin, count(*) FROM pairs GROUP BY 1, 2, 3"
            return [Holding(*row) for row in db.execute(f"{query} ORDER BY 1, 2, 3")]

    def count(self, source: str, target: str) -> int:
        with self._open() as db:
            return int(
                db.execute(f"SELECT count(*) FROM pairs WHERE {_DIRECTION}", (source, target)).fetchone()[0]
            )

    def revision(self, source: str, target: str) -> int:
        """Grows whenever a pair is added or removed."""
        with self._open() as db:
            return 2 * _last_id(db) - self.count(source, target)

    def exact(self, source: str, target: str, text: str) -> str | None:
        """The translation of the same text. Only its spaces and the style of its quotes may differ."""
        key = _key(text)
        with self._open() as db:
            pairs = _shaped(db, source, target, _shape(key))
        return next((pair.target for pair in pairs if _key(pair.source) == key), None)

    def close(self, source: str, target: str, text: str, limit: int = 3) -> list[Match]:
        """The most alike first, each with another translation. An exact match is among them."""
        key = _key(text)
        shape = _shape(key)
        with self._open() as db:
            near = process.extract(
                shape,
                self._all_shapes(db, source, target) if shape else [],
                scorer=Levenshtein.normalized_similarity,
                score_cutoff=LEAST_LIKENESS - 1e-6,
                limit=_MOST_SHAPES,
            )
            matches = [
                Match(*pair, 1.0 if _key(pair.source) == key else min(likeness, 0.99))
                for other, likeness, _place in near
                for pair in _shaped(db, source, target, other)
            ]
        distinct: dict[str, Match] = {}
        for match in sorted(matches, key=lambda m: (-m.likeness, -fuzz.ratio(key, _key(m.source)))):
            distinct.setdefault(match.target, match)
        return list(distinct.values())[:limit]

    def _all_shapes(self, db: sqlite3.Connection, source: str, target: str) -> list[str]:
        """Kept between lookups, and extended by what was added. A removed pair's shape finds nothing."""
        with self._indexing:
            last = _last_id(db)
            seen, shapes = self._shapes.get((source, target), (0, []))
            if not 0 < seen <= last:
                query = f"SELECT coalesce(group_concat(shape), '') FROM pairs WHERE {_DIRECTION}"
                shapes = list(dict.fromkeys(db.execute(query, (source, target)).fetchone()[0].split(",")))
            elif seen < last:
                query = f"SELECT DISTINCT shape FROM pairs NOT INDEXED WHERE id > ? AND {_DIRECTION}"
                shapes = [*shapes, *(shape for (shape,) in db.execute(query, (seen, source, target)))]
            self._shapes[source, target] = (last, shapes)
            return shapes

    @contextmanager
    def _open(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. The file is open only meanwhile, so that it can be copied or moved."""
        try:
            if self.path is None or not (writing or self.path.exists()):
                with self._lock, self._in_ram as db:
                    if writing:
                        db.execute("BEGIN")
                    yield db
                return
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_BUSY_S, isolation_level=None)) as db, db:
                db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                if db.execute("SELECT 1 FROM sqlite_master").fetchone():
                    self._check(db)
                elif writing:
                    _create(db)
                else:
                    with self._lock:
                        yield self._in_ram
                    return
                yield db
        except (sqlite3.Error, OSError) as error:
            message = _("Cannot use the translation memory {path}: {cause}.")
            raise TalkcueError(message.format(path=self.path, cause=cause(error))) from error

    def _check(self, db: sqlite3.Connection) -> None:
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise TalkcueError(_("{path} is not a translation memory of Talkcue's.").format(path=self.path))
        if db.execute("PRAGMA user_version").fetchone()[0] > _VERSION:
            message = _("The translation memory {path} was written by a later Talkcue: update to use it.")
            raise TalkcueError(message.format(path=self.path))


def users_memory() -> Memory:
    """The one that confirmed sentences go into."""
    return _memory_at(data_dir() / "memory.sqlite")


@cache
def _memory_at(path: Path) -> Memory:
    return Memory(path)


def _create(db: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        db.execute(statement)


def _last_id(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").fetchone()[0])


def _shaped(db: sqlite3.Connection, source: str, target: str, shape: str) -> list[Pair]:
    """The winner first."""
    query = f"SELECT source, target FROM pairs WHERE {_DIRECTION} AND shape = ? {_WEAKEST_FIRST}"
    return list(map(Pair._make, db.execute(query, (source, target, shape))))[::-1]


def _tidy(text: str) -> str:
    """On one line. No-break spaces stay, since they belong to a language's typography."""
    return _SPACE.sub(" ", unicodedata.normalize("NFC", text)).strip()


def _tidied(pair: Pair) -> Pair:
    return Pair(*map(_tidy, pair))


def _key(text: str) -> str:
    return _tidy(text.translate(_PLAIN))


def _shape(text: str) -> str:
    """Two different words get the same character once in a million times."""
    words = _WORD.findall(text.casefold())
    return "".join([chr(0x10000 + zlib.crc32(word.encode()) % 0x100000) for word in words])
