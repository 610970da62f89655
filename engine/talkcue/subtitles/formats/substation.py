"""Reads and writes SubStation Alpha, both ASS and SSA.

pysubs2 does so too, but ignores the Format lines, skips events that it cannot parse, and rewrites the header.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from talkcue.document.markup import NO_ATTRIBUTES, Attributes, Note
from talkcue.errors import TalkcueError
from talkcue.frame_rate import FrameRate
from talkcue.i18n import _
from talkcue.subtitles.formats import substation_header, substation_tags
from talkcue.subtitles.formats.colours import hex_colour
from talkcue.subtitles.formats.definition import Certainty, Feature, Format, Loss, Offered, TextReader, Writer
from talkcue.subtitles.formats.errors import OnRemark, bad_event, no_times
from talkcue.subtitles.formats.model import JOINER, SubtitleEntry, SubtitleFile, TextRun, tidy, with_notes
from talkcue.subtitles.formats.substation_header import (
    DEFAULT_STYLE,
    EVENTS,
    Fields,
    NamedStyle,
    columns_in,
    number_in,
    split_line,
)
from talkcue.subtitles.formats.timed_text import syntax_of

DIALECTS = ("ass", "ssa")

_COLUMNS = "Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"  # untranslated
_STANDARD_COLUMNS = columns_in(f"Layer, {_COLUMNS}")  # untranslated
_MARGINS = ("marginl", "marginr", "marginv")
_UNSHOWN_EVENTS = ("comment", "picture", "sound", "movie", "command")
_TIME = re.compile(r"\s*(-?)(\d{1,2}):(-?\d\d?):(-?\d\d?)(?:[.:](-?\d{1,3}))?\s*")
_EVENTS_HEADING = re.compile(r"^[ \t]*\[Events\][ \t]*$", re.MULTILINE | re.IGNORECASE)
_TEN_HOURS_MS = 10 * 3_600_000  # a time has one digit for the hours
_ESCAPE = re.compile(r"\\[Nnh{}]")  # untranslated
_ESCAPES = {"\\N": "\n", "\\n": " ", "\\h": "\u00a0", "\\{": "{", "\\}": "}"}


class Script:
    """A script's styles, which give the text of its events their meaning."""

    def __init__(self, header: str) -> None:
        self._styles = substation_header.styles_in(header)
        self._text_styles = {name: named.style for name, named in self._styles.items()}

    def entry(self, start_ms: int, end_ms: int, attributes: Attributes) -> SubtitleEntry:
        """Return the entry for an event whose text is `attributes.markup`."""
        markup = attributes.markup or ""
        place = substation_tags.place_in(markup, self._named_style(attributes).place)
        text, drawings = substation_tags.without_drawings(markup)
        attributes = attributes.changed(
            overrides=substation_tags.whole_cue_blocks(text) + drawings,
            has_word_times=substation_tags.has_karaoke(markup),
        )
        return SubtitleEntry(start_ms, end_ms, self.runs(attributes), place, attributes)

    def runs(self, attributes: Attributes) -> tuple[TextRun, ...]:
        """Return the text of an event."""
        style = base = self._named_style(attributes).style.changed(voice=attributes.actor.strip())
        runs = []
        is_before_text = True
        markup, _drawings = substation_tags.without_drawings(attributes.markup or "")
        for text, block in substation_tags.split_at_blocks(markup):
            runs.append(TextRun(_unescape(text), style))
            if text:
                is_before_text = False
            for tag in substation_tags.tags_in(block):
                is_for_whole_cue = is_before_text and substation_tags.is_appearance(tag)  # see `entry`
                if not is_for_whole_cue:
                    style = substation_tags.style_after(tag, style, base, self._text_styles)
        return tidy(runs)

    def markup(self, entry: SubtitleEntry, attributes: Attributes) -> str:
        """Return an entry's text with its tags."""
        markup = attributes.markup
        if markup is None:
            markup = attributes.overrides + "".join(self._mark_up(entry.runs, attributes))
        return substation_tags.with_place(markup, entry.place, self._named_style(attributes).place)

    def _named_style(self, attributes: Attributes) -> NamedStyle:
        name = attributes.style_name.strip().lstrip("*")
        return self._styles.get(name) or self._styles.get(DEFAULT_STYLE) or NamedStyle()

    def _mark_up(self, runs: Sequence[TextRun], attributes: Attributes) -> Iterator[str]:
        """Yield each run's text after the tags that lead to its style, and then the tags that lead back."""
        style = base = self._named_style(attributes).style
        overrides = substation_tags.tags_in(attributes.overrides)
        reset = ["\\r", *filter(substation_tags.is_appearance, overrides)]
        for run in (*runs, TextRun("", base)):
            wanted_tags = tuple(tag for tag in run.style.tags if tag.startswith("\\"))
            wanted = run.style.changed(tags=wanted_tags, colour=run.style.colour or base.colour)
            tags: list[str] = []
            if wanted_tags[: len(style.tags)] != style.tags:  # only a reset takes such tags back
                tags += reset
                style = base
            for tag in wanted_tags[len(style.tags) :]:
                tags.append(tag)
                style = substation_tags.style_after(tag, style, base, self._text_styles)
            yield substation_tags.block_of(tags + substation_tags.tags_between(style, wanted))
            yield _escape(run.text)
            style = wanted


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], text).replace(JOINER, "")


