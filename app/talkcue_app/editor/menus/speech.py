"""The Speech menu: from what was said to what is written."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from talkcue.document.model import Cue, Document
from talkcue.document.patch import Patch
from talkcue.editing import hidden
from talkcue.errors import TalkcueError
from talkcue_app.editor import tasks
from talkcue_app.editor.dialogs import choosers
from talkcue_app.editor.dialogs.hidden import HiddenWordsDialog
from talkcue_app.engine_process import Lane
from talkcue_app.registry import Commands
from talkcue_app.widgets import counted
from talkcue_app.workers import Task

if TYPE_CHECKING:
    from talkcue_app.editor.workbench import Workbench

commands: Commands[Workbench] = Commands("&Speech")


def _source(document: Document) -> tuple[Cue, ...]:
    return document.cues(document.settings.language)


def _start(
    bench: Workbench,
    title: str,
    task: Callable[..., Iterator[Any]],
    *args: object,
    report: Callable[..., str],
) -> None:
    """`task` yields a patch and the arguments of `report`. The patch is one step that can be undone."""
    bench.session.finish()
    asked = bench.document

    def arrived(result: tuple[Patch, *tuple[int, ...]]) -> None:
        patch, *counts = result
        bench.session.finish()
        if patch.is_stale(bench.document) or _source(bench.document) != _source(asked):
            bench.warned.emit(f"The subtitles changed meanwhile, so “{title}” was not applied. Try it again.")
        else:
            bench.edit(title, lambda document: patch)
            bench.warned.emit(report(*counts))

    work = bench.background.remote(Lane.RECOGNITION, task, asked, *args)
    bench.background.start(Lane.RECOGNITION, Task(title, work, arrived))


@commands.add(
    "speech.punctuate", "Punctuate", enabled=lambda b: _source(b.document) and not b.background.recognising
)
def _punctuate(bench: Workbench) -> None:
    def report(cues: int) -> str:
        return f"Punctuated {counted(cues, 'cue')}." if cues else "The subtitles are punctuated already."

    _start(bench, "Punctuate", tasks.punctuate, report=report)


@commands.add("speech.hidden", "Words that were left out…")
def _hidden(bench: Workbench) -> None:
    bench.session.finish()
    if not (runs := hidden.hidden_runs(bench.document)):
        bench.told.emit("No words were left out.")
        return
    dialog = HiddenWordsDialog(bench, runs)
    if dialog.run():
        bench.edit("Show words", lambda document: hidden.show(document, dialog.ticked()))


def _refuse_unless_timeable(bench: Workbench) -> None:
    if bench.media is None:
        raise TalkcueError("Timing needs the recording: locate the video first.")
    if bench.document.settings.template:
        raise TalkcueError("This project is a template, so its times are locked: unlock them under Timing.")


def _timing_report(where: str, unsaid: int, unscripted: int) -> str:
    report = "The text is timed."
    if unsaid:
        report += f" Not said: {counted(unsaid, 'passage')}, {where}."
    if unscripted:
        report += (
            f" Said but not written: {counted(unscripted, 'passage')}, which the review offers to recognise."
        )
    return report


@commands.add("speech.script", "Time a script…", starts_group=True)
def _script(bench: Workbench) -> None:
    _refuse_unless_timeable(bench)
    if path := choosers.file_to_open(bench, "Choose the script", choosers.SCRIPTS):
        bench.background.stop_recognising()
        where = "listed under Speech > Words that were left out"
        _start(bench, "Time a script", tasks.align, path, report=partial(_timing_report, where))


@commands.add(
    "speech.retime",
    "Move the cues onto the speech",
    enabled=lambda b: _source(b.document) and not b.background.status(),
)
def _retime(bench: Workbench) -> None:
    _refuse_unless_timeable(bench)
    where = "marked as doubtful"
    _start(bench, "Move onto the speech", tasks.align, None, report=partial(_timing_report, where))
