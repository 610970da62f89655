"""Shows how many cues, words and characters a project has, and how many of its words the memory covers."""

from collections.abc import Iterator, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialogButtonBox, QGridLayout, QWidget

from talkcue import languages
from talkcue.clients.counts import BAND_TITLES, MatchBand, count_matches, count_text, share_of
from talkcue.document.model import Document
from talkcue.i18n import _, number, percent
from talkcue.job import Job
from talkcue.memory.store import TranslationMemory
from talkcue_app.background.qt_dispatch import call_on_interface_thread
from talkcue_app.background.worker import Task, Worker
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import button, label, panel

_Table = list[Sequence[str]]  # its first row is the heading


class CountsDialog(FormDialog):
    """The memory's share is that of one translation, and is worked out in the background."""

    def __init__(
        self, parent: QWidget, document: Document, target: str | None, memory: TranslationMemory
    ) -> None:
        super().__init__(parent, _("Counts"), _("Close"))
        self.tables: list[_Table] = []
        self._worker = Worker(call_on_interface_thread, on_failure=self.show_problem)
        self.buttons.removeButton(self.buttons.button(QDialogButtonBox.StandardButton.Cancel))
        self.copy_button = button(_("&Copy"), self._copy)
        self.buttons.addButton(self.copy_button, QDialogButtonBox.ButtonRole.ResetRole)
        self.first_field = self.confirm
        self._add_table(_text_table(document))
        if target:
            self._count_matches(document, target, memory)

    def done(self, result: int) -> None:
        self._worker.close()
        super().done(result)

    def _count_matches(self, document: Document, target: str, memory: TranslationMemory) -> None:
        def count(job: Job) -> Iterator[_Table]:
            yield _match_table(target, count_matches(document, target, memory, job))

        waiting = self.note(_("Searching the memory…"))
        self._worker.start(Task(_("Searching the memory"), count, self._add_table, on_done=waiting.hide))

    def _add_table(self, table: _Table) -> None:
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        grid.setContentsMargins(16, 12, 16, 12)
        grid.setColumnStretch(0, 1)
        for row, cells in enumerate(table):
            for column, text in enumerate(cells):
                side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
                grid.addWidget(label(text, tone="" if row else "muted"), row, column, side)
        self.body.insertWidget(len(self.tables), panel(grid, "card"))
        self.tables.append(table)

    def _copy(self) -> None:
        """Put the tables on the clipboard, in the form that a spreadsheet takes."""
        texts = ("\n".join("\t".join(cells) for cells in table) for table in self.tables)
        QGuiApplication.clipboard().setText("\n\n".join(texts) + "\n")


def _text_table(document: Document) -> _Table:
    table: _Table = [(_("Language"), _("Cues"), _("Words"), _("Characters"), _("Without spaces"))]
    for language in document.languages:
        counts = count_text(document.cues(language))
        figures = (counts.cues, counts.words, counts.characters, counts.characters_without_spaces)
        table.append((languages.title(language), *map(number, figures)))
    return table


def _match_table(target: str, words: Mapping[MatchBand, int]) -> _Table:
    heading = _("To translate into {language}").format(language=languages.name(target))
    rows = (
        (title, number(words[band]), percent(share_of(band, words))) for band, title in BAND_TITLES.items()
    )
    return [(heading, _("Words"), _("Share")), *rows]
