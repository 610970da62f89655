"""Finds the glossary's terms in the source's cues, with what a translator needs to know of them."""

from dataclasses import dataclass
from functools import cached_property

from talkcue.document.model import Cue, Settings, text_of
from talkcue.errors import TalkcueError
from talkcue.glossary.model import Glossary
from talkcue.i18n import _
from talkcue.text.words import spacing_between
from talkcue.translate.constraints.term_match import TermIndex, find_terms, index_terms, terms_for
from talkcue.writing_systems import is_chinese_or_japanese
from talkcue_app.editor.state.grid import SOURCE_COLUMN
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.signals import Signal


@dataclass(frozen=True, slots=True)
class MarkedTerm:
    """A term at `text[start:end]`, which is only part of it if it runs on into another cue."""

    start: int
    end: int
    term: str
    translation: str  # empty if the glossary has none into the language shown
    note: str


class SourceTerms:
    """Knows the terms that have a note, or a translation into the language that is shown."""

    def __init__(self, session: ProjectSession, selection: Selection) -> None:
        self.changed = Signal[()]()  # the same text would now have other terms
        self._session, self._selection = session, selection
        self._terms = _Terms(session.document.settings, selection.target or "")
        selection.changed.connect(self._follow)

    def in_cue(self, cue: Cue, text: str) -> list[MarkedTerm]:
        """Return the terms in `text`, which is the cue's or is being typed into it."""
        terms = self._terms
        if cue.language != terms.settings.language or not terms.index:
            return []
        before, after = self._text_beside(cue, -1), self._text_beside(cue, 1)
        space = "" if is_chinese_or_japanese(cue.language) else " "
        offset = len(before + space)
        marked = []
        for found in find_terms(space.join((before, text, after)), terms.index, cue.language, terms.target):
            start, end = found.start - offset, found.end - offset
            if end > 0 and start < len(text):
                note = terms.notes.get(found.term, "")
                span = max(start, 0), min(end, len(text))
                marked.append(MarkedTerm(*span, found.term, found.translation, note))
        return marked

    def in_current_row(self) -> list[MarkedTerm]:
        """Return the terms in the source cue of the row that has the caret."""
        selection = self._selection
        cue = selection.grid.cue(selection.row, SOURCE_COLUMN) if selection.cell else None
        return self.in_cue(cue, cue.text) if cue else []

    def type_next_translation(self) -> None:
        """Type, at the caret, the first of the row's terms that its translation lacks."""
        selection, caret = self._selection, self._selection.caret
        translations = [term.translation for term in self.in_current_row() if term.translation]
        if selection.is_in_source or not translations:
            raise TalkcueError(_("Put the caret in the translation of a cue that has a glossary term."))
        typed = " ".join(caret.text.split()).casefold()
        term = next((each for each in translations if each.casefold() not in typed), translations[0])
        before, after = caret.text[: caret.start], caret.text[caret.end :]
        if before[-1:].isalnum():
            before += spacing_between(before[-1], term[0], selection.language)
        text, offset = before + term + after, len(before + term)
        caret.show_text(text, offset)
        selection.type_text(text, offset, offset)

    def _text_beside(self, cue: Cue, step: int) -> str:
        """Return the words of the cue's sentences that the cue before or after it has."""
        neighbour = self._session.document.neighbour(cue, step)
        sentences = {word.sentence for word in cue.words}
        return text_of(word for word in neighbour.words if word.sentence in sentences) if neighbour else ""

    def _follow(self) -> None:
        old, settings, target = self._terms, self._session.document.settings, self._selection.target or ""
        if settings is old.settings and target == old.target:
            return
        self._terms = _Terms(settings, target)
        if Glossary.of(settings) != Glossary() or Glossary.of(old.settings) != Glossary():
            self.changed.emit()


@dataclass(frozen=True)
class _Terms:
    """A glossary as it bears on one translation. A large one is indexed only if a cue is shown."""

    settings: Settings
    target: str

    @cached_property
    def notes(self) -> dict[str, str]:
        return {note.term: note.text for note in self.settings.term_notes if note.term.strip()}

    @cached_property
    def index(self) -> TermIndex:
        translations = dict(terms_for(self.settings.renderings, self.target)) if self.target else {}
        return index_terms((dict.fromkeys(self.notes, "") | translations).items())
