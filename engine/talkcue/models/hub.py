"""Downloads from the Hugging Face hub. This is the only module that uses the network.

`hf_hub_download` discards a partial file when it is interrupted and cannot be cancelled, so files are
streamed here, through the library's own HTTP client.
"""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeVar

import httpx2
from huggingface_hub import HfApi, constants, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.models.hub_cache import CachedRepository, matching

RETRY_AFTER_S: tuple[float, ...] = (1, 2, 4)
_REFUSALS = (401, 403, 404)  # the hub answers 401 for a model that does not exist
_T = TypeVar("_T")


class Refused(Exception):
    """The hub does not have the model, or withholds it."""


class Unreachable(Exception):
    """The transfer failed, and may succeed another time. The message ends a sentence."""


@dataclass(frozen=True, slots=True)
class _File:
    url: str
    etag: str
    size: int | None
    partial: Path
    target: Path

    @property
    def received(self) -> int:
        return next((path.stat().st_size for path in (self.target, self.partial) if path.exists()), 0)


def download(repository: CachedRepository, patterns: Sequence[str], job: Job, size_bytes: int | None) -> Path:
    """Add the matching files that the cache lacks, and return their folder."""
    constants.HF_HUB_DISABLE_TELEMETRY = True  # or requests would describe this machine's software
    model = repository.model
    job.progress(f"Looking up {model}")
    ask = partial(HfApi().model_info, model, revision=repository.revision)
    info = _retrying(partial(ask, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT), job)
    names = [sibling.rfilename for sibling in info.siblings or ()]
    if not info.sha or not matching(names, patterns):
        raise Refused
    snapshot = repository.snapshot(info.sha)
    files = [
        _retrying(partial(_describe, repository, info.sha, name), job)
        for name in matching(names, patterns)
        if not (snapshot / name).is_file()
    ]
    if files:
        sizes = [file.size for file in files]
        _transfer(model, files, size_bytes if None in sizes else sum(filter(None, sizes)), job)
    repository.record(info.sha, names)
    return snapshot


def _describe(repository: CachedRepository, commit: str, name: str) -> _File:
    url = hf_hub_url(repository.model, name, revision=commit)
    metadata = get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    etag = metadata.etag or ""
    # These three become paths.
    if not (commit + etag).isalnum() or ".." in PurePosixPath(name).parts or re.search(r"^/|[\\:]", name):
        raise Unreachable("the server's answer makes no sense")
    growing = repository.partial(etag or hashlib.sha1(url.encode()).hexdigest())
    return _File(url, etag, metadata.size, growing, repository.snapshot(commit) / name)


def _transfer(model: str, files: Sequence[_File], total: int | None, job: Job) -> None:
    blobs = files[0].partial.parent
    blobs.mkdir(parents=True, exist_ok=True)
    received = sum(file.received for file in files)
    stage = f"Downloading {model} ({_size(total)})" if total else f"Downloading {model}"
    if total and (free := shutil.disk_usage(blobs).free) < total - received:
        raise TalkcueError(
            f"The disk is too full for {model}: it needs {_size(total - received)} "
            f"in {blobs.parents[1]}, where {_size(free)} is free."
        )
    job.notice(
        stage + (f", resuming after {_size(received)}." if received else "; this is needed only once.")
    )
    for file in files:
        others = sum(other.received for other in files if other is not file)

        def report(size: int, others: int = others) -> None:
            job.progress(stage, min(1.0, (others + size) / total) if total else None)

        report(file.received)
        _retrying(partial(_receive, file, report), job, lambda file=file: file.received)  # type: ignore[misc]


def _receive(file: _File, report: Callable[[int], None]) -> None:
    with file.partial.open("ab") as output:
        if file.size is None or output.tell() > file.size:
            output.seek(output.truncate(0))
        if output.tell() != file.size:
            headers = build_hf_headers() | {"Accept-Encoding": "identity"}
            if output.tell():
                headers["Range"] = f"bytes={output.tell()}-"
            with get_session().stream(
                "GET", file.url, headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT
            ) as response:
                response.raise_for_status()
                if response.status_code != httpx2.codes.PARTIAL_CONTENT:
                    output.seek(output.truncate(0))
                reported = time.monotonic()
                for chunk in response.iter_bytes():
                    output.write(chunk)
                    if time.monotonic() - reported > 0.05:
                        reported = time.monotonic()
                        report(output.tell())
        output.flush()
        os.fsync(output.fileno())
    if not _is_intact(file):
        file.partial.unlink()
        raise Unreachable("it arrived damaged")
    file.target.parent.mkdir(parents=True, exist_ok=True)
    file.partial.replace(file.target)
    report(file.received)


def _is_intact(file: _File) -> bool:
    if file.size is not None and file.partial.stat().st_size != file.size:
        return False
    if len(file.etag) != 64:  # only a large file's tag is its SHA-256
        return True
    with file.partial.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.etag


def _retrying(attempt: Callable[[], _T], job: Job, received: Callable[[], int] = lambda: 0) -> _T:
    """Repeat `attempt` after network failures, and for as long as each one gets further."""
    waits, furthest = list(RETRY_AFTER_S), received()
    while True:
        job.check()
        try:
            return attempt()
        except OfflineModeIsEnabled as error:
            raise Unreachable("HF_HUB_OFFLINE forbids it") from error
        except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
            if error.response.status_code in _REFUSALS:
                raise Refused from error
            failure = Unreachable(f"the server answers with error {error.response.status_code}")
        except httpx2.HTTPError:
            failure = Unreachable("the connection failed, so check the network and try again")
        except ValueError:  # not JSON
            failure = Unreachable(
                "something else answers in the hub's place, perhaps a network's sign-in page"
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


def _size(count: int) -> str:
    if count >= 1e9:
        return f"{count / 1e9:.1f} GB"
    return f"{count / 1e6:.0f} MB" if count >= 1e6 else f"{count / 1e3:.0f} kB"
