"""What the model manager has a process of its own do. Each yields the sentence that reports it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.inventory import carrying, store
from talkcue.job import Job
from talkcue.models.catalogue import Entry


def download(job: Job, entry: Entry) -> Iterator[str]:
    yield store.install(entry, job)


def verify(job: Job, entry: Entry) -> Iterator[str]:
    sound, verdict = store.verify(entry, job)
    if not sound:
        raise TalkcueError(verdict)
    yield verdict


def remove(job: Job, entry: Entry) -> Iterator[str]:
    yield store.remove(entry, job)


def export(job: Job, entries: Sequence[Entry], folder: Path) -> Iterator[str]:
    yield carrying.export_models(entries, folder, job)


def import_from(job: Job, folder: Path) -> Iterator[str]:
    names = ", ".join(entry.id for entry in carrying.import_models(folder, job))
    yield _("Imported {model}.").format(model=names)
