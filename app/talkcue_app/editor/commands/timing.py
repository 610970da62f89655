"""The Timing menu."""

from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget

from talkcue.document.authorship import belongs_to_person
from talkcue.editing import timing
from talkcue.editing.settings import change_settings
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.translate.placement.resegment import cues_off_template, resegment_translations
from talkcue_app.editor.dialogs.frame_rate import FrameRateDialog
from talkcue_app.editor.dialogs.shift import ShiftDialog
from talkcue_app.editor.dialogs.times import CueTimesDialog
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.playback import PlaybackControl
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.ui.registry import Commands
from talkcue_app.ui.widgets import ask_which

commands: Commands["TimingMenu"] = Commands(_("&Timing"))


@dataclass(frozen=True)
class TimingMenu:
    parent: QWidget
    messages: Messages
    session: ProjectSession
    selection: Selection
    playback: PlaybackControl

    def _is_locked(self) -> bool:
        return self.session.document.settings.template

    @commands.add("timing.start", _("Set start at the playhead"), "F11", icon="set_start")
    def set_start(self) -> None:
        at_ms = self.playback.position_ms
        self.selection.edit_cue(_("Set start"), lambda document, cue: timing.set_start(document, cue, at_ms))

    @commands.add("timing.end", _("Set end at the playhead"), "F12", icon="set_end")
    def set_end(self) -> None:
        at_ms = self.playback.position_ms
        self.selection.edit_cue(_("Set end"), lambda document, cue: timing.set_end(document, cue, at_ms))

    @commands.add("timing.end_and_next", _("Set end and go to the next"), "F10")
    def set_end_and_go_on(self) -> None:
        """Go on even if the end is refused, so that the person keeps pace with the playback."""
        try:
            self.set_end()
        except TalkcueError as error:
            self.messages.warn_briefly(str(error))
        self.selection.step(1)

    @commands.add("timing.type", _("Type the times…"), "Ctrl+Shift+T")
    def type_times(self) -> None:
        document, cue = self.session.document, self.selection.require_cue()
        timing.refuse_if_locked(document)
        dialog = CueTimesDialog(self.parent, cue, document.index(cue) + 1, document.settings.frame_rate)
        dialog.commit = lambda: self.selection.edit_cue(
            _("Retime"), lambda document, cue: timing.set_times(document, cue, *dialog.span())
        )
        if dialog.run():
            self._show_edge(is_start=True)

    @commands.add("timing.fit", _("Lengthen for reading"), "Ctrl+D")
    def lengthen(self) -> None:
        rules = self.session.rules[self.selection.language]
        self.selection.edit_cue(
            _("Lengthen"), lambda document, cue: timing.extend_for_reading(document, cue, rules)
        )

    @commands.add("timing.start_earlier", _("Nudge the start earlier"), "Shift+F11", starts_group=True)
    def start_earlier(self) -> None:
        self._nudge(start_steps=-1)

    @commands.add("timing.start_later", _("Nudge the start later"), "Ctrl+F11")
    def start_later(self) -> None:
        self._nudge(start_steps=1)

    @commands.add("timing.end_earlier", _("Nudge the end earlier"), "Shift+F12")
    def end_earlier(self) -> None:
        self._nudge(end_steps=-1)

    @commands.add("timing.end_later", _("Nudge the end later"), "Ctrl+F12")
    def end_later(self) -> None:
        self._nudge(end_steps=1)

    @commands.add("timing.shift", _("Shift…"), "Ctrl+Shift+A")
    def shift(self) -> None:
        timing.refuse_if_locked(self.session.document)
        dialog = ShiftDialog(self.parent, self.selection.require_cues(), self.playback.frame_rate)
        dialog.commit = lambda: self.selection.edit(_("Shift"), dialog.shift)
        dialog.run()

    @commands.add("timing.frame_rate", _("Frame rate…"), starts_group=True)
    def choose_frame_rate(self) -> None:
        dialog = FrameRateDialog(self.parent, self.session.document.settings, self.playback.video_clock())
        dialog.commit = lambda: self.selection.edit(
            _("Frame rate"), lambda document: change_settings(document, dialog.applied_to(document.settings))
        )
        dialog.run()

    @commands.add(
        "timing.lock",
        _("Lock cue count and times as a template"),
        icon="lock",
        checked=_is_locked,
    )
    def toggle_lock(self) -> None:
        """Lock or unlock. On locking, translations move onto the source's cues, unless the person objects."""
        title, is_locking = _("Lock or unlock"), not self._is_locked()
        moves_translations = self._ask_to_move_translations() if is_locking else False
        if moves_translations:
            self.selection.edit(title, lambda document: resegment_translations(document, template=True))
            self.messages.tell(_("Translations now have the source's cues and times."))
        elif moves_translations is not None:
            self.selection.edit(
                title,
                lambda document: change_settings(document, replace(document.settings, template=is_locking)),
            )

    def _nudge(self, *, start_steps: int = 0, end_steps: int = 0) -> None:
        self.selection.edit_cue(
            _("Retime"), lambda document, cue: timing.nudge(document, cue, start_steps, end_steps)
        )
        if self.playback.frame_rate:
            self._show_edge(is_start=bool(start_steps))

    def _show_edge(self, *, is_start: bool) -> None:
        """While paused, show the current cue's first frame, or its last."""
        cue, rate = self.selection.require_cue(), self.playback.frame_rate
        last_ms = rate.step(cue.end_ms, -1) if rate else cue.end_ms - 1
        if not self.playback.playing:
            self.playback.seek(cue.start_ms if is_start else last_ms, dragging=True)

    def _ask_to_move_translations(self) -> bool | None:
        """Return whether any translation is to move, or None for Cancel. Ask only about a person's work."""
        document = self.session.document
        off_template = cues_off_template(document)
        sentences = {(cue.language, word.sentence) for cue in off_template for word in cue.words}
        if not any(belongs_to_person(document, language, sentence) for language, sentence in sentences):
            return bool(off_template)
        question = _("Some translations that you worked on have cues and times of their own.")
        answers = {False: _("Lock them as they are"), True: _("Move them to the source's cues")}
        return ask_which(self.parent, question, answers)
