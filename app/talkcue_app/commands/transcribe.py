"""Subtitle recordings, in their own language and in others."""

import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from talkcue.errors import TalkcueError
from talkcue.files import cause
from talkcue_app.commands.console import console_job, refuse_existing, say
from talkcue_app.commands.options import add_encoding

if TYPE_CHECKING:
    from talkcue.document.model import Document

Outputs = dict[Path, tuple[str, str]]  # language and format of each file
_WHOLE_PROJECT = ("json", "talkcue")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("media", type=Path, nargs="+", metavar="MEDIA", help="audio or video files")
    add(
        "--to",
        action="append",
        default=[],
        metavar="LANG",
        help="translate into this language; may be repeated",
    )
    add("--language", default="en", metavar="LANG", help="the language that is spoken (default: en)")
    add("--quality", choices=["fast"], default="fast", help="how much work to spend (default: fast)")
    add("--glossary", type=Path, metavar="FILE", help="names and jargon to expect, one a line")
    add_encoding(parser)
    add("--format", default="srt", metavar="LIST", help="any of srt,vtt,ass,txt,json,talkcue (default: srt)")
    add("--profile", default="ted", metavar="NAME", help="the house rules for cues (default: ted)")
    add("--track", type=int, metavar="N", help="the audio track, from 1 (default: the file's own default)")
    add("--channel", type=int, metavar="N", help="the channel, from 1 (default: those that hold speech)")
    add(
        "--device",
        choices=["auto", "cpu", "cuda", "mps"],
        default="auto",
        help="(default: a GPU if there is one)",
    )
    add("--translator", metavar="ID|DIR", help="a Marian or T5 model, in place of the catalogue's")
    add("-o", "--output", type=Path, metavar="DIR", help="where to write (default: beside each recording)")
    add("--bom", action="store_true", help="start subtitle files with a byte-order mark")
    add("--force", action="store_true", help="replace files that exist")


def run(args: Namespace) -> int:
    from dataclasses import replace

    from talkcue import languages
    from talkcue.document.model import Settings
    from talkcue.media.decode import probe
    from talkcue.pipeline import Engine
    from talkcue.recognition.glossary import read_glossary

    language = languages.parse(args.language)
    targets = dict.fromkeys(languages.parse(code) for codes in args.to for code in codes.split(","))
    settings = Settings(
        language,
        tuple(target for target in targets if target != language),
        track=args.track,
        channel=args.channel,
        glossary=read_glossary(args.glossary, args.encoding) if args.glossary else (),
        profile=args.profile,
    )
    engine, job = Engine(args.device, args.translator), console_job()
    engine.check(settings)
    plans: dict[Path, Outputs] = {}
    for media in dict.fromkeys(args.media):
        probe(media)
        outputs = _outputs(media, args.output or media.parent, (language, *settings.targets), args.format)
        if other := next((other for other in plans if plans[other].keys() & outputs.keys()), None):
            raise TalkcueError(f"{other} and {media} would be written to the same files: rename one.")
        refuse_existing(outputs, args.force)
        plans[media] = outputs
    for folder in {path.parent for outputs in plans.values() for path in outputs}:
        _refuse_unwritable(folder)
    for media, outputs in plans.items():
        document = engine.subtitle(replace(settings, media=str(media.absolute())), job)
        _write(document, outputs, args.bom)
        _report(media, document)
        for path in outputs:
            say(f"Wrote {path}")
    return 0


def _outputs(media: Path, folder: Path, languages: Sequence[str], formats: str) -> Outputs:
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


def _refuse_unwritable(folder: Path) -> None:
    try:
        with tempfile.TemporaryFile(dir=next(p for p in (folder, *folder.parents) if p.exists())) as file:
            file.write(b"\0")
    except OSError as error:
        raise TalkcueError(f"Cannot write to {folder}: {cause(error)}.") from error


def _write(document: "Document", outputs: Outputs, bom: bool) -> None:
    from talkcue.document.storage import save
    from talkcue.subtitles.export import render, write_files

    projects = [path for path, (_, format) in outputs.items() if format == "talkcue"]
    write_files(
        {path: render(document, *kind) for path, kind in outputs.items() if path not in projects}, bom=bom
    )
    for path in projects:
        save(document, path)


def _report(media: Path, document: "Document") -> None:
    from talkcue.document.model import Translation
    from talkcue.subtitles.timed_text import clock

    if not document.cues(document.settings.language):
        say(f"No speech was found in {media}.")
    if gaps := document.gaps:
        times = ", ".join(clock(gap.start_ms) for gap in gaps[:5]) + (", …" if len(gaps) > 5 else "")
        say(f"{media} may have speech that was not recognised at {times}.")
    if flagged := sum(isinstance(item, Translation) and bool(item.flags) for item in document.items.values()):
        say(f"Translated sentences that need a look: {flagged}. The editor shows them with --format talkcue.")
