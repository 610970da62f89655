"""Reads and writes WebVTT."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from talkcue.document.markup import NO_ATTRIBUTES, Attributes, Note
from talkcue.subtitles.formats.colours import webvtt_class
from talkcue.subtitles.formats.definition import Certainty, Feature, Format, Loss, TextReader, Writer
from talkcue.subtitles.formats.errors import OnRemark, not_a_cue
from talkcue.subtitles.formats.model import SubtitleEntry, SubtitleFile, with_notes
from talkcue.subtitles.formats.timed_text import (
    SUBRIP,
    VTT_KEYWORD,
    WEBVTT,
    CueBlock,
    format_timestamp,
    refuse_if_damaged_cue,
    syntax_of,
)
from talkcue.subtitles.formats.webvtt_cue_text import CueText
from talkcue.subtitles.formats.webvtt_segments import SIGNATURE, joined_blocks, timestamp_ms

_WORD_TIME = re.compile(r"<(?:(\d{1,4}):)?(\d\d):(\d\d\.\d{3})>")
_SUBRIP_TIME = re.compile(r"\d,\d{1,3} ?-->")
_DEFINITIONS = ("STYLE", "REGION", "Region:")  # untranslated; the last is from drafts of the standard
_LINE_SETTING = re.compile(r"\bline:(?P<position>-?\d+(?:\.\d+)?)(?P<percent>%?)")
_BOTTOM_ROW, _MIDDLE_ROW, _TOP_ROW = range(3)
_LEFT, _CENTRE, _RIGHT = range(3)
_ROW_SETTINGS = {_BOTTOM_ROW: "", _MIDDLE_ROW: "line:50%", _TOP_ROW: "line:0"}
_COLUMN_SETTINGS = {_LEFT: "align:left", _CENTRE: "", _RIGHT: "align:right"}
_LINES_AT_TOP = 6  # of those that are numbered from 0 downwards


def _recognise(text: str, path: Path) -> Certainty:
    """Recognise WebVTT by its signature or, lacking that, by its suffix and full stops in its times."""
    syntax = syntax_of(text)
    if syntax is WEBVTT:
        return Certainty.LIKELY
    if syntax is SUBRIP and path.suffix.lower() == ".vtt" and not _SUBRIP_TIME.search(text):
        return Certainty.LIKELY
    return Certainty.NO


def parse(text: str, on_remark: OnRemark) -> SubtitleFile:
    """Parse WebVTT. Blocks that are no cues are kept, in the header or as notes."""
    header_blocks: list[str] = []
    cues: list[CueBlock] = []
    notes: list[Note] = []
    for block in joined_blocks(text, on_remark):
        if isinstance(block, CueBlock):
            cues.append(block)
        elif block.text.upper().startswith(SIGNATURE):
            header_blocks.insert(0, SIGNATURE + block.text[len(SIGNATURE) :])
        elif block.text.startswith(_DEFINITIONS):
            header_blocks.append(block.text)
        else:
            if not VTT_KEYWORD.match(block.text):
                refuse_if_damaged_cue(block)
                on_remark(block.line, not_a_cue(block.text))
            if cues:
                notes.append(Note(block.text, len(cues)))
            else:
                header_blocks.append(block.text)
    header = "\n\n".join(dict.fromkeys(header_blocks))
    cue_text = CueText(header)
    entries = (_entry(cue, number, cue_text) for number, cue in enumerate(cues, 1))
    return SubtitleFile(WEBVTT.name, tuple(entries), header, tuple(notes))


def _entry(cue: CueBlock, number: int, cue_text: CueText) -> SubtitleEntry:
    attributes = Attributes(
        WEBVTT.name,
        number,
        cue.name,
        cue.settings,
        markup=cue.text,
        has_word_times=bool(_WORD_TIME.search(cue.text)),
        has_ruby="<rt" in cue.text,
    )
    place = 3 * _row(cue.settings) + _column(cue.settings) + 1
    return SubtitleEntry(cue.start_ms, cue.end_ms, cue_text.runs(attributes), place, attributes)


def has_moved_off_its_word_times(entry: SubtitleEntry) -> bool:
    """Return whether the markup times a word outside the cue, as it does once the cue has been moved."""
    times = map(timestamp_ms, _WORD_TIME.finditer(entry.attributes.markup or ""))
    return not all(entry.start_ms <= ms <= entry.end_ms for ms in times)


def with_word_times_moved(markup: str, move: Callable[[int], int]) -> str:
    """Return a cue's text with each time that it gives for a word moved."""
    return _WORD_TIME.sub(lambda time: f"<{format_timestamp(move(timestamp_ms(time)), '.')}>", markup)


