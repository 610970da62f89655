"""Carries corrections from the transcript into the talk's project.

The project gets a later and better hypothesis than the screen did. So its words at a correction's place may
be yet to come, and may be other words at slightly other times.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from talkcue.document.ids import new_id
from talkcue.document.model import Alternative, Cue, Document, Word, text_of, visible_words
from talkcue.document.patch import Patch
from talkcue.doubts.mentions import Mention
from talkcue.editing.names import current_words, respell
from talkcue.editing.words import choose_alternative
from talkcue.live.correcting.correction import Correction
from talkcue.live.correcting.spellings import opens_sentence
from talkcue.subtitles.cutting import cut_cues
from talkcue.subtitles.rules import project_rules
from talkcue.text.diff import diff_words
from talkcue.text.normalise import split_punctuation, word_key

_DRIFT_MS = 400  # between the times that the screen and the project have for a word
_SETTLED_MS = 1500  # once the project is this far past a correction, it has all the words around it


class WaitingCorrections:
    """Holds each correction until the project has its words."""

    def __init__(self) -> None:
        self._corrections: list[Correction] = []

    def __len__(self) -> int:
        return len(self._corrections)

    def add(self, corrections: Sequence[Correction]) -> None:
        self._corrections += corrections

    def take_due(self, document: Document) -> Patch:
        """Return a patch with the corrections that can be made now. None overtakes another at its place."""
        patch = Patch()
        waiting: list[Correction] = []
        for correction in self._corrections:
            is_next = not any(_overlap(correction, earlier) for earlier in waiting)
            if is_next and _is_due(document, correction):
                step = _patch_for(document, correction)
                document, patch = step.applied_to(document), patch.then(step)
            else:
                waiting.append(correction)
        self._corrections = waiting
        return patch

    def made_in(self, document: Document, shown: Sequence[Word]) -> Document:
        """Return the project as it should be recovered after a crash, which is with every correction.

        For what it has yet to reach, it gets the screen's corrected words, which end with `shown`.
        """
        if not self._corrections:
            return document
        reached = document.recognised
        if later := [word for word in shown if _middle_ms(word) >= reached.until_ms]:
            until_ms = max(later[-1].end_ms or 0, reached.until_ms)
            cues = _cues_of(document, later, reached.until_ms, until_ms)
            resumed = replace(reached, until_ms=max(until_ms, cues[-1].end_ms))
            document = Patch.of(document, [*cues, resumed]).applied_to(document)
        for correction in self._corrections:
            if _middle_ms(correction.old[0]) < reached.until_ms:
                document = _patch_for(document, correction).applied_to(document)
        return document


def _overlap(one: Correction, other: Correction) -> bool:
    return one.start_ms <= other.end_ms and other.start_ms <= one.end_ms


def _is_due(document: Document, correction: Correction) -> bool:
    """Return whether the project has its words for the correction's place, or will get none."""
    reached = document.recognised
    if reached.finished or reached.until_ms >= correction.end_ms + _SETTLED_MS:
        return True
    words, _text = _counterpart(document, correction)
    is_passed = reached.until_ms > _middle_ms(correction.old[-1])
    return bool(words) and (is_passed or _keys(words) == _keys(correction.old))


def _patch_for(document: Document, correction: Correction) -> Patch:
    """Return the correction as a person's edit to the project."""
    words, text = _counterpart(document, correction)
    if not words:
        return _inserted(document, correction) if text else Patch()
    return _retyped(document, *_narrowed(words, _punctuated(text, correction, words)))


def _narrowed(words: Sequence[Word], text: str) -> tuple[Sequence[Word], str]:
    """Leave out the words at either end that the text repeats, so that they keep their times and cues."""
    texts = text.split()
    if texts != [word.text for word in words]:
        while len(words) > 1 and texts[:1] == [words[0].text]:
            words, texts = words[1:], texts[1:]
        while len(words) > 1 and texts[-1:] == [words[-1].text]:
            words, texts = words[:-1], texts[:-1]
    return words, " ".join(texts)


def _counterpart(document: Document, correction: Correction) -> tuple[list[Word], str]:
    """Return the project's words at the correction's place, and the text that the operator left for them."""
    shown = [*correction.before, *correction.old, *correction.after]
    first, end = len(correction.before), len(shown) - len(correction.after)
    written = _words_between(document, _middle_ms(shown[0]) - _DRIFT_MS, _middle_ms(shown[-1]) + _DRIFT_MS)
    found: list[Word] = []
    covered = list(correction.old)
    for block in diff_words(_keys(shown), _keys(written)):
        if block.old_end <= first or block.old_start >= end:
            continue
        here = written[block.new]
        if block.old_length == block.new_length:
            found += here[max(first - block.old_start, 0) : end - block.old_start]
        elif block.old_start == 0 or block.old_end == len(shown):  # no equal word closes the block
            found += [word for word in here if _is_said_during(word, correction)]
        else:  # the two divide the sound into words differently, so the screen's wording holds for all of it
            found += here
            covered = [*shown[block.old_start : first], *covered, *shown[end : block.old_end]]
    return found, text_of(correction.applied_to(covered))


