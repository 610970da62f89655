"""Installs, verifies, frees and removes models, for the model manager and `talkcue models`.

Each action returns the sentence that reports it.
"""

import pkgutil
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.files.io import cause
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.checksums import byte_progress
from talkcue.models.disk_space import check_room, size_text
from talkcue.models.download import ModelRefused, fetch_model
from talkcue.models.fallback import InvalidModel, in_order_of_use
from talkcue.models.folders import converted_copies, prepared_dir
from talkcue.models.prepare import ConversionFailed, prepared_files
from talkcue.models.status import InstallState, downloaded_files, freeable_bytes, repository_of, status_of


def install(entry: CatalogueEntry, job: Job, *, restores_original: bool = True) -> str:
    """Download and convert whatever the model lacks or has damaged.

    Without `restores_original`, one that has been freed stays so, for as long as its converted copy will do.
    """
    if not entry.files:
        raise TalkcueError(_("{model} cannot be downloaded, only removed.").format(model=entry.id))
    with _explaining_disk_errors(entry):
        if restores_original or not status_of(entry).is_freed:
            fetch_model(entry, job)
        if entry.prepare:
            _convert(entry, job)
    return _("{model} is ready.").format(model=entry.id)


def install_best(
    ranking: Sequence[CatalogueEntry], job: Job, *, restores_original: bool = True
) -> CatalogueEntry:
    """Install the first of the models that the hub gives and that can be converted, and return it.

    Unlike work that needs any model, a download fails with the network even if a fallback is at hand.
    """
    order = in_order_of_use(ranking)
    for entry, fallback in pairwise(order):
        try:
            install(entry, job, restores_original=restores_original)
            return entry
        except (ModelRefused, InvalidModel, ConversionFailed) as error:
            message = _("{cause} Another is tried in its place: {size}, under the licence {licence}.")
            size = size_text(fallback.megabytes * 10**6)
            job.notice(message.format(cause=error, size=size, licence=fallback.licence))
    install(order[-1], job, restores_original=restores_original)
    return order[-1]


def free_original(entry: CatalogueEntry, job: Job) -> str:
    """Remove what Talkcue itself downloaded of a model, and keep the converted copy that it runs.

    That copy is first read through, since only the original could repair it.
    """
    freed_bytes = freeable_bytes(entry)
    if not freed_bytes:
        message = _(
            "There is nothing to free of {model}: it has no prepared copy, or no original from Talkcue."
        )
        raise TalkcueError(message.format(model=entry.title))
    repository = repository_of(entry)
    with _explaining_disk_errors(entry):
        copy = prepared_files(pkgutil.resolve_name(entry.prepare)(entry, job))
        stage = _("Verifying {model}").format(model=entry.title)
        on_block = byte_progress(stage, sum(path.stat().st_size for path in copy.paths), job)
        if not all(copy.checksums.is_intact(name, job, on_block) for name in copy.names):
            message = _("The prepared copy of {model} is damaged, so the original stays to repair it.")
            raise TalkcueError(message.format(model=entry.title))
        with repository.locked(job):
            for name in repository.own_files():
                repository.discard(repository.commit(), name)
            repository.tidy()
    message = _("Removed the original of {model}, which frees {size}.")
    return message.format(model=entry.title, size=size_text(freed_bytes))


def verify(entry: CatalogueEntry, job: Job) -> tuple[bool, str]:
    """Read every file of the model, and return whether all are intact, with a sentence that says so.

    A damaged file is replaced when it is next needed.
    """
    status = status_of(entry)
    if not status.is_here or status.state is InstallState.PARTIAL:
        return False, _("{model} has not been downloaded.").format(model=entry.id)
    copies = [prepared_files(folder) for folder in converted_copies(entry)]
    on_block = byte_progress(_("Verifying {model}").format(model=entry.id), status.used_bytes, job)
    damaged = [copy.checksums.file for copy in copies if not copy.names]
    for files in (downloaded_files(entry), *copies):
        for name in files.names:
            if not files.checksums.is_intact(name, job, on_block):
                damaged.append(files.folder / name)
    if damaged:
        message = _("{model} is damaged ({files}): download it again to repair it.")
        return False, message.format(model=entry.id, files=", ".join(path.name for path in damaged))
    return True, _("{model} is intact.").format(model=entry.id)


def remove(entry: CatalogueEntry, job: Job) -> str:
    """Remove the model's download and converted copies. Other programs' files of the same model stay."""
    used_bytes = status_of(entry).used_bytes
    repository = repository_of(entry)
    with _explaining_disk_errors(entry):
        for folder in converted_copies(entry):
            _delete_folder(folder)
        if repository.folder.exists():
            with repository.locked(job):
                for name in downloaded_files(entry).names:
                    repository.discard(repository.commit(), name)
                repository.tidy()
    return _("Removed {model}, which frees {size}.").format(model=entry.id, size=size_text(used_bytes))


def _convert(entry: CatalogueEntry, job: Job) -> None:
    """Make the converted copy that this computer uses, and remove any other that is damaged."""
    if not converted_copies(entry):
        check_room(entry.title, entry.prepared_megabytes * 10**6, prepared_dir())
    current = pkgutil.resolve_name(entry.prepare)(entry, job)
    for folder in converted_copies(entry):
        copy = prepared_files(folder)
        if folder != current and not (copy.names and copy.look_intact()):
            _delete_folder(folder)


@contextmanager
def _explaining_disk_errors(entry: CatalogueEntry) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = _("Cannot change the files of {model}: {cause}.")
        raise TalkcueError(message.format(model=entry.id, cause=cause(error))) from error


def _delete_folder(folder: Path) -> None:
    """Move the folder aside and then delete it, so that a half-removed model is never loaded."""
    aside = folder.with_name(f".{folder.name}.removed")
    shutil.rmtree(aside, ignore_errors=True)
    shutil.rmtree(folder.rename(aside))