def _escape(text: str) -> str:
    """Escape braces and line breaks. A backslash has no escape, so an invisible joiner follows it."""
    text = text.replace("\\", "\\" + JOINER)
    return text.replace("{", "\\{").replace("}", "\\}").replace("\n", "\\N")


def _recognise(text: str, _path: Path) -> Certainty:
    """Recognise a script by its events, unless their heading is only the text of another format's cue."""
    starts_as_script = text.lstrip().startswith(("[", ";"))
    if (starts_as_script or syntax_of(text) is None) and _EVENTS_HEADING.search(text):
        return Certainty.CERTAIN
    return Certainty.NO


def parse(text: str, _on_remark: OnRemark) -> SubtitleFile:
    """Parse a script of either dialect. Comments and drawings among its events are kept as notes."""
    sorter = _LineSorter()
    for number, line in enumerate(text.replace("\ufeff", "").split("\n"), 1):
        sorter.add(number, line.strip())
    header = "\n".join(sorter.header_lines).strip()
    script, format = Script(header), substation_header.format_of(header)
    entries = (
        script.entry(_ms(row["start"], line), _ms(row["end"], line), _attributes(row, format, number))
        for number, (line, row) in enumerate(sorter.events, 1)
    )
    return SubtitleFile(format, tuple(entries), header, tuple(sorter.notes))


class _LineSorter:
    """Sorts a script's lines into its header, the events that show text, and notes."""

    def __init__(self) -> None:
        self.header_lines: list[str] = []
        self.events: list[tuple[int, Fields]] = []  # each with the number of its line
        self.notes: list[Note] = []
        self._columns = _STANDARD_COLUMNS
        self._in_events = False
        self._had_events = False

    def add(self, number: int, line: str) -> None:
        """Take the next line. Raises UnreadableLine if it is among the events and cannot be read."""
        kind, fields = split_line(line)
        if substation_header.SECTION.fullmatch(line):
            self._start_section(line)
        elif kind == "dialogue":
            self._add_dialogue(number, fields)
        elif not self._in_events:
            self.header_lines.append(line)
        elif kind == "format":
            self._columns = columns_in(fields)
            if "text" not in self._columns:
                self._columns[-1] = "text"  # which the specification puts last
        elif kind in _UNSHOWN_EVENTS:
            row = _row(fields, self._columns)
            self._add_note(_standard_line(kind, row) if row else line)
        elif line.startswith((";", "!:")):
            self._add_note(line)
        elif line:
            raise no_times(number, line)

    def _start_section(self, heading: str) -> None:
        if self._in_events:
            self.header_lines.append("")
        self._in_events = heading.lower() == EVENTS.lower()
        if not self._in_events:
            self.header_lines.append(heading)
        elif not self._had_events:  # joined scripts have several, which become one
            self.header_lines.append(EVENTS)
            self._had_events = True

    def _add_dialogue(self, number: int, fields: str) -> None:
        row = _row(fields, self._columns)
        if row is None:
            raise bad_event(number)
        if substation_tags.is_only_a_drawing(row["text"]):
            self._add_note(_standard_line("dialogue", row))
        else:
            self.events.append((number, row))

    def _add_note(self, text: str) -> None:
        self.notes.append(Note(text, len(self.events)))


def is_drawing(note: Note) -> bool:
    """Return whether the note holds an event that only draws, and not a comment."""
    return note.text.startswith("Dialogue:")  # untranslated


def with_event_moved(note: Note, move: Callable[[int], int]) -> Note:
    """Return the note with its start and end moved, if it holds an event such as a drawing."""
    kind, fields = split_line(note.text)
    row = _row(fields, _STANDARD_COLUMNS)
    if row is None or not (_TIME.fullmatch(row["start"]) and _TIME.fullmatch(row["end"])):
        return note
    times = {column: _time(move(_ms(row[column], line=0)), None) for column in ("start", "end")}
    return Note(_standard_line(kind, row | times), note.after)


def _row(fields: str, columns: Sequence[str]) -> Fields | None:
    """Return an event's fields by column, or None if some are missing. Only the text may hold commas."""
    if not {"start", "end", "text"} <= set(columns):
        return None
    columns_before_text = columns.index("text")
    columns_after_text = len(columns) - columns_before_text - 1
    *before_text, rest = fields.lstrip().split(",", columns_before_text)
    values = [*before_text, *rest.rsplit(",", columns_after_text)]
    if len(values) < len(columns):
        return None
    defaults = dict.fromkeys(("layer", *_MARGINS), "0") | {"style": DEFAULT_STYLE, "name": "", "effect": ""}
    return defaults | dict(zip(columns, values, strict=True))


def _standard_line(kind: str, row: Fields) -> str:
    """Return an event as a line with the standard columns, which are those that `write` declares."""
    return f"{kind.capitalize()}: " + ",".join(row[column] for column in _STANDARD_COLUMNS)


