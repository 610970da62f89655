"""Makes subtitle files of any length from TED's."""

import itertools
from dataclasses import replace
from pathlib import Path

from talkcue.subtitles.export import render_subtitle_file
from talkcue.subtitles.formats.model import SubtitleFile
from talkcue.subtitles.reading import read_subtitle_file


def write_long_file(folder: Path, language: str, cue_count: int, path: Path) -> None:
    """Write the folder's talks one after another, as often as it takes. Every language has the same clock."""
    entries, offset_ms = [], 0
    for english in itertools.cycle(sorted(folder.glob("*.en.srt"))):
        talk = english.with_name(english.name.replace(".en.", f".{language}."))
        entries += (
            replace(entry, start_ms=entry.start_ms + offset_ms, end_ms=entry.end_ms + offset_ms)
            for entry in read_subtitle_file(talk).entries
        )
        if len(entries) >= cue_count:
            break
        offset_ms += read_subtitle_file(english).entries[-1].end_ms + 1000
    path.write_text(render_subtitle_file(SubtitleFile("srt", tuple(entries[:cue_count])), "srt"), "utf-8")
