"""What the editor asks of the application's other windows. The launcher provides it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.plan import Ranking


class OtherWindows(Protocol):
    """Opens the batch, live, learning and model windows, or brings them forward."""

    @property
    def is_live_open(self) -> bool:
        """Whether the live window is open, and so may yet hand a talk to the editor."""

    def show_batch(self) -> None: ...

    def add_to_batch(self, paths: Sequence[Path]) -> None:
        """Ask what is wanted of the recordings in these files and folders, and start on them."""

    def show_live(self, *, captions: bool) -> None:
        """Show the live window. Without `captions`, a new one is set only to record."""

    def show_learning(self) -> None: ...

    def show_models(self) -> None: ...

    def download_models(self, rankings: Iterable[Ranking]) -> None:
        """Have the model manager download a model of each ranking, whichever project is open meanwhile."""

    def free_originals(self, entries: Sequence[CatalogueEntry]) -> None:
        """Have the model manager remove the originals of prepared models."""

    def may_quit(self) -> bool:
        """Return whether the application may end. The person is asked if a batch or learning is going on."""

    def close(self) -> None:
        """Stop the batch, learning and the model manager's work, and end the engine's process."""