def _attributes(row: Fields, format: str, number: int) -> Attributes:
    left, right, vertical = (number_in(row[column]) for column in _MARGINS)
    return Attributes(
        format,
        number,
        style_name=row["style"],
        layer=number_in(row["layer"]) if format == "ass" else 0,
        actor=row["name"],
        margins=(left, right, vertical),
        effect=row["effect"],
        markup=row["text"],
    )


def _ms(time: str, line: int) -> int:
    parts = _TIME.fullmatch(time)
    if parts is None:
        raise bad_event(line)
    hours, minutes, seconds = (abs(int(part)) for part in parts.group(2, 3, 4))
    ms = ((hours * 60 + minutes) * 60 + seconds) * 1000 + int((parts[5] or "").lstrip("-").ljust(3, "0"))
    return -ms if "-" in time else ms


def _time(ms: int, rate: FrameRate | None) -> str:
    """Write a time in hundredths. A frame's is rounded down, or a player would take the frame after it."""
    is_frame = rate is not None and rate.snap(ms) == ms
    hundredths = ms // 10 if is_frame else (ms + 5) // 10
    seconds = hundredths // 100
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{hundredths % 100:02}"


def _check_time(ms: int, format: str) -> None:
    if ms >= _TEN_HOURS_MS:
        message = _("{format} cannot hold times of ten hours or more: write SRT or VTT.")
        raise TalkcueError(message.format(format=format.upper()))


def write(subtitles: SubtitleFile, format: str) -> str:
    """Return the subtitles as "ass" or "ssa". A script that was read keeps its header, notes and order."""
    _check_time(max((entry.end_ms for entry in subtitles.entries), default=0), format)
    was_script = subtitles.format in DIALECTS and bool(subtitles.header)
    header = substation_header.convert(
        subtitles.header if was_script else substation_header.NEW_HEADER, format
    )
    script = Script(header)
    lines = [f"Format: {'Layer' if format == 'ass' else 'Marked'}, {_COLUMNS}"]  # untranslated
    for item in with_notes(_in_script_order(subtitles.entries), subtitles.notes if was_script else ()):
        line = item.text if isinstance(item, Note) else _event(item, script, subtitles.frame_rate)
        lines.append(_in_dialect(line, format))
    before, _heading, after = f"{header}\n".partition(f"{EVENTS}\n")
    return before + "\n".join((EVENTS, *lines, after))


def _in_dialect(event: str, format: str) -> str:
    """Return an event's line with the first field that the dialect has: a layer in ASS, a mark in SSA."""
    if format == "ass":
        return re.sub(r"^(\w+: )Marked=\d+,", r"\g<1>0,", event)  # untranslated
    return re.sub(r"^(\w+: )-?\d+,", r"\g<1>Marked=0,", event)  # untranslated


def _in_script_order(entries: Sequence[SubtitleEntry]) -> list[SubtitleEntry]:
    """Return the entries in the order that their script had, with each new cue after the one before it.

    The order matters because, within a layer, later events are drawn over earlier ones.
    """
    numbered: list[tuple[int, SubtitleEntry]] = []
    number = 0
    for entry in entries:
        if entry.attributes.format in DIALECTS:
            number = entry.attributes.number
        numbered.append((number, entry))
    return [entry for _number, entry in sorted(numbered, key=lambda pair: pair[0])]


def _event(entry: SubtitleEntry, script: Script, rate: FrameRate | None) -> str:
    attributes = entry.attributes if entry.attributes.format in DIALECTS else NO_ATTRIBUTES
    voices = " / ".join(dict.fromkeys(run.style.voice for run in entry.runs if run.style.voice))
    fields = (
        attributes.layer,
        _time(entry.start_ms, rate),
        _time(entry.end_ms, rate),
        attributes.style_name or DEFAULT_STYLE,
        voices.replace(",", ";").replace("\n", " ") or attributes.actor,
        *attributes.margins,
        attributes.effect,
        script.markup(entry, attributes),
    )
    return "Dialogue: " + ",".join(map(str, fields))  # untranslated


def _writer(format: str, extra: Feature = Feature.NONE) -> Writer:
    return Writer(
        partial(write, format=format),
        holds=Feature.EMPHASIS | Feature.STRIKE | Feature.SPEAKERS | Feature.POSITIONS | extra,
        holds_colour=lambda colour: bool(hex_colour(colour)),
        check_time=partial(_check_time, format=format),
    )


ASS = Format(
    "ass",
    "ASS",
    (".ass",),
    TextReader(_recognise, parse, cue_marker="\nDialogue:"),  # untranslated
    _writer("ass", Feature.LAYERS),
    dialects=DIALECTS,
    markup_reader=lambda header: Script(header).runs,
    header_losses=lambda header: (Loss.STYLES, Loss.HEADER) if header else (),
    media_type="text/x-ssa",
)
# The older dialect. One reader serves both, and tells them apart by the header.
SSA = replace(
    ASS, name="ssa", title="SSA", suffixes=(".ssa",), writer=_writer("ssa"), offered=Offered.IF_OPENED
)
