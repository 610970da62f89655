"""How quickly the editor starts, opens a long project and answers keys, and whether the engine stalls it.

    xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/window.py [start] [long] [stall] [recover]

Times include painting. The models must be prepared already: run `talkcue transcribe` once.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from yardstick import print_machine

from talkcue.document.autosave import Autosave, recoverable
from talkcue.document.ids import new_id
from talkcue.document.model import Alternative, Cue, Document, Origin, Recognised, Settings, Translation
from talkcue.document.storage import save
from talkcue.editing.settings import add_language, change_settings
from talkcue.frame_rate import parse_frame_rate
from talkcue.text.words import words_from
from talkcue_app.editor.window import EditorWindow
from talkcue_app.launcher import Windows
from talkcue_app.ui.application import application
from talkcue_resources import sample_talk

# The real command, told to leave as soon as its window has been painted.
FIRST_PAINT = """
import os
from PySide6.QtCore import QTimer
from talkcue_app.editor.window import EditorWindow
EditorWindow.paintEvent = lambda window, event: QTimer.singleShot(0, lambda: os._exit(0))
from talkcue_app.cli import main
main([])
"""


def long_project(cues: int, media: Path) -> Document:
    """Return a project with ten words a cue, a tenth of them doubtful. 3,000 cues make three hours."""
    rng = random.Random(0)
    vocabulary = [word.strip(".,?").lower() for word in sample_talk().with_suffix(".txt").read_text().split()]
    items: list = [Recognised(3600 * cues, finished=True)]
    for number in range(cues):
        sentence, start_ms = new_id(), 3600 * number
        lines = (" ".join(rng.choices(vocabulary, k=5)) for _ in range(2))
        text = "\n".join(lines).capitalize() + "."
        recognised = tuple(
            replace(
                word,
                start_ms=start_ms + 320 * place,
                end_ms=start_ms + 320 * place + 280,
                confidence=rng.random() if rng.random() < 0.1 else 0.99,
                alternatives=tuple(Alternative(other, 0.004) for other in rng.choices(vocabulary, k=3)),
            )
            for place, word in enumerate(words_from(text, "en", sentence=sentence, origin=Origin.RECOGNISED))
        )
        translated = words_from(text, "fr", sentence=sentence, origin=Origin.TRANSLATED)
        items += [
            Cue("en", start_ms, start_ms + 3400, recognised),
            Cue("fr", start_ms, start_ms + 3400, translated),
            Translation("fr", sentence, text.replace("\n", " "), "a model"),
        ]
    return Document.of(Settings(targets=("fr",), media=str(media)), items)


def idle(ms: int) -> None:
    """Run the event loop for a while. Unlike `QTest.qWait`, this lets other Python threads run."""
    loop = QEventLoop()
    QTimer.singleShot(ms, loop.quit)
    loop.exec()


def ms_until_painted(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    for _ in range(2):  # what the action posted, then the painting that that asked for
        QApplication.processEvents()
    return 1000 * (time.perf_counter() - started)


def summarise(times: list[float]) -> dict[str, float]:
    times = sorted(times)
    figures = {"median": statistics.median(times), "p95": times[len(times) * 95 // 100], "longest": times[-1]}
    return {name: round(value, 1) for name, value in figures.items()}


def time_start(window: EditorWindow, args: argparse.Namespace) -> dict:
    """Time the whole command until it has painted: as usual, and for a new user, who has no models."""
    with tempfile.TemporaryDirectory() as scratch:
        # An installed copy has its bytecode, which a checkout may be forbidden to keep.
        compiled = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(Path(scratch, "bytecode"))}
        empty = {name: str(Path(scratch, name)) for name in ("TALKCUE_HOME", "TALKCUE_CACHE", "HF_HUB_CACHE")}
        start_once(compiled)
        return {"usual": time_first_paint(compiled), "first_run": time_first_paint(compiled | empty)}


def time_first_paint(variables: dict[str, str]) -> dict:
    visible_ms, processor_ms = zip(*(start_once(variables) for _ in range(5)), strict=True)
    return {"window_visible_ms": summarise(list(visible_ms)), "processor_ms": summarise(list(processor_ms))}


def start_once(variables: dict[str, str]) -> tuple[float, float]:
    """Return the milliseconds by the clock, and those of processor time, which hold on a busy machine."""
    before, started = os.times(), time.perf_counter()
    subprocess.run([sys.executable, "-c", FIRST_PAINT], check=True, env=os.environ | variables)
    after = os.times()
    used_s = after.children_user + after.children_system - before.children_user - before.children_system
    return 1000 * (time.perf_counter() - started), 1000 * used_s


def time_long_project(window: EditorWindow, args: argparse.Namespace) -> dict:
    path = Path(os.environ["TALKCUE_HOME"]) / "long.talkcue"
    save(long_project(args.cues, args.media), path)
    results: dict = {"open_ms": round(ms_until_painted(lambda: window.files.open(path)))}
    project, bench = window.workspace.project, window.workspace.bench
    idle(3000)
    if args.fps:
        settings = replace(project.document.settings, frame_rate=args.fps)
        choose_rate = partial(
            project.selection.edit, "Frame rate", partial(change_settings, settings=settings)
        )
        results["onto_frames_ms"] = round(ms_until_painted(choose_rate))
        idle(3000)
    project.selection.go_to_cue(project.document.cues("en")[args.cues // 2])
    bar = bench.table.verticalScrollBar()
    gestures = {
        "source_keystroke_ms": [
            lambda c=c: QTest.keyClick(bench.editor, c) for c in " and so we typed on" * 4
        ],
        "next_cue_ms": [window.registry["cue.next"].trigger] * 80,
        "translation_keystroke_ms": [lambda: QTest.keyClick(bench.editor, Qt.Key.Key_Tab)]
        + [lambda c=c: QTest.keyClick(bench.editor, c) for c in " et nous tapons" * 5],
        "scroll_step_ms": [lambda: bar.setValue(bar.value() + 3)] * 80,
        "next_stop_ms": [window.registry["review.next"].trigger] * 20,
    }
    for name, actions in gestures.items():
        times = []
        for action in actions:
            times.append(ms_until_painted(action))
            idle(60)
        results[name] = summarise(times)
        project.playback.pause()
        while project.background.busy or project.session.is_typing:
            idle(200)
    project.selection.edit("Add German", lambda document: add_language(document, "de"))
    project.selection.show_language("de")
    results["gap_while_translating_ms"] = gaps_until(
        lambda: len(project.document.cues("de")) > 60 or not project.background.busy
    )
    return results


def time_recovery(window: EditorWindow, args: argparse.Namespace) -> dict:
    """Recover the long project from the journal that a crash would leave."""
    crashed = Autosave()
    crashed.changed(long_project(args.cues, args.media), None)
    crashed.close()
    [recovery] = recoverable()
    times: list[float] = []
    QTimer.singleShot(20, lambda: times.append(ms_until_painted(partial(window.projects.recover, recovery))))
    gaps = gaps_until(lambda: bool(times))
    return {"recover_ms": round(times[0]), "gap_while_recovering_ms": gaps}


def gaps_until(done: Callable[[], bool]) -> dict[str, float]:
    """Return the milliseconds between turns of the event loop, from now until `done`."""
    turns = [time.perf_counter()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: turns.append(time.perf_counter()))
    timer.start()
    while not done():
        idle(200)
    timer.stop()
    return summarise([1000 * (later - earlier) for earlier, later in pairwise(turns)])


def time_stalls(window: EditorWindow, args: argparse.Namespace) -> dict:
    """Measure the event loop's gaps from a cold engine until the last translation."""
    project = window.workspace.show_project(
        Document.of(Settings(targets=("fr",), media=str(args.media))), None
    )
    QApplication.processEvents()
    gaps = gaps_until(lambda: not project.background.busy)
    if not (project.document.recognised.finished and project.document.cues("fr")):
        sys.exit(f"the engine did not finish: {window.messages.warning}")
    return {"event_loop_gap_ms": gaps}


def main() -> None:
    measures = {
        "start": time_start,
        "long": time_long_project,
        "stall": time_stalls,
        "recover": time_recovery,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measures", nargs="*", default=list(measures))
    parser.add_argument("--media", type=lambda text: Path(text).absolute(), default=sample_talk())
    parser.add_argument("--cues", type=int, default=3000, help="in each language of the long project")
    parser.add_argument("--fps", type=parse_frame_rate, help="time the long project in frames")
    args = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as home:
        os.environ["TALKCUE_HOME"] = home
        application()
        window = Windows().editor
        window.show()
        window.resize(window.screen().availableSize())
        idle(300)
        for name in args.measures:
            print(json.dumps(measures[name](window, args)), flush=True)
            window.workspace.show_welcome()
        window.shut_down(keep_unsaved=False)


if __name__ == "__main__":
    main()
