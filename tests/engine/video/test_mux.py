from contextlib import nullcontext

import pytest

from talkcue.document.model import Cue, Word
from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.video.burn import burn_in
from talkcue.video.mux import SubtitleTrack, add_subtitles
from video_exports import (
    GERMAN,
    burn,
    draw_bars,
    ffmpeg,
    make_video,
    mux,
    pictures_of,
    streams_of,
    subtitles_of,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("source", "suffix"), [("mp4", "mkv"), ("mp4", "mp4"), ("mkv", "mp4"), ("webm", "mkv")]
)
def test_soft_tracks_hold_the_cues_and_leave_the_picture_alone(tmp_path, source, suffix):
    video, output = make_video(tmp_path / f"in.{source}"), tmp_path / f"out: é.{suffix}"
    mux(video, output)
    tracks = [(s["tags"]["language"], s["disposition"]["default"]) for s in streams_of(output)[2:]]
    assert [language for language, _ in tracks] == {"mkv": ["fre", "ger"], "mp4": ["fra", "deu"]}[suffix]
    assert [default for _, default in tracks] == [1, 0]
    first, second = subtitles_of(output)
    assert (first.plaintext, second.plaintext) == ("Un cœur\nété", "Merci.") and r"\i1" in first.text
    assert [first.start, first.end, second.start, second.end] == pytest.approx(
        [500, 1500, 2200, 2800], abs=50
    )
    assert subtitles_of(output, 1)[0].plaintext == "Grüße"
    copied = [ffmpeg("-i", path, "-map", "0:v", "-c", "copy", "-f", "md5", "-") for path in (video, output)]
    assert copied[0] == copied[1]


@pytest.mark.parametrize(
    ("source", "tag", "expected"), [("mp4", "hvc1", "hvc1"), ("mp4", "hev1", "hev1"), ("mkv", "0", "hvc1")]
)
def test_hevc_gets_the_tag_that_apple_plays(tmp_path, source, tag, expected):
    if b"libx265" not in ffmpeg("-encoders"):
        pytest.skip("needs an ffmpeg that encodes HEVC")
    options = ("-c:v", "libx265", "-x265-params", "log-level=none", "-tag:v", tag)
    mux(make_video(tmp_path / f"in.{source}", *options, rate=2), tmp_path / "out.mp4")
    assert streams_of(tmp_path / "out.mp4")[0]["codec_tag_string"] == expected
    assert len(pictures_of(tmp_path / "out.mp4")) >= 25


def make_dolby_vision(path, profile, tag):
    """Put the record that announces Dolby Vision into a silent HEVC video, whose header comes last."""
    options = ("-c:v", "libx265", "-x265-params", "log-level=none", "-tag:v", "hvc1", "-an")
    data = bytearray(make_video(path, *options, rate=1).read_bytes())
    box, compatibility = (b"dvvC", 4) if profile > 7 else (b"dvcC", 0)
    record = (32).to_bytes(4) + box + bytes([1, 0, profile << 1, 37, compatibility << 4]) + bytes(19)
    for parent in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"hvc1"):
        at = data.rindex(parent)
        data[at - 4 : at] = (int.from_bytes(data[at - 4 : at]) + len(record)).to_bytes(4)
    data[at : at + 4] = tag.encode()
    at = data.rindex(b"hvcC") - 4
    path.write_bytes(data[:at] + record + data[at:])
    return path


@pytest.mark.parametrize("in_matroska", [False, True])
@pytest.mark.parametrize(("profile", "tag"), [(8, "hvc1"), (5, "dvh1")])
def test_dolby_vision_stays_and_is_burnt_only_if_it_has_other_colours_too(
    tmp_path, profile, tag, in_matroska
):
    if b"libx265" not in ffmpeg("-encoders"):
        pytest.skip("needs an ffmpeg that encodes HEVC")
    video = make_dolby_vision(tmp_path / "in.mov", profile, tag)
    if in_matroska:
        mux(video, video := tmp_path / "in.mkv")
    mux(video, tmp_path / "out.mp4")
    picture = streams_of(tmp_path / "out.mp4")[0]
    assert (picture["codec_tag_string"], picture["side_data_list"][0]["dv_profile"]) == (tag, profile)
    with pytest.raises(TalkcueError, match="only Dolby Vision") if profile == 5 else nullcontext():
        burn(video, tmp_path / "burnt.mp4")


