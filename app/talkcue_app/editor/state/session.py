"""One open project's document, with its undo history, its file, its rules and its review queue."""

from collections.abc import Hashable
from pathlib import Path

from talkcue.document import storage
from talkcue.document.autosave import Autosave
from talkcue.document.model import Cue, Document
from talkcue.document.patch import Patch
from talkcue.editing.history import Edit, History, UndoStep
from talkcue.editing.source_lock import unless_source_locked
from talkcue.errors import TalkcueError
from talkcue.files.io import is_reachable_file
from talkcue.i18n import _
from talkcue.review.queue import ReviewQueue
from talkcue.subtitles.rules import Rules, project_rules, rules_for
from talkcue.system.privacy import most_private
from talkcue_app.editor.state.event_loop import EventLoop
from talkcue_app.editor.state.grid import Place
from talkcue_app.editor.state.queue_updater import QueueUpdater
from talkcue_app.signals import Signal
from talkcue_resources import sample_talk

_TYPING_PAUSE_MS = 900


class ProjectSession:
    """Every change to the document goes through here, whether a person or a worker made it.

    Typing changes the document at each key, but is *pending* until it is committed: only then does it
    become an undo step, and do sentences regroup. It is committed after a pause, when the caret leaves the
    cell, before any other edit, and by the window's registry before every command.
    """

    def __init__(self, loop: EventLoop, document: Document, path: Path | None, autosave: Autosave) -> None:
        self.history = History(document)
        self.path = path
        self.stamp = storage.stamp_of(path) if path else None  # of the file that the work started from
        self.folder, self.name = _folder_and_name(document, path)
        self.sources: list[Path] = []  # the subtitle files that were opened
        self.export_folder: Path | None = None
        self.unsaved = False
        self.rules: dict[str, Rules] = {}  # by language
        self.rules_problem = ""
        self._load_rules()
        self._autosave = autosave
        self._announced = document
        self._typing_pause = loop.timer(self.commit_typing)
        self._queue_updater = QueueUpdater(loop, document, self.rules)

        self.changed = Signal[()]()  # the document or the rules, even by a key
        self.settled = Signal[()]()  # something was changed or saved, and no typing is pending
        self.queue_changed = self._queue_updater.changed

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def is_typing(self) -> bool:
        """Whether typing is pending."""
        return self.history.in_gesture

    @property
    def can_undo(self) -> bool:
        return bool(self.history.done) or self.is_typing

    @property
    def can_redo(self) -> bool:
        return bool(self.history.undone)

    @property
    def media(self) -> Path | None:
        """The recording, if the project has one and it can be reached."""
        path = Path(self.document.settings.media or "")
        return path if is_reachable_file(path) else None

    @property
    def most_private_source(self) -> Path:
        """The file that limits who may read what is saved or exported."""
        return most_private([*self.sources, self.path or Path(), Path(self.document.settings.media or "")])

    @property
    def queue(self) -> ReviewQueue:
        """The review queue, which may not have the latest changes yet."""
        return self._queue_updater.queue

    def current_queue(self) -> ReviewQueue:
        """Return the review queue with no change left out of it."""
        self.commit_typing()
        self._queue_updater.catch_up()
        return self.queue

    def committed_document(self) -> Document:
        """Return the document with no typing pending, for work that no command has just started."""
        self.commit_typing()
        return self.document

    def commit_typing(self) -> None:
        if self.is_typing:
            self.history.finish()
            self._announce()

    def edit(self, title: str, make: Edit, place: Place | None = None, gesture: Hashable = None) -> None:
        """Make a person's edit. Undo returns to `place`. Edits with the same `gesture` are typing.

        Raise TalkcueError if it would change a template's locked text.
        """

        def edit_within_lock(document: Document) -> Patch:
            return unless_source_locked(document, make(document))

        try:
            self.history.edit(title, edit_within_lock, place, gesture)
        finally:
            self._announce()
        if gesture is not None:
            self._typing_pause.start(_TYPING_PAUSE_MS)

    def tick(self, title: str, make: Edit, place: Place | None = None) -> None:
        """Make an edit that only marks words as checked while the person listens."""
        self.history.tick(title, make, place)
        self._announce()

    def receive(self, patch: Patch, *, needs_saving: bool = True) -> bool:
        """Apply a worker's patch, unless it is stale. Return whether it was applied.

        A result that can be had again at once is no reason to ask the person to save.
        """
        applied = self.history.receive(patch)
        self._announce(by_worker=True, needs_saving=needs_saving)
        return applied

    def receive_as_step(self, title: str, patch: Patch, place: Place | None = None) -> bool:
        """Do as `receive` with a patch that the person asked for, and so can undo."""
        applied = self.history.receive_as_step(title, unless_source_locked(self.document, patch), place)
        self._announce()
        return applied

    def undo(self) -> UndoStep | None:
        step = self.history.undo()
        self._announce()
        return step

    def redo(self) -> UndoStep | None:
        step = self.history.redo()
        self._announce()
        return step

    def added_cue(self) -> Cue | None:
        """Return the cue that the last step made, if it made one."""
        return self.history.added_cue()

    def rename(self, name: str, folder: Path | None = None) -> None:
        """Name a project that has no file yet, and perhaps say where Save should suggest putting it."""
        self.name, self.folder = name, folder or self.folder
        self._announce()

    def _mark_unsaved(self) -> None:
        self.unsaved = True
        self._autosave.changed(self.document, self.path, self.stamp)

    def mark_recovered(self, stamp: storage.Stamp) -> None:
        """Note that the document is unsaved work, which started from the file that had this stamp."""
        self.stamp = stamp
        self._mark_unsaved()
        self._announce()

    def mark_saved(self, document: Document, path: Path, stamp: storage.Stamp) -> None:
        """Note that `document` is in the file. What changed while it was being written is still unsaved."""
        self.path, self.stamp = path, stamp
        self.folder, self.name = path.parent, path.stem
        if document is self.document:
            self.unsaved = False
            self._autosave.clear()
        else:
            self._mark_unsaved()
        self._announce()

    def reload_rules(self) -> None:
        """Read the rules again, after their profile was edited."""
        self._load_rules()
        self._queue_updater.follow_rules(self.rules)
        self.changed.emit()

    def close(self) -> None:
        self.commit_typing()
        self._typing_pause.stop()
        self._queue_updater.stop()

    def _load_rules(self) -> None:
        profile, languages = self.document.settings.profile, self.document.languages
        self.rules = {language: project_rules(self.document, language) for language in languages}
        self.rules_problem = ""
        try:
            for language in languages:
                rules_for(profile, language)
        except TalkcueError as error:  # such as a profile that only a colleague has
            self.rules_problem = _("{cause} The default rules apply meanwhile.").format(cause=error)

    def _announce(self, *, by_worker: bool = False, needs_saving: bool = True) -> None:
        before, self._announced = self._announced, self.document
        if self.document is not before:
            has_other_shots = self.document.shot_changes is not before.shot_changes
            if self.document.settings is not before.settings or has_other_shots:
                self._load_rules()
            if needs_saving:
                self._mark_unsaved()
            self._queue_updater.follow(self.document, self.rules, by_worker=by_worker)
            self.changed.emit()
        if not self.is_typing:
            self.settled.emit()


def _folder_and_name(document: Document, path: Path | None) -> tuple[Path, str]:
    """Return where the project is, or where Save will suggest putting it, and its name with no suffix."""
    namesake = path or Path(document.settings.media or Path.home() / _("Untitled"))
    is_in_installation = namesake.parent == sample_talk().parent
    return (Path.home() if is_in_installation else namesake.parent), namesake.stem
