"""The codes of CEA-608 captions on the first channel, without their parity bits. The tables are ttconv's."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from talkcue.document.markup import Style
from talkcue.frame_rate import Timecode
from talkcue.subtitles.formats.colours import WEBVTT_COLOURS

COLUMNS, ROWS = 32, 15
COLOURS = tuple(  # by their codes
    WEBVTT_COLOURS[name] for name in ("white", "lime", "blue", "cyan", "red", "yellow", "magenta")
)
RESUME_LOADING, ERASE_DISPLAYED, ERASE_LOADED, END_OF_CAPTION = 0x1420, 0x142C, 0x142E, 0x142F

# ttconv has look-alikes for an em dash and a caret.
CORRECTIONS = str.maketrans("━ʌ", "—^")

_TAB_OFFSET, _MID_ROW = 0x1720, 0x1120
_ITALICS, _INDENT = 0x0E, 0x10
_COLUMNS_IN_AN_INDENT = 4
_ROW_ADDRESSES = (
    0x1140, 0x1160, 0x1240, 0x1260, 0x1540, 0x1560, 0x1640, 0x1660,
    0x1740, 0x1760, 0x1040, 0x1340, 0x1360, 0x1440, 0x1460,
)  # fmt: skip
# What a decoder without the extended characters shows for them, in the order of their codes.
_STAND_INS = 'AEOUUu\'!.\'-cs.""AACEEEeIIiOUuU""' + "AaIIiOoOo()/'-:-AaOosY$:AaOo++++"


class DataLine(NamedTuple):
    """A line of an SCC file. Its words are sent one a frame."""

    number: int
    timecode: Timecode
    frame: int
    words: list[int]


class Character(NamedTuple):
    """A byte or a code. An extended character has both: the code replaces the byte, which stands in."""

    byte: int | None
    code: int | None = None


@cache
def characters() -> Mapping[str, Character]:
    # Only this format needs ttconv.
    from ttconv.scc.codes.extended_characters import SccExtendedCharacter
    from ttconv.scc.codes.special_characters import SccSpecialCharacter
    from ttconv.scc.codes.standard_characters import SCC_STANDARD_CHARACTERS_MAPPING

    extended = {
        each.get_unicode_value().translate(CORRECTIONS): Character(ord(stand_in), each.get_ch1_value())
        for each, stand_in in zip(SccExtendedCharacter, _STAND_INS, strict=True)
    }
    special = {
        each.get_unicode_value(): Character(None, each.get_ch1_value()) for each in SccSpecialCharacter
    }
    standard = {text: Character(byte) for byte, text in SCC_STANDARD_CHARACTERS_MAPPING.items()}
    return extended | special | standard


def position_codes(row: int, column: int, style: Style) -> list[int]:
    """Return the codes after which text starts at a row, from 1, and a column, from 0, in a style.

    An address gives either an indent or a style. So a style's codes stand in the cells before the text.
    """
    address = _ROW_ADDRESSES[row - 1]
    style_codes = mid_row_codes(Style(), style)
    if style_codes and column < len(style_codes):
        return [address + style_codes[0] - _MID_ROW, *style_codes[1:]]
    indent, tab = divmod(column - len(style_codes), _COLUMNS_IN_AN_INDENT)
    return [address + _INDENT + 2 * indent, *([_TAB_OFFSET + tab] if tab else []), *style_codes]


def mid_row_codes(before: Style, after: Style) -> list[int]:
    """Return the codes that change the style, each of which shows as a space. A colour ends italics."""
    if after == before:
        return []
    codes = []
    if after.colour or before.colour or not after.italic:
        codes.append(2 * COLOURS.index(after.colour or COLOURS[0]))
    if after.italic:
        codes.append(_ITALICS)
    return [_MID_ROW + code + after.underline for code in codes]


def with_parity(word: int) -> int:
    """Return two bytes of seven bits, each with the eighth that makes its count of ones odd."""
    high, low = (byte if byte.bit_count() % 2 else byte | 0x80 for byte in divmod(word, 0x100))
    return high << 8 | low
