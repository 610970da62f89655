"""Paints the table's heading and rows, and says where their columns are."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from talkcue import languages
from talkcue.i18n import pgettext
from talkcue_app.editor.views.cell_painter import CellLayout, CellPainter
from talkcue_app.editor.views.gutter import CueTimes, Gutter
from talkcue_app.ui import theme

_Align = Qt.AlignmentFlag
_CORNER_INSET = QPoint(1, 2)
CORNER_SIZE = 10


@dataclass(frozen=True, slots=True)
class ShownRow:
    """A row in view. It is painted again when any of this changes."""

    index: int
    top: int
    height: int
    cells: tuple[CellLayout | None, ...]  # by column
    arrows: tuple[str, ...]  # by column: towards a neighbouring cue that runs on through this row, or ""
    times: tuple[CueTimes | None, ...]  # by column
    has_comments: tuple[bool, ...]  # by column
    starts_sentence: bool
    is_selected: bool
    is_current: bool
    is_playing: bool

    @property
    def bottom(self) -> int:
        return self.top + self.height


class RowPainter:
    """The languages share a row's width. Each has a gutter for its own times, and then a cell."""

    def __init__(self, cells: CellPainter, gutter: Gutter) -> None:
        self._cells = cells
        self.gutter = gutter

    def cell_rect(self, row: QRect, column: int, columns: int) -> QRect:
        width = row.width() // columns
        return QRect(column * width + self.gutter.width, row.top(), width - self.gutter.width, row.height())

    def paint_heading(self, painter: QPainter, box: QRect, codes: Sequence[str], font: QFont) -> None:
        """Paint each language's name, and the titles of its two columns of figures."""
        colours, width = theme.current(), self._cells.figure_width
        titles = (pgettext("longest line, in 4 letters", "len"), pgettext("characters a second", "c/s"))
        for column, language in enumerate(codes):
            area = self._cells.text_area(self.cell_rect(box, column, len(codes)))
            painter.setFont(font)
            painter.setPen(QColor(colours.text))
            painter.drawText(area, _Align.AlignVCenter, languages.title(language) or "…")
            painter.setFont(self._cells.small_font)
            painter.setPen(QColor(colours.muted))
            for number, title in enumerate(titles):
                title_box = QRect(area.right() + 2 + number * width, 0, width, box.height())
                painter.drawText(title_box, _Align.AlignCenter, title)

    def paint_row(self, painter: QPainter, box: QRect, row: ShownRow, current_column: int) -> None:
        cell_rects = [self.cell_rect(box, column, len(row.cells)) for column in range(len(row.cells))]
        self._paint_background(painter, box, row, cell_rects[current_column])
        for column, times in enumerate(row.times):
            if times:
                left, is_current = cell_rects[column].left(), row.is_current and column == current_column
                self.gutter.paint(painter, left - self.gutter.width, row.top, times, is_current=is_current)
        painter.setFont(self._cells.small_font)
        painter.setPen(QColor(theme.current().faint))
        for rect, arrow in zip(cell_rects, row.arrows, strict=True):
            if arrow:
                first_line = self._cells.text_area(rect)
                first_line.setHeight(self._cells.line_height)
                painter.drawText(first_line, _Align.AlignVCenter, arrow)
        for column, layout in enumerate(row.cells):
            if layout:
                is_under_text_field = row.is_current and column == current_column
                self._cells.paint(painter, cell_rects[column], layout, with_text=not is_under_text_field)
            if row.has_comments[column]:
                paint_comment_corner(painter, cell_rects[column].topLeft() + _CORNER_INSET)

    def _paint_background(self, painter: QPainter, box: QRect, row: ShownRow, current_cell: QRect) -> None:
        colours = theme.current()
        if row.is_playing:
            painter.fillRect(box, QColor(colours.window))
            painter.fillRect(0, row.top, 3, row.height, QColor(colours.breach))
        if row.starts_sentence:
            painter.fillRect(0, row.top, box.width(), 1, QColor(colours.line))
        if row.is_selected:
            painter.setPen(QPen(QColor(colours.accent), 1.5) if row.is_current else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.selected))
            painter.drawRoundedRect(QRectF(current_cell).adjusted(1, 2, -1, -1), 6, 6)


def paint_comment_corner(painter: QPainter, corner: QPoint) -> None:
    """Paint the triangle that stands in the top left corner of a cue with comments."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.current().doubt))
    painter.drawPolygon([corner, corner + QPoint(CORNER_SIZE, 0), corner + QPoint(0, CORNER_SIZE)])
