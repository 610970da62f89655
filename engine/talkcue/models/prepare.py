"""Converts a model once, in a child process, so that the memory which that takes is returned.

The child is a fresh interpreter that runs this module. `multiprocessing` would run the caller's script
again, and forking is unsafe beside Qt and OpenMP.
"""

import os
import pkgutil
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.files.io import cause
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.checksums import Checksums, ModelFiles, files_under, sha256_of
from talkcue.models.folders import failure_note, prepared_dir
from talkcue.models.locks import exclusively
from talkcue.models.time_left import usual_conversion_s
from talkcue.system import log
from talkcue.system.paths import cache_dir

_CHILD_FLAG = "--prepare-model"
_CHECKSUMS = "talkcue-checksums.json"
_CHILD_ENVIRONMENT = {
    "PYTHONIOENCODING": "utf-8",
    "HF_HUB_OFFLINE": "1",
    "MALLOC_MMAP_THRESHOLD_": "262144",  # or the results pin gigabytes of freed temporaries on glibc's heap
}


class ConversionFailed(TalkcueError):
    """The child process could not convert the model, or was killed. Another model may yet be converted."""


def prepare_once(name: str, build: str, source: Callable[[], Path], job: Job, *, stage: str) -> Path:
    """Return the converted folder `name`, which is made when it is first needed or is found damaged.

    `build` is a "module:function" of (source folder, result folder), which fills a result folder that exists
    and is empty. `source` is called only if it has to run. The folder appears whole or not at all.
    """
    folder = prepared_dir() / name
    if _is_intact(folder, job):
        return folder
    if folder.exists():
        job.notice(_("A model on this computer is damaged, so it is prepared again."))
    original = source()
    try:
        with exclusively(folder.with_name(f".{folder.name}.lock"), job, stage):
            if not _is_intact(folder, job):  # unless whoever held the lock has just made it
                _build_in_place_of(folder, build, original, job, stage)
    except OSError as error:
        message = _("{stage} failed: cannot write to {folder}: {cause}.")
        raise TalkcueError(message.format(stage=stage, folder=folder.parent, cause=cause(error))) from error
    return folder


def prepared_files(folder: Path) -> ModelFiles:
    """Return the files that a converted folder should hold, which are none if their list is damaged."""
    checksums = Checksums(folder, folder / _CHECKSUMS)
    return ModelFiles(checksums, list(checksums.read()) if checksums.file.exists() else files_under(folder))


def _is_intact(folder: Path, job: Job) -> bool:
    files = prepared_files(folder)
    return bool(files.names) and files.are_intact(job)


def _build_in_place_of(folder: Path, build: str, original: Path, job: Job, stage: str) -> None:
    scratch = folder.with_name(f".{folder.name}.unfinished")
    shutil.rmtree(scratch, ignore_errors=True)  # of a process that was killed
    scratch.mkdir(exist_ok=True)
    try:
        result = Path(tempfile.mkdtemp(dir=scratch)) / "result"
        result.mkdir()
        _run_child(build, original, result, job, stage)
        _flush_and_record_checksums(result, job)
        if folder.exists():
            folder.rename(result.with_name("damaged"))
        result.rename(folder)
    except ConversionFailed:
        with suppress(OSError):
            failure_note(folder).touch()
        raise
    else:
        failure_note(folder).unlink(missing_ok=True)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _flush_and_record_checksums(folder: Path, job: Job) -> None:
    files = prepared_files(folder)
    for name in files.names:
        with (folder / name).open("rb+") as file:
            os.fsync(file.fileno())
        files.checksums.record(name, sha256_of(folder / name, lambda block: job.check()))


def _run_child(build: str, original: Path, result: Path, job: Job, stage: str) -> None:
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", __name__]
    search_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    original_bytes = sum(path.stat().st_size for path in original.iterdir() if path.is_file())
    expected_at = time.monotonic() + usual_conversion_s(original_bytes)
    _report(stage, expected_at, job)
    with subprocess.Popen(
        [*program, _CHILD_FLAG, build, str(original), str(result), stage],
        env=os.environ | _CHILD_ENVIRONMENT | {"PYTHONPATH": search_path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:
        try:
            while (errors := _errors_once_ended(child)) is None:
                _report(stage, expected_at, job)
        finally:
            child.kill()
    if child.returncode < 0:
        message = _("{stage} was stopped by the system, which may have run out of memory.")
        raise ConversionFailed(message.format(stage=stage))
    if child.returncode:
        last_line = errors.strip().rpartition("\n")[2]
        raise ConversionFailed(last_line or _("{stage} failed.").format(stage=stage))


def _report(stage: str, expected_at: float, job: Job) -> None:
    seconds_left = expected_at - time.monotonic()
    if seconds_left > 0:
        job.progress(stage, seconds_left=seconds_left)
    else:
        job.progress(_("{stage}, which is taking longer than usual").format(stage=stage))


def _errors_once_ended(child: "subprocess.Popen[bytes]") -> str | None:
    """Wait a moment for the child, and return its standard error if it has ended."""
    try:
        return child.communicate(timeout=0.1)[1].decode(errors="replace")
    except subprocess.TimeoutExpired:
        return None


def serve_if_child() -> None:
    """Do the child's work and exit, if this process is one. A frozen program calls this first."""
    if sys.argv[1:2] != [_CHILD_FLAG]:
        return
    build, original, result, stage = sys.argv[2:]
    threading.Thread(target=_exit_with_parent, args=(os.getppid(),), daemon=True).start()
    try:
        pkgutil.resolve_name(build)(Path(original), Path(result))
    except TalkcueError as error:
        message = str(error)
    except Exception as error:
        log.reported(error)
        # Libraries that write weights report a full disk in many ways, some of them obscure.
        if shutil.disk_usage(result).free < 1_000_000:
            reason = _("the disk that holds {folder} is full").format(folder=cache_dir())
        else:
            reason = cause(error) or type(error).__name__
        message = _("{stage} failed: {cause}.").format(stage=stage, cause=reason)
    else:
        sys.exit(0)
    print("\n" + " ".join(message.split()), file=sys.stderr, flush=True)
    os._exit(1)  # so that the message stays the last line


def _exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    serve_if_child()
