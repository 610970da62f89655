"""Reads what a client did in a feedback sheet, by comparing each row with what its ID records."""

import io
import unicodedata
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from talkcue.document.markup import checksum_of
from talkcue.document.model import TimeSpan
from talkcue.errors import TalkcueError
from talkcue.feedback.sheet import (
    COMMENTS,
    CORRECTION,
    ID,
    KIND,
    MARKED,
    REPLY,
    SOURCE,
    RowId,
    text_checksum,
)
from talkcue.files.io import read_bytes
from talkcue.i18n import _
from talkcue.limits import LATEST_MS, MAX_CUE_CHARS, MAX_TEXT_BYTES
from talkcue.subtitles.formats.timed_text import format_timestamp
from talkcue.subtitles.formats.xlsx import END, NUMBER, START, TEXT, CueSheet, read_sheets
from talkcue.tables.table import Row


@dataclass(frozen=True, slots=True)
class SheetRow:
    """What a client did in one row."""

    id: RowId | None  # None for a row that they added
    at_ms: int
    texts: tuple[str, ...]  # what they want the cue to say; several if Text and Correction disagree
    span: TimeSpan | None  # the times, if they changed them
    remarks: tuple[str, ...]
    is_doubtful: bool = False  # the text may not be meant to replace the whole cue


@dataclass(frozen=True, slots=True)
class Corrections:
    name: str  # the file's
    language: str
    rows: Sequence[SheetRow]


def read_corrections(path: Path, on_notice: Callable[[str], None]) -> Corrections:
    """Read a feedback sheet. Raises TalkcueError, naming the line, for anything that cannot be understood."""
    content = read_bytes(path, MAX_TEXT_BYTES)
    optional = (NUMBER, START, END, TEXT, SOURCE, MARKED, KIND, COMMENTS, CORRECTION, REPLY)
    rows: list[SheetRow] = []
    for sheet in read_sheets(content, path, [ID], optional):
        sheet.report_other_columns(on_notice)
        ids = [_row_id(sheet, row) for row in sheet.rows]
        _refuse_if_shuffled(sheet, ids)
        for row, row_id in zip(sheet.rows, ids, strict=True):
            above_ms = rows[-1].at_ms if rows else 0
            rows.append(_read_row(sheet, row, row_id) if row_id else _read_added_row(sheet, row, above_ms))
    found = {row.id.language for row in rows if row.id}
    if not found:
        message = _("{path} is not a feedback sheet, or has lost its ID column. Compare with it instead.")
        raise TalkcueError(message.format(path=path))
    if len(found) > 1:
        raise TalkcueError(_("{path} has rows in several languages: import one at a time.").format(path=path))
    if _has_notes(content):
        message = _("{path} has notes attached to cells, which are not read: look at them in a spreadsheet.")
        on_notice(message.format(path=path))
    return Corrections(path.name, found.pop(), rows)


def _row_id(sheet: CueSheet, row: Row) -> RowId | None:
    text = sheet.cell(row, ID)
    row_id = RowId.parse(text)
    if text and not row_id:
        raise sheet.table.error(row, _("the ID “{text}” has been altered").format(text=text[:70]))
    return row_id


def _refuse_if_shuffled(sheet: CueSheet, ids: Sequence[RowId | None]) -> None:
    """Refuse a sheet of which only some columns were sorted, so that cells are in the wrong rows."""
    texts_at = {(format_timestamp(each.start_ms), each.text_checksum) for each in ids if each}
    for row, row_id in zip(sheet.rows, ids, strict=True):
        if row_id is None:
            continue
        start, checksum = sheet.cell(row, START), text_checksum(sheet.cell(row, TEXT))
        is_foreign = start != format_timestamp(row_id.start_ms) and checksum != row_id.text_checksum
        if is_foreign and (start, checksum) in texts_at:
            cause = _("its ID is that of another row, as happens when only some of the columns are sorted")
            raise sheet.table.error(row, cause)


def _typed_cells(sheet: CueSheet, row: Row) -> tuple[str, str, str]:
    """Return the row's Text, its Correction and the client's comment."""
    text, correction, reply = (
        unicodedata.normalize("NFC", sheet.cell(row, column)) for column in (TEXT, CORRECTION, REPLY)
    )
    if max(map(len, (text, correction, reply))) > MAX_CUE_CHARS:
        cause = _("a cell is longer than the limit of {limit} characters")
        raise sheet.table.error(row, cause.format(limit=MAX_CUE_CHARS))
    return text, correction, reply


def _read_added_row(sheet: CueSheet, row: Row, above_ms: int) -> SheetRow:
    """Read a row that has no ID. With no start either, it belongs with the row above."""
    text, correction, reply = _typed_cells(sheet, row)
    texts = tuple(filter(None, (text, correction)))
    remarks = tuple(filter(None, (sheet.cell(row, COMMENTS), reply)))
    at_ms = sheet.time(row, START) if (texts or remarks) and sheet.cell(row, START) else above_ms
    return SheetRow(None, at_ms, texts, None, remarks)


def _read_row(sheet: CueSheet, row: Row, row_id: RowId) -> SheetRow:
    text, correction, reply = _typed_cells(sheet, row)
    is_text_changed = TEXT in sheet.places and text_checksum(text) != row_id.text_checksum
    texts = [text] if is_text_changed and (text or not correction) else []
    if correction and correction not in texts:
        texts.append(correction)
    # People also answer in the cell of the comment, or correct where the changes are marked.
    written = ((COMMENTS, row_id.comments_checksum), (MARKED, row_id.marked_checksum))
    remarks = [
        sheet.cell(row, column)
        for column, checksum in written
        if checksum_of(sheet.cell(row, column)) != checksum
    ]
    at_ms = (row_id.start_ms + row_id.end_ms) // 2
    return SheetRow(
        row_id,
        at_ms,
        tuple(texts),
        _changed_span(sheet, row, row_id),
        tuple(filter(None, (*remarks, reply))),
        is_doubtful=not is_text_changed,
    )


def _changed_span(sheet: CueSheet, row: Row, row_id: RowId) -> TimeSpan | None:
    start_ms = sheet.time(row, START) if sheet.cell(row, START) else row_id.start_ms
    end_ms = sheet.time(row, END) if sheet.cell(row, END) else row_id.end_ms
    if (start_ms, end_ms) == (row_id.start_ms, row_id.end_ms):
        return None
    if not start_ms < end_ms <= LATEST_MS:
        raise sheet.table.error(row, _("the cue's end is not after its start, or is past the limit"))
    return start_ms, end_ms


def _has_notes(content: bytes) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return any(name.startswith(("xl/comments", "xl/threadedComments")) for name in archive.namelist())
    return False
