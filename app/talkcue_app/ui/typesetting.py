"""Laying out a cue's text, with its styles and in its language's direction."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextLayout, QTextOption, qGray

from talkcue.document.markup import PLAIN
from talkcue.document.model import Cue
from talkcue.languages import is_right_to_left
from talkcue.text.words import locate_words

FormatSpan = tuple[int, int, QTextCharFormat]  # a format for text[start:end]

_DARKEST_TEXT = 64  # of 255, which lets pure red through


def to_utf16(text: str, offset: int) -> int:
    """Return Qt's position for an offset in the text. Qt counts a character such as an emoji as two."""
    return offset if text.isascii() else len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2


def from_utf16(text: str, position: int) -> int:
    """Return the offset in the text for one of Qt's positions."""
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * position].decode("utf-16-le", "replace"))


def style_spans(cue: Cue, text: str, *, on_picture: bool = False) -> Iterator[FormatSpan]:
    """Yield the italics, bold and other styles of the cue's words in `text`.

    Colours are shown on the picture alone, and only those that can be read on its dark box.
    """
    for start, end, word in locate_words(cue.words, text):
        if word.style != PLAIN:
            style = QTextCharFormat()
            style.setFontItalic(word.style.italic)
            style.setFontUnderline(word.style.underline)
            style.setFontStrikeOut(word.style.strike)
            if word.style.bold:
                style.setFontWeight(QFont.Weight.Bold)
            colour = QColor(word.style.colour)
            if on_picture and colour.isValid() and qGray(colour.rgb()) >= _DARKEST_TEXT:
                style.setForeground(colour)
            yield start, end, style


def text_option(language: str) -> QTextOption:
    """Return the layout options for a language.

    The language sets the direction, so Arabic that starts with a Latin name still runs leftwards.
    """
    option = QTextOption()
    if is_right_to_left(language):
        direction, side = Qt.LayoutDirection.RightToLeft, Qt.AlignmentFlag.AlignRight
    else:
        direction, side = Qt.LayoutDirection.LeftToRight, Qt.AlignmentFlag.AlignLeft
    option.setTextDirection(direction)
    option.setAlignment(side | Qt.AlignmentFlag.AlignAbsolute)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    return option


def _format_ranges(text: str, spans: Iterable[FormatSpan]) -> list[QTextLayout.FormatRange]:
    ranges = []
    for start, end, style in spans:
        span = QTextLayout.FormatRange()
        span.start = to_utf16(text, start)
        span.length = to_utf16(text[start:end], end - start)
        span.format = style
        ranges.append(span)
    return ranges


def typeset(
    text: str, spans: Iterable[FormatSpan], font: QFont, option: QTextOption, width: float
) -> QTextLayout:
    """Return the text laid out in lines of at most `width`, ready to draw."""
    layout = QTextLayout(text.replace("\n", "\u2028"), font)
    layout.setTextOption(option)
    layout.setFormats(_format_ranges(text, spans))
    layout.setCacheEnabled(True)
    layout.beginLayout()
    top = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, top))
        top += line.height()
    layout.endLayout()
    return layout
