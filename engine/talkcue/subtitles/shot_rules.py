"""Where a cue may start and end near a shot change.

A cue that comes or goes just beside a cut is seen to flicker. So it starts on the cut, or ends the least gap
before it, or else keeps that edge `Rules.shot_ms` away.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from talkcue.subtitles.rules import Rules

_TOLERANCE_MS = 20  # under half a frame at 24 a second, for a project that is not timed in frames


def shot_changes_between(shot_changes_ms: Sequence[int], start_ms: int, end_ms: int) -> Sequence[int]:
    """Return those of some shot changes, which are in order, that lie in [start_ms, end_ms]."""
    return shot_changes_ms[bisect_left(shot_changes_ms, start_ms) : bisect_right(shot_changes_ms, end_ms)]


def edge_on(shot_change_ms: int, rules: Rules, *, is_end: bool) -> int:
    """Return where a cue's start or end lies when it is timed to this shot change."""
    edge_ms = shot_change_ms - rules.gap_ms if is_end else shot_change_ms
    return max(0, rules.frame_rate.snap(edge_ms) if rules.frame_rate else edge_ms)


def shot_margins_ms(rules: Rules) -> tuple[int, int]:
    """Return how far an edge may be from its place at a shot change, and the furthest that is too near."""
    tolerance_ms = rules.frame_rate.ms_of(1) // 2 if rules.frame_rate else _TOLERANCE_MS
    return tolerance_ms, rules.shot_ms - tolerance_ms - 1


def shot_change_too_near(edge_ms: int, rules: Rules, *, is_end: bool) -> int | None:
    """Return the nearest shot change if a cue's start or end is too near it, and is timed to none."""
    if not (rules.shot_ms and rules.shot_changes_ms):
        return None
    tolerance_ms, reach_ms = shot_margins_ms(rules)
    near = shot_changes_between(rules.shot_changes_ms, edge_ms - reach_ms, edge_ms + reach_ms)
    if any(abs(edge_ms - edge_on(ms, rules, is_end=is_end)) <= tolerance_ms for ms in near):
        return None
    return min(near, key=lambda ms: abs(ms - edge_ms), default=None)
