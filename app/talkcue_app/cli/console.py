"""What commands show on standard error: messages, and progress."""

import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Download, Job, Progress
from talkcue_app.background.progress_text import progress_text

_LOGGED_STEP = 25  # per cent, where standard error is a file and lines cannot be rewritten
_progress_width = 0  # characters of progress on the terminal's current line


def say(text: str) -> None:
    """Write a line on standard error, in place of any progress that is showing."""
    clear_progress()
    _write(text + "\n")


def clear_progress() -> None:
    """Erase the terminal's line of progress, if there is one."""
    global _progress_width
    if _progress_width:
        _write("\r" + " " * _progress_width + "\r")
    _progress_width = 0


def console_job(outlook: Callable[[], str] = lambda: "") -> Job:
    """Return a job whose progress and notices go to standard error.

    `outlook` says what the whole work will download. That is shown before the first download.
    """
    last_logged: tuple[str, int, bool] | None = None
    has_downloaded = False

    def show(progress: Progress) -> None:
        nonlocal last_logged
        share = int(100 * (progress.fraction or 0))
        step = (progress.stage, share // _LOGGED_STEP, progress.seconds_left is None)
        if sys.stderr.isatty():
            _rewrite_progress(progress_text(progress))
        elif step != last_logged:
            last_logged = step
            say(progress_text(progress))

    def announce(download: Download) -> None:
        nonlocal has_downloaded
        if not has_downloaded and (text := outlook()):
            say(text)
        has_downloaded = True

    return Job(show, say, before_download=announce)


def require_screen(advice: str) -> None:
    """Raise TalkcueError, ending with the advice, if no window can be opened."""
    has_display = any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform == "linux" and not has_display:
        raise TalkcueError(_("There is no screen to open a window on: {advice}.").format(advice=advice))


def _rewrite_progress(line: str) -> None:
    global _progress_width
    line = line.ljust(_progress_width)[: shutil.get_terminal_size().columns - 1]
    _write("\r" + line)
    _progress_width = len(line)


def _write(text: str) -> None:
    with suppress(OSError):  # a log that nobody reads, or that fills its disk, must not stop the work
        print(text, end="", file=sys.stderr, flush=True)
