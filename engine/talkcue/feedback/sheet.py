"""Writes a feedback report as a spreadsheet in which a client can correct any cue.

Each row has an ID that names its cue and records what the row said. So an import can tell what the client
changed from what was edited in the project meanwhile, however the rows have been sorted.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from talkcue.document.markup import checksum_of
from talkcue.feedback.marking import marked_text, span_text
from talkcue.feedback.report import Report, ReportRow, comment_text
from talkcue.subtitles.formats.timed_text import format_timestamp
from talkcue.subtitles.formats.xlsx import END, NUMBER, START, TEXT
from talkcue.tables.writing import CellContent, Column, Look, write_workbook
from talkcue.text.diff import DiffRun, RunKind

SOURCE = Column("Source", 36, is_muted=True)  # untranslated
MARKED = Column("Changes", 40)  # untranslated
KIND = Column("Kind of change", 24, is_muted=True)  # untranslated
COMMENTS = Column("Comments", 32)  # untranslated
CORRECTION = Column("Correction", 40, is_for_typing=True)  # untranslated
REPLY = Column("Your comment", 30, is_for_typing=True)  # untranslated
ID = Column("ID", 62, is_muted=True)  # untranslated
NO_CUE = 0

_LOOKS: Mapping[RunKind, Look] = {"same": Look.PLAIN, "gone": Look.GONE, "new": Look.NEW}
_ROW_ID = re.compile(r"([\w-]{1,35})" + r"/(\d{1,20})" * 3 + r"/([\da-f]{1,8})" * 3)


class RowId(NamedTuple):
    """Which cue a row is of, and what the row held when it was written."""

    language: str
    cue: int  # NO_CUE for one that only the other version has
    start_ms: int
    end_ms: int
    text_checksum: int
    comments_checksum: int
    marked_checksum: int

    def __str__(self) -> str:
        return "{}/{}/{}/{}/{:x}/{:x}/{:x}".format(*self)

    @classmethod
    def parse(cls, text: str) -> "RowId | None":
        found = _ROW_ID.fullmatch(text)
        if not found:
            return None
        language, cue, start_ms, end_ms, *checksums = found.groups()
        return cls(language, int(cue), int(start_ms), int(end_ms), *(int(each, 16) for each in checksums))


def text_checksum(text: str) -> int:
    """Return a number that changes with a cue's words or line breaks, and not with how a sheet is saved."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    return zlib.crc32("\n".join(filter(None, lines)).encode(errors="replace"))


def write_sheet(report: Report) -> bytes:
    """Return the workbook, which has a row for every cue."""
    columns = [NUMBER, START, END, SOURCE, TEXT, MARKED, KIND, COMMENTS, CORRECTION, REPLY, ID]
    if not report.has_source:
        columns.remove(SOURCE)
    if not report.version:
        columns = [column for column in columns if column not in (MARKED, KIND)]
    lines = (cells for row in report.rows for cells in _lines_of(report, row))
    rows = ([cells.get(column, "") for column in columns] for cells in lines)
    return write_workbook("Feedback", columns, rows)  # untranslated


def _lines_of(report: Report, row: ReportRow) -> Iterator[dict[Column, CellContent]]:
    """Yield the cells of a line for each of the project's cues. The first shows what changed in all."""
    pair = row.pair
    for at, comments in enumerate(row.comments):
        cue = pair.cues[at] if pair.cues else None
        start_ms, end_ms = (cue.start_ms, cue.end_ms) if cue else (pair.start_ms, pair.end_ms)
        text, said = cue.text if cue else "", "\n".join(map(comment_text, comments))
        runs = marked_text(pair.old, pair.new) if pair.changes and at == 0 else []
        what_changed = row.what_changed
        if len(pair.other) > 1 and at == 0:
            what_changed.append(span_text(pair.other))
        checksums = text_checksum(text), checksum_of(said), checksum_of("".join(run.text for run in runs))
        row_id = RowId(report.language, cue.id if cue else NO_CUE, start_ms, end_ms, *checksums)
        yield {
            NUMBER: row.numbers[at] if cue else "",
            START: format_timestamp(start_ms),
            END: format_timestamp(end_ms),
            SOURCE: report.source_text(start_ms, end_ms),
            TEXT: text,
            MARKED: _rich_text(runs),
            KIND: "\n".join(what_changed),
            COMMENTS: said,
            ID: str(row_id),
        }


def _rich_text(runs: Sequence[DiffRun]) -> list[tuple[Look, str]]:
    return [(_LOOKS[run.kind], run.spacing + run.text) for run in runs]
