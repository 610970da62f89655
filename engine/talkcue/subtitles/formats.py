"""Reading subtitle files, whatever their names claim, and writing sheets."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from talkcue.document.model import Cue
from talkcue.errors import TalkcueError
from talkcue.files import read_text
from talkcue.subtitles import timed_text
from talkcue.subtitles.entries import Sheet, words_of
from talkcue.text.sentences import with_sentences

SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".sbv", ".sub", ".ttml", ".dfxp")
WRITTEN = ("srt", "vtt", "ass", "ssa", "txt", "json")
MAX_CUE_CHARS = 5000

_CONTROLS = re.compile(r"[\x00-\x08\x1a]")  # padding and end-of-file marks, at which players stop

Notice = Callable[[str], None]


def read_sheet(path: Path, encoding: str | None = None, on_notice: Notice = lambda notice: None) -> Sheet:
    """Every cue of the file, in the file's order, or an error that names the first unreadable line."""
    text = _CONTROLS.sub("", read_text(path, encoding))
    if not text.strip():
        raise TalkcueError(f"{path} is empty.")
    try:
        sheet = _parse(text, path)
    except timed_text.Unreadable as error:
        raise TalkcueError(f"{path}, line {error.line}: {error.message}.") from error
    entries = list(sheet.entries)
    for index, entry in enumerate(entries):
        where = f"{path}: cue {index + 1}, at {timed_text.clock(entry.start_ms)},"
        if len(entry.text) > MAX_CUE_CHARS:
            raise TalkcueError(f"{where} is longer than the limit of {MAX_CUE_CHARS} characters.")
        if entry.end_ms < entry.start_ms:
            on_notice(f"{where} ends before it starts, so it now has no duration.")
            entries[index] = replace(entry, end_ms=entry.start_ms)
    return replace(sheet, entries=tuple(entries))


def cues_of(sheet: Sheet, language: str) -> tuple[Cue, ...]:
    """In order of time, with sentences. Their ids rise in the order of the sheet's entries."""
    cues = [
        Cue(language, e.start_ms, e.end_ms, words_of(e.runs, language), place=e.place) for e in sheet.entries
    ]
    return with_sentences(sorted(cues, key=lambda cue: cue.start_ms))


def read_cues(
    path: Path, language: str, encoding: str | None = None, on_notice: Notice = lambda notice: None
) -> tuple[Cue, ...]:
    return cues_of(read_sheet(path, encoding, on_notice), language)


def format_for(path: Path) -> str:
    """The format that an output's name asks for."""
    format = path.suffix.lower().lstrip(".")
    if format not in WRITTEN:
        raise TalkcueError(
            f"Cannot tell what to write from the name {path}: end it in .{', .'.join(WRITTEN)}."
        )
    return format


def render_sheet(sheet: Sheet, format: str) -> str:
    if format in ("ass", "ssa"):
        from talkcue.subtitles import substation

        return substation.write(sheet, format)
    if format == "txt":
        return "".join(" ".join(entry.text.split("\n")) + "\n" for entry in sheet.entries)
    if format == "json":
        cues = [{"start_ms": e.start_ms, "end_ms": e.end_ms, "text": e.text} for e in sheet.entries]
        return json.dumps({"cues": cues}, ensure_ascii=False, indent=1) + "\n"
    return {"srt": timed_text.srt, "vtt": timed_text.vtt}[format](sheet)


def _parse(text: str, path: Path) -> Sheet:
    format = timed_text.format_of(text)
    if re.search(r"^\s*\[Events\]\s*$", text, re.MULTILINE) and re.match(r"\s*[\[;]", text):
        format = "ssa" if "[V4 Styles]" in text else "ass"
    elif format == "srt" and path.suffix.lower() == ".vtt" and not re.search(r"\d,\d+ *-->", text):
        format = "vtt"
    elif format is None:
        if re.search(r"<(\w+:)?tt[\s>]", text[:2000]):
            format = "ttml"
        elif re.match(r"\s*\{\d+\}\{\d+\}", text):
            format = "microdvd"
        elif "-->" in text:
            format = "srt"
        else:
            raise TalkcueError(f"{path} holds no subtitles: no line of it gives a start and an end time.")
    if format in ("srt", "vtt", "sbv"):
        return timed_text.parse(text, format)

    from pysubs2.exceptions import Pysubs2Error, UnknownFPSError

    from talkcue.subtitles import substation

    try:
        return substation.parse(text, format)
    except UnknownFPSError as error:
        raise TalkcueError(
            f"{path} counts frames but gives no frame rate: start it with {{1}}{{1}}25."
        ) from error
    except timed_text.Unreadable:
        raise
    except (Pysubs2Error, ValueError, SyntaxError, LookupError, NotImplementedError) as error:
        raise TalkcueError(f"{path} cannot be read as {format.upper()}: {str(error).rstrip('.')}.") from error
