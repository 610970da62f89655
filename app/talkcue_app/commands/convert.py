"""Change a subtitle file's format, or write a project's subtitles."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue_app.commands.options import add_encoding, add_output


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="IN", help="a subtitle file or a .talkcue project")
    add_output(parser)
    add_encoding(parser)
    parser.add_argument("--language", metavar="LANG", help="of a project: the one to write (default: spoken)")
    parser.add_argument("--second-language", metavar="LANG", help="of a project: one to write under it")


def run(args: Namespace) -> int:
    from talkcue.subtitles.export import write_files
    from talkcue.subtitles.formats import format_for, read_sheet, render_sheet
    from talkcue_app.commands.console import console_job, refuse_existing

    format = format_for(args.output)
    refuse_existing([args.output], args.force)
    if args.input.suffix.lower() == ".talkcue":
        text = _from_project(args, format)
    elif args.language or args.second_language:
        raise TalkcueError(f"{args.input} is not a project, so it has no languages to choose from.")
    else:
        text = render_sheet(read_sheet(args.input, args.encoding, console_job().notice), format)
    write_files({args.output: text}, bom=args.bom)
    return 0


def _from_project(args: Namespace, format: str) -> str:
    from talkcue import languages
    from talkcue.document.storage import load
    from talkcue.subtitles.export import render

    document = load(args.input)
    first = languages.parse(args.language) if args.language else document.settings.language
    second = languages.parse(args.second_language) if args.second_language else None
    for language in filter(None, (first, second)):
        if language not in document.languages:
            raise TalkcueError(f"{args.input} has no subtitles in {languages.name(language)}.")
    return render(document, first, format, second_language=second)
