"""The downloads that the person has agreed to since Talkcue started. A window's engine starts no other.

The window's process keeps the list, and sends it with each call. Where a call would download anything else,
it fails, and its window is sent a `DownloadRequest` to put to the person.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from talkcue.errors import TalkcueError
from talkcue.job import Download
from talkcue.models.catalogue import entries
from talkcue.models.plan import DownloadPlan, request_text

_agreed: set[str] = set()


@dataclass(frozen=True, slots=True)
class DownloadRequest:
    """A download that some work could not do without. `text` is also the error with which that failed."""

    plan: DownloadPlan
    models: frozenset[str]
    text: str


OnRequest = Callable[[DownloadRequest], object]


def agree(models: Iterable[str]) -> None:
    _agreed.update(models)


def withdraw(model: str) -> None:
    """Have the model asked for again, as after its download was cancelled or its files were removed."""
    _agreed.discard(model)


def agreed() -> frozenset[str]:
    return frozenset(_agreed)


def refuse_unless_among(models: frozenset[str], on_request: OnRequest, download: Download) -> None:
    """Raise TalkcueError for a download that is not one of `models`, and make a request for it.

    A model from outside the catalogue is one that the person has named, and so needs no question.
    """
    entry = entries().get(download.model)
    if entry and entry.id not in models:
        plan = DownloadPlan(((replace(entry, title=download.title),),))
        request = DownloadRequest(plan, frozenset({entry.id, *plan.models}), request_text(download))
        on_request(request)
        raise TalkcueError(request.text)
