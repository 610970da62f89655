"""Asks which of a video's subtitle tracks to read, and reads it without stalling the window."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from talkcue.i18n import _
from talkcue.subtitles.reading import read_subtitle_file
from talkcue_app.editor.project.encodings import DecodedSubtitles
from talkcue_app.editor.project.reading import is_long, read_behind_dialog
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import combo_box


def read_video_track(parent: QWidget, path: Path) -> DecodedSubtitles | None:
    """Return the track, or None if the person cancels. Raises TalkcueError if none can be read."""
    number = _choose_track(parent, path)
    if number is None:
        return None
    notices: list[str] = []
    read = partial(read_subtitle_file, path, on_notice=notices.append, track=number)
    # A track lies all through the video, so the whole file is read.
    subtitles = read_behind_dialog(parent, path.name, read) if is_long(path) else read()
    return DecodedSubtitles(path, subtitles.language, subtitles, tuple(notices)) if subtitles else None


def _choose_track(parent: QWidget, path: Path) -> int | None:
    from talkcue.media.subtitle_tracks import subtitle_tracks  # loads PyAV
    from talkcue.subtitles.video_tracks import text_tracks

    readable, tracks = text_tracks(path), subtitle_tracks(path)
    if len(tracks) == 1:
        return readable[0].number
    options = [(str(track), track.number) for track in tracks if track.is_text]
    choice = combo_box(_("Subtitle track"), options, readable[0].number)
    dialog = FormDialog(parent, _("Choose a subtitle track"), _("Open"), path.name)
    dialog.add(_("Subtitle &track"), choice)
    if others := "; ".join(str(track) for track in tracks if not track.is_text):
        dialog.note(_("These tracks hold no text that Talkcue can read: {tracks}.").format(tracks=others))
    return choice.currentData() if dialog.run() else None
