"""Translate a subtitle file, or a text file line by line."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue_app.commands.options import add_encoding, add_output
from talkcue_app.commands.server_options import add_server, server_of


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="FILE", help="a subtitle file, or text ending in .txt")
    parser.add_argument(
        "--from", dest="source", metavar="LANG", help="default: from a name like talk.de.srt, else English"
    )
    parser.add_argument("--to", dest="target", metavar="LANG", required=True, help="a code or a name")
    add_output(parser)
    add_encoding(parser)
    parser.add_argument("--translator", metavar="ID|DIR", help="a Marian or T5 model: a hub id or a folder")
    add_server(parser)
    parser.add_argument("--recut", action="store_true", help="cut new cues, and do not keep the file's")
    parser.add_argument("--profile", default="ted", help="the house rules: ted, netflix, or one of your own")
    parser.add_argument("--threads", type=int, default=0, metavar="N", help="cores to use (default: up to 4)")


def run(args: Namespace) -> int:
    from talkcue import languages
    from talkcue.document.model import Settings
    from talkcue.files import read_text
    from talkcue.subtitles.export import write_files
    from talkcue.subtitles.formats import format_for, read_sheet, render_sheet
    from talkcue.subtitles.rules import rules_for
    from talkcue.translate.loading import open_translator
    from talkcue.translate.sheets import translate_lines, translate_sheet
    from talkcue_app.commands.console import console_job, refuse_existing

    source = languages.parse(args.source) if args.source else languages.of_file(args.input.name) or "en"
    target = languages.parse(args.target)
    format = format_for(args.output)
    refuse_existing([args.output], args.force)
    rules_for(args.profile, target)  # a wrong name should not wait for a download
    job = console_job()
    if args.input.suffix.lower() == ".txt":
        if format != "txt":
            raise TalkcueError(f"{args.input} has no times, so its translation must end in .txt too.")
        text = read_text(args.input, args.encoding)
        if not text.strip():
            raise TalkcueError(f"{args.input} is empty.")
        translator = open_translator(
            source, target, job, server_of(args) or args.translator, max(0, args.threads)
        )
        text = translate_lines(text, Settings(source), target, translator, job)
    else:
        sheet = read_sheet(args.input, args.encoding, job.notice, repair=True)
        translator = open_translator(
            source, target, job, server_of(args) or args.translator, max(0, args.threads)
        )
        settings = Settings(source, profile=args.profile, template=not args.recut)
        text = render_sheet(translate_sheet(sheet, settings, target, translator, job), format)
    write_files({args.output: text}, bom=args.bom)
    return 0
