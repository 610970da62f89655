"""The current document, and the steps by which a person can take their own edits back."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from talkcue.document.ids import new_id
from talkcue.document.model import UNDETECTED, Cue, Document, Translation
from talkcue.document.patch import Patch
from talkcue.editing.consequences.sentences import regroup_sentences, remove_orphans
from talkcue.editing.consequences.sign_layers import copy_to_layers
from talkcue.editing.consequences.typed_sentences import share_typed_words
from talkcue.editing.recognition.spoken_language import set_spoken_language
from talkcue.editing.undo import undo_patch
from talkcue.subtitles.frame_timing import snap_to_frames

Edit = Callable[[Document], Patch]


@dataclass(frozen=True, slots=True)
class UndoStep:
    """One gesture. `place` is whatever the caller wants back with it, such as the selection."""

    title: str
    patch: Patch
    place: object = None
    id: int = field(default_factory=new_id)  # stays the same through undo and redo


class History:
    """Holds the current document, with the steps that can be undone and redone.

    Use it from one thread. Workers' patches change the document but are no part of a step, unless the person
    asked for them.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self.done: list[UndoStep] = []
        self.undone: list[UndoStep] = []
        self._gesture: Hashable = None
        self._open_step: UndoStep | None = None
        self._tick_step_id: int | None = None  # the step that `tick` adds to

    @property
    def in_gesture(self) -> bool:
        """Whether a step is still open to more edits, as it is during typing or dragging."""
        return self._open_step is not None

    def added_cue(self) -> Cue | None:
        """Return the cue that the last step made, if it made one."""
        made = (change.after for change in self.done[-1].patch.changes if change.before is None)
        return next((item for item in made if isinstance(item, Cue)), None)

    def is_doing(self, gesture: Hashable) -> bool:
        """Return whether the open step belongs to this gesture."""
        return self.in_gesture and gesture == self._gesture

    def receive(self, patch: Patch) -> bool:
        """Apply a worker's patch, unless it is stale. Return whether it was applied."""
        if patch.is_stale(self.document):
            return False
        self._apply(patch)
        return True

    def receive_as_step(self, title: str, patch: Patch, place: object = None) -> bool:
        """Apply a worker's patch that the person asked for, and so can undo, unless it is stale."""
        self.finish()
        if patch.is_stale(self.document):
            return False
        self.edit(title, lambda document: Patch(patch.changes), place)
        return True

    def edit(self, title: str, make: Edit, place: object = None, gesture: Hashable = None) -> None:
        """Apply the patch that `make` returns for the document, as a person's edit.

        Consecutive edits with the same `gesture` are one step, which stays open until `finish`.
        """
        if gesture is None or gesture != self._gesture:
            self.finish()
        reset = self._reset_translation_records()
        patch = make(reset.applied_to(self.document) if reset else self.document)
        if not patch:
            return
        patch = self._apply(reset.then(patch))
        step = self._open_step or UndoStep(title, Patch(), place)
        self._open_step, self._gesture = replace(step, patch=step.patch.then(patch)), gesture
        self.undone.clear()
        if gesture is None:
            self.finish()

    def tick(self, title: str, make: Edit, place: object = None) -> None:
        """Apply an edit that only marks words as checked while the person listens.

        Such edits in a row are one step. They leave what can be redone, since the person pressed no key.
        """
        self.finish()
        patch = self._apply(make(self.document))
        if patch:
            continues = bool(self.done) and self.done[-1].id == self._tick_step_id
            step = self.done.pop() if continues else UndoStep(title, Patch(), place)
            self.done.append(replace(step, patch=step.patch.then(patch)))
            self._tick_step_id = step.id

    def finish(self) -> None:
        """End the gesture. Only now do sentences regroup, so that half-typed text disturbs nothing."""
        step, self._open_step = self._open_step, None
        if step and step.patch:
            patch = step.patch
            for consequence in (copy_to_layers, share_typed_words, regroup_sentences, remove_orphans):
                patch = patch.then(self._apply(consequence(self.document, patch)))
            self.done.append(replace(step, patch=patch))

    def undo(self) -> UndoStep | None:
        """Take back the last step and return it, or return None if there is none."""
        return self._reverse_last(self.done, self.undone)

    def redo(self) -> UndoStep | None:
        """Do the last undone step again and return it, or return None if there is none."""
        return self._reverse_last(self.undone, self.done)

    def _reverse_last(self, source: list[UndoStep], target: list[UndoStep]) -> UndoStep | None:
        self.finish()
        if not source:
            return None
        step = source.pop()
        patch = self._apply(undo_patch(self.document, step.patch))
        language = self.document.settings.language
        if language != UNDETECTED:  # the step may be from before it was found
            patch = patch.then(self._apply(set_spoken_language(self.document, language)))
        patch = patch.then(self._apply(remove_orphans(self.document, patch)))
        target.append(replace(step, patch=patch))
        return step

    def _reset_translation_records(self) -> Patch:
        """Return what takes back the open gesture's changes to the records of translations.

        Each key is judged by all that has been typed, so a letter that is rubbed out again answers no flag.
        """
        changes = self._open_step.patch.changes if self._open_step else ()
        to_records = tuple(change for change in changes if isinstance(change.after, Translation))
        return Patch(to_records).inverse(self.document)

    def _apply(self, patch: Patch) -> Patch:
        """Apply the patch, and return it with whatever it took to keep the cues' edges on frames."""
        if not patch:
            return patch
        self.document = patch.applied_to(self.document)
        if snapping := snap_to_frames(self.document, patch):
            self.document = snapping.applied_to(self.document)
            return patch.then(snapping)
        return patch
