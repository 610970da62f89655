"""Finds a model's files: in a folder, in the standard Hugging Face cache, or else on the hub.

A model that is at hand costs no network call and no import of the hub's client.
"""

import re
import time
from collections.abc import Sequence
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.files import cause
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.hub_cache import CachedRepository
from talkcue.paths import cache_dir

REFUSAL_HOLDS_S = 7 * 24 * 3600
_HUB_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


class ModelRefused(TalkcueError):
    """The hub answered, and will not give this model. Another model may be tried in its place."""


def fetch(
    model: str,
    patterns: Sequence[str],
    job: Job,
    *,
    revision: str | None = None,
    size_bytes: int | None = None,
) -> Path:
    """The folder that holds the files of `model`, a hub id or a folder, that match the glob `patterns`.

    A pattern may match nothing. `size_bytes` is the size to state if the hub tells none.

    A refusal is remembered, so that the model taken in its place works offline. The hub is asked again
    after a week, and the refusal stands if it cannot be reached then.
    """
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder.absolute()
    if not _HUB_ID.fullmatch(model) or "--" in model or ".." in model:
        raise TalkcueError(
            _("{model} is neither a folder nor the name of a model on Hugging Face.").format(model=model)
        )
    repository = CachedRepository(model, revision or "main")
    if snapshot := repository.snapshot_with(patterns, job):
        return snapshot

    refused = ModelRefused(_("Hugging Face does not offer the model {model}.").format(model=model))
    note = refusal_note(model, revision)
    if is_refused(model, revision):
        raise refused

    from talkcue.models import hub

    try:
        try:
            with repository.locked(job):
                snapshot = repository.snapshot_with(patterns, job)
                snapshot = snapshot or hub.download(repository, patterns, job, size_bytes)
        except (hub.Refused, hub.Unreachable) as error:
            if isinstance(error, hub.Unreachable) and not note.exists():
                raise TalkcueError(
                    _("Cannot download {model}: {cause}.").format(model=model, cause=error)
                ) from error
            note_refusal(model, revision)
            raise refused from error
        note.unlink(missing_ok=True)
    except OSError as error:
        raise TalkcueError(
            _("Cannot store {model} in {folder}: {cause}.").format(
                model=model, folder=repository.folder.parent, cause=cause(error)
            )
        ) from error
    return snapshot


def refusal_note(model: str, revision: str | None) -> Path:
    """The file that exists once the hub has refused the model."""
    return cache_dir() / "refused" / f"{model}@{revision or 'main'}".replace("/", "--")


def note_refusal(model: str, revision: str | None) -> None:
    note = refusal_note(model, revision)
    note.parent.mkdir(parents=True, exist_ok=True)
    note.touch()


def is_refused(model: str, revision: str | None) -> bool:
    """So lately that the hub is not asked again."""
    note = refusal_note(model, revision)
    return note.exists() and time.time() - note.stat().st_mtime < REFUSAL_HOLDS_S
