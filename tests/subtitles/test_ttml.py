import pytest

from talkcue.errors import TalkcueError
from talkcue.subtitles.formats import read_sheet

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
    return read_sheet(tmp_path / "a.dfxp")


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
        (' end="00:00:02:10"', "", "line 6: “It was .*” has no times"),
        ("&amp;", "&", "line 8: the XML is damaged"),
        ('"25"', '"0"', "line 2"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, old, new, message):
    with pytest.raises(TalkcueError, match=message):
        read(tmp_path, FILE.replace(old, new))
