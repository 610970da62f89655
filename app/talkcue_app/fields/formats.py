"""Tick boxes for the formats to write."""

from collections.abc import Collection, Iterable

from PySide6.QtWidgets import QCheckBox, QGridLayout

from talkcue.subtitles.formats.definition import Format
from talkcue_app.ui.widgets import configured

_BOXES_IN_A_ROW = 4


def format_boxes(formats: Iterable[Format], ticked: Collection[str]) -> dict[str, QCheckBox]:
    """Return a box for each format, by its name."""
    return {
        format.name: configured(QCheckBox(format.label or format.title), checked=format.name in ticked)
        for format in formats
    }


def box_grid(boxes: Iterable[QCheckBox]) -> QGridLayout:
    """Return the boxes in rows."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(14)
    grid.setVerticalSpacing(4)
    for index, box in enumerate(boxes):
        grid.addWidget(box, *divmod(index, _BOXES_IN_A_ROW))
    grid.setColumnStretch(_BOXES_IN_A_ROW, 1)
    return grid
