"""Puts terms in place of the words that they were misrecognised as, or offers them as alternatives."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from talkcue.document.alternatives import without_broken_alternatives
from talkcue.document.model import Alternative, Word, text_of
from talkcue.job import Job
from talkcue.recognition.backends.protocol import EncodedAudio
from talkcue.recognition.terms.expected import ExpectedTerm
from talkcue.recognition.terms.rescoring import choose_spots
from talkcue.recognition.terms.spots import MIN_OFFERED, TermSpot, span_of
from talkcue.recognition.terms.spotting import TermSpotter
from talkcue.text.normalise import letters_and_digits
from talkcue.text.time_sharing import share_time
from talkcue.text.words import words_from

_MIN_REPLACED = 0.5  # the probability from which a term takes the place of the words
_FLAGGED_CONFIDENCE = 0.85  # the most for a term of an adaptation, so that it is a stop


class Respeller:
    """Corrects the sentences of one recognition as they come. With no terms, it changes nothing."""

    def __init__(self, terms: Sequence[ExpectedTerm], language: str) -> None:
        self._language = language
        self._spotter = TermSpotter(terms, language) if terms else None

    def respell(
        self,
        sentences: Sequence[list[Word]],
        scorer: EncodedAudio | None,
        job: Job,
        *,
        is_draft: bool = False,
    ) -> list[list[Word]]:
        """Return the sentences with the terms put in or offered. `scorer` has recorded their windows.

        A draft cannot wait, so only the spots that the spelling alone would offer are scored in it.
        """
        if not (self._spotter and sentences):
            return list(sentences)
        found = list(self._spotter.find(sentences))
        if is_draft:
            found = [spot for spot in found if spot.with_usual_loss().probability >= MIN_OFFERED]
        spots = {spot.words[0].id: spot for spot in choose_spots(found, scorer, job)}
        return [self._respell_sentence(sentence, spots) for sentence in sentences]

    def _respell_sentence(self, sentence: Sequence[Word], spots: Mapping[int, TermSpot]) -> list[Word]:
        """`spots` are by the id of their first word."""
        words = []
        replaced_until = 0
        for at, word in enumerate(sentence):
            spot = spots.get(word.id)
            if spot and spot.probability >= _MIN_REPLACED:
                words += _term_words(spot, self._language)
                replaced_until = spot.end
            elif spot:
                words.append(_with_term_offered(word, spot))
            elif at >= replaced_until:
                words.append(word)
        return list(without_broken_alternatives(sentence, words))


def _term_words(spot: TermSpot, language: str) -> list[Word]:
    """Return the words that replace the spot's, with what was recognised as their first alternative.

    The glossary has no say in confidence, so a word that only it chose comes up for review. So does an
    adaptation's term, of which it is known how often it is right.
    """
    old, new = spot.words, words_from(spot.replacement, language)
    new_letters = letters_and_digits(text_of(new))
    alternatives = [
        replace(alternative, span=len(new))
        for alternative in old[0].alternatives
        if alternative.span == len(old) and letters_and_digits(alternative.text) != new_letters
    ]
    confidence = old_probability = spot.features.confidence
    if letters_and_digits(text_of(old)) != new_letters:
        confidence = min(confidence * math.exp(-spot.features.acoustic_loss), 1 - confidence)
        if spot.term.reliability:
            confidence = min(spot.term.reliability, _FLAGGED_CONFIDENCE)
            old_probability = min(old_probability, 1 - confidence)
        alternatives.insert(0, Alternative(text_of(old), round(old_probability, 5), len(new)))

    spans = share_time(*span_of(old), [1] * len(new))
    template = replace(old[0], confidence=round(confidence, 4), alternatives=())
    first, *rest = (
        replace(template, id=word.id, text=word.text, spacing=word.spacing, start_ms=start_ms, end_ms=end_ms)
        for word, (start_ms, end_ms) in zip(new, spans, strict=True)
    )
    return [replace(first, spacing=old[0].spacing, alternatives=tuple(alternatives)), *rest]


def _with_term_offered(word: Word, spot: TermSpot) -> Word:
    """Return the spot's first word with the term as an alternative, for which the others make room."""
    term = Alternative(spot.replacement, round(spot.probability, 5), len(spot.words))
    share_left = 1 - spot.probability
    others = [
        replace(other, probability=round(other.probability * share_left, 5))
        for other in word.alternatives
        if (other.text, other.span) != (term.text, term.span)
    ]
    ranked = sorted([*others, term], key=lambda alternative: -alternative.probability)
    return replace(word, confidence=round((word.confidence or 0) * share_left, 4), alternatives=tuple(ranked))
