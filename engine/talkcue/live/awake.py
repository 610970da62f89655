"""Keeps the computer and its screens on through a talk."""

from contextlib import AbstractContextManager

from wakepy import keep


def kept_awake() -> AbstractContextManager[object]:
    """Where no desktop offers this, as on a server, there is seldom anything to keep awake."""
    return keep.presenting(on_fail="pass")
