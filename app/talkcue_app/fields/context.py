"""Choosing the files that tell the recogniser what a talk is about."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QWidget

from talkcue.document.terms import ContextFile
from talkcue.i18n import _, ngettext, number
from talkcue.job import Job
from talkcue.recognition.terms.context_files import read_context, with_context, with_embedding, with_text
from talkcue_app.ui import choosers
from talkcue_app.ui.form import FormDialog
from talkcue_app.ui.widgets import STRETCH, button, column, configured, label, row, set_text_or_hide


class ContextDialog(FormDialog):
    """Adds and removes context files. `context` holds those that are listed."""

    def __init__(
        self, parent: QWidget, context: Sequence[ContextFile], language: str, media: str | None = None
    ) -> None:
        super().__init__(parent, _("Context files"), _("Use these"))
        self._language = language
        self.context = tuple(with_text(each, language, media) for each in context)
        self.list = configured(QListWidget(), accessibleName=_("Context files"))
        self.body.insertWidget(0, self.list, 1)
        self.body.insertLayout(
            1, row(button(_("&Add…"), self._choose), button(_("&Remove"), self._remove), STRETCH)
        )
        self.note(
            _(
                "Slides, papers and earlier transcripts on the talk's topic help with its names and jargon. "
                "Words that are recognised already change only if you accept a suggestion."
            )
        )
        self.embed = QCheckBox(_("&Keep their text in the project, where anybody who gets it can read it"))
        self.embed.setChecked(any(each.embedded for each in context))
        self.embed.toggled.connect(self._embed)
        self.body.insertWidget(2, self.embed)
        self.notices = self.note("")
        self.notices.hide()
        self.resize(560, 340)
        self.first_field = self.list
        self._refresh()

    def add_files(self, paths: Sequence[Path]) -> None:
        """Read the files and list them. One that cannot be read is reported, and ends the reading."""
        notices: list[str] = []

        def read() -> None:
            job = Job(on_notice=notices.append)
            for path in paths:
                added = with_embedding(read_context([path], self._language, job), self.embed.isChecked())
                self.context = with_context(self.context, added)

        QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        try:
            self.attempt(read)
        finally:
            QGuiApplication.restoreOverrideCursor()
        set_text_or_hide(self.notices, "\n".join(notices))
        self._refresh()

    def _embed(self, embedded: bool) -> None:
        self.context = with_embedding(self.context, embedded)

    def _choose(self) -> None:
        self.add_files(choosers.files_to_open(self, _("Choose context files"), choosers.CONTEXT))

    def _remove(self) -> None:
        self.context = tuple(each for at, each in enumerate(self.context) if at != self.list.currentRow())
        self._refresh()

    def _refresh(self) -> None:
        self.list.clear()
        for each in self.context:
            count = len(each.text.split())
            title = ngettext("{name}   ·   {count} word", "{name}   ·   {count} words", count)
            if not each.text:
                title = _("{name}   ·   missing or changed: add it again")
            self.list.addItem(title.format(name=each.name, count=number(count)))
        self.list.setCurrentRow(len(self.context) - 1)


class ContextField(QLineEdit):
    """Names the files that were chosen. Put `with_button` in the layout."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, placeholderText=_("Optional: slides, papers, earlier transcripts"))
        self.context: tuple[ContextFile, ...] = ()
        self.setAccessibleName(_("Context files"))
        self._notices = configured(label(tone="muted", wrap=True), visible=False)
        self.with_button = column(row(self, button(_("Choose…"), self._choose)), self._notices)

    def add_files(self, paths: Sequence[Path]) -> None:
        """Read the files and name them in the field. Raise TalkcueError if one cannot be read."""
        notices: list[str] = []
        added = read_context(paths, "", Job(on_notice=notices.append))
        self._set_context(with_context(self.context, added))
        set_text_or_hide(self._notices, "\n".join(notices))

    def _choose(self) -> None:
        dialog = ContextDialog(self, self.context, "")
        if not self.context:
            dialog.add_files(choosers.files_to_open(self, _("Choose context files"), choosers.CONTEXT))
        has_remarks = not (dialog.problem.isHidden() and dialog.notices.isHidden())
        needs_dialog = bool(self.context) or has_remarks
        if not needs_dialog or dialog.run():
            self._set_context(dialog.context)
            self._notices.hide()
        dialog.deleteLater()

    def _set_context(self, context: tuple[ContextFile, ...]) -> None:
        self.context = context
        self.setText(", ".join(each.name for each in context))
