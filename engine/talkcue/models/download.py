"""Finds a model's files: in a folder, in the standard Hugging Face cache, or else on the hub.

A model that is at hand costs no network call and no import of the hub's client.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.files.io import cause
from talkcue.i18n import _
from talkcue.job import Download, Job
from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.folders import converted_copies
from talkcue.models.hub.cache import CachedRepository
from talkcue.models.hub.refusals import note_refusal, was_refused
from talkcue.models.language_models import costs_of

_HUB_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)

# By the model's folder. Live captions try again at every step, and each try would otherwise wait for the hub.
_forbidden: dict[Path, Download] = {}


class ModelRefused(TalkcueError):
    """The hub answered, and will not give this model. Another model may be tried in its place."""


class HubUnreachable(TalkcueError):
    """The model could not be downloaded for a reason that may pass, such as the network."""


def fetch_model(entry: CatalogueEntry, job: Job, check: Callable[[Path], object] | None = None) -> Path:
    """Return the folder that holds the model's files, which are downloaded if need be.

    `check` is given the folder before weights in another format are tried, and may raise to spare them.
    """
    job = replace(job, before_download=partial(_before_download, entry, job))
    size_bytes = entry.megabytes * 10**6
    for patterns in entry.pattern_sets:
        folder = fetch(
            entry.id, patterns, job, revision=entry.revision, size_bytes=size_bytes, title=entry.title
        )
        if check:
            check(folder)
        if any(folder.glob(patterns[-1])):
            break
    return folder


def _before_download(entry: CatalogueEntry, job: Job, download: Download) -> None:
    """Give the notices that go with a download: why a prepared model needs one, and a large model's costs."""
    if converted_copies(entry):
        message = _(
            "Talkcue needs the original of {model} again. A graphics card uses it, and the prepared copy "
            "is made from it."
        )
        job.notice_once(message.format(model=entry.title))
    job.before_download(download)
    if entry.is_language_model:
        job.notice_once(costs_of(entry))


def fetch(
    model: str,
    patterns: Sequence[str],
    job: Job,
    *,
    revision: str = "main",
    size_bytes: int = 0,
    title: str = "",
) -> Path:
    """Return the folder with the files of `model`, a hub id or a folder, that match the glob `patterns`.

    A pattern may match nothing. `size_bytes` is the size to state if the hub tells none. Messages call the
    model by `title`, if it has one.

    The hub is asked whenever a file is lacking. If it cannot be reached, its last refusal stands, so that
    work which goes on without a refused model does so offline too.
    """
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder.absolute()
    if not _HUB_ID.fullmatch(model) or "--" in model or ".." in model:
        message = _("{model} is neither a folder nor the name of a model on Hugging Face.")
        raise TalkcueError(message.format(model=model))
    repository = CachedRepository(model, revision, title)
    return repository.snapshot_with(patterns, job) or _download(repository, patterns, job, size_bytes)


def _download(repository: CachedRepository, patterns: Sequence[str], job: Job, size_bytes: int) -> Path:
    from talkcue.models.hub import client  # its HTTP library is slow to import

    model, revision, title = repository.model, repository.revision, repository.title
    job = replace(job, before_download=partial(_ask_leave, repository.folder, job))
    if forbidden := _forbidden.get(repository.folder):
        job.before_download(forbidden)
    try:
        with repository.locked(job):
            downloaded_meanwhile = repository.snapshot_with(patterns, job)
            return downloaded_meanwhile or client.download(repository, patterns, job, size_bytes)
    except client.Refused as error:
        note_refusal(model, revision)
        raise ModelRefused(_refusal_text(title, error.plain_status)) from error
    except client.Unreachable as error:
        failure = ModelRefused if was_refused(model, revision) else HubUnreachable
        raise failure(_("Cannot download {model}: {cause}.").format(model=title, cause=error)) from error
    except OSError as error:
        message = _("Cannot store {model} in {folder}: {cause}.")
        cache = repository.folder.parent
        raise TalkcueError(message.format(model=title, folder=cache, cause=cause(error))) from error


def _ask_leave(folder: Path, job: Job, download: Download) -> None:
    """Let the job forbid the download, and remember whether it did."""
    try:
        job.before_download(download)
    except TalkcueError:
        _forbidden[folder] = download
        raise
    _forbidden.pop(folder, None)


def _refusal_text(model: str, plain_status: int | None) -> str:
    if plain_status is None:
        return _("The download site does not offer {model}.").format(model=model)
    message = _(
        "The download site does not offer {model}, or your network's proxy blocks it (error {number})."
    )
    return message.format(model=model, number=plain_status)
