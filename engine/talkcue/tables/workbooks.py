"""The sheets of Excel and OpenDocument workbooks."""

import datetime
import io
from collections.abc import Callable, Iterator
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.files.io import cause, read_bytes
from talkcue.i18n import _
from talkcue.limits import MAX_TEXT_BYTES
from talkcue.tables.table import Row, Table

# A locked XLSX file is a container with a part of this name, which the library does not recognise in bytes.
_ENCRYPTION_MARK = "EncryptedPackage".encode("utf-16-le")


def read_workbook(path: Path) -> list[Table]:
    """Return the visible sheets that hold anything. A formula gives the value that was saved with it."""
    return parse_workbook(read_bytes(path, MAX_TEXT_BYTES), path, text_of_value)


def parse_workbook(content: bytes, path: Path, text_of: Callable[[object], str]) -> list[Table]:
    """Do as `read_workbook` with the file's bytes. `text_of` writes a cell's value."""
    from python_calamine import CalamineError, PasswordError

    try:
        sheets = {title: rows for title, rows in _visible_sheets(content, text_of) if rows}
    except (CalamineError, OSError, ValueError, OverflowError) as error:
        if isinstance(error, PasswordError) or _ENCRYPTION_MARK in content:
            message = _("{path} is locked with a password: save a copy without one.")
        else:
            message = _("{path} cannot be read as a spreadsheet ({cause}): save it again as XLSX.")
        raise TalkcueError(message.format(path=path, cause=cause(error))) from error
    name = _("{path}, sheet “{sheet}”") if len(sheets) > 1 else "{path}"
    return [Table(name.format(path=path, sheet=title), rows) for title, rows in sheets.items()]


def _visible_sheets(content: bytes, text_of: Callable[[object], str]) -> Iterator[tuple[str, list[Row]]]:
    """Yield each visible sheet's title, with those of its rows that hold anything."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                values = enumerate(sheet.to_python(skip_empty_area=False), 1)
                rows = (Row(line, tuple(map(text_of, cells))) for line, cells in values)
                yield about.name, [row for row in rows if row.filled]


def text_of_value(value: object) -> str:
    """Write a value as a spreadsheet shows it by default: 1984, and not 1984.0."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.time):
        return value.isoformat("seconds" if value.second else "minutes")
    return str(value).strip()
