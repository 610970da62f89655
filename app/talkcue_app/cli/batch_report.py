"""Runs a batch of recordings, and reports on the console how each one went."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from talkcue.batch.discovery import recordings_in
from talkcue.batch.model import Outcome
from talkcue.batch.runner import BatchRunner
from talkcue.i18n import _, ngettext
from talkcue.job import Job, Progress
from talkcue_app.cli.console import say
from talkcue_app.cli.output_files import is_existing_project, refuse_existing


def run_batch(runner: BatchRunner, paths: Sequence[Path], output: Path | None, console: Job) -> int:
    """Subtitle the recordings in these files and folders, and return the exit status."""
    recordings = recordings_in(paths, output)
    is_single_file = len(paths) == 1 and [recording.media for recording in recordings] == list(paths)
    outcomes: list[Outcome] = []

    def show_with_name(progress: Progress) -> None:
        index = len(outcomes)
        stage = f"[{index + 1}/{len(recordings)}] {recordings[index].media.name}: {progress.stage}"
        console.on_progress(replace(progress, stage=stage))

    job = console if is_single_file else replace(console, on_progress=show_with_name)
    for outcome in runner.outcomes(recordings, job):
        outcomes.append(outcome)
        _report(outcome, is_single_file)
    if len(outcomes) > 1:
        _summarise(outcomes)
    return 1 if any(outcome.problem for outcome in outcomes) else 0


def _report(outcome: Outcome, is_single_file: bool) -> None:
    """Say how one recording went. One that was named alone is refused, not skipped, if its files exist."""
    for remark in outcome.remarks:
        say(remark)
    if is_single_file and not outcome.written:
        refuse_existing(outcome.kept, force=False)
    if outcome.problem:
        is_clear_which = is_single_file or outcome.media.name in outcome.problem
        say(outcome.problem if is_clear_which else f"{outcome.media}: {outcome.problem}")
    elif outcome.written:
        _report_files(outcome)
    else:
        say(_("Skipped {path}, whose files exist: --force replaces them.").format(path=outcome.media))


def _report_files(outcome: Outcome) -> None:
    if outcome.flagged:
        message = ngettext(
            "{count} translated sentence needs a look. The editor shows it with --format talkcue.",
            "{count} translated sentences need a look. The editor shows them with --format talkcue.",
            outcome.flagged,
        )
        say(message.format(count=outcome.flagged))
    for path in outcome.kept:
        if is_existing_project(path):
            say(_("Kept {path} as it was.").format(path=path))
        else:
            say(_("Kept {path} as it was: --force replaces it.").format(path=path))
    for path in outcome.written:
        say(_("Wrote {path}").format(path=path))


def _summarise(outcomes: Sequence[Outcome]) -> None:
    failed = [outcome.media for outcome in outcomes if outcome.problem]
    done = [outcome.media for outcome in outcomes if outcome.written]
    summary = _("Subtitled: {done}. Done before: {skipped}. Failed: {failed}.")
    say(summary.format(done=len(done), skipped=len(outcomes) - len(done) - len(failed), failed=len(failed)))
    for path in failed:
        say(_("Failed: {path}").format(path=path))
