"""Counts cues, words and characters, and how much of a source the translation memory covers."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from talkcue.document.model import Cue, Document, Sentence, Word, text_of, visible_words
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.memory.shapes import match_key
from talkcue.memory.store import TranslationMemory
from talkcue.subtitles.rules import Rules, line_length
from talkcue.translate.placement.cue_parts import cue_parts
from talkcue.translate.placement.exact_matches import ExactMatch, exact_matches

_LEAST_CLOSE_SIMILARITY = 0.75  # where agencies' price lists usually begin to give a discount
_WHOLE_CHARACTERS = Rules(half_width=False)


@dataclass(frozen=True, slots=True)
class TextCounts:
    """The size of one language's subtitles. A line break counts as a space."""

    cues: int
    words: int
    characters: int
    characters_without_spaces: int


class MatchBand(StrEnum):
    """How much work the memory saves on some words. The values are keys in `talkcue count --json`."""

    EXACT = "exact"
    REPEATED = "repeated"  # their sentence came earlier in the same text
    CLOSE = "close"
    NEW = "new"


BAND_TITLES = {
    MatchBand.EXACT: _("Exact matches"),
    MatchBand.REPEATED: _("Repeated sentences"),
    MatchBand.CLOSE: _("Close matches (75–99 %)"),
    MatchBand.NEW: _("New"),
}


def count_text(cues: Iterable[Cue]) -> TextCounts:
    """Count the cues that show any text. A word has a letter or a digit; each Han or kana is one."""
    shown = [cue for cue in cues if cue.text]
    texts = [cue.text for cue in shown]
    return TextCounts(
        cues=len(shown),
        words=sum(_word_count(cue.words) for cue in shown),
        characters=sum(map(_character_count, texts)),
        characters_without_spaces=sum(_character_count("".join(text.split())) for text in texts),
    )


def count_matches(
    document: Document, language: str, memory: TranslationMemory, job: Job
) -> Mapping[MatchBand, int]:
    """Return how many of the source's words fall into each band, whatever has been translated since."""
    source = document.settings.language
    untranslated = Document.of(replace(document.settings, targets=(language,)), document.cues(source))
    sentences = untranslated.source_sentences
    exact = exact_matches(untranslated, language, sentences, memory)
    has_pairs = bool(memory.count(source, language))

    def is_close(text: str) -> bool:
        return bool(memory.fuzzy_matches(source, language, text, limit=1, least=_LEAST_CLOSE_SIMILARITY))

    words: Counter[MatchBand] = Counter()
    seen: set[str] = set()
    for sentence in sentences.values():
        job.check()
        total, key = _word_count(sentence.words), match_key(sentence.text)
        matched = _matched_word_count(sentence, exact[sentence.id]) if sentence.id in exact else 0
        words[MatchBand.EXACT] += matched
        if key in seen:
            words[MatchBand.REPEATED] += total - matched
        elif matched < total:
            close = _close_word_count(sentence, exact.get(sentence.id), is_close) if has_pairs else 0
            words[MatchBand.CLOSE] += close
            words[MatchBand.NEW] += total - matched - close
        seen.add(key)
    return {band: words[band] for band in MatchBand}


def share_of(band: MatchBand, words: Mapping[MatchBand, int]) -> float:
    """Return the band's share of all the words."""
    return words[band] / max(sum(words.values()), 1)


def _matched_word_count(sentence: Sentence, match: ExactMatch) -> int:
    if not match.cue_texts:
        return _word_count(sentence.words)
    parts = zip(cue_parts(sentence), match.cue_texts, strict=True)
    return sum(_word_count(part.words) for part, text in parts if text)


def _close_word_count(sentence: Sentence, match: ExactMatch | None, is_close: Callable[[str], bool]) -> int:
    """Count the words that have no exact match, but whose sentence or cue has a close one."""
    parts = cue_parts(sentence)
    if match:
        parts = [part for part, text in zip(parts, match.cue_texts, strict=True) if not text]
    if not is_close(sentence.text):
        cue_texts = [text_of(part.cue.words) for part in parts]
        pairs = zip(parts, cue_texts, strict=True)
        parts = [part for part, text in pairs if text != sentence.text and is_close(text)]
    return sum(_word_count(part.words) for part in parts)


def _word_count(words: Iterable[Word]) -> int:
    return sum(any(map(str.isalnum, word.text)) for word in visible_words(words))


def _character_count(text: str) -> int:
    return int(line_length(text, _WHOLE_CHARACTERS))
