"""Tick boxes for the formats to write."""

from collections.abc import Collection, Iterable

from PySide6.QtWidgets import QCheckBox, QGridLayout

from talkcue.subtitles.formats.definition import Format
from talkcue_app.ui.widgets import configured


def format_boxes(formats: Iterable[Format], ticked: Collection[str]) -> dict[str, QCheckBox]:
    """Return a box for each format, by its name."""
    return {
        format.name: configured(QCheckBox(format.label or format.title), checked=format.name in ticked)
        for format in formats
    }


def box_grid(boxes: Iterable[QCheckBox], columns: int = 4) -> QGridLayout:
    """Return the boxes in rows."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(14)
    grid.setVerticalSpacing(4)
    for index, box in enumerate(boxes):
        grid.addWidget(box, *divmod(index, columns))
    grid.setColumnStretch(columns, 1)
    return grid
