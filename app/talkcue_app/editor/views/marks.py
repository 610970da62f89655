"""How doubt, misspelling and terms show in a cue's text. Each has a kind of underline besides its colour."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cache

from PySide6.QtGui import QColor, QTextCharFormat

from talkcue.document.model import Cue, Document, Origin, Word
from talkcue.doubts.priority import GRAVE_TRANSLATED_DOUBT, LEAST_PRIORITY, TRANSLATED_DOUBT, doubt
from talkcue.text.normalise import strip_punctuation
from talkcue.text.words import locate_words
from talkcue_app import preferences
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.state.source_terms import SourceTerms
from talkcue_app.editor.state.spelling import SpellChecker
from talkcue_app.signals import Signal
from talkcue_app.ui import theme
from talkcue_app.ui.typesetting import FormatSpan, style_spans

_GRAVE_RECOGNISED_DOUBT = 0.35
_Underline = QTextCharFormat.UnderlineStyle


class TextMark(StrEnum):
    """What the person can have shown or hidden. The values are in preference keys and command ids."""

    DOUBT = "doubt"
    SPELLING = "spelling"
    TERMS = "terms"
    SPOKEN = "spoken"  # small print of what was left out or rewritten


class Marks:
    """Gives the formats for a cue's text, in the table and in the text field alike."""

    def __init__(self, session: ProjectSession, spelling: SpellChecker, terms: SourceTerms) -> None:
        self.changed = Signal[()]()  # the same text would now be marked differently
        self._session, self._spelling, self._terms = session, spelling, terms
        self._shown = {mark: preferences.is_on(f"show/{mark}", default=True) for mark in TextMark}
        self._flagged = _flagged_words(session.document)
        spelling.changed.connect(self.changed.emit)
        terms.changed.connect(self.changed.emit)
        session.settled.connect(self._follow_flags)

    def shows(self, mark: TextMark) -> bool:
        return self._shown[mark]

    def toggle(self, mark: TextMark) -> None:
        self._shown[mark] = not self._shown[mark]
        preferences.switch(f"show/{mark}", on=self._shown[mark])
        self.changed.emit()

    def spans(self, cue: Cue, text: str) -> Iterator[FormatSpan]:
        """Yield formats for `text`, which is the cue's or is being typed into it. Later ones go on top."""
        yield from style_spans(cue, text)
        if self.shows(TextMark.TERMS):
            for term in self._terms.in_cue(cue, text):
                yield term.start, term.end, term_format()
        if self.shows(TextMark.SPELLING):
            for start, end in self._spelling.misspelt(cue.language, text):
                yield start, end, misspelling_format()
        if self.shows(TextMark.DOUBT):
            for start, _end, word in locate_words(cue.words, text):
                if style := doubt_format(is_grave=True) if word.id in self._flagged else _format_of(word):
                    letters = strip_punctuation(word.text) or word.text
                    start += word.text.index(letters)
                    yield start, start + len(letters), style

    def _follow_flags(self) -> None:
        flagged = _flagged_words(self._session.document)
        if flagged != self._flagged:
            self._flagged = flagged
            self.changed.emit()


def _flagged_words(document: Document) -> set[int]:
    """Return the ids of the words that the translations' flags are about, in the source too."""
    return {word for record in document.translations() for flag in record.flags for word in flag.words}


def _format_of(word: Word) -> QTextCharFormat | None:
    """Return the format that shows the word's doubt, or None if it has too little to show."""
    if word.origin is Origin.TRANSLATED:
        least, grave = TRANSLATED_DOUBT, GRAVE_TRANSLATED_DOUBT
    else:
        least, grave = LEAST_PRIORITY, _GRAVE_RECOGNISED_DOUBT
    if doubt(word) < least:
        return None
    return doubt_format(is_grave=doubt(word) >= grave)


def misspelling_format() -> QTextCharFormat:
    return _underline(_Underline.WaveUnderline, theme.current().breach)


def term_format() -> QTextCharFormat:
    style = QTextCharFormat(_underline(_Underline.DashUnderline, theme.current().accent))
    style.setForeground(QColor(theme.current().accent))
    return style


def doubt_format(*, is_grave: bool) -> QTextCharFormat:
    colours = theme.current()
    line = _Underline.SingleUnderline if is_grave else _Underline.DotLine
    style = QTextCharFormat(_underline(line, colours.doubt))
    style.setForeground(QColor(colours.doubt))
    if is_grave:
        style.setBackground(QColor(colours.doubt_fill))
    return style


@cache
def _underline(line: QTextCharFormat.UnderlineStyle, colour: str) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setUnderlineStyle(line)
    style.setUnderlineColor(QColor(colour))
    return style
