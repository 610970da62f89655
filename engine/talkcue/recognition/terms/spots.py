"""A spot, which is some recognised words that may be a term, and the probability that they are."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from talkcue.document.model import TimeSpan, Word, text_of, visible_words
from talkcue.punctuation.writing import as_sentence_start
from talkcue.recognition.confidence import log_odds_of
from talkcue.recognition.terms.expected import ExpectedTerm
from talkcue.text.normalise import letters_and_digits, split_punctuation, strip_punctuation, word_key

MIN_OFFERED = 0.15  # the probability from which a term is offered as an alternative, or suggested
POSSESSIVE = re.compile(r"['’]s$")


class SpotFeatures(NamedTuple):
    """What speaks for a term, or against it."""

    distance: float  # between the sounds of the two spellings; 0 if they are the same
    commonness: float  # of the recognised words: 0 for no known word, and about 15 for "the"
    confidence: float  # in the recognised words
    shortness: float  # one over the term's letters
    coinage: float  # 1 if the term is a rare word that sounds just like the recognised one: botel, Flickr
    acoustic_loss: float = 0.0  # nats by which the audio fits the term worse


# A logistic regression on the evaluation talks, rounded. `benchmarks/terms.py` measures what it decides.
_INTERCEPT = 7.7
_WEIGHTS = SpotFeatures(
    distance=-18.0, commonness=-0.2, confidence=-2.0, shortness=-11.5, coinage=2.3, acoustic_loss=-0.2
)
_CLEAR_COMMONNESS, _CLEAR_CONFIDENCE = 3.0, 0.8  # of an ordinary word that was clearly recognised
_UNDECIDED_LOG_ODDS = -0.3  # at which a term is offered, but not put in
_USUAL_LOSS, _LOSS_PER_DISTANCE = 6.0, 50.0  # that is assumed where the audio cannot be scored
_COINAGE_LOSS = 10.0  # the part that is only the model's surprise at a coinage's letters


@dataclass(frozen=True, slots=True)
class TermSpot:
    """Says that `sentence[start:end]` may be the term, misrecognised."""

    sentence: Sequence[Word]
    start: int
    end: int
    term: ExpectedTerm
    features: SpotFeatures

    @property
    def words(self) -> Sequence[Word]:
        return self.sentence[self.start : self.end]

    @property
    def log_odds(self) -> float:
        if is_habitually_corrected(self.words, self.term):
            return log_odds_of(self.term.reliability)
        features = self.features
        evidence = sum(weight * value for weight, value in zip(_WEIGHTS, features, strict=True))
        log_odds = _INTERCEPT + self.term.prior + evidence
        # An ordinary word that was clearly recognised may be the term's homophone, which a person must tell.
        is_clear = (
            features.commonness >= _CLEAR_COMMONNESS
            and features.confidence > _CLEAR_CONFIDENCE
            and features.acoustic_loss >= _USUAL_LOSS
        )
        return min(log_odds, _UNDECIDED_LOG_ODDS) if is_clear else log_odds

    @property
    def probability(self) -> float:
        return 1 / (1 + math.exp(min(-self.log_odds, 50)))

    @property
    def spellings(self) -> list[str]:
        """The term and its sounds-like spellings, each as it would stand in place of the words."""
        return [self._in_place(spelling) for spelling in (self.term.text, *self.term.sounds_like)]

    @property
    def has_same_letters(self) -> bool:
        """Whether the words have the very letters of one of those spellings."""
        return letters_and_digits(text_of(self.words)) in map(letters_and_digits, self.spellings)

    @property
    def replacement(self) -> str:
        """The text that takes the place of the words. It keeps the capital that starts a sentence."""
        text = self._in_place(self.term.text)
        starts_sentence = not visible_words(self.sentence[: self.start])
        has_capital = strip_punctuation(self.words[0].text)[:1].isupper()
        if starts_sentence and has_capital and self.term.text.split()[0].islower():
            return as_sentence_start(text)
        return text

    def with_acoustic_loss(self, loss: float) -> Self:
        """Return the spot, given the nats by which the term fits the audio worse than the words do."""
        loss = max(loss - _COINAGE_LOSS * self.features.coinage, 0.0)
        return replace(self, features=self.features._replace(acoustic_loss=loss))

    def with_usual_loss(self) -> Self:
        """Return the spot with the acoustic loss that its spellings lead one to expect."""
        if self.has_same_letters:
            return self.with_acoustic_loss(0.0)
        return self.with_acoustic_loss(_USUAL_LOSS + _LOSS_PER_DISTANCE * self.features.distance)

    def _in_place(self, spelling: str) -> str:
        """Return the spelling with the punctuation, and any possessive, of the words that it replaces."""
        opening, recognised, closing = split_punctuation(text_of(self.words))
        own_opening, _bare, own_closing = split_punctuation(spelling)
        possessive = POSSESSIVE.search(recognised)
        ending = possessive[0] if possessive and not spelling.endswith("s") else ""
        return opening.removesuffix(own_opening) + spelling + ending + closing.removeprefix(own_closing)


def is_habitually_corrected(words: Sequence[Word], term: ExpectedTerm) -> bool:
    """Return whether these are the very words that a person keeps changing into an adaptation's term."""
    if not term.reliability:
        return False
    written = POSSESSIVE.sub("", strip_punctuation(text_of(words)))
    return written in term.sounds_like or word_key(written) in term.sounds_like


def span_of(words: Sequence[Word]) -> TimeSpan:
    """Return when the words start and end, or (0, 0) if there are none or they have no times."""
    if not words or words[0].start_ms is None or words[-1].end_ms is None:
        return 0, 0
    return words[0].start_ms, words[-1].end_ms
