"""The ids of a project's words, sentences and items."""

import itertools
import time

SETTINGS_ID = 0  # every document has one `Settings`
RECOGNISED_ID = 1  # and one `Recognised`
SHOT_CHANGES_ID = -1  # and at most one `ShotChanges`

# Counting up from the clock in microseconds keeps ids unique between runs and threads, and keeps
# cues with equal times in the order in which they were made.
_ids = itertools.count(2 * (time.time_ns() // 1000), 2)


def new_id() -> int:
    """Return an id for a word, a sentence or an item that no other has."""
    return next(_ids)


def use_odd_ids() -> None:
    """Make odd ids from now on, so that a worker's process never makes the same id as the window's."""
    global _ids
    _ids = itertools.count(new_id() + 1, 2)
