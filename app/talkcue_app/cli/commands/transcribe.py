"""Runs `talkcue transcribe`."""

from argparse import Namespace

from talkcue import languages
from talkcue.batch.model import BatchOptions
from talkcue.batch.outputs import formats_in
from talkcue.batch.runner import BatchRunner
from talkcue.document.model import Settings
from talkcue.document.speakers import parse_speaker_count
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.plan import plan_to_recognise, worth_freeing
from talkcue.pipeline import Engine
from talkcue.recognition.adaptation.links import with_adaptation, with_latest_adaptation
from talkcue.recognition.terms.context_files import read_context, with_embedding
from talkcue_app.cli.batch_report import run_batch
from talkcue_app.cli.console import console_job
from talkcue_app.cli.downloads import offer_to_free, translation_plan
from talkcue_app.cli.idle_options import report_idle, report_idle_translation
from talkcue_app.cli.style_options import report_idle_style
from talkcue_app.cli.translation_options import memory_adapter_of, server_of, with_translation_options


def run(args: Namespace) -> int:
    job = console_job()
    server = server_of(args)
    settings = _settings(args, job)
    report_idle_translation(args, settings)
    memory_adapter = memory_adapter_of(args, settings, job)
    engine = Engine(args.device, args.translator, lambda: server, memory_adapter)
    engine.check(settings)
    options = BatchOptions(settings, formats_in(args.format), args.bom, args.force, _translation_inputs(args))
    plan = plan_to_recognise(settings.language, settings.quality)
    plan |= translation_plan(args, settings.language, settings.machine_targets)
    freeable_before = worth_freeing()
    status = run_batch(BatchRunner(engine, options), args.media, args.output, console_job(lambda: plan.text))
    if worth_freeing() != freeable_before:
        offer_to_free()
    return status


def _settings(args: Namespace, job: Job) -> Settings:
    """Return the settings that hold for every recording. An empty language is one to be detected."""
    language = "" if args.language in (None, "auto") else languages.parse(args.language)
    targets = dict.fromkeys(languages.parse(code) for codes in args.to for code in codes.split(","))
    if language:
        report_idle_style(args, [language, *targets])
    if not args.context:
        report_idle(args, ["keep_context"], _("there is no --context"))
    context = read_context(args.context, language, job, args.encoding)
    settings = Settings(
        language,
        tuple(target for target in targets if target != language),
        track=args.track,
        channel=args.channel,
        context=with_embedding(context, args.keep_context),
        verbatim=args.verbatim,
        quality=args.quality,
        speakers=parse_speaker_count(args.speakers),
    )
    settings = with_translation_options(args, settings, job)
    return with_adaptation(settings, args.adaptation) if args.adaptation else with_latest_adaptation(settings)


def _translation_inputs(args: Namespace) -> tuple[str, ...]:
    """Name what shapes the translation besides the settings. Work is resumed only if this is the same."""
    inputs = [args.translator or "", *map(str, args.memory)]
    if args.own_memory:
        inputs.append("own memory")
    return tuple(inputs)
