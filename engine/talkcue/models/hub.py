"""Downloads from the Hugging Face hub. This is the only module that uses the network.

`hf_hub_download` discards a partial file when it is interrupted and cannot be cancelled, so files are
streamed here, through the library's own HTTP client.
"""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import httpx2
from huggingface_hub import HfApi, constants, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from talkcue import log
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.checksums import Checksums, sha256_of
from talkcue.models.hub_cache import CachedRepository, matching, stays_inside
from talkcue.models.sizes import check_room, size_text

RETRY_AFTER_S: tuple[float, ...] = (1, 2, 4)
_REFUSALS = (401, 403, 404)  # the hub answers 401 for a model that does not exist
_T = TypeVar("_T")


class Refused(Exception):
    """The hub does not have the model, or withholds it."""


class Unreachable(Exception):
    """The transfer failed, and may succeed another time. The message ends a sentence."""


@dataclass(frozen=True, slots=True)
class _File:
    name: str
    url: str
    etag: str
    size: int | None
    partial: Path
    checksums: Checksums

    @property
    def target(self) -> Path:
        return self.checksums.folder / self.name

    @property
    def sha256(self) -> str | None:
        """Only a large file's tag is that."""
        return self.etag if len(self.etag) == 64 else None

    @property
    def received(self) -> int:
        for path in (self.partial, self.target):
            with suppress(FileNotFoundError):
                return path.stat().st_size
        return 0


def download(repository: CachedRepository, patterns: Sequence[str], job: Job, size_bytes: int | None) -> Path:
    """Add the matching files that the cache lacks or holds damaged, and return their folder."""
    constants.HF_HUB_DISABLE_TELEMETRY = True  # or requests would describe this machine's software
    model = repository.model
    job.progress(_("Looking up {model}").format(model=model))
    ask = partial(HfApi().model_info, model, revision=repository.revision)
    info = _retrying(lambda _step: ask(timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT), job)
    names = [sibling.rfilename for sibling in info.siblings or ()]
    if not info.sha or not matching(names, patterns):
        raise Refused
    checksums = repository.checksums(info.sha)
    lacking = [name for name in matching(names, patterns) if not checksums.is_sound(name, job)]
    files = [_retrying(partial(_describe, repository, info.sha, name), job) for name in lacking]
    if any(file.target.exists() for file in files):
        job.notice(_("The copy of {model} on this computer is damaged.").format(model=model))
    for file in files:
        repository.discard(info.sha, file.name)
    if files:
        sizes = [file.size for file in files]
        _transfer(model, files, size_bytes if None in sizes else sum(filter(None, sizes)), job)
    repository.record(info.sha, names)
    return checksums.folder


def _describe(repository: CachedRepository, commit: str, name: str, _step: Job) -> _File:
    url = hf_hub_url(repository.model, name, revision=commit)
    metadata = get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    etag = metadata.etag or ""
    # These three become paths.
    if not (commit + etag).isalnum() or not stays_inside(name):
        raise Unreachable(_("the server's answer makes no sense"))
    growing = repository.partial(etag or hashlib.sha1(url.encode()).hexdigest())
    return _File(name, url, etag, metadata.size, growing, repository.checksums(commit))


def _transfer(model: str, files: Sequence[_File], total: int | None, job: Job) -> None:
    blobs = files[0].partial.parent
    blobs.mkdir(parents=True, exist_ok=True)

    def received() -> int:
        return sum(file.received for file in files)

    def report() -> None:
        job.progress(stage, min(1.0, received() / total) if total else None)

    what = f"{model} ({size_text(total)})" if total else model
    stage = _("Downloading {model}").format(model=what)
    check_room(model, (total or 0) - received(), blobs.parents[1])
    if received():
        job.notice(
            _("Downloading {model}, resuming after {size}.").format(model=what, size=size_text(received()))
        )
    else:
        job.notice(_("Downloading {model}; this is needed only once.").format(model=what))
    log.event("downloading", bytes=total or 0, resumed_after=received())
    for file in files:
        report()
        _retrying(partial(_receive, file), job, received, report)
    report()


def _receive(file: _File, step: Job) -> None:
    with file.partial.open("ab") as output:
        # What cannot be checked is not resumed, since a crash may have left it with a hole.
        if file.size is None or output.tell() > file.size or not file.sha256:
            output.seek(output.truncate(0))
        if output.tell() != file.size:
            headers = build_hf_headers() | {"Accept-Encoding": "identity"}
            if output.tell():
                headers["Range"] = f"bytes={output.tell()}-"
            with get_session().stream(
                "GET", file.url, headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT
            ) as response:
                step.check()
                response.raise_for_status()
                if response.status_code != httpx2.codes.PARTIAL_CONTENT:
                    output.seek(output.truncate(0))
                for chunk in response.iter_bytes():
                    step.check()
                    output.write(chunk)
                    output.flush()
        os.fsync(output.fileno())
    found = sha256_of(file.partial, lambda block: step.check())
    if file.size not in (None, file.received) or file.sha256 not in (None, found):
        file.partial.unlink()
        raise Unreachable(_("it arrived damaged"))
    file.target.parent.mkdir(parents=True, exist_ok=True)
    file.partial.replace(file.target)
    file.checksums.note(file.name, found)


def _watched(attempt: Callable[[Job], _T], tick: Callable[[], None]) -> _T:
    """Run `attempt` on a thread, so that `tick` can cancel it even while a silent connection blocks it."""
    step = Job()
    outcome: Future[_T] = Future()

    def run() -> None:
        try:
            outcome.set_result(attempt(step))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="download", daemon=True).start()
    try:
        while not wait([outcome], 0.1).done:
            tick()
    finally:
        step.cancel()
        wait([outcome], 0.3)
    return outcome.result()


def _retrying(
    attempt: Callable[[Job], _T],
    job: Job,
    received: Callable[[], int] = lambda: 0,
    tick: Callable[[], None] | None = None,
) -> _T:
    """Repeat `attempt` after network failures, and for as long as each one gets further."""
    waits, furthest = list(RETRY_AFTER_S), received()
    while True:
        job.check()
        try:
            return _watched(attempt, tick or job.check)
        except OfflineModeIsEnabled as error:
            raise Unreachable(_("HF_HUB_OFFLINE forbids it")) from error
        except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
            if error.response.status_code in _REFUSALS:
                raise Refused from error
            failure = Unreachable(
                _("the server answers with error {number}").format(number=error.response.status_code)
            )
        except httpx2.HTTPError:
            failure = Unreachable(_("the connection failed, so check the network and try again"))
        except ValueError:  # not JSON
            failure = Unreachable(
                _("something else answers in the hub's place, perhaps a network's sign-in page")
            )
        except Unreachable as error:
            failure = error
        if received() > furthest:
            waits, furthest = list(RETRY_AFTER_S), received()
        if not waits:
            raise failure
        deadline = time.monotonic() + waits.pop(0)
        while time.monotonic() < deadline:
            job.check()
            time.sleep(0.05)
