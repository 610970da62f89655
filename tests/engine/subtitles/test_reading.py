import pytest

from small_subtitles import ASS, SRT, times_and_texts
from talkcue.errors import TalkcueError
from talkcue.subtitles.reading import read_cues


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SRT.replace("04,000", "0x,000"), "line 7: the times"),
        (SRT.replace("03,000 -->", "03,000"), "line 7: the times"),
        (SRT.replace("2\n00:00:03,000 -->", "00:00:03,000 ==>"), "line 6: the times"),
        (SRT + "\n3\n00:00:0", "line 10"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nOne\n\n00:03.000 00:04.000\nTwo\n", "line 6: the times"),
        ("One\n00:00:01,000 --> 00:00:02,000\n", "line 1: “One” has no times"),
        ("1\nOne\n\n" + SRT, "line 1: “1” has no times"),
        (ASS.replace("Start, End", "From, To"), "line 11"),
        ("0:00:01.000,0:00:02.000\nOne\n\n0:00:0x.000,0:00:04.000\nTwo", "line 4"),
        (ASS + "Dialogue: 0,0:00:0x.00,0:00:02.00,Thought,,0,0,0,,Hm\n", "line 12"),
        (ASS + "and a stray line\n", "line 12: “and a stray line” has no times"),
        (SRT.replace("00:00:04", "999:00:04"), "cue 2, at 00:00:03,000, goes past the limit of 100 hours"),
        pytest.param(SRT * 50_001, "limit of 100000 cues", id="too many"),
        ("{10}{20}Hello", "no frame rate"),
        ("Dear diary", "holds no subtitles"),
        ("\n", "is empty"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, message):
    with pytest.raises(TalkcueError, match=message):
        read(text)


def test_a_cue_that_ends_before_it_starts_is_kept_with_a_notice(read):
    notices = []
    assert times_and_texts(read(SRT.replace("04,000", "02,000"), on_notice=notices.append))[1] == (
        3000,
        3000,
        "1984",
    )
    assert "cue 2" in notices[0]


@pytest.mark.parametrize(
    "times",
    [
        "-00:00:01,000 --> 00:00:01,800",
        "00:00:-1,000 --> 00:00:01,800",
        "-1:59:59,000 --> 00:00:01,800",
        "00:00:00,-500 --> 00:00:01,800",
    ],
)
def test_cues_before_the_start_are_cut_off_there(read, times):
    notices = []
    text = f"1\n-00:00:06,200 --> -00:00:03,900\nGone\n\n2\n{times}\nLate\n"
    assert times_and_texts(read(text, on_notice=notices.append)) == [(0, 0, "Gone"), (0, 1800, "Late")]
    assert len(notices) == 1 and "2 in all" in notices[0]


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\n-00:01.000 --> 00:02.000\nLate\n",
        "[Events]\nDialogue: 0,-0:00:01.00,0:00:02.00,Default,,0,0,0,,Late\n",
        '<tt><body><p begin="-1s" end="2s">Late</p></body></tt>',
    ],
)
def test_every_format_may_start_too_early(read, text):
    assert times_and_texts(read(text)) == [(0, 2000, "Late")]


def test_italics_position_and_sentences_are_imported(tmp_path):
    (tmp_path / "a.srt").write_text(SRT.replace("It", "{\\an8}It"), "utf-16")
    first, second = read_cues(tmp_path / "a.srt", "en")
    assert [word.text for word in first.words if word.style.italic] == ["so"]
    assert (first.place, second.place) == (8, 2)
    assert first.words[0].sentence == second.words[0].sentence != 0


def test_no_break_spaces_join_a_few_words_but_not_a_whole_line(tmp_path):
    text = "M.\xa0Dupont paie 1\xa0000\xa0€\n" + "et tout le monde est content".replace(" ", "\xa0")
    (tmp_path / "a.srt").write_text(f"00:00:01,000 --> 00:00:02,000\n{text}", "utf-8")
    words = [word.text for word in read_cues(tmp_path / "a.srt", "fr")[0].words]
    assert words[:5] == ["M.\xa0Dupont", "paie", "1\xa0000\xa0€", "et", "tout"]


def test_a_damaged_video_is_named(read):
    with pytest.raises(TalkcueError, match=r"Cannot read the subtitles of .*film\.mkv"):
        read("\x1aE", "film.mkv")
