"""The commands that change the whole file at once, in the Edit, Cue and Timing menus."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from talkcue.editing.timing import refuse_if_locked
from talkcue.frame_rate import FrameRate
from talkcue.i18n import _
from talkcue_app.editor.dialogs.preview import PreviewDialog
from talkcue_app.editor.dialogs.whole_file import (
    ConvertRateDialog,
    FixDialog,
    RecutDialog,
    ReplaceDialog,
    SyncDialog,
)
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.playback import PlaybackControl
from talkcue_app.editor.state.reviewer import Reviewer
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.state.shot_finder import ShotFinder
from talkcue_app.editor.views.find_bar import FindBar
from talkcue_app.ui.registry import Commands

edit_commands: Commands["WholeFileMenu"] = Commands(_("&Edit"))
cue_commands: Commands["WholeFileMenu"] = Commands(_("&Cue"))
timing_commands: Commands["WholeFileMenu"] = Commands(_("&Timing"))


@dataclass(frozen=True)
class WholeFileMenu:
    parent: QWidget
    messages: Messages
    session: ProjectSession
    selection: Selection
    playback: PlaybackControl
    reviewer: Reviewer
    shot_finder: ShotFinder
    find_bar: FindBar

    @edit_commands.add("edit.replace_all", _("Replace all"), "Ctrl+Shift+H", starts_group=True)
    def replace_all(self) -> None:
        """Do what the find bar says. What a regular expression would do is shown first."""
        query, replacement = self.find_bar.query(), self.find_bar.replacement.text()
        if not (self.find_bar.is_replacing and query.text):
            self.find_bar.open(replacing=True)
        elif query.is_regex:
            self._run(ReplaceDialog(self.parent, self.session, self.selection, query, replacement))
        else:
            self.find_bar.replace_all()

    @cue_commands.add("whole.fix", _("Fix breaches in the whole file…"), "Ctrl+Shift+X", starts_group=True)
    def fix(self) -> None:
        self._run(FixDialog(self.parent, self.session, self.selection, self._steady_rate()), minds_shots=True)

    @cue_commands.add("whole.recut", _("Cut the whole file again…"))
    def recut(self) -> None:
        refuse_if_locked(self.session.document)
        dialog = RecutDialog(self.parent, self.session, self.selection, self._steady_rate())
        self._run(dialog, minds_shots=True)

    @timing_commands.add("whole.sync", _("Synchronise at two points…"), starts_group=True)
    def sync(self) -> None:
        refuse_if_locked(self.session.document)
        playhead_ms = self.playback.position_ms if self.session.media else None
        self._run(SyncDialog(self.parent, self.session, self.selection, playhead_ms))

    @timing_commands.add("whole.convert_rate", _("Convert to another frame rate…"))
    def convert_rate(self) -> None:
        refuse_if_locked(self.session.document)
        clock = self.playback.video_clock()
        self._run(ConvertRateDialog(self.parent, self.session, self.selection, clock.rate if clock else None))

    def _steady_rate(self) -> FrameRate | None:
        clock = self.playback.video_clock()
        return clock.rate if clock and not clock.is_variable else None

    def _run(self, dialog: PreviewDialog, *, minds_shots: bool = False) -> None:
        if minds_shots and self.shot_finder.busy:
            dialog.note(_("Shot changes are still being found. Cues are timed to them only once they are."))
        if dialog.run():
            self.reviewer.leave()
            self.messages.tell(dialog.summary.text())
