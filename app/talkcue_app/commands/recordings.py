"""What the commands that subtitle a recording share: their options, and the files that they write."""

import tempfile
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from talkcue.errors import TalkcueError
from talkcue.files import cause

if TYPE_CHECKING:
    from talkcue.document.model import Document

Outputs = dict[Path, tuple[str, str]]  # language and format of each file
_WHOLE_PROJECT = ("json", "talkcue")


def add_recording_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", default="srt", metavar="LIST", help="any of srt,vtt,ass,txt,json,talkcue (default: srt)")
    add("--profile", default="ted", metavar="NAME", help="the house rules for cues (default: ted)")
    add("--track", type=int, metavar="N", help="the audio track, from 1 (default: the file's own default)")
    add("--channel", type=int, metavar="N", help="the channel, from 1 (default: those that hold speech)")
    add("-o", "--output", type=Path, metavar="DIR", help="where to write (default: beside each recording)")
    add("--bom", action="store_true", help="start subtitle files with a byte-order mark")
    add("--force", action="store_true", help="replace files that exist")


def outputs_for(media: Path, folder: Path, languages: Sequence[str], formats: str) -> Outputs:
    from talkcue.subtitles.export import FORMATS

    outputs = {}
    for format in (format.strip() for format in formats.lower().split(",")):
        if format in _WHOLE_PROJECT:
            outputs[folder / f"{media.stem}.{format}"] = (languages[0], format)
        elif format in FORMATS:
            outputs.update({folder / f"{media.stem}.{code}.{format}": (code, format) for code in languages})
        else:
            raise TalkcueError(f"“{format}” is not a format: choose from {', '.join(FORMATS)}, talkcue.")
    return outputs


def refuse_unwritable(folder: Path) -> None:
    try:
        with tempfile.TemporaryFile(dir=next(p for p in (folder, *folder.parents) if p.exists())) as file:
            file.write(b"\0")
    except OSError as error:
        raise TalkcueError(f"Cannot write to {folder}: {cause(error)}.") from error


def write_outputs(document: "Document", outputs: Outputs, bom: bool, ready: Mapping[Path, str] = {}) -> None:
    """`ready` holds the text of files that are not to be rendered from the document."""
    from talkcue.document.storage import save
    from talkcue.subtitles.export import render, write_files

    projects = [path for path, (_, format) in outputs.items() if format == "talkcue"]
    write_files(
        {
            path: ready.get(path) or render(document, *kind)
            for path, kind in outputs.items()
            if path not in projects
        },
        bom=bom,
    )
    for path in projects:
        save(document, path)
