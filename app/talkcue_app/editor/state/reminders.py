"""Tells a person where their own wording departs from the glossary or the form of address."""

from typing import TYPE_CHECKING

from talkcue.document.authorship import belongs_to_person
from talkcue.document.model import Document, Settings
from talkcue.translate.constraints.term_match import terms_for
from talkcue_app.editor.state.candidates import CellSentence

if TYPE_CHECKING:
    from talkcue.translate.constraints.select import Constraints


class ConstraintReminders:
    """Checks a person's translation as the model's is checked. The constraints are kept between keys."""

    def __init__(self) -> None:
        self._made_for: tuple[Settings, str] | None = None
        self._constraints: Constraints | None = None

    def about(self, document: Document, sentence: CellSentence) -> list[str]:
        """Return a message for each departure that the sentence is not flagged for already."""
        settings = document.settings
        if not (sentence.translation and (settings.renderings or settings.address)):
            return []
        record = document.translation(sentence.language, sentence.id)
        if record and not belongs_to_person(document, sentence.language, sentence.id):
            return []
        known = record.flags if record else ()
        constraints = self._constraints_for(settings, sentence.language)
        flags = constraints.flags(sentence.source, sentence.translation)
        return [flag.message for flag in flags if flag not in known]

    def _constraints_for(self, settings: Settings, language: str) -> "Constraints":
        from talkcue.translate.constraints.select import Constraints  # which would slow the window's start

        if self._constraints is None or self._made_for != (settings, language):
            terms = terms_for(settings.renderings, language)
            self._constraints = Constraints(settings.language, language, terms, settings.address)
            self._made_for = (settings, language)
        return self._constraints
