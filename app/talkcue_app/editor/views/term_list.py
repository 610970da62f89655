"""Lists the glossary's terms in the current row's source, with their translations and notes."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from talkcue.i18n import _
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.source_terms import MarkedTerm, SourceTerms
from talkcue_app.editor.views.marks import Marks, TextMark
from talkcue_app.ui.widgets import column, label

_MOST_TERMS = 6
_LONGEST_NOTE = 240  # characters


class TermList(QFrame):
    """It is hidden while the row has no term, and while terms are not marked."""

    def __init__(self, selection: Selection, terms: SourceTerms, marks: Marks) -> None:
        super().__init__()
        self._terms, self._marks = terms, marks
        self.text = label(wrap=True)
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.setLayout(column(self.text, margin=8))
        self.setProperty("card", True)
        self.setAccessibleName(_("Glossary"))
        for signal in (selection.moved, selection.changed, marks.changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        terms = self._terms.in_current_row() if self._marks.shows(TextMark.TERMS) else []
        lines = list(dict.fromkeys(map(_line_for, terms)))
        self.text.setText("<br>".join(lines[:_MOST_TERMS]) + (" …" if lines[_MOST_TERMS:] else ""))
        self.setVisible(bool(lines))


def _line_for(term: MarkedTerm) -> str:
    line = html.escape(term.term)
    if term.translation:
        line += f" → <b>{html.escape(term.translation)}</b>"
    if term.note:
        note = term.note if len(term.note) <= _LONGEST_NOTE else term.note[:_LONGEST_NOTE] + "…"
        line += f" &nbsp;<i>{html.escape(note)}</i>"
    return line
