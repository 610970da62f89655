"""The list of formats. Commands, dialogs and file choosers all take theirs from here.

To add a format, write a module that defines its `Format`, and add that to `FORMATS`.
"""

from collections.abc import Collection, Sequence
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.files.sniffing import WORKBOOKS
from talkcue.i18n import _
from talkcue.subtitles.formats import (
    microdvd,
    plain_text,
    scc,
    stl,
    subrip,
    substation,
    ttml,
    webvtt,
    word_json,
    word_transcript,
    xlsx,
)
from talkcue.subtitles.formats.definition import Format, Offered, Writer

# In the order in which they are listed to users. Of two readers that are equally sure, the earlier wins.
FORMATS: tuple[Format, ...] = (
    subrip.SRT,
    subrip.PLAIN_SRT,
    webvtt.VTT,
    substation.ASS,
    substation.SSA,
    subrip.SBV,
    microdvd.MICRODVD,
    ttml.TTML,
    ttml.NETFLIX,
    ttml.ITUNES,
    stl.STL,
    stl.TELETEXT_STL,
    scc.SCC,
    plain_text.TXT,
    word_transcript.DOCX,
    xlsx.XLSX,
    word_json.JSON,
)
DEFAULT_FORMAT = subrip.SRT  # which is written unless another is asked for

# A recording can also be saved as a project. That is not an export: `document.storage` writes it.
PROJECT = Format(
    "talkcue",
    "Talkcue",
    (".talkcue",),
    label=_("Project"),
    media_type="application/x-talkcue",
    has_all_languages=True,
)


def find_format(name: str) -> Format | None:
    """Return the format with this name, or None. A project may name one that this version lacks."""
    return next((format for format in FORMATS if format.name == name), None)


def readable_formats() -> list[Format]:
    return [format for format in FORMATS if format.reader]


def subtitle_suffixes() -> tuple[str, ...]:
    """Return the suffixes of the subtitle files that can be read.

    A workbook's is left out, since that is more often a glossary or a memory.
    """
    suffixes = (suffix for format in readable_formats() for suffix in format.suffixes)
    return tuple(dict.fromkeys(suffix for suffix in suffixes if suffix not in WORKBOOKS))


def has_subtitle_suffix(path: Path) -> bool:
    return path.suffix.lower() in subtitle_suffixes()


def writable_formats() -> list[Format]:
    return [format for format in FORMATS if format.writer]


def recording_formats() -> list[Format]:
    """Return the formats in which a recording's subtitles can be saved, which include the project."""
    return [*writable_formats(), PROJECT]


def offered_formats(opened: Collection[str] = ()) -> list[Format]:
    """Return the formats that a dialog offers, given the names of those that the project was made from."""
    return [
        format
        for format in writable_formats()
        if format.offered is Offered.ALWAYS or (format.offered is Offered.IF_OPENED and format.name in opened)
    ]


def recording_format(name: str) -> Format:
    """Return the one of `recording_formats` with this name. Raises TalkcueError if there is none."""
    return _choose(name, recording_formats())


def writable_format(name: str) -> Format:
    """Return the one of `writable_formats` with this name. Raises TalkcueError if there is none."""
    return _choose(name, writable_formats())


def writer_for(name: str) -> Writer:
    """Return the named format's writer. Raises TalkcueError if Talkcue writes no such format."""
    writer = writable_format(name).writer
    assert writer
    return writer


def format_for(path: Path) -> str:
    """Return the name of the format that an output's suffix asks for. Raises TalkcueError if none."""
    for ending in ("".join(path.suffixes[-2:]), path.suffix):
        for format in writable_formats():
            if ending.lower() in format.suffixes:
                return format.name
    endings = dict.fromkeys(format.suffix for format in writable_formats())
    message = _("Cannot tell what to write from the name {path}: end it in {endings}.")
    raise TalkcueError(message.format(path=path, endings=", ".join(endings)))


def allows_bom(path: Path) -> bool:
    """Return whether a file with this name may start with a byte-order mark."""
    return all(format.allows_bom for format in FORMATS if path.suffix.lower() in format.suffixes)


def _choose(name: str, formats: Sequence[Format]) -> Format:
    for format in formats:
        if format.name == name:
            return format
    message = _("“{format}” is not a format: choose from {formats}.")
    raise TalkcueError(message.format(format=name, formats=", ".join(format.name for format in formats)))
