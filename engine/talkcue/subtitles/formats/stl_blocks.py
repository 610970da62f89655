"""The blocks of an EBU STL file (EBU Tech 3264): one of general information, and then those of text."""

import struct
from typing import NamedTuple, Self

from talkcue.frame_rate import FrameRate, Timecode

GSI_BYTES = 1024
TTI_BYTES = 128
TEXT_BYTES = 112
LAST_BLOCK = 0xFF  # the extension number of a subtitle's last block, or its only one
MOST_EXTENSIONS = 0xF0  # the numbers from here up are reserved, or mark a user's own data
TELETEXT_STANDARDS = (b"1", b"2")
TELETEXT_ROWS = 23

# By disk format code. The standard has only 25 and 30, of which EBU Tech 3360 reads the second as drop-frame.
RATES = {
    b"STL23.01": FrameRate(24000, 1001),
    b"STL24.01": FrameRate(24),
    b"STL25.01": FrameRate(25),
    b"STL30.01": FrameRate(30000, 1001, drop_frame=True),
}
LANGUAGE_CODES = {
    "sq": b"01", "ca": b"03", "hr": b"04", "cy": b"05", "cs": b"06", "da": b"07", "de": b"08", "en": b"09",
    "es": b"0A", "eo": b"0B", "et": b"0C", "eu": b"0D", "fr": b"0F", "ga": b"11", "gl": b"13", "is": b"14",
    "it": b"15", "lv": b"18", "lt": b"1A", "hu": b"1B", "mt": b"1C", "nl": b"1D", "no": b"1E", "pl": b"20",
    "pt": b"21", "ro": b"22", "sr": b"24", "sk": b"25", "sl": b"26", "fi": b"27", "sv": b"28", "tr": b"29",
    "zu": b"45", "uz": b"47", "uk": b"49", "sw": b"4F", "so": b"51", "ru": b"56", "ms": b"61", "mk": b"63",
    "id": b"6A", "he": b"6C", "ha": b"6D", "el": b"70", "bg": b"77", "be": b"79", "az": b"7B", "ar": b"7E",
}  # fmt: skip

_GSI = struct.Struct("3s8s1s2s2s208s6s6s2s5s5s3s2s2s1s8s8s1s1s750s")
_TTI = struct.Struct("<BHBB4s4sBBB112s")


class GeneralInformation(NamedTuple):
    """The GSI block. The defaults are those of a new file of open subtitles."""

    code_page: bytes = b"850"  # of this block
    disk_format: bytes = b"STL25.01"
    display_standard: bytes = b"0"
    character_table: bytes = b"00"
    language: bytes = b"00"
    titles: bytes = b" " * 208  # and the translator's name, and a reference
    created: bytes = b" " * 6
    revised: bytes = b" " * 6
    revision: bytes = b"00"
    block_count: bytes = b"00000"
    subtitle_count: bytes = b"00000"
    group_count: bytes = b"001"
    columns: bytes = b"40"
    rows: bytes = b"23"
    timecode_status: bytes = b"1"
    programme_start: bytes = b"00000000"
    first_cue: bytes = b"00000000"
    disk_count: bytes = b"1"
    disk_number: bytes = b"1"
    credits: bytes = b" " * 750  # the country, the publisher, the editor, and the user's own area

    @classmethod
    def unpack(cls, block: bytes) -> Self:
        return cls(*_GSI.unpack(block))

    def pack(self) -> bytes:
        return _GSI.pack(*self)

    @property
    def is_teletext(self) -> bool:
        return self.display_standard in TELETEXT_STANDARDS

    def start_frame(self, rate: FrameRate) -> int:
        """Return the frame at which the programme starts, or 0 if that is not given as a time code."""
        try:
            hours, minutes, seconds, frames = (int(self.programme_start[at : at + 2]) for at in (0, 2, 4, 6))
            return max(0, rate.frame_of(Timecode(hours, minutes, seconds, frames)))
        except ValueError:
            return 0


class TextBlock(NamedTuple):
    """A TTI block. A subtitle with more text than one holds has several, with one `subtitle` number."""

    group: int
    subtitle: int
    extension: int
    cumulative_status: int
    time_in: bytes  # hours, minutes, seconds and frames
    time_out: bytes
    row: int
    justification: int  # 1 is left, 2 the centre and 3 right
    is_comment: int
    text: bytes

    @classmethod
    def unpack(cls, block: bytes) -> Self:
        return cls(*_TTI.unpack(block))

    def pack(self) -> bytes:
        return _TTI.pack(*self)


def timecode_bytes(frame: int, rate: FrameRate) -> bytes:
    """Return a frame's time code as a TTI block has it."""
    timecode = rate.timecode_of(frame)
    return bytes((timecode.hours, timecode.minutes, timecode.seconds, timecode.frames))


def timecode_digits(frame: int, rate: FrameRate) -> bytes:
    """Return a frame's time code as the GSI block has it."""
    return b"%02d%02d%02d%02d" % tuple(timecode_bytes(frame, rate))
