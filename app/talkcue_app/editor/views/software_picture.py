"""Shows the picture of a video that Qt cannot: without a graphics card's help, AV1 and 10-bit video."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtMultimedia import QVideoFrame, QVideoSink

from talkcue.errors import TalkcueError
from talkcue.video.pictures import Picture, PictureReader
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.signals import Signal


class SoftwarePicture:
    """Decodes on a thread of its own, and hands the frames to Qt's sink. If it falls behind, it skips."""

    def __init__(self, video: Path, sink: QVideoSink) -> None:
        self.failed = Signal[str]()
        self._reader, self._sink = PictureReader(video), sink
        self._thread = ThreadPoolExecutor(1, "picture")
        self._wanted_ms: int | None = None
        self._shown: Picture | None = None
        self._is_decoding = self._is_closed = False

    def show(self, ms: int) -> None:
        self._wanted_ms = ms
        self._decode_wanted()

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._thread.submit(self._reader.close)
            self._thread.shutdown(wait=False)

    def _decode_wanted(self) -> None:
        if self._wanted_ms is not None and not (self._is_decoding or self._is_closed):
            decoding = self._thread.submit(self._reader.picture_at, self._wanted_ms)
            self._wanted_ms, self._is_decoding = None, True
            decoding.add_done_callback(lambda done: call_on_interface_thread(lambda: self._receive(done)))

    def _receive(self, decoding: Future[Picture]) -> None:
        self._is_decoding = False
        if self._is_closed:
            return
        try:
            picture = decoding.result()
        except TalkcueError as error:
            self.close()
            self.failed.emit(str(error))
            return
        self._decode_wanted()
        if picture is not self._shown:
            self._shown = picture
            self._sink.setVideoFrame(_as_frame(picture))


def _as_frame(picture: Picture) -> QVideoFrame:
    height, width, _channels = picture.rgba.shape
    frame = QVideoFrame(QImage(picture.rgba.data, width, height, QImage.Format.Format_RGBX8888).copy())
    frame.setStartTime(1000 * picture.start_ms)
    return frame
