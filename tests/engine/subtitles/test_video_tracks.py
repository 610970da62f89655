import random

import pytest

from other_readers import ITALIC, entry, subtitles_of
from small_subtitles import ASS, times_and_texts
from subtitled_videos import ENGLISH, picture_file, text_file, three_track_video, video_with_tracks
from talkcue.errors import TalkcueError
from talkcue.subtitles.export import render_subtitle_file
from talkcue.subtitles.formats.model import TextRun
from talkcue.subtitles.reading import read_subtitle_file
from video_exports import ffmpeg

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return three_track_video(tmp_path_factory.mktemp("film"))


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "copy"), ("a.mp4", "mov_text")])
def test_a_track_gives_its_cues_its_language_and_the_videos_rate(tmp_path, name, codec):
    video = video_with_tracks(
        tmp_path / name,
        text_file(tmp_path / "a.eng.srt", ENGLISH.replace("{sic}", "sic")),
        options=("-c:s", codec),
    )
    subtitles = read_subtitle_file(video)
    assert times_and_texts(subtitles) == [(1000, 2000, "A café sic,\nnow.")]
    assert TextRun("café", ITALIC) in subtitles.entries[0].runs
    assert (subtitles.language, str(subtitles.frame_rate)) == ("en", "23.976")


def test_braces_in_an_mp4s_text_stay_text(tmp_path):
    source = text_file(tmp_path / "a.eng.srt", ENGLISH.replace("{sic}", "(sic)"))
    video = video_with_tracks(tmp_path / "a.mp4", source, options=("-c:s", "mov_text"))
    video.write_bytes(video.read_bytes().replace(b"(sic)", b"{sic}"))
    assert read_subtitle_file(video).entries[0].text == "A café {sic},\nnow."


def test_a_substation_track_keeps_its_styles(tmp_path):
    video = video_with_tracks(tmp_path / "a.mkv", text_file(tmp_path / "a.eng.ass", ASS))
    written = render_subtitle_file(read_subtitle_file(video), "ass")
    assert "Thought,Georgia" in written and "Thought,Ann,0,0,0,,{\\an8\\fad(1,2)}Well, {\\i0}no" in written


def test_closed_captions_have_the_times_at_which_they_are_shown(tmp_path):
    captions = render_subtitle_file(subtitles_of(entry(1000, 2000, "Hello"), entry(2500, 2900, "Bye")), "scc")
    video = video_with_tracks(tmp_path / "a.mov", text_file(tmp_path / "a.eng.scc", captions))
    cue = read_subtitle_file(video).entries[0]
    assert (cue.start_ms, cue.end_ms, cue.text) == (
        pytest.approx(1000, abs=34),
        pytest.approx(2000, abs=34),
        "Hello",
    )


def test_a_track_is_chosen_by_number_or_language_or_else_with_a_notice(film):
    notices = []
    assert read_subtitle_file(film, on_notice=notices.append, track=3).plain_text == "Un cœur.\n"
    assert read_subtitle_file(film, on_notice=notices.append, languages=["fr"]).plain_text == "Un cœur.\n"
    assert not notices
    assert read_subtitle_file(film, on_notice=notices.append).plain_text == "A café {sic}, now.\n"
    assert "Track 1, German, pictures; Track 2, English; Track 3, French. Track 2 is read" in notices[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"track": 1}, "track 1 of .* holds pictures"),
        ({"track": 0}, "has no subtitle track 0. It has: Track 1"),
        ({"languages": ["de"]}, "no subtitle track of text in German"),
    ],
)
def test_a_choice_that_cannot_be_read_is_explained(film, options, cause):
    with pytest.raises(TalkcueError, match=cause):
        read_subtitle_file(film, **options)


@pytest.mark.parametrize(
    ("name", "options"), [("a.mkv", ()), ("a.mp4", ("-c:s", "mov_text", "-movflags", "faststart"))]
)
def test_a_video_that_is_cut_short_says_so(tmp_path, name, options):
    source = text_file(tmp_path / "a.srt", ENGLISH + "2\n00:01:30,000 --> 00:01:59,000\nLate.\n")
    video, notices = tmp_path / name, []
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=32x32:r=5:d=100", "-i", source, "-c:v", "mpeg4", *options, video)
    assert len(read_subtitle_file(video, on_notice=notices.append).entries) == 2 and not notices
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    assert len(read_subtitle_file(video, on_notice=notices.append).entries) == 1
    assert "is cut short or damaged: it ends at 0:" in notices[0]


def test_randomly_damaged_videos_are_read_or_refused_by_name(tmp_path):
    source, video = text_file(tmp_path / "a.srt", ENGLISH), tmp_path / "a.mp4"
    ffmpeg("-f", "lavfi", "-i", "color=s=32x32:r=1:d=3", "-i", source, "-c:s", "mov_text", video)
    rng, whole, readable = random.Random(1), video.read_bytes(), 0
    for _ in range(100):
        data = bytearray(whole)
        for _ in range(4):
            data[rng.randrange(len(data))] = rng.randrange(256)
        video.write_bytes(data)
        try:
            readable += bool(read_subtitle_file(video).entries)
        except TalkcueError as error:
            assert "a.mp4" in str(error)
    assert readable > 30


def test_a_video_with_no_text_says_what_it_has(tmp_path):
    video = video_with_tracks(tmp_path / "a.mkv", picture_file(tmp_path / "a.eng.sup"))
    with pytest.raises(TalkcueError, match="holds pictures"):
        read_subtitle_file(video)
    with pytest.raises(TalkcueError, match="has no subtitle track"):
        read_subtitle_file(tmp_path / "bare.mov")
