"""What the model manager has a process of its own do. Each yields the sentence that reports it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.i18n import _, capitalised
from talkcue.job import Job
from talkcue.models import manage, transfer
from talkcue.models.catalogue import CatalogueEntry
from talkcue.pipeline import Engine


def download(engine: Engine, job: Job, ranking: Sequence[CatalogueEntry]) -> Iterator[str]:
    title = manage.install_best(ranking, job).title
    yield _("{model} is ready.").format(model=capitalised(title))


def free(engine: Engine, job: Job, entry: CatalogueEntry) -> Iterator[str]:
    yield manage.free_original(entry, job)


def verify(engine: Engine, job: Job, entry: CatalogueEntry) -> Iterator[str]:
    is_valid, verdict = manage.verify(entry, job)
    if not is_valid:
        raise TalkcueError(verdict)
    yield verdict


def remove(engine: Engine, job: Job, entry: CatalogueEntry) -> Iterator[str]:
    yield manage.remove(entry, job)


def export(engine: Engine, job: Job, entries: Sequence[CatalogueEntry], folder: Path) -> Iterator[str]:
    yield transfer.export_models(entries, folder, job)


def import_from(engine: Engine, job: Job, folder: Path) -> Iterator[str]:
    names = ", ".join(entry.id for entry in transfer.import_models(folder, job))
    yield _("Imported {model}.").format(model=names)
