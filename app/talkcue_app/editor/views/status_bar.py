"""The status bar: passing remarks, the work in progress, and where the caret is."""

from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar

from talkcue.i18n import _, ngettext, number
from talkcue.job import Progress
from talkcue_app.background.progress_text import progress_text
from talkcue_app.editor.state.background_work import BackgroundWork
from talkcue_app.editor.state.messages import BRIEF_MS, Messages
from talkcue_app.editor.state.open_project import OpenProject
from talkcue_app.editor.state.playback import PlaybackControl
from talkcue_app.editor.state.selection import Selection
from talkcue_app.fields.project import profile_title
from talkcue_app.ui.registry import Registry
from talkcue_app.ui.widgets import button, configured, label, without_keyboard


class StatusBar(QStatusBar):
    def __init__(self, messages: Messages, registry: Registry) -> None:
        super().__init__(sizeGripEnabled=False)
        self.stage = label()
        self._progress = configured(
            QProgressBar(), textVisible=False, accessibleName=_("Progress"), maximumWidth=160
        )
        self.cancel_button = _small_button(_("Cancel"), registry, "file.cancel")
        self.resume_button = _small_button(_("Resume"), registry, "file.resume")
        self._summary = label(tone="muted")
        self._summary.setContentsMargins(12, 2, 8, 2)
        for widget in (self.stage, self._progress, self.cancel_button, self.resume_button, self._summary):
            self.addPermanentWidget(widget)
        messages.told.connect(lambda text: self.showMessage(text, BRIEF_MS))

    def show_project(self, project: OpenProject | None) -> None:
        if project is None:
            self._show_work(None, can_resume=False)
            self._summary.clear()
        else:
            background = project.background
            status = project.status()
            self._show_work(status, can_resume=status is None and background.can_resume)
            parts = (*_summary(project.selection, background), *_video_start(project.playback))
            self._summary.setText("   ·   ".join(parts))

    def _show_work(self, status: Progress | None, *, can_resume: bool) -> None:
        if status is None:
            self.stage.setText(_("Not finished") if can_resume else "")
        else:
            self.stage.setText(progress_text(status))
        self._progress.setValue(round(100 * status.fraction) if status and status.fraction else 0)
        self._progress.setVisible(status is not None)
        self.cancel_button.setVisible(status is not None)
        self.resume_button.setVisible(can_resume)


def _small_button(title: str, registry: Registry, command: str) -> QPushButton:
    result = button(title, registry[command].trigger)
    result.setStyleSheet("padding: 0 10px")
    without_keyboard(result)
    return result


def _video_start(playback: PlaybackControl) -> list[str]:
    """Return the video's own first time code, if it has one and the project is timed in frames."""
    clock = playback.video_clock() if playback.frame_rate and playback.has_video else None
    return [_("Video starts at {timecode}").format(timecode=clock.start)] if clock and clock.start else []


def _summary(selection: Selection, background: BackgroundWork) -> list[str]:
    """Return which cue is current, whose rules apply, and what translates or is locked."""
    document, cue = selection.grid.document, selection.cue
    count = len(document.cues(selection.language))
    if cue:
        place = _("Cue {number} of {count}").format(
            number=number(document.index(cue) + 1), count=number(count)
        )
    else:
        place = ngettext("{count} cue", "{count} cues", count).format(count=number(count))
    source_count = len(document.cues(document.settings.language))
    if document.settings.template and count < source_count:
        progress = _("{count} of the template's {total} cues translated")
        place = progress.format(count=number(count), total=number(source_count))
    parts = [place, _("{profile} rules").format(profile=profile_title(document.settings.profile))]
    if document.settings.client:
        parts.append(document.settings.client)
    if document.settings.template:
        parts.append(_("Template locked"))
    if selection.target and not document.settings.allows_machine_translation(selection.target):
        parts.append(_("No machine translation"))
    elif background.server:
        parts.append(background.server.title)
    return parts
