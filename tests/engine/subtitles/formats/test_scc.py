"""ttconv, pycaption and FFmpeg read what we write."""

import io
import random

import av
import pycaption
import pytest

from other_readers import (
    STYLED,
    STYLED_AS_SHOWN,
    edges_of,
    entry,
    random_entries,
    read_with_ttconv,
    styled_words,
    subtitles_of,
)
from small_subtitles import times_and_texts
from talkcue.errors import TalkcueError
from talkcue.frame_rate import parse_frame_rate
from talkcue.subtitles.export import render_subtitle_file
from talkcue.subtitles.formats import scc_codes
from talkcue.subtitles.formats.fit_report import Unwritable
from talkcue.subtitles.formats.model import row_of
from talkcue.subtitles.formats.scc_writer import DROP_FRAME

POP_ON = """Scenarist_SCC V1.0

01:00:01;00\t94ae 94ae 9420 9420 9470 9470 c8e5 ecec ef80 942c 942c 8080 8080 942f 942f

01:00:03;00\t942c 942c
"""
ROLL_UP = """Scenarist_SCC V1.0

00:00:01:00\t9425 9425 94ad 94ad 9470 9470 4f6e e580

00:00:03:00\t9425 9425 94ad 94ad 9470 9470 54f7 ef80

00:00:05:00\t9425 9425 94ad 94ad 9470 9470 d3e9 f880

00:00:07:00\t942c 942c
"""
FULL = "The quick brown fox jumps over\nthe lazy dog and runs far away"


@pytest.mark.parametrize(
    ("rate", "an_hour"), [("29.97df", "01:00:00;00"), ("29.97", "00:59:56:12"), ("25", "01:00:00;00")]
)
def test_ttconv_and_pycaption_find_the_same_cues(rate, an_hour):
    content = render_subtitle_file(subtitles_of(*STYLED, frame_rate=parse_frame_rate(rate)), "scc")
    assert f"{an_hour}\t942f 942f" in content
    shown = read_with_ttconv(content)
    assert [cue[2:] for cue in shown] == STYLED_AS_SHOWN
    assert edges_of(shown) == pytest.approx(edges_of(STYLED), abs=17)
    captions = pycaption.SCCReader().read(content).get_captions("en-US")
    assert [each.get_text().split() for each in captions] == [each.text.split() for each in STYLED]
    assert [each.start / 1000 for each in captions] == pytest.approx(
        [each.start_ms for each in STYLED], abs=70
    )


def test_ffmpeg_finds_the_same_words():
    entries = (*STYLED, entry(3_605_000, 3_607_000, "♪♪ La ♪♪"))
    content = render_subtitle_file(subtitles_of(*entries), "scc")
    with av.open(io.BytesIO(content.encode()), format="scc") as container:
        decoded = [each for packet in container.demux() if packet.size for each in packet.decode()]
    texts = [each.dialogue.decode().replace("\\h", " ") for each in decoded]
    assert [text.split() for text in texts] == [each.text.split() for each in entries]


def test_every_character_comes_back(read):
    characters = [each for each in scc_codes.characters() if each != " "]
    entries = [entry(3000 * at, 3000 * at + 1000, f"a{each}{each}b") for at, each in enumerate(characters, 1)]
    again = read(render_subtitle_file(subtitles_of(*entries), "scc"), "a.scc")
    assert [each.text for each in again.entries] == [each.text for each in entries]


def test_random_cues_come_back_and_no_two_words_share_a_frame(read):
    entries = random_entries(random.Random(1), ["a", "Été", "♪", "“x”", "über—", "seventeen", "¡Sí!"], 150)
    content = render_subtitle_file(subtitles_of(*entries), "scc")
    again = read(content, "a.scc").entries
    assert list(map(styled_words, again)) == list(map(styled_words, entries))
    assert [row_of(each.place) for each in again] == [row_of(each.place) for each in entries]
    assert edges_of(again) == pytest.approx(edges_of(entries), abs=17)
    assert max(len(line) for each in again for line in each.text.split("\n")) <= 32
    free_from = 0
    for time, *words in map(str.split, content.strip().split("\n\n")[1:]):
        frame = DROP_FRAME.nearest_frame(DROP_FRAME.parse_timecode(time))
        assert frame >= free_from
        assert all(byte.bit_count() % 2 for byte in bytes.fromhex("".join(words)))
        free_from = frame + len(words)


