"""Corrects recognised sentences from what is known of a talk: its glossary, its context and an adaptation."""

from collections.abc import Sequence
from typing import Self

from talkcue.document.model import Settings, Word
from talkcue.glossary.model import Glossary
from talkcue.job import Job
from talkcue.recognition.adaptation.model import Adaptation
from talkcue.recognition.adaptation.recalibration import recalibrated
from talkcue.recognition.backends.protocol import EncodedAudio
from talkcue.recognition.terms.expected import ExpectedTerm, expected_terms
from talkcue.recognition.terms.respelling import Respeller


class Corrector:
    """Serves files and live captions alike. A talk's own terms go before whatever was learnt from others."""

    def __init__(self, terms: Sequence[ExpectedTerm], adaptation: Adaptation | None, language: str) -> None:
        learnt = (*adaptation.corrections, *adaptation.terms) if adaptation else ()
        own_spellings = {text.casefold() for term in terms for text in (term.text, *term.sounds_like)}
        all_terms = [*terms, *(term for term in learnt if term.text.casefold() not in own_spellings)]
        self.has_terms = bool(all_terms)
        self._respeller = Respeller(all_terms, language)
        self._records = adaptation.records if adaptation else {}

    @classmethod
    def of(cls, settings: Settings, adaptation: Adaptation | None) -> Self:
        """Return the corrector for a project's talk. Its context files must have their text."""
        terms = expected_terms(Glossary.of(settings), settings.context, settings.language)
        return cls(terms, adaptation, settings.language)

    def correct(
        self,
        sentences: Sequence[list[Word]],
        scorer: EncodedAudio | None,
        job: Job,
        *,
        is_draft: bool = False,
    ) -> list[list[Word]]:
        """Return the sentences corrected. `Respeller.respell` explains the arguments."""
        corrected = self._respeller.respell(sentences, scorer, job, is_draft=is_draft)
        if not self._records or is_draft:  # a draft's confidence only decides when a word is shown
            return corrected
        recognised = {word.id for words in sentences for word in words}  # a record is not of a term put in
        return [
            [recalibrated(word, self._records) if word.id in recognised else word for word in words]
            for words in corrected
        ]
