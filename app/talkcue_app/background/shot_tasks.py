"""The function with which the editor has shot changes detected in the engine's process."""

from collections.abc import Iterator
from pathlib import Path

from talkcue.document.shot_changes import ShotChanges
from talkcue.files.fingerprint import Fingerprint
from talkcue.job import Job
from talkcue.pipeline import Engine


def shot_changes(engine: Engine, job: Job, path: Path, known: Fingerprint | None) -> Iterator[ShotChanges]:
    """Yield the recording's shot changes, unless it is the `known` one. Sound alone has none."""
    from talkcue.media.shots.detection import shot_changes_of  # PyAV stays out of the window's process
    from talkcue.media.video_clock import read_video_clock

    try:
        recording = Fingerprint.of(path)
    except OSError:
        return  # the player and the waveform report that
    if recording == known:
        return
    if known:  # they are another video's
        yield ShotChanges()
    if read_video_clock(path):
        yield ShotChanges(shot_changes_of(path, job), recording)
