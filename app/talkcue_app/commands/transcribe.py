"""Subtitle recordings, in their own language and in others."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from talkcue.errors import TalkcueError
from talkcue_app.commands.console import console_job, refuse_existing, say
from talkcue_app.commands.options import add_encoding, add_models
from talkcue_app.commands.recordings import (
    Outputs,
    add_recording_options,
    outputs_for,
    refuse_unwritable,
    write_outputs,
)

if TYPE_CHECKING:
    from talkcue.document.model import Document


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
    add("--verbatim", action="store_true", help="keep fillers, stutters and restarts")
    add_models(parser)
    add_recording_options(parser)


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
        verbatim=args.verbatim,
    )
    engine, job = Engine(args.device, args.translator), console_job()
    engine.check(settings)
    plans: dict[Path, Outputs] = {}
    for media in dict.fromkeys(args.media):
        probe(media)
        outputs = outputs_for(media, args.output or media.parent, (language, *settings.targets), args.format)
        if other := next((other for other in plans if plans[other].keys() & outputs.keys()), None):
            raise TalkcueError(f"{other} and {media} would be written to the same files: rename one.")
        refuse_existing(outputs, args.force)
        plans[media] = outputs
    for folder in {path.parent for outputs in plans.values() for path in outputs}:
        refuse_unwritable(folder)
    for media, outputs in plans.items():
        document = engine.subtitle(replace(settings, media=str(media.absolute())), job)
        write_outputs(document, outputs, args.bom)
        _report(media, document)
        for path in outputs:
            say(f"Wrote {path}")
    return 0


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
