"""Runs `talkcue train speech`."""

from argparse import Namespace

from talkcue import languages
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.learning import report
from talkcue.learning.training import TrainingOptions, train_speech
from talkcue.pipeline import Engine
from talkcue.recognition.adaptation.model import SUFFIX
from talkcue.recognition.adaptation.storage import to_bytes
from talkcue.system.privacy import most_private
from talkcue_app.cli.console import clear_progress, console_job, say
from talkcue_app.cli.output_files import OutputFile


def run(args: Namespace) -> int:
    if args.output.suffix.lower() != SUFFIX:
        raise TalkcueError(
            _("An adaptation's name ends in {suffix}, unlike {path}.").format(suffix=SUFFIX, path=args.output)
        )
    language = "" if args.language in (None, "auto") else languages.parse(args.language)
    output = OutputFile(args.output, args.force)
    trial = train_speech(
        Engine(args.device), args.talks, console_job(), TrainingOptions(language, args.encoding)
    )
    clear_progress()
    if trial.kept:
        output.write(to_bytes(trial.adaptation), made_from=most_private(trial.sources))
    print(report.gain(trial), *report.details(trial), sep="\n")
    if not trial.kept:
        raise TalkcueError(report.nothing_helped())
    say(_("Wrote {path}").format(path=output.path))
    return output.exit_status
