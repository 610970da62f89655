"""Writes a table as an XLSX workbook. Text is always stored as text, never as a formula, link or number."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

_MOST_CELL_CHARS = 32_000  # Excel takes 32,767
_ESCAPED = re.compile(r"_x[\da-fA-F]{4}_|[\0-\x08\x0b-\x1f\ud800-\udfff]")  # twice over, in rich text


class Look(Enum):
    """How a stretch of a cell's text is drawn."""

    PLAIN = auto()
    GONE = auto()
    NEW = auto()


_FONTS = {
    Look.PLAIN: {},
    Look.GONE: {"font_strikeout": True, "font_color": "#b8300f"},
    Look.NEW: {"underline": True, "font_color": "#14529f"},
}

CellContent = str | int | Sequence[tuple[Look, str]]


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    width: int  # in characters
    is_muted: bool = False  # it is there for reference
    is_for_typing: bool = False  # it is tinted, to invite that


def write_workbook(title: str, columns: Sequence[Column], rows: Iterable[Sequence[CellContent]]) -> bytes:
    """Return a workbook of one sheet, whose heading stays in view and has buttons to sort and filter.

    The cells are formatted as text, so that "- Yes" or "1/2" also stays text when somebody types it.
    """
    from xlsxwriter import Workbook  # most commands start sooner without it

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:  # or the text would pass through /tmp
        sheet = workbook.add_worksheet(title)
        heading = workbook.add_format({"bold": True, "bg_color": "#e5e8ee", "bottom": 1})
        fonts = {look: workbook.add_format(font) for look, font in _FONTS.items()}
        formats = [workbook.add_format(_cell_format(column)) for column in columns]
        number_format = workbook.add_format({"valign": "top", "align": "left"})
        for at, column in enumerate(columns):
            sheet.set_column(at, at, column.width, formats[at])
            sheet.write_string(0, at, column.title, heading)
        line = 0
        for line, cells in enumerate(rows, 1):
            for at, cell in enumerate(cells):
                if isinstance(cell, int):
                    sheet.write_number(line, at, cell, number_format)
                elif isinstance(cell, str):
                    _write_text(sheet, line, at, cell, formats[at])
                elif not _suits_rich_text(cell):
                    _write_text(sheet, line, at, "".join(text for _look, text in cell), formats[at])
                elif len(cell) == 1:  # the library wants two stretches for rich text
                    look, text = cell[0]
                    whole = workbook.add_format({**_cell_format(columns[at]), **_FONTS[look]})
                    _write_text(sheet, line, at, text, whole)
                else:
                    parts = (part for look, text in cell for part in (fonts[look], text))
                    sheet.write_rich_string(line, at, *parts, formats[at])
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, line, len(columns) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
    return content.getvalue()


def _cell_format(column: Column) -> dict[str, object]:
    properties: dict[str, object] = {"num_format": "@", "text_wrap": True, "valign": "top"}
    if column.is_muted:
        properties["font_color"] = "#5d6779"
    if column.is_for_typing:
        properties |= {"bg_color": "#fff9e8", "border": 1, "border_color": "#d9dde5"}
    return properties


def _suits_rich_text(stretches: Sequence[tuple[Look, str]]) -> bool:
    text = "".join(text for _look, text in stretches)
    return 0 < len(text) <= _MOST_CELL_CHARS and not _ESCAPED.search(text)


def _write_text(sheet: Any, line: int, column: int, text: str, cell_format: object) -> None:
    if len(text) > _MOST_CELL_CHARS:
        text = text[:_MOST_CELL_CHARS] + "…"
    if text:
        sheet.write_string(line, column, text.encode(errors="replace").decode(), cell_format)
    else:
        sheet.write_blank(line, column, None, cell_format)
