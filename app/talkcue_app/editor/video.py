"""The picture, with the subtitle drawn over it."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtMultimediaWidgets import QGraphicsVideoItem
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from talkcue.document.model import Cue
from talkcue_app.editor.player import Player
from talkcue_app.typesetting import draw_subtitles

_BLANK = QColor("#2b3242")  # lighter than the subtitles' box


class VideoView(QGraphicsView):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self._cues: Sequence[Cue] = ()
        self._item = QGraphicsVideoItem()
        self._item.nativeSizeChanged.connect(self.viewport().update)
        self.setScene(QGraphicsScene(self))
        self.scene().addItem(self._item)
        self.setBackgroundBrush(_BLANK)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setAccessibleName("Video with subtitles")
        player.media.setVideoOutput(self._item)
        player.state_changed.connect(self.viewport().update)

    def show_cues(self, cues: Sequence[Cue]) -> None:
        if cues != self._cues:
            self._cues = cues
            self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(400, 225)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.setFixedHeight(min(self.width() * 9 // 16, self.window().height() // 2))
        self._item.setSize(QSizeF(self.viewport().size()))
        self.setSceneRect(QRectF(self.viewport().rect()))

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        picture = self.sceneRect()
        if self._player.media.hasVideo() and not self._item.boundingRect().isEmpty():
            picture = self._item.boundingRect()
        elif not self._player.media.hasVideo():
            painter.fillRect(picture, _BLANK)
            painter.setPen(QColor("#9ba5b6"))
            caption = "Sound only" if self._player.has_media else "No video"
            painter.drawText(picture, Qt.AlignmentFlag.AlignCenter, caption)
        draw_subtitles(painter, picture, self._cues)