def _row(settings: str) -> int:
    """Return the third of the picture in which the settings put a cue."""
    line = _LINE_SETTING.search(settings)
    if line is None:
        return _BOTTOM_ROW
    position = float(line["position"])
    if not line["percent"]:
        return _TOP_ROW if 0 <= position < _LINES_AT_TOP else _BOTTOM_ROW
    if position < 33:
        return _TOP_ROW
    return _MIDDLE_ROW if position < 66 else _BOTTOM_ROW


def _column(settings: str) -> int:
    if _COLUMN_SETTINGS[_LEFT] in settings:
        return _LEFT
    return _RIGHT if _COLUMN_SETTINGS[_RIGHT] in settings else _CENTRE


def settings_for(place: int, settings: str = "") -> str:
    """Return the settings with as few changes as put the cue in this place."""
    row, column = divmod(place - 1, 3)
    if (row, column) == (_row(settings), _column(settings)):
        return settings
    parts = settings.split()
    if row != _row(settings):
        parts = [part for part in parts if not part.startswith(("line:", "region:"))]
        parts.append(_ROW_SETTINGS[row])
    if column != _column(settings):
        parts = [part for part in parts if not part.startswith(("align:", "position:"))]
        parts.append(_COLUMN_SETTINGS[column])
    return " ".join(filter(None, parts))


def write(subtitles: SubtitleFile) -> str:
    """Return the subtitles as WebVTT, whose cues must be in order and end after they start."""
    header, notes = (subtitles.header, subtitles.notes) if subtitles.format == WEBVTT.name else ("", ())
    cue_text = CueText(header)
    blocks = [header] if header.startswith(SIGNATURE) else [SIGNATURE, header]
    numbers_written = set()
    for item in with_notes(sorted(subtitles.entries, key=lambda entry: entry.start_ms), notes):
        if isinstance(item, Note):
            blocks.append(item.text)
            continue
        attributes = item.attributes if item.attributes.format == WEBVTT.name else NO_ATTRIBUTES
        # The parts of a split cue share its number, but an identifier may be used only once.
        identifier = "" if attributes.number in numbers_written else attributes.identifier
        numbers_written.add(attributes.number)
        blocks.append(_cue_block(item, attributes, identifier, cue_text))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _cue_block(entry: SubtitleEntry, attributes: Attributes, identifier: str, cue_text: CueText) -> str:
    end_ms = max(entry.end_ms, entry.start_ms + 1)
    settings = settings_for(entry.place, attributes.settings)
    times = f"{format_timestamp(entry.start_ms, '.')} --> {format_timestamp(end_ms, '.')} {settings}".rstrip()
    text = cue_text.markup(entry.runs, identifier) if attributes.markup is None else attributes.markup
    if text.startswith("\n"):  # it was a line of spaces, and an empty one would end the cue
        text = " " + text
    return "\n".join(filter(None, (identifier, times, text)))


def _header_losses(header: str) -> Iterator[Loss]:
    for block in filter(None, header.split("\n\n")):
        if block.startswith("STYLE"):
            yield Loss.STYLES
        elif block.startswith("NOTE"):
            yield Loss.NOTES
        elif block != SIGNATURE:
            yield Loss.HEADER


VTT = Format(
    "vtt",
    "VTT",
    (".vtt",),
    TextReader(_recognise, parse, cue_marker="-->"),
    Writer(
        write,
        holds=Feature.EMPHASIS | Feature.SPEAKERS | Feature.POSITIONS,
        holds_colour=lambda colour: bool(webvtt_class(colour)),
    ),
    markup_reader=lambda header: CueText(header).runs,
    header_losses=_header_losses,
    media_type="text/vtt",
)
