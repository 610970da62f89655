"""The Play menu."""

from dataclasses import dataclass

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue_app.editor.state.playback import SPEEDS, PlaybackControl
from talkcue_app.editor.state.selection import Selection
from talkcue_app.ui.registry import Commands

commands: Commands["PlayMenu"] = Commands(_("&Play"))


@dataclass(frozen=True)
class PlayMenu:
    selection: Selection
    playback: PlaybackControl

    def _can_play(self) -> bool:
        return self.playback.has_media

    def _is_looping(self) -> bool:
        return self.playback.looping

    @commands.add("play.toggle", _("Play or pause"), "Ctrl+Space", icon="play", enabled=_can_play)
    def play_or_pause(self) -> None:
        if self.playback.playing:
            self.playback.pause()
        else:
            self.playback.play()

    @commands.add("play.cue", _("Play this cue"), "F5", icon="play_cue", enabled=_can_play)
    def play_cue(self) -> None:
        if cell := self.selection.cell:
            self.playback.play((cell.start_ms, cell.end_ms))

    @commands.add(
        "play.loop", _("Loop this cue"), "Shift+F5", icon="loop", enabled=_can_play, checked=_is_looping
    )
    def toggle_loop(self) -> None:
        self.playback.looping = not self.playback.looping
        if self.playback.looping:
            self.play_cue()

    @commands.add("play.frame_back", _("Back one frame"), "Alt+,", starts_group=True)
    def step_back(self) -> None:
        self._step(-1)

    @commands.add("play.frame_forward", _("Forward one frame"), "Alt+.")
    def step_forward(self) -> None:
        self._step(1)

    @commands.add("play.back", _("Back 0.5 s"), "Alt+Left")
    def skip_back(self) -> None:
        self._skip(-500)

    @commands.add("play.forward", _("Forward 0.5 s"), "Alt+Right")
    def skip_forward(self) -> None:
        self._skip(500)

    @commands.add("play.far_back", _("Back 5 s"), "Alt+Shift+Left")
    def skip_far_back(self) -> None:
        self._skip(-5000)

    @commands.add("play.far_forward", _("Forward 5 s"), "Alt+Shift+Right")
    def skip_far_forward(self) -> None:
        self._skip(5000)

    @commands.add("play.slower", _("Slower"), "Shift+F6", enabled=_can_play, starts_group=True)
    def slow_down(self) -> None:
        self._change_speed(-1)

    @commands.add("play.faster", _("Faster"), "F6", enabled=_can_play)
    def speed_up(self) -> None:
        self._change_speed(1)

    def _step(self, frames: int) -> None:
        """Step by the project's frames or, unless it is timed in frames, by the video's."""
        rate = self.playback.frame_rate
        if rate is None:
            clock = self.playback.video_clock()
            if clock is None:
                raise TalkcueError(_("There is no picture to step through: choose Timing, Frame rate first."))
            rate = clock.rate
        self.playback.pause()
        self.playback.seek(rate.ms_of(rate.frame_at(self.playback.position_ms) + frames), dragging=True)

    def _skip(self, by_ms: int) -> None:
        self.playback.seek(self.playback.position_ms + by_ms)

    def _change_speed(self, steps: int) -> None:
        index = SPEEDS.index(self.playback.speed) + steps
        if 0 <= index < len(SPEEDS):
            self.playback.set_speed(SPEEDS[index])
