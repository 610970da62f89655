"""The text field of EBU STL: five tables of characters, and the codes for colour and emphasis."""

import itertools
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from talkcue.document.markup import PLAIN, Style
from talkcue.subtitles.formats.colours import WEBVTT_COLOURS, hex_colour, unless_white
from talkcue.subtitles.formats.fit_lines import Line, styled_stretches
from talkcue.subtitles.formats.model import NO_BREAK_SPACE, TextRun, tidy

LATIN = b"00"
CHARACTER_TABLES = {LATIN: "", b"01": "iso8859_5", b"02": "iso8859_6", b"03": "iso8859_7", b"04": "iso8859_8"}
UNUSED = b"\x8f"  # fills the field after the text
UNKNOWN_CHARACTER = "\ufffd"
COLOURS = tuple(  # by their codes
    WEBVTT_COLOURS[name] for name in ("black", "red", "lime", "yellow", "blue", "magenta", "cyan", "white")
)

_NEWER_THAN_STL = "€₯ͺ"  # which were added to the Greek table in 2003
_NEW_ROW = b"\x8a"
_DOUBLE_HEIGHT, _START_BOX, _END_BOX = b"\x0d", b"\x0b\x0b", b"\x0a\x0a"
_TELETEXT_CELLS = 40
TELETEXT_COLUMNS = _TELETEXT_CELLS - len(_DOUBLE_HEIGHT + _START_BOX)  # that are left for the text
_EMPHASIS_CODES = {"italic": (b"\x80", b"\x81"), "underline": (b"\x82", b"\x83")}  # on and off
_EMPHASIS_CHANGES = {
    code: {name: code == on} for name, (on, off) in _EMPHASIS_CODES.items() for code in (on, off)
}
_LATIN_TOKEN = re.compile(rb"[\xc1-\xcf][A-Za-z]|.", re.DOTALL)  # an accent comes before its letter
_SPACE_BEFORE_EMPHASIS = re.compile(rb"\xa0(?=[\x80-\x83])")  # which `_encode_stretches` explains


@cache
def _characters(table: bytes) -> dict[bytes, str]:
    """Return a table's characters by their codes."""
    codes = [bytes([code]) for code in (*range(0x20, 0x7F), *range(0xA0, 0x100))]
    if table != LATIN:
        decoded = {code: code.decode(CHARACTER_TABLES[table], "replace") for code in codes}
    else:
        from ttconv.stl import iso6937  # only this format needs it

        accented = [bytes([accent, letter]) for accent in range(0xC1, 0xD0) for letter in range(0x41, 0x7B)]
        spacing = [code for code in codes if not b"\xc1" <= code <= b"\xcf"]
        decoded = {code: iso6937.decode(code, "replace")[0] for code in (*spacing, *accented)}
        decoded |= {b"\xa4": "$", b"\xe2": "Đ"}  # as Tech 3264 has them
    return {code: character for code, character in decoded.items() if character != UNKNOWN_CHARACTER}


@cache
def codes_of(table: bytes) -> Mapping[str, bytes]:
    """Return the code of each character in a table. One that has two gets the lower."""
    codes = {character: code for code, character in reversed(_characters(table).items())}
    codes = {character: code for character, code in codes.items() if character not in _NEWER_THAN_STL}
    return codes | {"Ð": codes["Đ"]} if table == LATIN else codes


def decode(field: bytes, table: bytes, *, is_teletext: bool) -> tuple[TextRun, ...]:
    """Return the text of a subtitle, without the spaces and empty rows that only place it."""
    characters = _characters(table)
    runs: list[TextRun] = []
    style = PLAIN
    for row in _SPACE_BEFORE_EMPHASIS.sub(b" ", field.replace(UNUSED, b"")).split(_NEW_ROW):
        style = style.changed(colour="") if is_teletext else style
        gap = "\n"  # what comes before the next character
        for code in _LATIN_TOKEN.findall(row) if table == LATIN else (bytes([byte]) for byte in row):
            if code in _EMPHASIS_CHANGES:
                style = style.changed(**_EMPHASIS_CHANGES[code])
            elif code <= b" ":  # teletext's codes each take up a cell
                if code[0] < len(COLOURS):
                    style = style.changed(colour=unless_white(COLOURS[code[0]]))
                gap = gap or " "
            elif not b"\x80" <= code < b"\xa0":
                gap_style = style if runs and runs[-1].style == style else PLAIN
                runs += [TextRun(gap, gap_style), TextRun(characters.get(code, UNKNOWN_CHARACTER), style)]
                gap = ""
    return tidy(runs)


def encode(lines: Sequence[Line], table: bytes, *, is_teletext: bool) -> bytes:
    """Return the text field for some lines. Teletext's are of double height, and in a box."""
    rows = []
    colour = ""
    for line in lines:
        stretches = styled_stretches(line, _as_shown)
        first_colour = stretches[0].style.colour
        start = _colour_code(first_colour) if first_colour != colour else b""
        text = _encode_stretches(stretches, codes_of(table))
        if is_teletext:
            spare_cells = _TELETEXT_CELLS - len(_DOUBLE_HEIGHT + start + _START_BOX) - _text_width(stretches)
            rows.append(_DOUBLE_HEIGHT + start + _START_BOX + text + _END_BOX[:spare_cells])
        else:
            rows.append(start + text)
            colour = stretches[-1].style.colour
    return (2 * _NEW_ROW if is_teletext else _NEW_ROW).join(rows)


def width_of(line: Line) -> int:
    """Return the cells that a line takes up, with one for the code of the colour that it starts in."""
    stretches = styled_stretches(line, _as_shown)
    return _text_width(stretches) + bool(stretches[0].style.colour)


def is_double_height(field: bytes) -> bool:
    return _DOUBLE_HEIGHT in field


def _text_width(stretches: Sequence[TextRun]) -> int:
    gaps = (
        (before.style.colour != after.style.colour) + bool(_emphasis_codes(before.style, after.style))
        for before, after in itertools.pairwise(stretches)
    )
    return sum(len(stretch.text) for stretch in stretches) + sum(gaps)


@lru_cache
def _as_shown(style: Style) -> Style:
    colour = hex_colour(style.colour)
    return Style(
        style.italic, underline=style.underline, colour=unless_white(colour) if colour in COLOURS else ""
    )


def _colour_code(colour: str) -> bytes:
    return bytes([COLOURS.index(colour or WEBVTT_COLOURS["white"])])


def _encode_stretches(stretches: Sequence[TextRun], codes: Mapping[str, bytes]) -> bytes:
    """Return one row's text. The code of a new colour stands in place of the space before it.

    ttconv joins two words if only an ordinary space or a colour's code stands beside a code of emphasis.
    A no-break space keeps them apart in every reader.
    """
    row = _emphasis_codes(PLAIN, stretches[0].style)
    for index, stretch in enumerate(stretches):
        if index:
            before = stretches[index - 1].style
            emphasis = _emphasis_codes(before, stretch.style)
            colour = _colour_code(stretch.style.colour) if stretch.style.colour != before.colour else b""
            row += colour + (codes[NO_BREAK_SPACE] + emphasis if emphasis else b"")
        row += b"".join(codes[character] for character in stretch.text)
    return row + _emphasis_codes(stretches[-1].style, PLAIN)


def _emphasis_codes(before: Style, after: Style) -> bytes:
    return b"".join(
        on if getattr(after, name) else off
        for name, (on, off) in _EMPHASIS_CODES.items()
        if getattr(before, name) != getattr(after, name)
    )