def test_subtitles_after_the_videos_end_are_counted_or_refused(tmp_path):
    video, notices = make_video(tmp_path / "in.mp4"), []
    late = Cue("de", 36_000_000, 36_002_000, (Word("Spät"),))
    add_subtitles(
        video, [SubtitleTrack("de", [*GERMAN, late])], tmp_path / "a.mkv", Job(on_notice=notices.append)
    )
    assert [notice[:40] for notice in notices] == ["1 subtitle starts after the video's end "]
    with pytest.raises(TalkcueError, match="before the first subtitle at 10:00:00"):
        burn_in(video, [late], draw_bars, tmp_path / "b.mp4", Job())
    assert not (tmp_path / "b.mp4").exists()


def test_sound_that_mp4_cannot_hold_becomes_aac_even_with_digital_silence(tmp_path):
    video = make_video(tmp_path / "in.mkv", "-af", "volume=0:enable='between(t,1,2)'", "-c:a", "pcm_mulaw")
    mux(video, output := tmp_path / "out.mp4")
    sound = streams_of(output)[1]
    assert (sound["codec_name"], float(sound["duration"])) == ("aac", pytest.approx(3, abs=0.1))


def test_attached_fonts_stay_or_are_named(tmp_path):
    (tmp_path / "sign.ttf").write_bytes(b"a font")
    video = make_video(
        tmp_path / "in.mkv", "-attach", tmp_path / "sign.ttf", "-metadata:s:t", "mimetype=font/ttf"
    )
    notices = []
    mux(video, tmp_path / "out.mkv", Job(on_notice=notices.append))
    (font,) = (stream for stream in streams_of(tmp_path / "out.mkv") if stream["codec_type"] == "attachment")
    assert (font["tags"]["filename"], font["extradata_size"], notices) == ("sign.ttf", 6, [])
    mux(video, tmp_path / "out.mp4", Job(on_notice=notices.append))
    assert "sign.ttf" in notices[-1]


def test_overlapping_cues_both_show_in_mp4(tmp_path):
    cues = [Cue("en", 0, 2000, (Word("One"),)), Cue("en", 1000, 3000, (Word("Two"),))]
    add_subtitles(make_video(tmp_path / "in.mp4"), [SubtitleTrack("en", cues)], tmp_path / "out.mp4", Job())
    assert [line.plaintext for line in subtitles_of(tmp_path / "out.mp4")] == ["One", "One\nTwo", "Two"]


@pytest.mark.parametrize("suffix", ["mkv", "mp4"])
def test_tracks_that_the_video_has_stay(tmp_path, suffix):
    mux(make_video(tmp_path / "in.mp4"), tmp_path / f"once.{suffix}")
    add_subtitles(
        tmp_path / f"once.{suffix}", [SubtitleTrack("de", GERMAN)], tmp_path / f"twice.{suffix}", Job()
    )
    assert [s["disposition"]["default"] for s in streams_of(tmp_path / f"twice.{suffix}")[2:]] == [1, 0, 0]
    assert subtitles_of(tmp_path / f"twice.{suffix}", 1)[1].plaintext == "Merci."


def test_cues_count_from_the_start_of_a_broadcast_recording(tmp_path):
    mux(make_video(tmp_path / "in.ts", "-output_ts_offset", 600), tmp_path / "out.mkv")
    assert subtitles_of(tmp_path / "out.mkv")[0].start == pytest.approx(500, abs=50)
