"""Plays a whole recording, or one passage of it, with Qt Multimedia."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, QUrl
from PySide6.QtMultimedia import (
    QAudioOutput,
    QMediaFormat,
    QMediaMetaData,
    QMediaPlayer,
    QVideoFrame,
    QVideoSink,
)

from talkcue.frame_rate import FrameRate
from talkcue.i18n import _
from talkcue_app.signals import Signal

if TYPE_CHECKING:
    from talkcue.media.video_clock import VideoClock
    from talkcue_app.editor.views.software_picture import SoftwarePicture

_TICK_MS = 20
_SEEK_DELAY_MS = 120  # Qt restarts its decoders to seek, which would slow a run of arrow keys
# Qt reports no error for a picture that it cannot decode, so it is given this long to show one.
_FIRST_FRAME_WAIT_MS = 4000
_FIRST_AV1_FRAME_WAIT_MS = 500  # it has no decoder of its own for AV1, and few graphics cards have
_Status = QMediaPlayer.MediaStatus


class Player(QObject):
    """The editor's `PlaybackControl`. What is asked for while a recording loads is done once it has."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.position_ms = 0
        self.playing = False
        self.looping = False
        self.passage: tuple[int, int] | None = None
        self.frame_rate: FrameRate | None = None
        self.moved = Signal[()]()
        self.state_changed = Signal[()]()
        self.failed = Signal[str]()
        self.media = QMediaPlayer(self)
        self.media.setAudioOutput(QAudioOutput(self))
        self.media.mediaStatusChanged.connect(self._status_changed)
        self.media.durationChanged.connect(self._duration_changed)
        self.media.errorOccurred.connect(self._report_error)
        self._path: Path | None = None
        self._track: int | None = None  # counted from 1
        self._clock: VideoClock | None = None  # once it has been asked for
        self._is_loading = False
        self._ticker = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._ticker.timeout.connect(self._tick)
        self._delayed_seek = QTimer(self, singleShot=True, interval=_SEEK_DELAY_MS)
        self._delayed_seek.timeout.connect(self._seek_media)
        self._software_picture: SoftwarePicture | None = None  # if Qt cannot show this video
        self._first_frame_wait = QTimer(self, singleShot=True)
        self._first_frame_wait.timeout.connect(self._take_over_picture)

    @property
    def has_media(self) -> bool:
        return self._path is not None

    @property
    def has_video(self) -> bool:
        return self.media.hasVideo()

    @property
    def duration_ms(self) -> int:
        return self.media.duration()

    @property
    def speed(self) -> float:
        return self.media.playbackRate()

    def show_in(self, sink: QVideoSink) -> None:
        self.media.setVideoSink(sink)
        sink.videoFrameChanged.connect(self._check_first_frame)

    def load(self, path: Path | None, track: int | None) -> None:
        """Change to another recording or audio track, or to none."""
        if (path, track) == (self._path, self._track):
            return
        self.pause()
        self._drop_picture()
        self._path, self._track, self._clock = path, track, None
        self._is_loading = path is not None
        self.media.setSource(QUrl())
        if path:
            self.media.setSource(QUrl.fromLocalFile(path))
        self.state_changed.emit()

    def set_frame_rate(self, rate: FrameRate | None) -> None:
        """Keep the playhead on the frames of this rate, or on none."""
        if rate != self.frame_rate:
            self.frame_rate = rate
            if not self.playing:
                self._move_to(self.position_ms)
            self.state_changed.emit()

    def video_clock(self) -> "VideoClock | None":
        from talkcue.media.video_clock import read_video_clock  # loads PyAV

        if self._clock is None and self._path:
            self._clock = read_video_clock(self._path)
        return self._clock

    def close(self) -> None:
        """Let go of the recording without a word, since the listeners are being closed too."""
        self._ticker.stop()
        self._delayed_seek.stop()
        self._drop_picture()
        self.playing = self._is_loading = False
        self._path = None
        self.media.durationChanged.disconnect(self._duration_changed)
        self.media.setSource(QUrl())

    def seek(self, ms: int, *, dragging: bool = False) -> None:
        self.passage = None
        self._move_to(ms, dragging=dragging)

    def play(self, passage: tuple[int, int] | None = None) -> None:
        if not self.has_media:
            return
        self.passage = passage
        if passage:
            self._move_to(passage[0])
        elif self.duration_ms and self.position_ms >= self.duration_ms:
            self._move_to(0)
        self.playing = True
        if self._delayed_seek.isActive():
            self._seek_media()
        if not self._is_loading:
            self.media.play()
        self._ticker.start()
        self.state_changed.emit()

    def pause(self) -> None:
        if self.playing:
            self.playing = False
            self._ticker.stop()
            self.media.pause()
            if self.frame_rate and self.position_ms < self.duration_ms:
                self._delayed_seek.start()  # the picture may have run on since the last tick
            self.state_changed.emit()

    def set_speed(self, speed: float) -> None:
        self.media.setPlaybackRate(speed)
        self.state_changed.emit()

    def _move_to(self, ms: int, *, dragging: bool = False) -> None:
        if rate := self.frame_rate:
            ms = rate.ms_of(rate.first_frame_from(ms))
        self.position_ms = max(min(ms, self.duration_ms or ms), 0)
        if self.playing:
            self._seek_media()
        elif not (dragging and self._delayed_seek.isActive()):
            self._delayed_seek.start()
        self.moved.emit()

    def _seek_media(self) -> None:
        self._delayed_seek.stop()
        if self.has_media and not self._is_loading:
            if self.media.playbackState() == QMediaPlayer.PlaybackState.StoppedState:
                self.media.pause()  # a stopped player shows no picture
            self.media.setPosition(self._picture_ms())
            if self._software_picture:
                self._software_picture.show(self._picture_ms())

    def _picture_ms(self) -> int:
        """Return where to seek, so that the playhead's frame is the one that is shown.

        On a frame's boundary, Qt shows the frame before. A file's own boundaries may be rounded up, or lie
        later throughout because its sound starts first, so the end of the frame is the safest place.
        """
        rate = self.frame_rate or (self._clock.rate if self._clock else None)
        if self.playing or rate is None:
            return self.position_ms + 1
        return max(rate.ms_of(rate.frame_at(self.position_ms) + 1) - 1, self.position_ms + 1)

    def _media_position_ms(self) -> int:
        rate, ms = self.frame_rate, self.media.position()
        return rate.ms_of(rate.frame_at(ms)) if rate else ms

    def _tick(self) -> None:
        if self._is_loading:
            return
        has_ended = self.media.mediaStatus() == _Status.EndOfMedia
        self.position_ms = self.duration_ms if has_ended else self._media_position_ms()
        if self._software_picture:
            self._software_picture.show(self.media.position())
        self.moved.emit()
        if has_ended or (self.passage and self.position_ms >= self.passage[1]):
            if self.looping and self.passage:
                self.play(self.passage)
            else:
                self.pause()

    def _status_changed(self, status: QMediaPlayer.MediaStatus) -> None:
        if status == _Status.LoadedMedia and self._is_loading:
            self._is_loading = False
            if self._track:
                self.media.setActiveAudioTrack(self._track - 1)
            self._await_first_frame()
            self._seek_media()
            if self.playing:
                self.media.play()
            self.state_changed.emit()

    def _await_first_frame(self) -> None:
        if self.has_video and self.media.videoSink():
            codec = self.media.metaData().value(QMediaMetaData.Key.VideoCodec)
            is_av1 = codec == QMediaFormat.VideoCodec.AV1
            self._first_frame_wait.start(_FIRST_AV1_FRAME_WAIT_MS if is_av1 else _FIRST_FRAME_WAIT_MS)

    def _check_first_frame(self, frame: QVideoFrame) -> None:
        """Stop waiting if Qt can draw the frame that it has decoded. If it cannot, take over at once."""
        if self._first_frame_wait.isActive() and frame.isValid():
            if frame.toImage().isNull():
                self._first_frame_wait.start(0)
            else:
                self._first_frame_wait.stop()

    def _take_over_picture(self) -> None:
        """Leave Qt only the sound and the clock."""
        from talkcue_app.editor.views.software_picture import SoftwarePicture  # loads PyAV

        assert self._path
        self.media.setActiveVideoTrack(-1)
        self._software_picture = SoftwarePicture(self._path, self.media.videoSink())
        self._software_picture.failed.connect(self.failed.emit)
        self._seek_media()
        if self.playing:
            self.media.play()

    def _drop_picture(self) -> None:
        self._first_frame_wait.stop()
        if self._software_picture:
            self._software_picture.close()
            self._software_picture = None

    def _duration_changed(self) -> None:
        self.state_changed.emit()

    def _report_error(self) -> None:
        self.pause()
        if self._path:
            cause = self.media.errorString().rstrip(".").lower()
            self.failed.emit(_("Cannot play {name}: {cause}.").format(name=self._path.name, cause=cause))
