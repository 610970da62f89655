"""Runs `talkcue live`: checks what is asked for, and hands over to `live_headless` or `live_window`."""

from argparse import Namespace
from contextlib import ExitStack, closing

from talkcue.batch.outputs import refuse_unwritable
from talkcue.capture.process import list_inputs
from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.live.event_log import EventLog
from talkcue.live.rehearsal import rehearse
from talkcue.media.decode import probe
from talkcue.models.plan import plan_to_caption
from talkcue.pipeline import Engine
from talkcue_app.background.live_backend import RemoteBackend
from talkcue_app.cli.console import clear_progress, console_job, require_screen, say
from talkcue_app.cli.idle_options import report_idle
from talkcue_app.cli.live_event import event_for
from talkcue_app.cli.live_headless import run_headless
from talkcue_app.cli.output_files import refuse_existing


def run(args: Namespace) -> int:
    if args.list_microphones:
        _list_microphones()
        return 0
    if len(args.microphone or ()) > 2:
        raise TalkcueError(_("At most two inputs can be mixed."))
    event = event_for(args)
    settings = event.setup.settings
    if args.headless or args.check or args.language or args.to:  # the window can mend what an event has kept
        Engine(args.device, args.translator).check_live(settings)
    if args.check:
        return _check(args, settings)
    _check_input_and_outputs(args)
    _report_idle_options(args, settings)

    with ExitStack() as stack:
        log = stack.enter_context(closing(EventLog(args.events, args.input))) if args.events else None
        if args.headless:
            if not args.no_captions:
                _announce_downloads(args, settings)
            return run_headless(args, event, log)
        from talkcue_app.cli.live_window import run_in_window  # loads Qt

        run_in_window(args, event, log)
        return 0


def _announce_downloads(args: Namespace, settings: Settings) -> None:
    if outlook := plan_to_caption(settings.language, () if args.translator else settings.targets).text:
        say(outlook)


def _check(args: Namespace, settings: Settings) -> int:
    """Print whether this computer keeps up, and return the exit status that says the same."""
    idle = ["input", "microphone", "output", "events", "page", "room", "commands", "no_captions"]
    report_idle(args, idle, _("--check captions a sample of its own"))
    _announce_downloads(args, settings)
    backend = RemoteBackend(args.device, args.translator)
    with closing(backend.process):
        rehearsal = rehearse(backend, settings, console_job())
    clear_progress()
    print("\n".join(rehearsal.report()))
    return 0 if rehearsal.keeps_up else 1


def _report_idle_options(args: Namespace, settings: Settings) -> None:
    if not args.headless:  # in the window, a person can still choose a translation or a page
        report_idle(args, ["commands"], _("there is no --headless"))
        return
    if not settings.targets:
        report_idle(args, ["translator"], _("nothing is translated"))
    if not (args.page or args.room):
        report_idle(args, ["port"], _("there is no --page or --room"))


def _list_microphones() -> None:
    for audio_input in list_inputs():
        print(f"{audio_input.name}\t(computer sound)" if audio_input.is_loopback else audio_input.name)


def _check_input_and_outputs(args: Namespace) -> None:
    if args.input:
        probe(args.input)
    if not args.headless:
        require_screen("use --headless")
    if args.output:
        refuse_unwritable(args.output)
    if args.events:
        refuse_existing([args.events], args.force)
