"""Runs ttconv's CEA-608 decoder over the words of an SCC file, and collects the captions that it shows."""

import logging
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from ttconv.scc.codes import SccChannel
from ttconv.scc.context import SccContext
from ttconv.scc.line import SccLine
from ttconv.scc.word import SccWord
from ttconv.style_properties import StyleProperties
from ttconv.time_code import SmpteTimeCode

from talkcue.document.markup import Style
from talkcue.i18n import _
from talkcue.subtitles.formats.colours import WEBVTT_COLOURS, unless_white
from talkcue.subtitles.formats.errors import OnRemark, UnreadableLine
from talkcue.subtitles.formats.model import TextRun, place_at, tidy
from talkcue.subtitles.formats.scc_codes import COLUMNS, CORRECTIONS, ROWS, DataLine
from talkcue.subtitles.formats.scc_writer import NON_DROP

_LAST_CAPTION_FRAMES = 120  # if nothing erases it
_OFF_CENTRE_COLUMNS = 4  # by which the margins beside a centred caption may differ

logging.getLogger("ttconv").addHandler(logging.NullHandler())  # or its warnings would reach the terminal
_decode_word = cache(SccWord.from_value)  # which searches every table of codes


class Caption(NamedTuple):
    start: int  # in frames
    end: int
    runs: tuple[TextRun, ...]
    place: int


class _Collector(SccContext):  # type: ignore[misc]
    """Takes each caption as it leaves the screen, where ttconv would add it to a TTML document."""

    active_caption: Any
    current_color: Any

    def __init__(self) -> None:
        super().__init__(safe_area_x_offset=0, safe_area_y_offset=0)
        self.captions: list[Caption] = []

    def process_mid_row_code(self, mid_row_code: Any, time_code: Any) -> None:
        """Keep the colour when italics start, as CEA-608 does and ttconv does not."""
        colour = self.current_color
        super().process_mid_row_code(mid_row_code, time_code)
        self.current_color = mid_row_code.get_color() or colour

    def push_active_caption_to_model(self, time_code: Any, clear_active_caption: bool = True) -> None:
        shown = self.active_caption
        if shown is None:
            return
        self.active_cursor = shown.get_cursor()
        if clear_active_caption:
            self.active_caption = None
        lines = [line for _row, line in sorted(shown.get_lines().items()) if _text_of(line).strip()]
        if lines:
            start = shown.get_begin().to_frames()
            end = time_code.to_frames() if time_code else start + _LAST_CAPTION_FRAMES
            runs = tidy(run for line in lines for run in (*_runs_of(line), TextRun("\n")))
            self.captions.append(Caption(start, end, runs, _place_of(lines)))


def decode(lines: Sequence[DataLine], on_remark: OnRemark) -> list[Caption]:
    """Return the captions of the first channel. Raises UnreadableLine if some codes make no sense."""
    collector = _Collector()
    on_second_channel = []
    for line in lines:
        words = [_decode_word(word) for word in line.words]
        if any(word.get_channel() is SccChannel.CHANNEL_2 for word in words):
            on_second_channel.append(line)
        time_code = SmpteTimeCode.from_frames(line.frame, NON_DROP.per_second, False)
        try:
            SccLine(time_code, words).process(collector)
        except (AttributeError, LookupError, TypeError, ValueError, RuntimeError) as error:
            raise UnreadableLine(line.number, _("the captions' codes are in an impossible order")) from error
    if on_second_channel:
        on_remark(on_second_channel[0].number, _("the captions of the second channel (CC2) are not read"))
    count = len(collector.captions)
    collector.flush()
    if len(collector.captions) > count:
        on_remark(lines[-1].number, _("nothing erases the last caption, so it now lasts 4 seconds"))
    return collector.captions


def _text_of(line: Any) -> str:
    return "".join(text.get_text() for text in line.get_texts())


def _runs_of(line: Any) -> Iterator[TextRun]:
    """Yield a line's words and the spaces between them, of which a change of style may have put several."""
    gap, last_style = "", None
    for text in line.get_texts():
        style = _style_of(text.get_style_properties())
        for character in text.get_text().translate(CORRECTIONS):
            if character.isspace() or not character.isprintable():
                gap = " " if last_style else ""
            else:
                yield from (
                    TextRun(gap, style if style == last_style else Style()),
                    TextRun(character, style),
                )
                gap, last_style = "", style


def _style_of(properties: dict[Any, Any]) -> Style:
    colour = WEBVTT_COLOURS["white"]
    if shade := properties.get(StyleProperties.Color):
        colour = "#" + "".join("ff" if part else "00" for part in shade.components[:3])  # its green is dark
    return Style(
        italic=StyleProperties.FontStyle in properties,
        underline=StyleProperties.TextDecoration in properties,
        colour=unless_white(colour),
    )


def _place_of(lines: Sequence[Any]) -> int:
    """Return where a caption stands. It is at a side only if all its lines are at that edge of the screen."""
    spans = [(line.get_indent(), _text_of(line)) for line in lines]
    left_margins = [indent + len(text) - len(text.lstrip()) for indent, text in spans]
    right_margins = [COLUMNS - indent - len(text.rstrip()) for indent, text in spans]
    column = 1
    if max(left_margins) <= 1 and max(right_margins) > _OFF_CENTRE_COLUMNS:
        column = 0
    elif max(right_margins) <= 1 and max(left_margins) > _OFF_CENTRE_COLUMNS:
        column = 2
    return place_at((lines[0].get_row() - 1) / ROWS, lines[-1].get_row() / ROWS, column)
