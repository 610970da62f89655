"""The export checklist: what a person should know about a document before exporting it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from talkcue.document.authorship import is_proofread
from talkcue.document.model import Cue, Document, Sentence, Word, text_of, visible_words
from talkcue.editing.translation.status import is_stale, needs_translation
from talkcue.i18n import _
from talkcue.review.stops import ReviewStop, StopReason
from talkcue.text.diff import equal_blocks
from talkcue.text.normalise import strip_punctuation
from talkcue.text.spelling import Speller
from talkcue.writing_systems import has_han_or_kana, is_chinese_or_japanese, one_line

# A run of the source's words in a translation is a name or a title, unless this many have no capital.
_LEAST_COPIED_WORDS = 3


class ExportCheck(Enum):
    """The kinds of remark, in the order in which the checklist has them."""

    STALE = auto()
    EMPTY = auto()
    UNTRANSLATED = auto()  # words of the source stand in the translation
    UNREAD = auto()  # a machine translation that nobody has read
    UNREVIEWED = auto()  # a stop of the review queue
    MISSPELT = auto()
    RULE = auto()


_CHECK_FOR_STOP = {StopReason.STALE: ExportCheck.STALE, StopReason.RULE: ExportCheck.RULE}


@dataclass(frozen=True, slots=True)
class ExportRemark:
    """One line of the checklist."""

    check: ExportCheck
    language: str
    at_ms: int
    cue: int | None
    text: str

    @classmethod
    def on(cls, cue: Cue, check: ExportCheck, text: str) -> "ExportRemark":
        """Return a remark about a cue."""
        return cls(check, cue.language, cue.start_ms, cue.id, one_line(text))


def export_checklist(
    document: Document, stops: Iterable[ReviewStop], spellers: Mapping[str, Speller] | None = None
) -> list[ExportRemark]:
    """Return the checklist, by check and then by time.

    `stops` is the document's review queue. Spelling is checked in the languages that have a speller.
    """
    found = list(_on_stops(document, stops))
    for language in document.languages:
        found += _on_cues(document, language, (spellers or {}).get(language))
    for language in document.settings.targets:
        for source in document.source_sentences.values():
            found += _on_translation(document, language, source)
    return sorted(found, key=lambda remark: (remark.check.value, remark.at_ms))


def _on_stops(document: Document, stops: Iterable[ReviewStop]) -> Iterator[ExportRemark]:
    """Yield a remark for each stop, but only one for a cue with several runs of doubtful words."""
    doubtful: set[int] = set()
    for stop in stops:
        cue, notes = document.cue(stop.cue), " ".join(stop.notes)
        check = _CHECK_FOR_STOP.get(stop.reason, ExportCheck.UNREVIEWED)
        if cue is None:
            yield ExportRemark(check, stop.language, stop.start_ms, None, notes)
        elif stop.is_about_spoken_words:
            if cue.id not in doubtful:
                doubtful.add(cue.id)
                yield ExportRemark.on(cue, check, cue.text)
        elif cue.text:  # an empty one is listed as that
            yield ExportRemark.on(cue, check, notes)


def _on_cues(document: Document, language: str, speller: Speller | None) -> Iterator[ExportRemark]:
    settings = document.settings
    terms = (*settings.glossary, *(rendering.text for rendering in settings.renderings))
    for cue in document.cues(language):
        text = cue.text
        if not text:
            yield ExportRemark.on(cue, ExportCheck.EMPTY, _("The cue has no text."))
        elif speller:
            misspelt = [text[start:end] for start, end in speller.find_misspellings(text, terms)]
            if misspelt:
                yield ExportRemark.on(cue, ExportCheck.MISSPELT, ", ".join(misspelt))


def _on_translation(document: Document, language: str, source: Sentence) -> Iterator[ExportRemark]:
    translated = document.sentences(language).get(source.id)
    is_due = needs_translation(document, language, source.id)
    if translated is None:
        if source.text and (is_due or not any(_is_subtitled(document, language, cue) for cue in source.cues)):
            text = _("Not translated: {text}").format(text=source.text)
            yield ExportRemark(ExportCheck.EMPTY, language, source.cues[0].start_ms, None, text)
        return
    first = translated.cues[0]
    if is_due and is_stale(document, language, source.id):  # a person's is a stop
        yield ExportRemark.on(first, ExportCheck.STALE, translated.text)
    if not is_proofread(document, language, source.id):
        yield ExportRemark.on(first, ExportCheck.UNREAD, translated.text)
    if copied := _copied_run(visible_words(source.words), visible_words(translated.words), language):
        cue = next(cue for cue in translated.cues if copied[0] in cue.words)
        yield ExportRemark.on(cue, ExportCheck.UNTRANSLATED, text_of(copied))
    if document.settings.template:
        for cue in source.cues:
            if cue.text and not _is_subtitled(document, language, cue):
                text = _("Not translated: {text}").format(text=one_line(cue.text))
                yield ExportRemark(ExportCheck.EMPTY, language, cue.start_ms, None, text)


def _is_subtitled(document: Document, language: str, source: Cue) -> bool:
    """Return whether the language has cues for at least a quarter of the source cue's time."""
    cues = document.cues_between(language, source.start_ms, max(source.end_ms, source.start_ms + 1))
    shared_ms = sum(cue.overlap_ms(source) for cue in cues)
    return shared_ms >= source.duration_ms / 4


def _copied_run(source: Sequence[Word], translated: Sequence[Word], language: str) -> Sequence[Word]:
    """Return the first run of the translation's words that is still the source's, unless it was checked."""
    source_keys = [strip_punctuation(word.text) for word in source]
    translated_keys = [strip_punctuation(word.text) for word in translated]
    for block in equal_blocks(source_keys, translated_keys):
        run = translated[block.new]
        common = sum(_is_common_word(word.text, language) for word in run)
        is_whole_phrase = len(run) > 1 and len(run) == len(source)
        least = 1 if is_whole_phrase else _LEAST_COPIED_WORDS
        if common >= least and not all(word.reviewed for word in run):
            return run
    return ()


def _is_common_word(text: str, language: str) -> bool:
    """Return whether the word has no capital, so that two languages are unlikely to share it."""
    if is_chinese_or_japanese(language) and has_han_or_kana(text):
        return False
    return text == text.lower() and any(map(str.isalpha, text))
