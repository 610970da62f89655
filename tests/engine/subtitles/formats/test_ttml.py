import pytest

from talkcue.errors import TalkcueError
from talkcue.subtitles.reading import read_subtitle_file

FILE = """<?xml version="1.0" encoding="utf-16"?>
<tt xmlns="http://www.w3.org/2006/10/ttaf1" ttp:frameRate="25" ttp:tickRate="10000000">
<head><metadata>Not a cue</metadata><styling><style xml:id="slanted" tts:fontStyle="italic"/></styling>
<layout><region xml:id="top" tts:origin="10% 5%"/></layout></head>
<body><div begin="1s">
  <p begin="10000000t" end="00:00:02:10" region="top">
     It was <span style="slanted">{so}</span> <br/>
     good &amp; \\N
  </p>
  <p><span begin="00:03.5" dur="500ms">The</span> <span begin="4s" end="125f">end</span></p>
</div></body></tt>
"""


def read(tmp_path, text):
    (tmp_path / "a.dfxp").write_text(text, "utf-16")
    return read_subtitle_file(tmp_path / "a.dfxp")


def test_times_in_any_unit_with_italics_and_place(tmp_path):
    first, second = read(tmp_path, FILE).entries
    assert (first.start_ms, first.end_ms, first.text, first.place) == (
        2000,
        3400,
        "It was {so}\ngood & \\N",
        8,
    )
    assert [run.text for run in first.runs if run.style.italic] == ["{so}"]
    assert (second.start_ms, second.end_ms, second.text) == (4500, 6000, "The end")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("00:00:02:10", "soon", "line 6: the times"),
        ('<div begin="1s">', "<div><p>Untimed</p>", "line 5: “Untimed” has no times"),
        ("&amp;", "&", "line 8: the XML is damaged"),
        ('"25"', '"0"', "line 2"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, old, new, message):
    with pytest.raises(TalkcueError, match=message):
        read(tmp_path, FILE.replace(old, new))


def document(body, root="", head=""):
    return f"<tt {root}><head>{head}</head><body><div>{body}</div></body></tt>"


def spans(subtitles):
    return [(entry.start_ms, entry.end_ms) for entry in subtitles.entries]


NTSC = 'ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001"'
TIMECODE = 'ttp:timeBase="smpte"'


@pytest.mark.parametrize(
    ("root", "time", "ms"),
    [
        (f'{TIMECODE} {NTSC} ttp:dropMode="nonDrop"', "01:00:00:00", 3_603_600),
        (f"{TIMECODE} {NTSC}", "01:00:00:00", 3_603_600),
        (f'{TIMECODE} ttp:frameRate="29.97"', "01:00:00:00", 3_603_604),
        (f'{TIMECODE} {NTSC} ttp:dropMode="dropNTSC"', "01:00:00:00", 3_599_996),
        (f'{TIMECODE} {NTSC} ttp:dropMode="dropNTSC"', "00:01:00:02", 60_060),  # frame 1800
        (f"{TIMECODE} {NTSC}", "00:10:00;00", 599_999),
        (f'{TIMECODE} {NTSC} ttp:dropMode="dropPAL"', "00:02:00:04", 120_120),  # frame 3600
        (f'{TIMECODE} ttp:frameRate="24" ttp:frameRateMultiplier="1000 1001"', "00:16:40:00", 1_001_000),
        (f'{TIMECODE} ttp:frameRate="25" ttp:subFrameRate="2"', "00:00:01:05.1", 1220),
        (NTSC, "01:00:00:15", 3_600_500),  # media time has whole seconds
        ('ttp:frameRate="25" ttp:frameRateMultiplier="1:1"', "00:00:03:10", 3400),
        ('ttp:frameRate="30" ttp:frameRateMultiplier="1000:1001"', "300f", 10_010),
    ],
)
def test_frames_are_counted_as_the_time_base_says(tmp_path, root, time, ms):
    (entry,) = read(tmp_path, document(f'<p begin="{time}" dur="1s">Hi</p>', root)).entries
    assert entry.start_ms == pytest.approx(ms, abs=1)


def test_a_time_code_is_not_rounded_up_into_the_next_frame(tmp_path):
    body = '<p begin="00:00:00:02" end="00:00:01:02">Hi</p>'  # at 66.7 ms and 1067.7 ms
    (entry,) = read(tmp_path, document(body, f"{TIMECODE} {NTSC}")).entries
    assert (entry.start_ms, entry.end_ms) == (66, 1067)


