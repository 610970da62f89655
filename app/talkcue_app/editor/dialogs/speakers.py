"""Asks who says some words, what the speakers are called, and how many there are."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QHeaderView, QLineEdit, QListWidget, QWidget

from talkcue.document.model import SpeakerCount, TimeSpan
from talkcue.document.speakers import Speaker, interface_name
from talkcue.i18n import _, percent
from talkcue.limits import MAX_SPEAKER_NAME_CHARS
from talkcue_app.fields.speakers import speaker_count_box
from talkcue_app.ui.editable_table import EditableTable
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import STRETCH, button, configured, row

_DIGITS = "123456789"
_QUOTED_CHARS = 60
_MOST_LISTED = 10


class ChooseSpeakerDialog(FormDialog):
    """Offers `names`, of which an empty one is nobody. A digit chooses at once, and letters start a name."""

    def __init__(
        self, parent: QWidget, text: str, names: Sequence[str], proposed: str, *, offers_turn: bool
    ) -> None:
        quoted = text if len(text) <= _QUOTED_CHARS else text[:_QUOTED_CHARS].rstrip() + "…"
        super().__init__(
            parent, _("Change of speaker"), _("Assign"), _("Who says “{text}”").format(text=quoted)
        )
        self._names = names
        self.listed = _SpeakerList(self._take_key)
        self.listed.setAccessibleName(_("Speakers"))
        for at, name in enumerate(names):
            title = interface_name(name) or _("Nobody in particular")
            self.listed.addItem(f"{_DIGITS[at : at + 1] or ' '}   {title}")
        self.listed.setCurrentRow(names.index(proposed))
        self.listed.setFixedHeight(min(len(names), _MOST_LISTED) * self.listed.sizeHintForRow(0) + 6)
        self.listed.itemDoubleClicked.connect(self.accept)
        self.other = configured(QLineEdit(), maxLength=MAX_SPEAKER_NAME_CHARS)
        self.whole_turn = QCheckBox(_("And all that follows, up to the next &change of speaker"))
        self.add(_("&Speaker"), self.listed)
        self.add(_("Or &named"), self.other)
        self.add("", self.whole_turn)
        self.form.setRowVisible(self.whole_turn, offers_turn)

    @property
    def speaker(self) -> str:
        return _stored_name(self.other.text(), self._names) or self._names[self.listed.currentRow()]

    def _take_key(self, text: str) -> None:
        if text not in _DIGITS:
            self.other.setFocus()
            self.other.insert(text)
        elif int(text) <= len(self._names):
            self.other.clear()
            self.listed.setCurrentRow(int(text) - 1)
            self.accept()


class _SpeakerList(QListWidget):
    """Hands what is typed in it to `take_key`."""

    def __init__(self, take_key: Callable[[str], None]) -> None:
        super().__init__()
        self._take_key = take_key

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_mnemonic = event.modifiers() == Qt.KeyboardModifier.AltModifier
        if event.text().isalnum() and not is_mnemonic:
            self._take_key(event.text())
        else:
            super().keyPressEvent(event)


class SpeakersDialog(FormDialog):
    """Lists the speakers for naming, each with a sentence that `play` can play."""

    def __init__(
        self, parent: QWidget, speakers: Sequence[Speaker], play: Callable[[TimeSpan], None]
    ) -> None:
        super().__init__(parent, _("Speakers"), _("Rename"))
        self._speakers, self._play = speakers, play
        self._model = QStandardItemModel(self)
        self._model.setHorizontalHeaderLabels([_("Name"), _("Words"), _("Says")])
        all_words = sum(speaker.word_count for speaker in speakers)
        for speaker in speakers:
            facts = [
                QStandardItem(percent(speaker.word_count / all_words)),
                QStandardItem(speaker.longest_sentence.text),
            ]
            for fact in facts:
                fact.setFlags(Qt.ItemFlag.NoItemFlags)  # so that Tab goes from name to name
                fact.setForeground(self.palette().text())
            self._model.appendRow([QStandardItem(interface_name(speaker.name)), *facts])
        self.table = self.first_field = EditableTable(_("Speakers"))
        self.table.setModel(self._model)
        self.table.setCurrentIndex(self._model.index(0, 0))
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        header.resizeSection(0, 200)
        self.body.insertWidget(0, self.table)
        self.body.insertLayout(1, row(button(_("&Listen"), self._listen), STRETCH))
        self.note(_("Type over a name, and press Tab for the next. Speakers with the same name are merged."))
        self.resize(760, 380)

    def new_names(self) -> dict[str, str]:
        """Return each speaker's name as it is to be, by the present one."""
        self.table.finish_typing()
        names = [speaker.name for speaker in self._speakers]
        return {
            name: _stored_name(self._model.item(at).text(), names) or name for at, name in enumerate(names)
        }

    def _listen(self) -> None:
        cues = self._speakers[self.table.currentIndex().row()].longest_sentence.cues
        self._play((cues[0].start_ms, cues[-1].end_ms))
        self.table.setFocus()


def _stored_name(typed: str, names: Sequence[str]) -> str:
    """Return the one of `names` that is shown as the typed text, or else that text."""
    typed = typed.strip()
    return typed if typed in names else next((name for name in names if interface_name(name) == typed), typed)


def ask_speaker_count(parent: QWidget) -> SpeakerCount | None:
    """Return how many speakers the person wants found, or None if they cancel."""
    count = speaker_count_box(offers_off=False)
    dialog = FormDialog(parent, _("Find the speakers"), _("Find"))
    dialog.add(_("&Speakers"), count)
    dialog.note(_("Names are kept, and so is every sentence whose speaker you have chosen or confirmed."))
    chosen: SpeakerCount | None = count.currentData() if dialog.run() else None
    return chosen