def test_a_caption_with_no_time_to_load_comes_late_and_is_named():
    notices = []
    entries = entry(0, 2000, "First"), entry(3000, 3500, "No."), entry(3500, 7000, FULL)
    shown = read_with_ttconv(render_subtitle_file(subtitles_of(*entries), "scc", notices.append))
    assert [cue.text for cue in shown] == ["First", "No.", FULL]
    assert edges_of(shown) == pytest.approx([234, 2000, 3000, 3500, 4338, 7000], abs=17)
    assert notices == [
        "SCC: a caption comes up to 834 ms late where there is no time to send it sooner (cues 1, 3)."
    ]


def test_captions_that_fall_far_behind_are_refused():
    entries = [entry(3000 + 200 * at, 3200 + 200 * at, FULL) for at in range(4)]
    with pytest.raises(Unwritable, match=r"Cue 3, .* ms late"):
        render_subtitle_file(subtitles_of(*entries), "scc")


def test_captions_that_all_come_before_one_hour_keep_their_times(read):
    content = render_subtitle_file(subtitles_of(entry(3_540_000, 3_545_000, "A sign")), "scc")
    assert edges_of(read(content, "a.scc").entries) == pytest.approx([3_540_000, 3_545_000], abs=17)


def test_a_file_that_starts_at_one_hour_keeps_that(read):
    notices = []
    subtitles = read(POP_ON, "a.scc", on_notice=notices.append)
    assert times_and_texts(subtitles) == [(1434, 3003, "Hello")]
    assert "count from 01:00:00;00" in notices[0]
    assert "01:00:01;13\t942f" in render_subtitle_file(subtitles, "scc")


@pytest.mark.parametrize(
    "text",
    [
        POP_ON.replace("\t", "  "),
        POP_ON.upper(),
        POP_ON.replace(";", "."),
        POP_ON.partition("\n")[2],
        POP_ON.replace("\n", " \r\n"),
    ],
    ids=["spaces", "capitals", "full stops", "no signature", "Windows"],
)
def test_files_as_other_tools_save_them(read, text):
    assert times_and_texts(read(text, "a.scc")) == [(1434, 3003, "Hello")]


def test_roll_up_captions_are_repaired_as_rolling_ones(read):
    assert [each.text for each in read(ROLL_UP, "a.scc").entries] == ["One", "One\nTwo", "Two\nSix"]
    assert [each.text for each in read(ROLL_UP, "a.scc", repair=True).entries] == ["One", "Two", "Six"]


@pytest.mark.parametrize(
    ("wrong", "cause"), [("c8e5", "line 3: “zz” is not four"), ("01:00:03;00", "line 5: the times “zz”")]
)
def test_a_damaged_line_is_named(read, wrong, cause):
    with pytest.raises(TalkcueError, match=cause):
        read(POP_ON.replace(wrong, "zz"), "a.scc")


def test_random_codes_are_read_or_refused_by_name(read):
    rng = random.Random(1)
    commands = [f"94{low:02x}" for low in range(0x20, 0x30)]
    readable = 0
    for _ in range(300):
        choices = [*commands, *["c1c2"] * 8, *(f"{rng.randrange(0x1000, 0x2000):04x}" for _ in range(10))]
        lines = [f"00:00:0{second}:00\t" + " ".join(rng.choices(choices, k=12)) for second in range(5)]
        try:
            readable += bool(read("Scenarist_SCC V1.0\n\n" + "\n\n".join(lines), "a.scc").entries)
        except TalkcueError as error:
            assert "a.scc, line" in str(error)
    assert readable > 150
