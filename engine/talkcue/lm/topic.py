"""Adapts a language model to a talk's topic, from its context files and a first pass of recognition."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from talkcue.document.terms import ContextFile
from talkcue.lm.arpa import SUFFIX, parse_arpa
from talkcue.lm.interpolation import fit_weights, interpolate
from talkcue.lm.kneser_ney import estimate
from talkcue.lm.model import END, START, UNKNOWN, Ngram, NgramModel, SentenceWords, words_in
from talkcue.lm.selection import rank_sentences, take_words
from talkcue.text.word_frequencies import WordFrequencies

EVERYDAY_SHARE = 2e-4  # of general text; some 500 English words have more
_MIN_SHARE = 1e-7  # that a word is taken to have, so that one shared name does not make a topic
_MIN_CONTENT_LETTERS = 4
_ORDER = 3
_MAX_WORDS = 60_000  # of the context, that its model is estimated from
_CLOSEST_PART = 4  # a second model is estimated from the quarter of those that is most like the talk
_SENTENCE_END_SHARE = 0.07  # of general text


@dataclass(frozen=True, slots=True)
class Topic:
    """An adapted model, and the background that shows what the adaptation has added."""

    model: NgramModel
    background: NgramModel  # unigrams of the same words, each with its share of general text
    weights: Sequence[float]  # of the models that `model` mixes, the background's last


def context_sentences(context: Sequence[ContextFile]) -> list[list[str]]:
    """Return the files' sentences in their own case. Each comes once, since slides repeat their titles."""
    lines = dict.fromkeys(line for file in context if not _is_model(file) for line in file.text.split("\n"))
    return [words for words in map(words_in, lines) if words]


def relevance(
    context: Sequence[ContextFile], first_pass: Sequence[SentenceWords], general: WordFrequencies
) -> float:
    """Return the nats that the context saves on each content word of the first pass, which is in lower case.

    That is the gain of the best unigram mixture of the context and general text over general text alone.
    It is infinite where it cannot be told: for a ready-made model, or a language with no word list.
    """
    if not general.counts or any(map(_is_model, context)):
        return math.inf

    def content_words(words: Iterable[str]) -> list[str]:
        long_enough = (word for word in words if len(word) >= _MIN_CONTENT_LETTERS)
        return [word for word in long_enough if general.share(word) < EVERYDAY_SHARE]

    counts = Counter(content_words(word.lower() for words in context_sentences(context) for word in words))
    total = max(counts.total(), 1)
    content_share = sum(map(general.share, content_words(general.counts)))
    spoken = content_words(word for sentence in first_pass for word in sentence)
    if not spoken:
        return 0.0
    ratios = [counts[word] / total * content_share / max(general.share(word), _MIN_SHARE) for word in spoken]
    weights = (step / 20 for step in range(20))
    return max(fmean(math.log(1 - weight + weight * ratio) for ratio in ratios) for weight in weights)


def adapt_to_topic(
    context: Sequence[ContextFile], first_pass: Sequence[SentenceWords], general: WordFrequencies
) -> Topic:
    """Return a mixture of models of the context and of general text.

    The first pass, in lower case, chooses the context's sentences and weighs the models.
    """
    sentences = [[word.lower() for word in words] for words in context_sentences(context)]
    pool = rank_sentences(sentences, first_pass)
    size = min(sum(map(len, pool)), _MAX_WORDS)
    models = [estimate(take_words(pool, words), _ORDER) for words in (size // _CLOSEST_PART, size) if words]
    models += [parse_arpa(file.text, file.name) for file in context if _is_model(file)]
    background = _background({word for model in models for word in model.vocabulary()}, first_pass, general)
    models.append(background)
    weights = fit_weights(models, first_pass)
    return Topic(interpolate(models, weights), background, weights)


def _is_model(file: ContextFile) -> bool:
    return file.name.lower().endswith(SUFFIX)


def _background(words: set[str], first_pass: Sequence[SentenceWords], general: WordFrequencies) -> NgramModel:
    """Return a unigram model that gives these words their shares of general text."""
    if not general.counts:  # the first pass is then all that is known of the language
        counts = Counter(word for sentence in first_pass for word in sentence)
        general = WordFrequencies(counts, counts.total())
    shares = {word: general.share(word.lower()) for word in sorted(words - {START, END, UNKNOWN})}
    shares[UNKNOWN] = max(1 - sum(shares.values()), 0.01)
    scale = (1 - _SENTENCE_END_SHARE) / sum(shares.values())
    probabilities: dict[Ngram, float] = {(word,): math.log10(share * scale) for word, share in shares.items()}
    probabilities[(END,)] = math.log10(_SENTENCE_END_SHARE)
    return NgramModel(1, probabilities, {})
