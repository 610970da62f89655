"""Where the operator works during a talk: the transcript to correct, and a message for the audience."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.live.correcting.desk import CorrectionDesk
from talkcue.live.correcting.transcript import Transcript
from talkcue.live.messages import MAX_MESSAGE_LENGTH
from talkcue_app.live.correction_box import CorrectionBox
from talkcue_app.live.transcript_view import TranscriptView
from talkcue_app.ui.keys import as_shown
from talkcue_app.ui.widgets import button, column, configured, label, row, without_keyboard


class DeskPanel(QWidget):
    """Its owner gives it another `desk` whenever the session or the event is another."""

    announced = Signal()

    def __init__(self, desk: CorrectionDesk) -> None:
        super().__init__()
        self.desk = desk
        self.transcript = TranscriptView()
        self.box = CorrectionBox(self.transcript)
        self.report = label(tone="muted", wrap=True)
        self.latest = button(_("Latest words  (End)"), self.transcript.go_to_latest)
        self.message = configured(
            QLineEdit(),
            accessibleName=_("Message"),
            placeholderText=_("A message for the audience, such as “Back at 14:00”  (F4)"),
            maxLength=MAX_MESSAGE_LENGTH,
        )
        self.send = button(_("Show"), self._send)
        self.take_down = button(_("Take down"), lambda: self.desk.announce(""))
        self._shown: Transcript | None = None
        self.setMinimumWidth(460)
        self.report.setFixedHeight(2 * self.report.fontMetrics().lineSpacing() + 2)  # so that no word moves
        without_keyboard(self.latest)
        status = row(self.report, self.latest)
        status.setStretch(0, 1)
        self.setLayout(column(row(self.message, self.send, self.take_down), self.transcript, status))
        self.transcript.correction_wanted.connect(self._open_box)
        self.transcript.deletion_wanted.connect(self._delete)
        self.box.chosen.connect(self._correct)
        self.box.closed.connect(self.transcript.select_nothing)
        self.message.returnPressed.connect(self._send)

    def refresh(self) -> None:
        transcript = self.desk.transcript
        if transcript is not self._shown:
            self._shown = transcript
            self.box.close_box()
            hint = _("Click a word to correct it, or press F2 and reach it with the arrow keys.")
            self.report.setText(hint if transcript else "")
        self.transcript.show_transcript(transcript)
        self.latest.setVisible(self.transcript.is_behind)
        self.send.setEnabled(bool(self.message.text().strip()))
        self.take_down.setVisible(self.desk.has_message)

    def undo(self) -> None:
        self.report.setText(self.desk.undo())
        self.refresh()

    def _open_box(self, typed: str) -> None:
        view = self.transcript
        self.box.open(view.from_selection, len(view.selected), view.selection_rect(), typed)

    def _delete(self) -> None:
        self._correct([word.id for word in self.transcript.selected], "", True)

    def _correct(self, word_ids: Sequence[int], text: str, only_here: bool) -> None:
        try:
            if report := self.desk.correct(word_ids, text, only_here=only_here):
                message = _("{report} {keys} takes it back.")
                self.report.setText(message.format(report=report, keys=as_shown("Ctrl+Z")))
        except TalkcueError as error:
            self.report.setText(str(error))
        self.refresh()

    def _send(self) -> None:
        if self.message.text().strip():
            self.desk.announce(self.message.text())
            self.message.clear()
            self.announced.emit()
