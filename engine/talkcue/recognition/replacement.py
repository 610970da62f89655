"""Puts other text in place of recognised words, which stay at hand as its first alternative."""

from collections.abc import Sequence
from dataclasses import replace

from talkcue.document.model import Alternative, Word, text_of
from talkcue.recognition.terms.spots import span_of
from talkcue.text.normalise import letters_and_digits
from talkcue.text.time_sharing import share_time
from talkcue.text.words import words_from

FLAGGED_CONFIDENCE = 0.85  # the most for a word that the recogniser did not choose, so that it is a stop


def replacement_words(
    old: Sequence[Word], text: str, confidence: float, old_probability: float, language: str
) -> list[Word]:
    """Return the words of `text`, in the time of the `old` ones.

    Those become an alternative with `old_probability`, unless they have the same letters.
    """
    new, new_letters = words_from(text, language), letters_and_digits(text)
    alternatives = [
        replace(alternative, span=len(new))
        for alternative in old[0].alternatives
        if alternative.span == len(old) and letters_and_digits(alternative.text) != new_letters
    ]
    if letters_and_digits(text_of(old)) != new_letters:
        alternatives.insert(0, Alternative(text_of(old), round(old_probability, 5), len(new)))

    spans = share_time(*span_of(old), [1] * len(new))
    template = replace(old[0], confidence=round(confidence, 4), alternatives=())
    first, *rest = (
        replace(template, id=word.id, text=word.text, spacing=word.spacing, start_ms=start_ms, end_ms=end_ms)
        for word, (start_ms, end_ms) in zip(new, spans, strict=True)
    )
    return [replace(first, spacing=old[0].spacing, alternatives=tuple(alternatives)), *rest]
