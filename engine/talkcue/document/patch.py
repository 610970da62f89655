"""Changes to a document. People and workers both make patches, and one thread applies them."""

from collections.abc import Iterable
from dataclasses import dataclass
from types import MappingProxyType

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
        items = dict(document.items)
        for change in self.changes:
            if change.after is None:
                items.pop(change.id, None)
            else:
                items[change.id] = change.after
        return Document(MappingProxyType(items))
