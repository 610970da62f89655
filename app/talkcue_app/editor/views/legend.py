"""A dialog that shows each of the table's marks beside its meaning."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QTextCharFormat
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QWidget

from talkcue.i18n import _
from talkcue_app.editor.views.cell_painter import Badge, badge_icon
from talkcue_app.editor.views.marks import doubt_format, misspelling_format, term_format
from talkcue_app.editor.views.row_painter import CORNER_SIZE, paint_comment_corner
from talkcue_app.ui import theme
from talkcue_app.ui.typesetting import text_option, typeset
from talkcue_app.ui.widgets import STRETCH, button, column, label, panel, row

_ICON_SIZE = 18


class Legend(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        grid = QGridLayout()
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(10)
        grid.setContentsMargins(16, 14, 16, 14)
        grid.setColumnStretch(1, 1)
        comments = (_CommentCorner(), _("The cue has comments, which show under the table."))
        for line, (sample, meaning) in enumerate([*_marks_in_text(), *_badges(), comments]):
            grid.addWidget(sample, line, 0, Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(label(meaning), line, 1)
        advice = label(_("A word without a mark can still be wrong."), tone="muted")
        buttons = row(STRETCH, button(_("Close"), self.reject))
        self.setLayout(column(panel(grid, "card"), advice, buttons, margin=18, spacing=12))
        self.setWindowTitle(_("What the marks mean"))


def _marks_in_text() -> list[tuple[QWidget, str]]:
    word = _("word")
    too_high = QTextCharFormat()
    too_high.setForeground(QColor(theme.current().breach))
    too_high.setBackground(QColor(theme.current().breach_fill))
    left_out = QTextCharFormat()
    left_out.setForeground(QColor(theme.current().muted))
    left_out.setFontStrikeOut(True)
    return [
        (_Sample(word, doubt_format(is_grave=False)), _("Talkcue has some doubt about this word.")),
        (_Sample(word, doubt_format(is_grave=True)), _("This word may well be wrong. Check it first.")),
        (_Sample(word, misspelling_format()), _("This word is not in the dictionary.")),
        (_Sample(word, term_format()), _("The glossary has a translation of this term, or a note on it.")),
        (_Sample(word, left_out), _("Small print shows what was said, but was left out or rewritten.")),
        (_Sample(" 47 ", too_high), _("The line is too long (len), or the cue is too fast to read (c/s).")),
    ]


def _badges() -> list[tuple[QWidget, str]]:
    meanings = {
        Badge.BREACH: _("The cue breaks another rule. The review panel says which."),
        Badge.STALE: _("The source changed after this translation was edited or checked."),
        Badge.WAITING: _("The source changed, and a new translation is due."),
        Badge.FLAGGED: _("The translation may have lost something. The review panel says what."),
        Badge.CHECKED: _("Every word in the cue has been checked."),
    }
    return [(QLabel(pixmap=badge_icon(badge).pixmap(_ICON_SIZE)), text) for badge, text in meanings.items()]


class _Sample(QWidget):
    """A word, drawn in a format as the table draws it."""

    def __init__(self, text: str, style: QTextCharFormat) -> None:
        super().__init__()
        width = self.fontMetrics().horizontalAdvance(text) + 4
        self._layout = typeset(text, [(0, len(text), style)], self.font(), text_option(""), width)
        self.setFixedSize(width, self.fontMetrics().height() + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._layout.draw(painter, QPointF(2, 0))


class _CommentCorner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(CORNER_SIZE, CORNER_SIZE)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_comment_corner(painter, QPoint())
