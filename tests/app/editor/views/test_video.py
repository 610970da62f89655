"""The picture: its frames, its pane, and the full-screen preview."""

from fractions import Fraction

import pytest
from PySide6.QtWidgets import QSplitter

from editor_talk import talk
from media_files import write_blank_video
from talkcue.frame_rate import FrameRate

FILM = FrameRate(24000, 1001)


def open_video(person, **settings):
    path = write_blank_video(person.folder / "talk.mkv", Fraction(24000, 1001), range(60))
    person.open(talk(None, media=str(path), **settings))
    person.until(lambda: person.playback.media.videoSink().videoFrame().isValid())


@pytest.mark.slow
@pytest.mark.parametrize("rate", [None, FILM], ids=str)
def test_each_step_shows_the_next_frame_although_the_file_rounds_its_times(person, rate):
    open_video(person, frame_rate=rate)
    sink = person.playback.media.videoSink()
    person.playback.seek(FILM.ms_of(24))
    for frame in range(25, 30):
        person.press("Alt+.")
        assert person.playback.position_ms == FILM.ms_of(frame)
        person.until(lambda frame=frame: FILM.nearest_frame(sink.videoFrame().startTime() // 1000) == frame)


@pytest.mark.slow
def test_the_whole_picture_is_in_view_however_wide_its_pane(person):
    open_video(person)
    video, splitter = person.bench.video, person.bench.findChild(QSplitter)
    for width in (400, 850, 600):
        splitter.setSizes([width, splitter.width() - width])
        person.until(lambda width=width: abs(video.width() - width) < splitter.handleWidth())
        assert 0 < video.height() <= person.window.height() // 2
        assert video.viewport().size() == video.size() == video.sceneRect().size().toSize()
        assert video.sceneRect().contains(video.scene().itemsBoundingRect())


def test_full_screen_lends_the_video_and_returns_to_the_cue_that_was_watched(person):
    person.open(talk(None))
    video, pane = person.bench.video, person.bench.video.parent()
    person.press("Ctrl+Shift+F")
    assert video.window().isFullScreen() and video.size() == video.window().size()
    person.press("Right", "Alt+Right", "Alt+Right", "Esc")
    assert video.parent() is pane and video.isVisible()
    assert (person.selection.row, person.playback.position_ms) == (2, 7000)
