"""Draws subtitles over a picture as viewers will see them. The preview and burning in both use this."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPainterPath, QPen, QTextLayout

from talkcue.document.burn_style import BurnStyle
from talkcue.document.model import Cue
from talkcue_app.ui.typesetting import style_spans, text_option, typeset

USUAL_PLACE = 2  # bottom centre: places are numbered as on a keypad
_TOP_CENTRE = 8
_USUAL_FONTS = ("Noto Sans", "Segoe UI", "Helvetica Neue", "Arial", "DejaVu Sans")  # untranslated
# Text is laid out on a picture of this height and then scaled, so that lines break alike at every size.
_HEIGHT = 1080
_PERCENT = _HEIGHT / 100
_MARGIN = 5 * _PERCENT  # at every edge but the one that the style names
_NARROWEST = 1.45  # width over height below which the text shrinks with the width
_BOX_PADDING = 1 / 3  # of the text's size
_OUTLINE_WIDTH = 1 / 14  # likewise
_SIDES = (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight)


def subtitle_font(style: BurnStyle) -> QFont:
    """Return the style's font, at no particular size. Other fonts stand in for letters that it lacks."""
    font = QFont([style.font, *_USUAL_FONTS] if style.font else list(_USUAL_FONTS))
    font.setStyleHint(QFont.StyleHint.SansSerif, QFont.StyleStrategy.NoSubpixelAntialias)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setBold(style.bold)
    return font


def draw_subtitles(painter: QPainter, picture: QRectF, cues: Sequence[Cue], style: BurnStyle) -> None:
    """Draw the cues on the picture, which lies at this rectangle."""
    if picture.isEmpty():
        return
    scale = picture.height() / _HEIGHT
    frame = QRectF(0, 0, picture.width() / scale, _HEIGHT)
    font = subtitle_font(style)
    font.setPixelSize(max(1, round(style.size / 100 * min(_HEIGHT, frame.width() / _NARROWEST))))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(picture.topLeft())
    painter.scale(scale, scale)
    painter.setClipRect(frame, Qt.ClipOperation.IntersectClip)
    placed = list(_lay_out(frame, cues, font, style))
    if style.box == "none":
        _draw_outlines(painter, placed, font.pixelSize())
    else:
        _draw_boxes(painter, placed, font.pixelSize(), frame, style)
    painter.setPen(QColor(style.colour))
    for layout, origin in placed:
        layout.draw(painter, origin)
    painter.restore()


def subtitle_image(cues: Sequence[Cue], width: int, height: int, style: BurnStyle) -> QImage:
    """Return the subtitles alone on a clear picture, as straight RGBA. Any thread may call this."""
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        draw_subtitles(painter, QRectF(image.rect()), cues, style)
    return image.convertToFormat(QImage.Format.Format_RGBA8888)


def _lay_out(
    frame: QRectF, cues: Sequence[Cue], font: QFont, style: BurnStyle
) -> Iterator[tuple[QTextLayout, QPointF]]:
    """Yield each cue's text and its top left corner. Cues at one edge of the picture stack away from it."""
    is_on_top, margin = style.position == "top", style.margin * _PERCENT
    above, below = (margin, _MARGIN) if is_on_top else (_MARGIN, margin)
    beside = min(_MARGIN, _MARGIN * frame.width() / _HEIGHT)
    area = frame.adjusted(beside, above, -beside, -below)
    used = [0.0, 0.0, 0.0]  # the height taken so far at the bottom, in the middle and at the top
    for cue in cues:
        text = cue.text
        if not text:
            continue
        place = _TOP_CENTRE if is_on_top and cue.place == USUAL_PLACE else cue.place
        band, side = divmod((place - 1) % 9, 3)
        option = text_option(cue.language)
        option.setAlignment(_SIDES[side] | Qt.AlignmentFlag.AlignAbsolute)
        layout = typeset(text, style_spans(cue, text, on_picture=True), font, option, area.width())
        height = layout.boundingRect().height()
        tops = (
            area.bottom() - height - used[0],
            frame.center().y() - height / 2 + used[1],
            area.top() + used[2],
        )
        used[band] += height
        yield layout, QPointF(area.left(), tops[band])


def _draw_boxes(
    painter: QPainter,
    placed: Sequence[tuple[QTextLayout, QPointF]],
    size: int,
    frame: QRectF,
    style: BurnStyle,
) -> None:
    """Fill the lines' boxes as one shape, so that no seam shows between them."""
    boxes, padding = QPainterPath(), size * _BOX_PADDING
    boxes.setFillRule(Qt.FillRule.WindingFill)
    for layout, origin in placed:
        for number in range(layout.lineCount()):
            line = layout.lineAt(number).naturalTextRect().translated(origin)
            line.setHeight(line.height() + 1)  # to overlap the next
            band = QRectF(0, line.top(), frame.width(), line.height())
            boxes.addRect(band if style.box == "band" else line.adjusted(-padding, 0, padding, 0))
    painter.fillPath(boxes, QColor.fromRgbF(0, 0, 0, style.opacity / 100))


def _draw_outlines(painter: QPainter, placed: Sequence[tuple[QTextLayout, QPointF]], size: int) -> None:
    """Stroke the letters' edges in black. The letters then cover the inner half of the stroke."""
    pen = QPen(QColor("black"), 2 * size * _OUTLINE_WIDTH)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    for layout, origin in placed:
        for run in layout.glyphRuns():
            font = run.rawFont()
            for glyph, position in zip(run.glyphIndexes(), run.positions(), strict=True):
                painter.strokePath(font.pathForGlyph(glyph).translated(origin + position), pen)
