"""Runs `talkcue translate`."""

from argparse import Namespace
from collections.abc import Sequence

from talkcue import languages
from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.files.text import read_text
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.memory.store import TranslationMemory
from talkcue.subtitles.export import render_subtitle_file
from talkcue.subtitles.formats.definition import FileContent
from talkcue.subtitles.formats.plain_text import TXT
from talkcue.subtitles.formats.registry import format_for
from talkcue.subtitles.losses import report_losses
from talkcue.subtitles.reading import read_subtitle_file
from talkcue.text.file_language import language_of_file
from talkcue.translate.loading import open_translator
from talkcue.translate.placement.files import fill_lines_from_memory, translate_lines, translate_subtitle_file
from talkcue.translate.translator import Translator
from talkcue_app.cli.console import console_job
from talkcue_app.cli.output_files import OutputFile
from talkcue_app.cli.translation_options import memory_adapter_of, server_of, with_translation_options


def run(args: Namespace) -> int:
    chosen_source = languages.parse(args.source) if args.source else None
    target = languages.parse(args.target)
    format = format_for(args.output)
    output = OutputFile(args.output, args.force)
    job = console_job()
    known = [chosen_source] if chosen_source else []

    content: FileContent
    if args.input.suffix.lower() == TXT.suffix:
        text = _read_untimed_text(args, format, known, job)
        source = language_of_file(args.input, text, job.notice, chosen_source)
        settings, translator, memory = _prepare(args, source, target, job)
        if translator:
            content = translate_lines(text, settings, target, translator, job)
        else:
            content = fill_lines_from_memory(text, settings, target, memory, job)
    else:
        subtitles = read_subtitle_file(args.input, args.encoding, job.notice, repair=True, languages=known)
        source = language_of_file(args.input, subtitles.plain_text, job.notice, chosen_source)
        settings, translator, memory = _prepare(args, source, target, job)
        translated = translate_subtitle_file(subtitles, settings, target, translator, job, memory)
        report_losses(translated, format, job.notice)
        content = render_subtitle_file(translated, format)
    output.write(content, bom=args.bom, made_from=args.input)
    return output.exit_status


def _read_untimed_text(args: Namespace, format: str, known_languages: Sequence[str], job: Job) -> str:
    """Read a text file. Raises TalkcueError if it is empty, or if the output's format needs times."""
    if format != TXT.name:
        message = _("{path} has no times, so its translation must end in .txt too.")
        raise TalkcueError(message.format(path=args.input))
    text = read_text(args.input, args.encoding, job.notice, known_languages)
    if not text.strip():
        raise TalkcueError(_("{path} is empty.").format(path=args.input))
    return text


def _prepare(
    args: Namespace, source: str, target: str, job: Job
) -> tuple[Settings, Translator | None, TranslationMemory]:
    """Read the glossary and the memories, and then open the translator, unless that is forbidden."""
    settings = with_translation_options(args, Settings(source, (target,), template=not args.recut), job)
    memory_adapter = memory_adapter_of(args, settings, job)
    memory = memory_adapter.memory_for(source, target, settings.client)
    if not settings.allows_machine_translation(target):
        return settings, None, memory
    model = server_of(args) or args.translator
    translator = open_translator(source, target, job, model, max(0, args.threads))
    return settings, memory_adapter.adapt(translator, job, settings.client), memory
