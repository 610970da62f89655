"""Turns `--video` into what the rules need to know of it."""

from dataclasses import replace
from pathlib import Path

from talkcue.document.model import Document
from talkcue.subtitles.rules import project_rules
from talkcue_app.cli.console import console_job


def with_video(document: Document, video: Path) -> Document:
    """Return the document with the video's frame rate, unless it has one, and with its shot changes.

    No cue moves. The video is decoded only if the profile has a rule about shot changes.
    """
    from talkcue.media.shots.detection import require_clock, shot_changes_of  # PyAV is slow to import

    clock, settings, shots = require_clock(video), document.settings, document.shot_changes
    if not (settings.frame_rate or clock.is_variable):
        settings = replace(settings, frame_rate=clock.rate)
    if any(project_rules(document, language).shot_ms for language in document.languages):
        shots = replace(shots, detected_ms=shot_changes_of(video, console_job()))
    return document.updated({settings.id: settings, shots.id: shots})
