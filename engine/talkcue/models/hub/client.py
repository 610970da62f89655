"""Downloads from the Hugging Face hub.

`hf_hub_download` discards a partial file when it is interrupted and cannot be cancelled, so files are
streamed here, through the library's own HTTP client.
"""

import hashlib
import os
import re
import ssl
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO, Literal, TypeVar

import httpx2
from huggingface_hub import HfApi, constants, get_hf_file_metadata, get_session, get_token, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers, parse_ratelimit_headers  # type: ignore[attr-defined]

from talkcue.errors import is_caused_by
from talkcue.i18n import _
from talkcue.job import Download, Job
from talkcue.models.checksums import Checksums, git_hash, sha1_of, sha256_of
from talkcue.models.disk_space import check_room, size_text
from talkcue.models.hub.cache import CachedRepository, matching, stays_inside
from talkcue.models.hub.refusals import forget_refusal
from talkcue.models.time_left import TransferClock
from talkcue.system import log

RETRY_AFTER_S: tuple[float, ...] = (1, 2, 4)
_LONGEST_WAIT_S = 300  # the hub counts requests in windows of five minutes
_REFUSAL_STATUSES = (401, 403, 404)  # the hub answers 401 for a model that does not exist
AccessToken = str | Literal[False]  # False sends none

_T = TypeVar("_T")


class Refused(Exception):
    """The hub does not have the model, or withholds it.

    `plain_status` is that of an answer without the hub's own headers, which a proxy may have given instead.
    """

    def __init__(self, plain_status: int | None = None) -> None:
        self.plain_status = plain_status


class Unreachable(Exception):
    """The transfer failed, and may succeed another time. The message ends a sentence."""


@dataclass(frozen=True, slots=True)
class _RemoteFile:
    """One file on the hub, and where it goes in the cache."""

    name: str
    url: str
    etag: str
    size: int | None  # in bytes, if the hub states it
    partial: Path  # where it grows until it is whole
    checksums: Checksums
    receipts: Checksums
    token: AccessToken

    @property
    def target(self) -> Path:
        return self.checksums.folder / self.name

    @property
    def sha256(self) -> str | None:
        """The file's SHA-256, if its tag is one, as a large file's is."""
        return self.etag if len(self.etag) == 64 else None

    def arrived_whole(self, sha256: str) -> bool:
        """Check what was received, whose SHA-256 is given, against the size and tag that the hub stated."""
        if self.size not in (None, self.received_bytes):
            return False
        if re.fullmatch(r"[0-9a-f]{40}", self.etag):
            # A mirror may tag a file with its plain SHA-1 instead.
            return self.etag == git_hash(self.partial) or self.etag == sha1_of(self.partial)
        return self.sha256 in (None, sha256)

    @property
    def received_bytes(self) -> int:
        for path in (self.partial, self.target):
            with suppress(FileNotFoundError):
                return path.stat().st_size
        return 0


def download(repository: CachedRepository, patterns: Sequence[str], job: Job, size_bytes: int) -> Path:
    """Add the matching files that the cache lacks or holds damaged, and return their folder."""
    constants.HF_HUB_DISABLE_TELEMETRY = True  # or requests would describe this machine's software
    _open_session()
    token = None if constants.HF_HUB_DISABLE_IMPLICIT_TOKEN else get_token()
    if token and token.isascii():  # one that was pasted with curly quotes cannot even be sent
        with suppress(Refused):  # the hub refuses even a public model to a token that has expired
            return _download(repository, patterns, job, size_bytes, token)
    return _download(repository, patterns, job, size_bytes, token=False)


def _open_session() -> None:
    """Make the HTTP client, which reads the environment's proxies and certificates."""
    try:
        get_session()
    except (ValueError, ImportError, httpx2.InvalidURL) as error:  # whose text may hold the proxy's password
        message = _("HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not an http://, https:// or socks5:// address")
        raise Unreachable(message) from error
    except OSError as error:
        raise Unreachable(_("SSL_CERT_FILE does not name a file of certificates")) from error


