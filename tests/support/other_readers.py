"""Reads what Talkcue writes with other people's readers, and makes the subtitles to try them on."""

import io
import itertools
from typing import NamedTuple
from xml.etree import ElementTree

import ttconv.imsc.reader
import ttconv.scc.reader
import ttconv.stl.reader
from ttconv import model
from ttconv.style_properties import FontStyleType, StyleProperties

from talkcue.document.markup import Style
from talkcue.subtitles.formats.model import BOTTOM, TOP, SubtitleEntry, SubtitleFile, TextRun

ITALIC, YELLOW = Style(italic=True), Style(colour="#ffff00")


class Shown(NamedTuple):
    start_ms: float
    end_ms: float
    text: str
    italic: list[str]  # words
    yellow: list[str]
    is_at_top: bool


def entry(start_ms, end_ms, *parts, place=BOTTOM):
    """Return an entry of plain texts and of (text, style) pairs."""
    runs = tuple(TextRun(part) if isinstance(part, str) else TextRun(*part) for part in parts)
    return SubtitleEntry(start_ms, end_ms, runs, place)


def subtitles_of(*entries, **fields):
    return SubtitleFile("srt", entries, **fields)


STYLED = (
    entry(3000, 5000, "It was ", ("so very", ITALIC), " good,\nZoë & <Ça> coûte $5."),
    entry(5000, 7000, ("♪ At the top ♪", ITALIC), place=TOP),
    entry(7080, 9000, ("- ¿Qué pasó, señor?", YELLOW), "\n- Größe, ÜBER."),
    entry(3_600_000, 3_602_000, "An hour later."),
)
STYLED_AS_SHOWN = [
    ("It was so very good,\nZoë & <Ça> coûte $5.", ["so", "very"], [], False),
    ("♪ At the top ♪", ["♪", "At", "the", "top", "♪"], [], True),
    ("- ¿Qué pasó, señor?\n- Größe, ÜBER.", [], ["-", "¿Qué", "pasó,", "señor?"], False),
    ("An hour later.", [], [], False),
]


def ttconv_document(content):
    if isinstance(content, bytes):
        return ttconv.stl.reader.to_model(io.BytesIO(content))
    if content.startswith("Scenarist"):
        return ttconv.scc.reader.to_model(content)
    return ttconv.imsc.reader.to_model(ElementTree.ElementTree(ElementTree.fromstring(content)))


def read_with_ttconv(content):
    """Return what ttconv finds in TTML, STL or SCC."""
    elements = ttconv_document(content).get_body().dfs_iterator()
    return [_shown(element) for element in elements if isinstance(element, model.P)]


def _shown(paragraph):
    text, italic, yellow = "", [], []
    for element in paragraph.dfs_iterator():
        if isinstance(element, model.Br):
            text += "\n"
        elif isinstance(element, model.Text):
            text += element.get_text()
            colour = element.parent().get_style(StyleProperties.Color)
            if element.parent().get_style(StyleProperties.FontStyle) is FontStyleType.italic:
                italic += element.get_text().split()
            if colour and colour.components[:3] == (255, 255, 0):
                yellow += element.get_text().split()
    region = paragraph.get_region()
    is_at_top = (
        region.get_style(StyleProperties.DisplayAlign).name == "before"
        and region.get_style(StyleProperties.Origin).y.value < 20
    )
    lines = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    times = (float(1000 * time) for time in (paragraph.get_begin() or 0, paragraph.get_end()))
    return Shown(*times, lines, italic, yellow, is_at_top)


def edges_of(cues):
    return list(itertools.chain.from_iterable((cue.start_ms, cue.end_ms) for cue in cues))


def random_entries(rng, words, count):
    """Return cues in any style and place, some of which follow each other with no gap."""
    styles = [Style()] * 4 + [ITALIC, YELLOW, Style(underline=True), Style(italic=True, colour="#00ffff")]
    entries, end_ms = [], 3000
    for _ in range(count):
        start_ms = end_ms + rng.choice([0, 0, 40, 80, 500, 61_000])
        end_ms = start_ms + rng.randrange(3000, 5000)
        parts = []
        for index in range(rng.randint(1, 9)):
            parts += ["\n" if index == 5 else " ", (rng.choice(words), rng.choice(styles))]
        entries.append(entry(start_ms, end_ms, *parts[1:], place=rng.choice([1, 2, 2, 5, 8, 9])))
    return entries


def styled_words(entry):
    return [(word, run.style) for run in entry.runs for word in run.text.split()]
