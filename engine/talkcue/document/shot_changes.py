"""A video's shot changes, as a project stores them."""

from dataclasses import dataclass

from talkcue.document.ids import SHOT_CHANGES_ID
from talkcue.files.fingerprint import Fingerprint


@dataclass(frozen=True, slots=True)
class ShotChanges:
    """Where the video cuts, as the time of each new shot's first frame.

    A person's corrections are kept apart from what was detected, so that detecting again leaves them alone.
    """

    detected_ms: tuple[int, ...] = ()
    recording: Fingerprint | None = None  # in which they were detected; None until they have been
    added_ms: tuple[int, ...] = ()
    removed_ms: tuple[int, ...] = ()
    id: int = SHOT_CHANGES_ID

    @property
    def times_ms(self) -> tuple[int, ...]:
        """Those that count, in order."""
        return tuple(sorted(set(self.detected_ms).difference(self.removed_ms).union(self.added_ms)))
