"""The picture, with the subtitle drawn over it."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtMultimediaWidgets import QGraphicsVideoItem
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView, QSizePolicy

from talkcue.document.burn_style import DEFAULT_BURN_STYLE, BurnStyle
from talkcue.document.model import Cue
from talkcue.i18n import _
from talkcue_app.editor.views.player import Player
from talkcue_app.ui.subtitle_drawing import USUAL_PLACE, draw_subtitles

_BLANK = QColor("#2b3242")  # lighter than the subtitles' box
_STILL_SIZE = QSize(1280, 720)
_USUAL_SHAPE = 9 / 16  # height over width
_TALLEST_SHAPE = 3 / 4  # an upright video gets bars at its sides, and leaves room for the review panel
_STRIP_SHAPE = 1 / 6


class VideoView(QGraphicsView):
    """Asks for the height that suits its width, and fits the picture into whatever room it gets.

    For a recording with no picture it shrinks to a strip, which leaves room for the review panel.
    """

    double_clicked = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self._cues: Sequence[Cue] = ()
        self._style = DEFAULT_BURN_STYLE
        self._item = QGraphicsVideoItem()
        self._item.nativeSizeChanged.connect(self._follow_picture)
        self.setScene(QGraphicsScene(self))
        self.scene().addItem(self._item)
        self.setBackgroundBrush(_BLANK)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAccessibleName(_("Video with subtitles"))
        player.show_in(self._item.videoSink())
        player.media.hasVideoChanged.connect(self._follow_picture)

    def show_cues(self, cues: Sequence[Cue]) -> None:
        if cues != self._cues:
            self._cues = cues
            self.viewport().update()

    def show_style(self, style: BurnStyle) -> None:
        if style != self._style:
            self._style = style
            self.viewport().update()

    def still(self) -> QImage:
        """Return the picture that is showing, without subtitles. If there is none, it is blank."""
        frame = self._item.boundingRect()
        shape = frame.size() if self._player.has_video and not frame.isEmpty() else QSizeF(_STILL_SIZE)
        size = shape.scaled(_STILL_SIZE, Qt.AspectRatioMode.KeepAspectRatio).toSize()
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(_BLANK)
        with QPainter(image) as painter:
            self.scene().render(painter, QRectF(image.rect()), frame, Qt.AspectRatioMode.IgnoreAspectRatio)
        return image

    def heightForWidth(self, width: int) -> int:
        if self._player.has_video:
            picture = self._item.nativeSize()
            shape = _USUAL_SHAPE if picture.isEmpty() else picture.height() / picture.width()
        else:
            shape = _STRIP_SHAPE
        return min(round(width * min(shape, _TALLEST_SHAPE)), self.window().height() // 2)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._item.setSize(QSizeF(self.viewport().size()))
        self.setSceneRect(QRectF(self.viewport().rect()))

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        picture, frame = self.sceneRect(), self._item.boundingRect()
        if self._player.has_video:
            draw_subtitles(painter, picture if frame.isEmpty() else frame, self._cues, self._style)
        else:
            painter.fillRect(picture, _BLANK)
            self._draw_on_strip(painter, picture)

    def _draw_on_strip(self, painter: QPainter, strip: QRectF) -> None:
        """Draw the subtitles as if the strip were the bottom of a 16:9 picture."""
        picture = QRectF(strip)
        picture.setTop(strip.bottom() - strip.width() * _USUAL_SHAPE)
        cues = [replace(cue, place=USUAL_PLACE) for cue in self._cues]
        draw_subtitles(painter, picture, cues, DEFAULT_BURN_STYLE)

    def _follow_picture(self) -> None:
        self.updateGeometry()
        self.viewport().update()
