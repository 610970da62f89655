"""Reads a project's file, its unsaved work or any other long file, without stalling the window."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtWidgets import QProgressBar, QWidget

from talkcue.document import storage
from talkcue.document.autosave import Recovery
from talkcue.document.model import Document
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.background.worker import Task, Worker
from talkcue_app.ui.form import FormDialog

AT_ONCE_BYTES = 4_000_000  # half an hour in two languages, for which a dialog would only flash


_Content = TypeVar("_Content")


class SavedProject(NamedTuple):
    document: Document
    stamp: storage.Stamp  # of the file, just before it was read


def read_project(parent: QWidget, path: Path) -> SavedProject | None:
    """Return the project, or None if the person cancels. Raise TalkcueError if it cannot be read."""
    stamp = storage.stamp_of(path)
    load = partial(storage.load, path)
    document = (
        read_behind_dialog(parent, path.name, partial(_with_sentences, load)) if is_long(path) else load()
    )
    return SavedProject(document, stamp) if document else None


def read_unsaved_work(parent: QWidget, recovery: Recovery) -> Document | None:
    """Return the work, or None if the person cancels. Raise TalkcueError if it cannot be read."""
    if is_long(recovery.journal):
        return read_behind_dialog(parent, recovery.title, partial(_with_sentences, recovery.read))
    return recovery.read()


def is_long(path: Path) -> bool:
    """Return whether reading the file at once would stall the window."""
    stamp = storage.stamp_of(path)
    return stamp is not None and stamp[0] > AT_ONCE_BYTES


def read_behind_dialog(parent: QWidget, name: str, load: Callable[[], _Content]) -> _Content | None:
    """Read on a thread. The dialog keeps the person from editing the project that is about to be closed."""
    dialog = FormDialog(parent, _("Opening"), "", _("Opening {name}…").format(name=name))
    dialog.buttons.removeButton(dialog.confirm)
    dialog.form.addRow(QProgressBar(textVisible=False, maximum=0))
    contents: list[_Content] = []
    problems: list[str] = []

    def fail(problem: str) -> None:
        problems.append(problem)
        dialog.reject()

    worker = Worker(call_on_interface_thread)
    worker.start(Task(_("Opening"), partial(_read, load), contents.append, dialog.accept, fail))
    has_finished = dialog.run()
    worker.close(wait=False)
    if problems:
        raise TalkcueError(problems[0])
    return contents[0] if has_finished else None


def _read(load: Callable[[], _Content], job: Job) -> Iterator[_Content]:
    yield load()


def _with_sentences(load: Callable[[], Document]) -> Document:
    document = load()
    for language in document.languages:
        document.sentences(language)  # which it keeps, so that the window need not derive them
    return document
