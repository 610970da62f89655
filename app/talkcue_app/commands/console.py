"""What commands say on standard error, and their care for existing files."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job, Progress

_LOGGED_STEP = 25  # per cent, where standard error is a file and lines cannot be rewritten
_shown = 0  # characters of progress on the terminal's current line


def say(text: str) -> None:
    clear_progress()
    print(text, file=sys.stderr, flush=True)


def clear_progress() -> None:
    global _shown
    if _shown:
        print("\r" + " " * _shown, end="\r", file=sys.stderr, flush=True)
    _shown = 0


def console_job() -> Job:
    logged: tuple[str, int] | None = None

    def show(progress: Progress) -> None:
        global _shown
        nonlocal logged
        percent = int(100 * (progress.fraction or 0))
        line = (
            f"{progress.stage}…"
            if progress.fraction is None
            else _("{stage}: {number} %").format(stage=progress.stage, number=percent)
        )
        if sys.stderr.isatty():
            line = line.ljust(_shown)[: shutil.get_terminal_size().columns - 1]
            print("\r" + line, end="", file=sys.stderr, flush=True)
            _shown = len(line)
        elif logged != (progress.stage, percent // _LOGGED_STEP):
            logged = (progress.stage, percent // _LOGGED_STEP)
            say(line)

    return Job(show, say)


def require_screen(advice: str) -> None:
    if sys.platform == "linux" and not any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise TalkcueError(_("There is no screen to open a window on: {advice}.").format(advice=advice))


def refuse_existing(paths: Iterable[Path], force: bool) -> None:
    """Before the work starts, so that none of it is wasted."""
    for path in paths:
        if path.exists() and not force:
            raise TalkcueError(_("{path} already exists: use --force to replace it.").format(path=path))