def _download(
    repository: CachedRepository, patterns: Sequence[str], job: Job, size_bytes: int, token: AccessToken
) -> Path:
    model = repository.model
    job.progress(_("Looking up {model}").format(model=repository.title))
    ask = partial(HfApi().model_info, model, revision=repository.revision, token=token)
    info = _with_retries(lambda _step: ask(timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT), job)
    names = [sibling.rfilename for sibling in info.siblings or ()]
    if not info.sha or not matching(names, patterns):
        raise Refused
    forget_refusal(model, repository.revision)
    checksums = repository.checksums(info.sha)
    lacking = [name for name in matching(names, patterns) if not checksums.is_intact(name, job)]
    files = [_with_retries(partial(_describe, repository, info.sha, name, token), job) for name in lacking]
    if files:
        sizes = [file.size for file in files]
        total_bytes = size_bytes if None in sizes else sum(filter(None, sizes))
        if any(file.target.exists() for file in files):
            job.notice(_("The copy of {model} on this computer is damaged.").format(model=repository.title))
        for file in files:
            repository.discard(info.sha, file.name)
        _transfer(repository, files, total_bytes, job)
    repository.record(info.sha, names)
    return checksums.folder


def _describe(
    repository: CachedRepository, commit: str, name: str, token: AccessToken, _step: Job
) -> _RemoteFile:
    """Ask the hub for a file's size and tag."""
    url = hf_hub_url(repository.model, name, revision=commit)
    metadata = get_hf_file_metadata(url, token=token, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    etag = metadata.etag or ""
    # The commit, the tag and the name all become parts of paths.
    if not (commit + etag).isalnum() or not stays_inside(name):
        raise Unreachable(_("the server's answer makes no sense"))
    growing = repository.partial_path(etag or hashlib.sha1(url.encode()).hexdigest())
    checksums, receipts = repository.checksums(commit), repository.receipts(commit)
    return _RemoteFile(name, url, etag, metadata.size, growing, checksums, receipts, token)


def _transfer(repository: CachedRepository, files: Sequence[_RemoteFile], total_bytes: int, job: Job) -> None:
    """Announce the download, and receive each file in turn. `total_bytes` is 0 if it is not known."""
    blobs = files[0].partial.parent
    blobs.mkdir(parents=True, exist_ok=True)
    title = f"{repository.title} ({size_text(total_bytes)})" if total_bytes else repository.title
    stage = _("Downloading {model}").format(model=title)
    clock = TransferClock(total_bytes)

    def received_bytes() -> int:
        return sum(file.received_bytes for file in files)

    def report() -> None:
        received = received_bytes()
        fraction = min(1.0, received / total_bytes) if total_bytes else None
        seconds_left = clock.seconds_left(time.monotonic(), received)
        job.progress(stage, fraction, seconds_left=seconds_left, download=repository.model)

    resumed_after = received_bytes()
    check_room(repository.title, total_bytes - resumed_after, blobs.parents[1])
    job.before_download(Download(repository.model, repository.title, max(total_bytes - resumed_after, 0)))
    if resumed_after:
        message = _("Downloading {model}, resuming after {size}.")
        job.notice(message.format(model=title, size=size_text(resumed_after)))
    else:
        job.notice(_("Downloading {model}; this is needed only once.").format(model=title))
    log.event("downloading", bytes=total_bytes, resumed_after=resumed_after)
    for file in files:
        report()
        _with_retries(partial(_receive, file), job, received_bytes, report)
    report()


def _receive(file: _RemoteFile, step: Job) -> None:
    """Download the rest of a file, check it, and move it into its place."""
    with file.partial.open("ab") as output:
        # What cannot be checked is not resumed, since a crash may have left it with a hole.
        if file.size is None or output.tell() > file.size or not file.sha256:
            _empty(output)
        if output.tell() != file.size:
            _append_rest(file, output, step)
        os.fsync(output.fileno())
    sha256 = sha256_of(file.partial, lambda block: step.check())
    if not file.arrived_whole(sha256):
        file.partial.unlink()
        raise Unreachable(_("it arrived damaged"))
    file.target.parent.mkdir(parents=True, exist_ok=True)
    file.partial.replace(file.target)
    file.checksums.record(file.name, sha256)
    file.receipts.record(file.name, sha256)


def _append_rest(file: _RemoteFile, output: BinaryIO, step: Job) -> None:
    """Ask for what `output` lacks of the file. A server that cannot resume sends it all again."""
    headers = build_hf_headers(token=file.token) | {"Accept-Encoding": "identity"}
    if output.tell():
        headers["Range"] = f"bytes={output.tell()}-"
    timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
    with get_session().stream("GET", file.url, headers=headers, timeout=timeout) as response:
        step.check()
        response.raise_for_status()
        if response.status_code != httpx2.codes.PARTIAL_CONTENT:
            _empty(output)
        for chunk in response.iter_bytes():
            step.check()
            output.write(chunk)
            output.flush()


def _empty(output: BinaryIO) -> None:
    output.truncate(0)
    output.seek(0)


def _run_cancellably(attempt: Callable[[Job], _T], tick: Callable[[], None]) -> _T:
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


def _with_retries(
    attempt: Callable[[Job], _T],
    job: Job,
    received_bytes: Callable[[], int] = lambda: 0,
    tick: Callable[[], None] | None = None,
) -> _T:
    """Repeat `attempt` after network failures, and for as long as each one gets further.

    Raise Refused or Unreachable on giving up. A refusal that may be a proxy's is believed only when it comes
    twice. `tick` is called ten times a second during an attempt, and may raise to cancel it.
    """
    waits_s = list(RETRY_AFTER_S)
    furthest = received_bytes()
    refused_before = False
    while True:
        job.check()
        asked_wait_s = 0
        try:
            return _run_cancellably(attempt, tick or job.check)
        except OfflineModeIsEnabled as error:
            raise Unreachable(_("HF_HUB_OFFLINE forbids it")) from error
        except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
            status = error.response.status_code
            if status in _REFUSAL_STATUSES:
                if _is_the_hubs_own(error.response):
                    raise Refused from error
                if refused_before:
                    raise Refused(status) from error
                refused_before = True
            asked_wait_s = _asked_wait_s(error.response)
            failure = Unreachable(_status_text(status))
        except httpx2.HTTPError as error:
            failure = Unreachable(_connection_text(error))
        except ValueError:  # not JSON
            failure = Unreachable(
                _("something else answers in the download site's place, perhaps a network's sign-in page")
            )
        except Unreachable as error:
            failure = error
        if received_bytes() > furthest:
            waits_s = list(RETRY_AFTER_S)
            furthest = received_bytes()
        if not waits_s or asked_wait_s > _LONGEST_WAIT_S:
            raise failure
        if asked_wait_s:
            message = _("The download site is busy, and asks for a wait of {seconds} s.")
            job.notice(message.format(seconds=asked_wait_s))
        job.sleep(max(waits_s.pop(0), asked_wait_s))


def _is_the_hubs_own(response: httpx2.Response) -> bool:
    return "X-Error-Code" in response.headers or "X-Error-Message" in response.headers


def _asked_wait_s(response: httpx2.Response) -> int:
    """Return how long a busy server asks to be left alone, or 0 if it does not say."""
    limit = parse_ratelimit_headers(response.headers)
    if limit and not limit.remaining:
        return limit.reset_in_seconds + 1
    retry_after = response.headers.get("Retry-After", "")
    return int(retry_after) if retry_after.isdecimal() else 0


def _status_text(status: int) -> str:
    if status == httpx2.codes.TOO_MANY_REQUESTS:
        return _("the server has had too many requests from this network, so try again later")
    return _("the server answers with error {number}").format(number=status)


def _connection_text(error: BaseException) -> str:
    if isinstance(error, httpx2.ProxyError):
        return _("the proxy refuses the connection")
    if is_caused_by(error, ssl.SSLCertVerificationError):
        return _(
            "the server's certificate is not trusted, so check this computer's date, or have "
            "SSL_CERT_FILE name the certificate of your network's proxy"
        )
    return _("the connection failed, so check the network and try again")
