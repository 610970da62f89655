import subprocess
from dataclasses import replace

import av
import numpy as np
import pytest

from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.video import h264
from video_exports import (
    RED,
    burn,
    ffmpeg,
    make_video,
    mux,
    pictures_of,
    streams_of,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "options", "rate", "size"),
    [
        ("plain.mp4", [], 25, (180, 320)),
        ("slides.mkv", [], 1, (180, 320)),
        ("late.ts", ["-output_ts_offset", 600], 25, (180, 320)),
        ("odd.webm", ["-vf", "scale=321:181,setsar=1"], 25, (182, 320)),
        ("wide.mp4", ["-vf", "setsar=3/2", "-pix_fmt", "yuv422p10le"], 25, (180, 480)),
        ("windows.wmv", [], 25, (180, 320)),
    ],
)
def test_burnt_cues_show_on_time_in_their_colour(tmp_path, name, options, rate, size):
    burn(make_video(tmp_path / name, *options, rate=rate), tmp_path / "out.mp4")
    frames = pictures_of(tmp_path / "out.mp4")
    assert frames.shape[1:3] == size
    shown = [abs(frames[tenth, -10, 100] - RED).max() < 12 for tenth in (3, 7, 13, 17, 20, 24, 26)]
    assert shown == [False, True, True, False, False, True, True]
    assert frames[10, -30, 100] == pytest.approx([192] * 3, abs=6)
    assert frames[10, 10, 100] == pytest.approx([128] * 3, abs=6)
    assert float(streams_of(tmp_path / "out.mp4")[1]["duration"]) == pytest.approx(3, abs=0.15)


@pytest.mark.parametrize(("name", "sound"), [("out.mp4", "aac"), ("out.mkv", "opus")])
def test_an_mp4_has_only_what_every_player_plays(tmp_path, name, sound):
    video, notices = make_video(tmp_path / "in.mkv", "-pix_fmt", "yuv444p", "-c:a", "libopus", rate=2), []
    burn(video, tmp_path / name, Job(on_notice=notices.append))
    picture, audio = streams_of(tmp_path / name)
    assert (picture["codec_name"], picture["profile"], picture["pix_fmt"]) == ("h264", "High", "yuv420p")
    assert audio["codec_name"] == sound and ("opus" in "".join(notices)) == (sound == "aac")


