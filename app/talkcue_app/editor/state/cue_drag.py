"""Dragging a cue, or one of its edges, along the waveform."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from talkcue.document.model import Cue, Document
from talkcue.editing.timing import SHORTEST_MS, snap_points
from talkcue.subtitles.rules import Rules
from talkcue.subtitles.shot_rules import edge_on, shot_changes_between

_SNAP_SEARCH_MS = 10_000  # on either side of the edge


class Grip(Enum):
    """The part of a cue that is held."""

    START = auto()
    END = auto()
    WHOLE = auto()


@dataclass(frozen=True, slots=True)
class CueDrag:
    """The document is not changed until the drag ends. Meanwhile `preview` is what the cue would become."""

    cue: Cue
    grip: Grip
    grabbed_ms: int
    preview: Cue

    @classmethod
    def begin(cls, cue: Cue, grip: Grip, at_ms: int) -> Self:
        return cls(cue, grip, at_ms, cue)

    @property
    def has_moved(self) -> bool:
        return (self.preview.start_ms, self.preview.end_ms) != (self.cue.start_ms, self.cue.end_ms)

    def edge_for(self, pointer_ms: int) -> int:
        """Return where the pointer puts the edge that is held. A whole cue is held by its start."""
        edge_ms = self.cue.end_ms if self.grip is Grip.END else self.cue.start_ms
        return edge_ms + pointer_ms - self.grabbed_ms

    def snap(self, document: Document, edge_ms: int, *, reach_ms: int, rules: Rules) -> int:
        """Return the nearest word boundary or place a gap from the next cue, if one is within reach.

        A shot change that is within reach comes before those.
        """
        is_end, gap_ms = self.grip is Grip.END, rules.gap_ms
        shots = shot_changes_between(rules.shot_changes_ms, edge_ms - reach_ms, edge_ms + reach_ms + gap_ms)
        if shots:
            return min((edge_on(ms, rules, is_end=is_end) for ms in shots), key=lambda ms: abs(ms - edge_ms))
        starts, ends = snap_points(document, edge_ms - _SNAP_SEARCH_MS, edge_ms + _SNAP_SEARCH_MS)
        if is_end:
            later = document.neighbour(self.cue, 1)
            points = [*ends, later.start_ms - gap_ms] if later else ends
        else:
            earlier = document.neighbour(self.cue, -1)
            points = [*starts, earlier.end_ms + gap_ms] if earlier else starts
        near = (point for point in points if abs(point - edge_ms) <= reach_ms)
        return min(near, key=lambda point: abs(point - edge_ms), default=edge_ms)

    def with_edge_at(self, edge_ms: int) -> Self:
        """Return the drag moved as far towards there as leaves a valid cue."""
        start_ms, end_ms = self.cue.start_ms, self.cue.end_ms
        match self.grip:
            case Grip.START:
                start_ms = max(min(edge_ms, end_ms - SHORTEST_MS), 0)
            case Grip.END:
                end_ms = max(edge_ms, start_ms + SHORTEST_MS)
            case Grip.WHOLE:
                duration_ms = end_ms - start_ms
                start_ms = max(edge_ms, 0)
                end_ms = start_ms + duration_ms
        return replace(self, preview=replace(self.cue, start_ms=start_ms, end_ms=end_ms))


def grab_cue(
    document: Document, language: str, at_ms: int, *, reach_ms: int, edges_only: bool
) -> CueDrag | None:
    """Return a drag of the edge that is within reach or, unless `edges_only`, of the cue at that time."""
    near = document.cues_between(language, at_ms - reach_ms, at_ms + reach_ms)
    under_pointer = [cue for cue in near if cue.start_ms <= at_ms < cue.end_ms]
    for cue in (*under_pointer, *near):
        if abs(cue.end_ms - at_ms) <= reach_ms:
            return CueDrag.begin(cue, Grip.END, at_ms)
        if abs(cue.start_ms - at_ms) <= reach_ms:
            return CueDrag.begin(cue, Grip.START, at_ms)
        if not edges_only:
            return CueDrag.begin(cue, Grip.WHOLE, at_ms)
    return None
