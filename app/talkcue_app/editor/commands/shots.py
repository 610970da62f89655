"""The Timing menu's commands for shot changes."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from talkcue.editing import shot_changes
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.playback import PlaybackControl
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.state.shot_finder import ShotFinder
from talkcue_app.ui.registry import Commands

commands: Commands["ShotsMenu"] = Commands(f"{_('&Timing')}/{_('S&hot changes')}")
_PLAYHEAD_ERROR_MS = 15  # a player may report a time a little off the one that it was sent to


@dataclass(frozen=True)
class ShotsMenu:
    messages: Messages
    session: ProjectSession
    selection: Selection
    playback: PlaybackControl
    finder: ShotFinder

    def _can_find(self) -> bool:
        is_done = self.session.document.shot_changes.recording is not None
        return self.playback.has_video and not (is_done or self.finder.busy)

    @commands.add("shots.previous", _("Previous shot change"), "Alt+Shift+PgUp")
    def go_to_previous(self) -> None:
        times_ms = self.session.document.shot_changes.times_ms
        earlier = times_ms[: bisect_left(times_ms, self.playback.position_ms - _PLAYHEAD_ERROR_MS)]
        if not earlier:
            raise TalkcueError(_("There is no earlier shot change."))
        self.playback.seek(earlier[-1])

    @commands.add("shots.next", _("Next shot change"), "Alt+Shift+PgDown")
    def go_to_next(self) -> None:
        times_ms = self.session.document.shot_changes.times_ms
        later = times_ms[bisect_right(times_ms, self.playback.position_ms + _PLAYHEAD_ERROR_MS) :]
        if not later:
            raise TalkcueError(_("There is no later shot change."))
        self.playback.seek(later[0])

    @commands.add(
        "shots.snap_start", _("Snap the start to a shot change"), "Ctrl+Shift+F11", starts_group=True
    )
    def snap_start(self) -> None:
        self._snap(is_end=False)

    @commands.add("shots.snap_end", _("Snap the end to a shot change"), "Ctrl+Shift+F12")
    def snap_end(self) -> None:
        self._snap(is_end=True)

    @commands.add(
        "shots.toggle", _("Add or remove a shot change at the playhead"), "Ctrl+Shift+K", starts_group=True
    )
    def toggle(self) -> None:
        at_ms = self.playback.position_ms
        known_ms = shot_changes.shot_change_at(self.session.document, at_ms)
        if known_ms is None:
            if clock := self.playback.video_clock():
                at_ms = clock.rate.ms_of(clock.rate.frame_at(at_ms))
            self.selection.edit(
                _("Add shot change"), lambda document: shot_changes.add_shot_change(document, at_ms)
            )
            self.messages.tell(_("A shot change was added."))
        else:
            self.selection.edit(
                _("Remove shot change"), lambda document: shot_changes.remove_shot_change(document, known_ms)
            )
            self.messages.tell(_("The shot change was removed."))

    @commands.add("shots.find", _("Find the shot changes"), enabled=_can_find)
    def find(self) -> None:
        self.finder.start()

    def _snap(self, *, is_end: bool) -> None:
        rules = self.session.rules[self.selection.language]
        self.selection.edit_cue(
            _("Snap to shot change"),
            lambda document, cue: shot_changes.snap_to_shot_change(document, cue, rules, is_end=is_end),
        )