def test_a_broadcast_keeps_its_sound_through_damage_and_a_change_of_channels(tmp_path):
    stereo = make_video(tmp_path / "a.ts", "-c:a", "ac3", "-ac", 2, "-ar", 48000).read_bytes()
    later = ("-output_ts_offset", 3.1)
    surround = make_video(tmp_path / "b.ts", "-c:a", "ac3", "-ac", 6, "-ar", 48000, *later).read_bytes()
    sync = stereo.index(b"\x0b\x77", len(stereo) // 2)
    (tmp_path / "in.ts").write_bytes(stereo[: sync + 4] + b"\xff" * 8 + stereo[sync + 12 :] + surround)
    burn(tmp_path / "in.ts", tmp_path / "out.mp4")
    assert float(streams_of(tmp_path / "out.mp4")[1]["duration"]) == pytest.approx(6.1, abs=0.15)
    last_second = np.frombuffer(ffmpeg("-ss", 5, "-i", tmp_path / "out.mp4", "-f", "s16le", "-"), np.int16)
    assert last_second.max() > 500


def test_a_picture_of_pure_noise_is_encoded(tmp_path):
    noise = "geq=" + ":".join(f"255*gt(random({plane}),0.5)" for plane in range(3)).replace(",", r"\,")
    video = make_video(tmp_path / "in.mkv", "-vf", f"format=yuv420p,{noise}", "-c:v", "ffv1", rate=2)
    burn(video, tmp_path / "out.mp4")
    assert pictures_of(tmp_path / "out.mp4")[0].std() > 50


def test_a_long_video_has_key_frames_to_seek_to(tmp_path):
    burn(make_video(tmp_path / "in.mp4", "-s", "64x64", rate=100), tmp_path / "out.mp4")
    with av.open(tmp_path / "out.mp4") as burnt:
        assert sum(packet.is_keyframe for packet in burnt.demux(video=0)) >= 2


def test_a_picture_too_large_for_the_encoder_is_scaled_down(tmp_path, monkeypatch):
    small, notices = replace(h264.best_encoder(), most_pixels=160 * 90), []
    monkeypatch.setattr("talkcue.video.burn.best_encoder", lambda: small)
    burn(make_video(tmp_path / "in.mp4", rate=2), tmp_path / "out.mp4", Job(on_notice=notices.append))
    assert pictures_of(tmp_path / "out.mp4").shape[1:3] == (90, 160) and "160 × 90" in notices[0]


def test_x264_is_preferred_and_the_lack_of_both_encoders_is_named(monkeypatch):
    monkeypatch.setattr(av, "codecs_available", {"libx264", "libopenh264"})
    assert h264.best_encoder() is h264.X264
    monkeypatch.setattr(av, "codecs_available", {"libopenh264"})
    assert h264.best_encoder() is h264.OPENH264
    monkeypatch.setattr(av, "codecs_available", {"mpeg4"})
    with pytest.raises(TalkcueError, match="neither x264 nor OpenH264"):
        h264.best_encoder()


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_phones_video_stays_upright(tmp_path, degrees):
    flat = make_video(
        tmp_path / "flat.mp4", "-vf", "drawbox=0:0:320:180:black:fill,drawbox=0:0:160:90:white:fill"
    )
    turned = tmp_path / "turned.mp4"
    try:
        ffmpeg("-display_rotation", degrees, "-i", flat, "-c", "copy", turned)
    except subprocess.CalledProcessError:  # before FFmpeg 6
        ffmpeg("-i", flat, "-c", "copy", "-metadata:s:v", f"rotate={degrees}", turned)
    burn(turned, tmp_path / "burnt.mp4")
    mux(turned, tmp_path / "soft.mp4")
    firsts = [
        np.frombuffer(ffmpeg("-i", path, "-frames:v", 1, "-f", "rawvideo", "-pix_fmt", "gray", "-"), np.uint8)
        for path in (flat, turned, tmp_path / "burnt.mp4", tmp_path / "soft.mp4")
    ]
    assert [np.array_equal(first > 128, firsts[1] > 128) for first in firsts] == [False, True, True, True]


def colour_tags(path):
    picture = streams_of(path)[0]
    return [picture.get(f"color_{name}") for name in ("transfer", "primaries", "space")]


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_is_tone_mapped_when_burnt_and_kept_with_tracks(tmp_path, transfer):
    if b"zscale" not in ffmpeg("-filters"):
        pytest.skip("needs an ffmpeg that converts to HDR")
    skin = (180, 130, 105)
    patch = "drawbox=0:0:160:90:0x{:02x}{:02x}{:02x}:fill".format(*skin)
    to_hdr = (
        f"zscale=tin=bt709:pin=bt709:min=170m:t={transfer}:p=bt2020:m=bt2020nc:npl=203,format=yuv420p10le"
    )
    tags = ("-color_trc", transfer, "-color_primaries", "bt2020", "-colorspace", "bt2020nc")
    video, notices = make_video(tmp_path / "in.mp4", "-vf", f"{patch},{to_hdr}", *tags, rate=2), []
    burn(video, tmp_path / "burnt.mp4", Job(on_notice=notices.append))
    assert colour_tags(tmp_path / "burnt.mp4") == ["bt709"] * 3 and "HDR" in notices[0]
    picture = pictures_of(tmp_path / "burnt.mp4")[10]
    assert picture[40, 240] == pytest.approx([128] * 3, abs=4)
    assert picture[40, 80] == pytest.approx(skin, abs=8)
    assert picture[-10, 100] == pytest.approx(RED, abs=5)
    for name in ("soft.mp4", "soft.mkv"):
        mux(video, tmp_path / name)
        assert colour_tags(tmp_path / name) == [transfer, "bt2020", "bt2020nc"]


@pytest.mark.parametrize(
    ("options", "matrix"),
    [
        (["-colorspace", "bt709"], "bt709"),
        (["-colorspace", "bt2020nc"], "bt2020nc"),
        (["-pix_fmt", "yuvj420p"], None),
        (["-c:v", "png"], "smpte170m"),
    ],
)
def test_subtitles_take_the_matrix_of_the_picture(tmp_path, options, matrix):
    burn(make_video(tmp_path / "in.mov", *options, rate=2), tmp_path / "out.mp4")
    picture = pictures_of(tmp_path / "out.mp4")[10]
    assert picture[-10, 100] == pytest.approx(RED, abs=5)
    assert picture[10, 100] == pytest.approx([128] * 3, abs=4)
    assert matrix in (None, colour_tags(tmp_path / "out.mp4")[2])
