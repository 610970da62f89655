"""What the editor needs of a media player. Only its implementation loads Qt Multimedia."""

from typing import TYPE_CHECKING, Protocol

from talkcue.frame_rate import FrameRate
from talkcue_app.signals import Signal

if TYPE_CHECKING:
    from talkcue.media.video_clock import VideoClock

SPEEDS = (0.5, 0.75, 1.0, 1.25, 1.5, 2.0)


class PlaybackControl(Protocol):
    """Plays the recording. With none it still has a position, so that subtitles alone can be timed."""

    position_ms: int
    playing: bool
    looping: bool  # a passage starts again at its end
    passage: tuple[int, int] | None  # the start and end in ms, when only a part was asked for
    frame_rate: FrameRate | None  # the project's, on whose frames the playhead stays
    moved: Signal[()]
    state_changed: Signal[()]

    @property
    def has_media(self) -> bool: ...

    @property
    def has_video(self) -> bool: ...

    @property
    def duration_ms(self) -> int:
        """The recording's duration, which is 0 until it has loaded."""

    @property
    def speed(self) -> float:
        """One of `SPEEDS`."""

    def video_clock(self) -> "VideoClock | None":
        """Return when the video's own frames come, or None if there is no picture. It may read the file."""

    def set_speed(self, speed: float) -> None: ...

    def seek(self, ms: int, *, dragging: bool = False) -> None:
        """Move the playhead. When paused, the picture follows later, or now and then while `dragging`."""

    def play(self, passage: tuple[int, int] | None = None) -> None:
        """Play the passage, or else from the position to the end."""

    def pause(self) -> None: ...