def _is_said_during(word: Word, correction: Correction) -> bool:
    middle_ms = (correction.start_ms + correction.end_ms) // 2
    holds_middle = (word.start_ms or 0) <= middle_ms < (word.end_ms or 0)
    return holds_middle or correction.start_ms <= _middle_ms(word) <= correction.end_ms


def _punctuated(text: str, correction: Correction, words: Sequence[Word]) -> str:
    """Return the text with the project's punctuation around it, except where the operator changed that."""
    opening, bare, closing = split_punctuation(text)
    shown, written = split_punctuation(text_of(correction.old)), split_punctuation(text_of(words))
    if not bare:
        return text
    return (
        (written[0] if opening == shown[0] else opening)
        + bare
        + (written[2] if closing == shown[2] else closing)
    )


def _inserted(document: Document, correction: Correction) -> Patch:
    """Put the correction's words where the project heard nothing: beside a near word, or in a new cue."""
    language = document.settings.language
    cues = document.cues_between(language, correction.start_ms, correction.end_ms + 1)
    near = _words_between(document, correction.start_ms - _SETTLED_MS, correction.end_ms + _SETTLED_MS)
    near = near or [word for cue in cues for word in visible_words(cue.words)]
    earlier = [word for word in near if _middle_ms(word) <= _middle_ms(correction.old[0])]
    later = near[len(earlier) :]
    is_with_earlier = earlier and not (later and earlier[-1].sentence != later[0].sentence)
    if is_with_earlier:
        return _retyped(document, earlier[-1:], f"{earlier[-1].text} {text_of(correction.new)}")
    if later:
        return _retyped(document, later[:1], f"{text_of(correction.new)} {later[0].text}")
    starts_ms = (cue.start_ms for cue in document.cues(language) if cue.start_ms > correction.start_ms)
    until_ms = next(starts_ms, max(document.recognised.until_ms, correction.end_ms))
    return Patch.of(document, _cues_of(document, correction.new, correction.start_ms, until_ms))


def _cues_of(document: Document, words: Sequence[Word], after_ms: int, until_ms: int) -> list[Cue]:
    """Return cues for words of the screen, which belong to no sentence yet."""
    language = document.settings.language
    sentences: list[list[Word]] = []
    for at, word in enumerate(words):
        if opens_sentence(words, at, language):
            sentence_id = new_id()
            sentences.append([])
        sentences[-1].append(replace(word, sentence=sentence_id, id=new_id()))
    rules = project_rules(document, language)
    return cut_cues(sentences, language, rules, after_ms=after_ms, until_ms=until_ms)


def _retyped(document: Document, words: Sequence[Word], text: str) -> Patch:
    """Put the text in place of the words. If they are of several sentences, the first gets all of it."""
    language, patch = document.settings.language, Patch()
    opening, spelling, closing = split_punctuation(text)
    for sentence_id, run in groupby(words, lambda word: word.sentence):
        own, sentence = tuple(run), document.source_sentences[sentence_id]
        is_opener = visible_words(sentence.words)[0].id == own[0].id
        former = split_punctuation(text_of(own))[1]
        mention = Mention(own, sentence.cues[0].id, former, opening, closing, is_opener)
        if text:
            step = respell(document, language, [mention], spelling)
        else:
            span = len(current_words(document, language, mention))
            step = choose_alternative(document, language, own[0], Alternative("", 1.0, span))
        document, patch, text = step.applied_to(document), patch.then(step), ""
    return patch


def _words_between(document: Document, start_ms: int, end_ms: int) -> list[Word]:
    language = document.settings.language
    cues = document.cues_between(language, start_ms - _SETTLED_MS, end_ms + _SETTLED_MS)
    words = (word for cue in cues for word in visible_words(cue.words))
    return [word for word in words if start_ms <= _middle_ms(word) <= end_ms]


def _middle_ms(word: Word) -> int:
    return ((word.start_ms or 0) + (word.end_ms or 0)) // 2


def _keys(words: Sequence[Word]) -> list[str]:
    return [word_key(word.text) for word in words]
