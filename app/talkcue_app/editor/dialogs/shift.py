"""Asks by how much to shift which cues in time."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from talkcue.document.model import Cue, Document
from talkcue.document.patch import Patch
from talkcue.editing import timing
from talkcue.frame_rate import FrameRate
from talkcue.i18n import _
from talkcue.subtitles.time_notation import format_duration, parse_offset
from talkcue_app.editor.state.grid import END_OF_TALK_MS
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import combo_box, configured


class ShiftDialog(FormDialog):
    """At least one cue is `selected`. `shift` is the edit that the fields ask for."""

    def __init__(self, parent: QWidget, selected: Sequence[Cue], rate: FrameRate | None) -> None:
        super().__init__(parent, _("Shift times"), _("Shift"))
        first, last = selected[0], selected[-1]
        scopes = (
            (_("All cues"), range(END_OF_TALK_MS)),
            (_("This cue and all later ones"), range(first.start_ms, END_OF_TALK_MS)),
            (_("The selected cues"), range(first.start_ms, last.end_ms)),
        )
        self._language = first.language
        self._spans_ms = [span for _title, span in scopes]
        self._offset = QLineEdit(format_duration(0, rate))
        self._scope = combo_box(_("Cues"), ((title, None) for title, _span in scopes))
        self._scope.setCurrentIndex(len(scopes) - 1 if len(selected) > 1 else 0)
        self._every_language = configured(QCheckBox(_("In every &language")), checked=True)
        self.add(_("Later &by"), self._offset)
        self.add(_("&Cues"), self._scope)
        self.add("", self._every_language)
        if rate:
            self.note(_("Type seconds and frames as 2:12, or frames as 3f. A minus sign makes them earlier."))
        else:
            self.note(_("Type seconds as 1.5, or a time as 1:02.5. A minus sign makes them earlier."))
        self._offset.selectAll()

    def shift(self, document: Document) -> Patch:
        span_ms = self._spans_ms[self._scope.currentIndex()]
        languages = document.languages if self._every_language.isChecked() else (self._language,)
        cues = timing.cues_centred_in(document, languages, span_ms.start, span_ms.stop)
        return timing.shift(document, cues, parse_offset(self._offset.text(), document.settings.frame_rate))
