"""The picture: its frames, its pane, and the full-screen preview."""

from fractions import Fraction

import pytest
from PySide6.QtWidgets import QSplitter

from editor_talk import talk
from media_files import write_blank_video
from talkcue.document.burn_style import BurnStyle
from talkcue.frame_rate import FrameRate
from video_exports import ffmpeg

FILM = FrameRate(24000, 1001)


def open_video(person, **settings):
    path = write_blank_video(person.folder / "talk.mkv", Fraction(24000, 1001), range(60))
    person.open(talk(None, media=str(path), **settings))
    person.until(lambda: person.playback.media.videoSink().videoFrame().isValid())


def open_greys(person, levels, codec="mpeg4", pixels="yuv420p"):
    """Open a video that shows five of these greys a second.

    Another process encodes it. PyAV's only AV1 encoder is SVT-AV1, which gives its caller real-time priority
    if it may, and every later test and its children would inherit that.
    """
    frames, path = person.folder / "greys.rgb", person.folder / "talk.mkv"
    frames.write_bytes(b"".join(bytes([level]) * 128 * 72 * 3 for level in levels))
    raw = ["-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", "128x72", "-framerate", 5]
    ffmpeg(*raw, "-i", frames, "-c:v", codec, "-pix_fmt", pixels, path)
    person.open(talk(None, media=str(path)))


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


@pytest.mark.slow
@pytest.mark.parametrize(("codec", "pixels"), [("libaom-av1", "yuv420p"), ("libx264", "yuv420p10le")])
def test_video_that_qt_cannot_show_has_a_picture_that_follows_the_playhead(person, codec, pixels):
    def shown_frame():
        return round(person.bench.video.still().pixelColor(300, 300).green() / 10)

    open_greys(person, range(0, 200, 10), codec, pixels)
    for frame in (15, 8):
        person.playback.seek(200 * frame)
        person.until(lambda frame=frame: shown_frame() == frame, 20)
    person.playback.play()
    person.until(lambda: shown_frame() > 9, 20)
    assert person.playback.has_video


@pytest.mark.slow
def test_the_preview_takes_the_style_that_is_chosen_and_undo_takes_it_back(person):
    def choose(dialog):
        dialog.text_size.setValue(8)
        dialog.box.setCurrentIndex(dialog.box.findData("band"))
        dialog.position.setCurrentIndex(dialog.position.findData("top"))
        dialog.accept()

    def has_band():
        picture = person.bench.video.grab().toImage()
        return picture.pixelColor(picture.width() // 2, picture.height() // 14).green() < 60

    open_greys(person, [128] * 20)
    person.until(lambda: not has_band(), 20)
    person.in_dialogs(person.window.registry["file.burn_style"].trigger, choose)
    assert person.document.settings.burn_style == BurnStyle(size=8, box="band", position="top")
    assert has_band()
    person.press("Ctrl+Z")
    assert not has_band()


@pytest.mark.slow
def test_a_picture_that_nothing_can_decode_gets_a_message(person):
    path = write_blank_video(person.folder / "talk.mkv", 25, range(50))
    path.write_bytes(path.read_bytes().replace(b"V_MPEG4/ISO/ASP", b"V_MPEG9/ISO/ASP"))
    person.open(talk(None, media=str(path)))
    person.until(lambda: "talk.mkv" in person.window.messages.warning, 20)