@pytest.mark.parametrize(
    ("head", "hour", "start_ms"),
    [
        ("", 10, 2000),
        ("<ebuttm:documentStartOfProgramme>01:00:00:00</ebuttm:documentStartOfProgramme>", 1, 2000),
        ("<ebuttm:documentStartOfProgramme>10:00:00:00</ebuttm:documentStartOfProgramme>", 0, 2000),
        ("", 1, 3_602_000),
    ],
)
def test_timecodes_count_from_the_start_of_the_programme(tmp_path, head, hour, start_ms):
    body = f'<p begin="{hour:02}:00:02:00" end="{hour:02}:00:03:00">Hi</p>'
    (tmp_path / "a.ttml").write_text(document(body, f'{TIMECODE} ttp:frameRate="25"', head))
    notices = []
    assert spans(read_subtitle_file(tmp_path / "a.ttml", on_notice=notices.append)) == [
        (start_ms, start_ms + 1000)
    ]
    assert len(notices) == (start_ms != 2000 + 3_600_000 * hour)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<p begin="1s">A</p><p begin="3s">B</p>', [(1000, 3000), (3000, 7000)]),
        ('<div begin="1s" end="5s"><p begin="1s">A</p><p end="9s">B</p></div>', [(2000, 5000), (1000, 5000)]),
        ('<p begin="1s" end="9s" dur="2s">A</p>', [(1000, 3000)]),
        (
            '<div timeContainer="seq"><p dur="2s">A</p><p begin="1s" dur="2s">B</p></div>',
            [(0, 2000), (3000, 5000)],
        ),
    ],
)
def test_ends_come_from_the_parent_or_the_next_cue(tmp_path, body, expected):
    assert spans(read(tmp_path, document(body))) == expected


@pytest.mark.parametrize(
    ("region", "place"),
    [
        ('><style tts:origin="10% 5%"/><style tts:extent="80% 10%"/></region>', 8),
        ('tts:origin="10% 10%" tts:extent="80% 80%" tts:displayAlign="after"/>', 2),
        ('tts:origin="10% 5%" tts:extent="80% 15%" tts:displayAlign="after"/>', 8),
        ('tts:origin="10% 10%" tts:extent="80% 80%" tts:displayAlign="center"/>', 5),
        ('tts:origin="100px 50px"/>', 8),
        ('tts:origin="2c 13c"/>', 2),
        ('tts:displayAlign="before"/>', 8),
        ('tts:position="center top" tts:extent="80% 20%"/>', 8),
        ("/>", 2),
    ],
)
def test_a_region_gives_its_place_and_style(tmp_path, region, place):
    head = f'<layout><region xml:id="r" tts:fontStyle="italic" {region}</layout>'
    text = document('<p region="r" end="1s">Hi</p>', 'tts:extent="1920px 1080px"', head)
    (entry,) = read(tmp_path, text).entries
    assert entry.place == place and entry.runs[0].style.italic


@pytest.mark.parametrize(
    "inside",
    [
        '<span tts:ruby="base">東京</span><span tts:ruby="text">とうきょう</span>',
        '\n  <span>東京</span>\n  <span style="reading">とうきょう</span>\n',
        '<span>東京</span><span tts:ruby="delimiter">（</span><span tts:ruby="text">とうきょう</span>'
        '<span tts:ruby="delimiter">）</span>',
        '<span tts:ruby="baseContainer"> <span>東京</span> </span>'
        '<span tts:ruby="textContainer"> <span tts:ruby="text">とうきょう</span> </span>',
    ],
)
def test_ruby_goes_in_brackets(tmp_path, inside):
    body = f'<p end="1s"><span tts:ruby="container">{inside}</span>へ</p>'
    subtitles = read(tmp_path, document(body, head='<style xml:id="reading" tts:ruby="text"/>'))
    assert subtitles.entries[0].text == "東京(とうきょう)へ"


def test_colours_and_speakers(tmp_path):
    head = '<metadata><ttm:agent xml:id="a"><ttm:name type="alias">Ann</ttm:name></ttm:agent></metadata>'
    body = '<p end="1s" tts:color="white">Hi <span ttm:agent="a" tts:color="#FFFF00FF">there</span></p>'
    styles = [run.style for run in read(tmp_path, document(body, head=head)).entries[0].runs]
    assert [(style.voice, style.colour) for style in styles] == [("", ""), ("Ann", "#ffff00")]
