"""Changes to a document. People and workers both make patches, and one thread applies them."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace

from talkcue.document.model import Document, Item


@dataclass(frozen=True, slots=True)
class Change:
    """`before` is the revision of the item that the change started from. None means absent."""

    id: int
    before: Item | None
    after: Item | None


@dataclass(frozen=True, slots=True)
class Patch:
    changes: tuple[Change, ...] = ()
    read: tuple[Item, ...] = ()  # items left as they are, on which the changes depend

    @classmethod
    def of(
        cls,
        document: Document | None,
        put: Iterable[Item] = (),
        remove: Iterable[Item] = (),
        read: Iterable[Item] = (),
    ) -> "Patch":
        """Add or replace `put` and delete `remove`. With no document, everything in `put` is new."""
        items = document.items if document else {}
        after: dict[int, Item | None] = {item.id: None for item in remove}
        after.update((item.id, item) for item in put)
        changes = (Change(i, items.get(i), item) for i, item in after.items() if items.get(i) != item)
        return cls(tuple(changes), tuple(read))

    def __bool__(self) -> bool:
        return bool(self.changes)

    def is_stale(self, document: Document) -> bool:
        """Whether anything that this patch started from has changed since."""
        return any(document.items.get(change.id) != change.before for change in self.changes) or any(
            document.items.get(item.id) != item for item in self.read
        )

    def applied_to(self, document: Document) -> Document:
        return document.updated({change.id: change.after for change in self.changes})

    def then(self, later: "Patch") -> "Patch":
        """One patch that does what this one and then `later` do."""
        changes = {change.id: change for change in self.changes}
        for change in later.changes:
            first = changes.get(change.id, change)
            if first is not change and first.after != change.before:
                # Somebody else changed the item in between, and that is no part of either patch.
                first = replace(first, before=_reverted(first, change.before))
            changes[change.id] = Change(change.id, first.before, change.after)
        return Patch(tuple(change for change in changes.values() if change.before != change.after))

    def inverse(self, document: Document) -> "Patch":
        """What takes this patch back in `document`, leaving the fields that others have changed since."""
        now = ((change, document.items.get(change.id)) for change in self.changes)
        changes = (Change(change.id, item, _reverted(change, item)) for change, item in now)
        return Patch(tuple(change for change in changes if change.before != change.after))


def _reverted(change: Change, item: Item | None) -> Item | None:
    before, after = change.before, change.after
    if before is None or after is None or item == after:
        return before
    if item is None:
        return None
    names = [f.name for f in fields(before) if getattr(before, f.name) != getattr(after, f.name)]
    if "start_ms" in names or "end_ms" in names:
        names += ["start_ms", "end_ms"]  # half of each of two spans need not be a span
    return replace(item, **{name: getattr(before, name) for name in names})
