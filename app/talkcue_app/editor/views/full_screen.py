"""The picture and its subtitles alone, on the whole screen."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QDialog, QWidget

from talkcue.i18n import _
from talkcue_app.editor.views.video import VideoView
from talkcue_app.ui.registry import Registry
from talkcue_app.ui.widgets import label

_HINT_MS = 4000
_HINT_MARGIN = 24
_OTHER_COMMANDS = ("view.full_screen", "cue.previous", "cue.next")  # besides those of the Play menu
_PLAIN_KEYS: dict[int, str] = {  # which are free here, since nothing is typed
    Qt.Key.Key_Space: "play.toggle",
    Qt.Key.Key_Left: "play.far_back",
    Qt.Key.Key_Right: "play.far_forward",
    Qt.Key.Key_Up: "cue.previous",
    Qt.Key.Key_Down: "cue.next",
}


class FullScreenPreview(QDialog):
    """Borrows the video from the layout that it is in, and gives it back when it closes."""

    def __init__(self, parent: QWidget, video: VideoView, home: QBoxLayout, registry: Registry) -> None:
        super().__init__(parent, Qt.WindowType.Window, modal=True)
        self._video, self._home, self._registry = video, home, registry
        self._index, self._background = home.indexOf(video), video.backgroundBrush()
        self._hint = label(_("Space plays or pauses, the arrow keys skip, and Esc returns to the editor."))
        self._hint.setParent(self)
        self._hint.setStyleSheet("color: white; background: black; padding: 8px 14px")
        self._hint.move(_HINT_MARGIN, _HINT_MARGIN)
        self._hint_expiry = QTimer(self, singleShot=True, interval=_HINT_MS)
        self._hint_expiry.timeout.connect(self._hint.hide)
        self.addActions(
            [registry[each] for each in registry if each.startswith("play.") or each in _OTHER_COMMANDS]
        )
        self.setWindowTitle(_("Full-screen preview"))
        self.finished.connect(self._give_video_back)

    def toggle(self) -> None:
        if self.isVisible():
            self.reject()
            return
        self.setGeometry(self._video.screen().geometry())
        self._video.setParent(self)
        self._video.setGeometry(self.rect())
        self._video.setBackgroundBrush(QColor("black"))
        self._video.show()
        self._hint.show()
        self._hint.raise_()
        self._hint_expiry.start()
        self.showFullScreen()
        self.activateWindow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._video.parent() is self:
            self._video.setGeometry(self.rect())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _PLAIN_KEYS:
            self._registry[_PLAIN_KEYS[event.key()]].trigger()
        else:
            super().keyPressEvent(event)

    def _give_video_back(self) -> None:
        self._video.setBackgroundBrush(self._background)
        self._home.insertWidget(self._index, self._video)
