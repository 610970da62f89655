"""A person's corrections to the shot changes, and timing a cue to one."""

from dataclasses import replace

from talkcue.document.model import Cue, Document
from talkcue.document.patch import Patch
from talkcue.editing.timing import SHORTEST_MS, retime
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.subtitles.rules import Rules
from talkcue.subtitles.shot_rules import edge_on, shot_changes_between

_SAME_PLACE_MS = 100  # a shot change this near to where a person points is the one that they mean
_SNAP_REACH_MS = 2000


def shot_change_at(document: Document, at_ms: int) -> int | None:
    """Return the shot change that is at this time or next to it, if there is one."""
    near = shot_changes_between(
        document.shot_changes.times_ms, at_ms - _SAME_PLACE_MS, at_ms + _SAME_PLACE_MS
    )
    return min(near, key=lambda ms: abs(ms - at_ms), default=None)


def add_shot_change(document: Document, at_ms: int) -> Patch:
    shots = document.shot_changes
    return Patch.of(document, [replace(shots, added_ms=(*shots.added_ms, at_ms))])


def remove_shot_change(document: Document, at_ms: int) -> Patch:
    """Remove the shot change at exactly this time. It stays away if it is detected again."""
    shots = document.shot_changes
    added_ms = tuple(ms for ms in shots.added_ms if ms != at_ms)
    return Patch.of(document, [replace(shots, added_ms=added_ms, removed_ms=(*shots.removed_ms, at_ms))])


def snap_to_shot_change(document: Document, cue: Cue, rules: Rules, *, is_end: bool) -> Patch:
    """Time the cue's start or end to the nearest shot change that leaves the cue some time."""
    edge_ms = cue.end_ms if is_end else cue.start_ms
    near = shot_changes_between(rules.shot_changes_ms, edge_ms - _SNAP_REACH_MS, edge_ms + _SNAP_REACH_MS)
    edges = sorted((edge_on(ms, rules, is_end=is_end) for ms in near), key=lambda ms: abs(ms - edge_ms))
    for ms in edges:
        start_ms, end_ms = (cue.start_ms, ms) if is_end else (ms, cue.end_ms)
        if end_ms - start_ms >= SHORTEST_MS:
            return retime(document, cue, start_ms, end_ms)
    raise TalkcueError(_("There is no shot change within two seconds of that edge."))
