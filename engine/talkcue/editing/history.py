"""The current document, and the steps by which a person can take their own edits back."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from talkcue.document.model import Cue, Document, Translation
from talkcue.document.patch import Patch
from talkcue.editing.settling import orphans, regrouped

Edit = Callable[[Document], Patch]


@dataclass(frozen=True, slots=True)
class Step:
    """One gesture. `place` is whatever the caller wants back with it, such as the selection."""

    title: str
    patch: Patch
    place: object = None


class History:
    """Used from one thread. Workers' patches change the document but are never part of a step."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._gesture: Hashable = None
        self._open: Step | None = None

    @property
    def in_gesture(self) -> bool:
        return self._open is not None

    def added_cue(self) -> Cue | None:
        """The one that the last step made."""
        made = (change.after for change in self.done[-1].patch.changes if change.before is None)
        return next((item for item in made if isinstance(item, Cue)), None)

    def is_doing(self, gesture: Hashable) -> bool:
        return self.in_gesture and gesture == self._gesture

    def receive(self, patch: Patch) -> bool:
        """Apply a worker's patch, unless what it started from has changed."""
        if patch.is_stale(self.document):
            return False
        self.document = patch.applied_to(self.document)
        return True

    def edit(self, title: str, make: Edit, place: object = None, gesture: Hashable = None) -> None:
        """Apply a person's edit. Consecutive edits with the same `gesture` are one step, which stays
        open until `finish`."""
        if gesture is None or gesture != self._gesture:
            self.finish()
        patch = make(self.document)
        if not patch:
            return
        self.document = patch.applied_to(self.document)
        step = self._open or Step(title, Patch(), place)
        self._open, self._gesture = replace(step, patch=step.patch.then(patch)), gesture
        self.undone.clear()
        if gesture is None:
            self.finish()

    def finish(self) -> None:
        """End the gesture. Only now do sentences regroup, so that half-typed text disturbs nothing."""
        step, self._open = self._open, None
        if step and step.patch:
            patch = step.patch
            for consequence in (regrouped, orphans):
                patch = patch.then(self._applied(consequence(self.document, patch)))
            self.done.append(replace(step, patch=patch))

    def undo(self) -> Step | None:
        return self._move(self.done, self.undone)

    def redo(self) -> Step | None:
        return self._move(self.undone, self.done)

    def _move(self, source: list[Step], target: list[Step]) -> Step | None:
        self.finish()
        if not source:
            return None
        step = source.pop()
        overtaken = _retranslated(self.document, step.patch)
        patch = self._applied(step.patch.inverse(self.document))
        records = (self.document.items.get(i) for i in overtaken)
        stale = (replace(r, source_text="") for r in records if isinstance(r, Translation) and not r.edited)
        patch = patch.then(self._applied(Patch.of(self.document, stale)))
        target.append(replace(step, patch=patch.then(self._applied(orphans(self.document, patch)))))
        return step

    def _applied(self, patch: Patch) -> Patch:
        if patch:
            self.document = patch.applied_to(self.document)
        return patch


def _retranslated(document: Document, patch: Patch) -> list[int]:
    """The patch's translations that a worker has since made again. Once the patch is taken back, their
    words are those of neither revision, so they must count as stale."""
    changes = (change for change in patch.changes if isinstance(change.before, Translation))
    return [change.id for change in changes if document.items.get(change.id) != change.after]
