"""Damaged files are read or refused by name, and what is read survives every writer and a project."""

import random
import re

import pytest

from client_files import FILES
from other_readers import ITALIC, YELLOW, entry, subtitles_of
from talkcue.document.markup import Style
from talkcue.document.model import Document, Settings
from talkcue.errors import TalkcueError
from talkcue.subtitles.export import render, render_subtitle_file, write_files
from talkcue.subtitles.formats.fit_report import Unwritable
from talkcue.subtitles.losses import find_losses
from talkcue.subtitles.reading import cues_of, header_of, read_subtitle_file

pytestmark = pytest.mark.slow

SAMPLES = FILES | {
    "sbv": "0:00:01.000,0:00:02.000\nOne\n\n0:00:03.000,0:00:04.000\nTwo\nlines\n",
    "sub": "{1}{1}25\n{25}{50}{y:i}One|two\n{75}{100}{c:$00ffff}Three\n",
    "ttml": """<tt ttp:timeBase="smpte" ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001"
tts:extent="9px 9px">
<head><style xml:id="s" tts:color="red"/>
<region xml:id="r" tts:origin="1px 2px"><style style="s"/></region></head>
<body><div begin="1s" timeContainer="seq"><p begin="10:00:01:00" dur="25f" region="r">One<br/>two</p>
<p><span tts:ruby="container" end="2s"><span>東</span><span tts:ruby="text">ひがし</span></span></p>
</div></body></tt>""",
}
PIECES = [
    *"{}<>\\,:;.-&\"'#/()%= \n09",
    *(
        "\n\n",
        "-->",
        "</",
        "\\N",
        "\\r",
        "\\t(",
        "\\an",
        "\\a6",
        "\\p1",
        "\\c&H",
        "&#0;",
        "&#x110000;",
        "\ufeff",
    ),
    *(
        "WEBVTT\n",
        "NOTE ",
        "STYLE\n",
        "::cue(",
        "<v ",
        "<c.",
        "<rt>",
        "<font ",
        "[Events]\n",
        "Format: ",
        "é",
    ),
    "9" * 30,
]


VALUES = ["", "0", "-1", "0 0", "1e999", "nan", "inf 1", "0.0", "9" * 400, "1:2:3:4:5", "50% 0c", "x"]


def damaged(text, rng):
    if rng.random() < 0.4:  # a wrong value, in a file that is otherwise well formed
        value = rng.choice(list(re.finditer(r'(?<==")[^"]*|\d+', text)))
        return text[: value.start()] + rng.choice(VALUES) + text[value.end() :]
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(text))
        end = at + rng.choice([0, 0, 1, 3, 20])
        elsewhere = rng.randrange(len(text))
        text = text[:at] + rng.choice([*PIECES, "", text[elsewhere : elsewhere + 40]]) + text[end:]
    return text


def shown(subtitles):
    """Return the texts without the dashes that stand for speakers in a format that has no voices."""
    return sorted(" ".join(word for word in each.text.split() if word != "-") for each in subtitles.entries)


@pytest.mark.parametrize("suffix", SAMPLES)
def test_damaged_files(read, tmp_path, suffix):
    rng = random.Random(suffix)
    readable = 0
    for _ in range(100):
        text = damaged(SAMPLES[suffix], rng)
        try:
            subtitles = read(text, f"a.{suffix}")
        except TalkcueError as error:
            assert f"a.{suffix}" in str(error), text
            continue
        readable += 1
        items = (header_of(subtitles, "en", tmp_path), *cues_of(subtitles, "en"))
        document = Document.of(Settings(template=True), items)
        for format in ("srt", "vtt", "ass") if subtitles.entries else ():
            find_losses(subtitles, format)
            if format == "ass" and max(each.end_ms for each in subtitles.entries) >= 36_000_000:
                continue
            for written in (render_subtitle_file(subtitles, format), render(document, "en", format)):
                assert shown(read(written, f"b.{format}")) == shown(subtitles), (text, written)
    assert readable > 10


@pytest.mark.parametrize("format", ["ttml", "itt", "stl", "stl-teletext", "scc"])
def test_a_strict_format_keeps_every_letter_of_odd_text_or_names_the_cue(tmp_path, format):
    rng = random.Random(format)
    pieces = ["a", "word", "x" * 20, "x" * 30 + "-", "- ", *"  \n\t\u00a0?…—é\u200b\u202b♪«„“*_{<&€"]
    styles = [Style(), Style(), ITALIC, YELLOW, Style(bold=True), Style(voice="Ann")]
    written = 0
    for _ in range(100):
        parts = [(rng.choice(pieces), rng.choice(styles)) for _ in range(rng.randrange(12))]
        cue = entry(5000, 9000, *parts, place=rng.randint(1, 9))
        try:
            write_files({tmp_path / "a": render_subtitle_file(subtitles_of(cue), format)})
        except Unwritable as error:
            assert "Cue 1, at" in str(error)
            continue
        written += 1
        text = read_subtitle_file(tmp_path / "a").plain_text
        assert re.findall(r"[\w€♪]", text) == re.findall(r"[\w€♪]", cue.text), parts
    assert written > 50
