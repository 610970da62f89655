"""Runs `talkcue translate`."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from talkcue import languages
from talkcue.document.model import Settings, title_from_name
from talkcue.errors import TalkcueError
from talkcue.files.text import read_text
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.memory.store import TranslationMemory
from talkcue.subtitles.export import render_subtitle_file
from talkcue.subtitles.formats.definition import FileContent
from talkcue.subtitles.formats.fit_report import Unwritable
from talkcue.subtitles.formats.model import SubtitleFile
from talkcue.subtitles.formats.plain_text import TXT
from talkcue.subtitles.formats.registry import DEFAULT_FORMAT
from talkcue.subtitles.reading import no_tracks, read_subtitle_file
from talkcue.text.file_language import language_of_file
from talkcue.translate.loading import open_translator
from talkcue.translate.placement.files import fill_lines_from_memory, translate_lines, translate_subtitle_file
from talkcue.translate.translator import Translator
from talkcue_app.cli.console import console_job
from talkcue_app.cli.delivery_options import Delivery
from talkcue_app.cli.downloads import translation_plan
from talkcue_app.cli.idle_options import report_idle, report_idle_translation
from talkcue_app.cli.output_files import OutputFile
from talkcue_app.cli.style_options import report_idle_style
from talkcue_app.cli.translation_options import memory_adapter_of, server_of, with_translation_options


def run(args: Namespace) -> int:
    chosen_source = languages.parse(args.source) if args.source else None
    target = languages.parse(args.target)
    delivery = Delivery.of(args)
    output = OutputFile(args.output, args.force)
    report_idle_style(args, [target])
    job = console_job()
    known = [chosen_source] if chosen_source else []

    content: FileContent
    if args.input.suffix.lower() == TXT.suffix:
        text = _read_untimed_text(args, delivery.format, known, job)
        source = language_of_file(args.input, text, job.notice, chosen_source)
        settings, translator, memory = _prepare(args, source, target, job)
        if translator:
            content = translate_lines(text, settings, target, translator, job)
        else:
            content = fill_lines_from_memory(text, settings, target, memory, job)
    else:
        subtitles = read_subtitle_file(
            args.input,
            args.encoding,
            job.notice,
            repair=True,
            languages=known,
            track=args.track,
            frame_rate=delivery.frame_rate,
        )
        source = language_of_file(
            args.input, subtitles.plain_text, job.notice, chosen_source, subtitles.language or "en"
        )
        settings, translator, memory = _prepare(args, source, target, job)
        translated = translate_subtitle_file(subtitles, settings, target, translator, job, memory)
        content = _render_or_keep(replace(translated, language=target), delivery, output, args.input)
    output.write(content, bom=args.bom, made_from=args.input)
    return output.exit_status


def _render_or_keep(
    translated: SubtitleFile, delivery: Delivery, output: OutputFile, source: Path
) -> FileContent:
    """Return the output's content. If its format cannot hold the translation, save that as SRT and raise."""
    try:
        return delivery.render(translated)
    except Unwritable as error:
        content = render_subtitle_file(translated, DEFAULT_FORMAT.name)
        kept = output.write_beside(content, DEFAULT_FORMAT.suffix, made_from=source)
        advice = _("The translation is in {path}: mend those cues there, and convert it.").format(path=kept)
        raise Unwritable(f"{error}\n{advice}") from error


def _read_untimed_text(args: Namespace, format: str, known_languages: Sequence[str], job: Job) -> str:
    """Read a text file. Raises TalkcueError if it is empty, or if the output's format needs times."""
    if format != TXT.name:
        message = _("{path} has no times, so its translation must end in .txt too.")
        raise TalkcueError(message.format(path=args.input))
    if not args.labels:
        raise TalkcueError(_("{path} is plain text: --no-labels is for subtitles.").format(path=args.input))
    if args.track is not None:
        raise no_tracks(args.input)
    report_idle(args, ["recut", "profile"], _("plain text has no cues"))
    text = read_text(args.input, args.encoding, job.notice, known_languages)
    if not text.strip():
        raise TalkcueError(_("{path} is empty.").format(path=args.input))
    return text


def _prepare(
    args: Namespace, source: str, target: str, job: Job
) -> tuple[Settings, Translator | None, TranslationMemory]:
    """Read the glossary and the memories, and then open the translator, unless that is forbidden."""
    settings = with_translation_options(args, Settings(source, (target,), template=not args.recut), job)
    report_idle_translation(args, settings)
    settings = replace(settings, title=settings.title or title_from_name(args.input))
    memory_adapter = memory_adapter_of(args, settings, job)
    memory = memory_adapter.memory_for(source, target, settings.client)
    if not settings.allows_machine_translation(target):
        return settings, None, memory
    model = server_of(args) or args.translator
    loading = console_job(lambda: translation_plan(args, source, [target]).text)
    translator = open_translator(source, target, loading, model, max(0, args.threads))
    return settings, memory_adapter.adapt(translator, job, settings.client), memory
