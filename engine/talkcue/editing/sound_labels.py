"""Writes a sound's label, such as (Applause), in all of a project's languages at once."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from talkcue.document.flags import Flag, FlagKind
from talkcue.document.ids import new_id
from talkcue.document.model import Cue, Document, Item, Origin, TimeSpan, Translation, Word, text_of
from talkcue.document.patch import Patch
from talkcue.editing.cues import NEW_CUE_MS
from talkcue.editing.timing import refuse_if_locked
from talkcue.subtitles.line_breaks import rebreak
from talkcue.subtitles.rules import Rules, project_rules
from talkcue.text.sound_labels import Sound, label_of
from talkcue.text.words import words_from

_SHORTEST_LABEL_MS = 500  # in which one word can still be read
_FALLBACK_LANGUAGE = "en"


def label_text(sound: Sound, language: str, rules: Rules) -> str:
    """Return the label in the profile's brackets. It is in English if the language's word is not listed."""
    text = label_of(sound, language, rules.sound_label) or label_of(
        sound, _FALLBACK_LANGUAGE, rules.sound_label
    )
    assert text
    return text


def room_for_label(document: Document, language: str, span: TimeSpan, rules: Rules) -> TimeSpan | None:
    """Return the times for a label in the first free part of a sound, or None if cues leave too little.

    A label outlasts a short sound where it can, and gives way long before the end of a long one.
    """
    start_ms, end_ms = span
    nearby = document.cues_between(language, start_ms - rules.gap_ms, end_ms + rules.min_ms + rules.gap_ms)
    for cue in (*nearby, None):
        until_ms = min(max(end_ms, start_ms + rules.min_ms), start_ms + rules.max_ms)
        if cue:
            until_ms = min(until_ms, cue.start_ms - rules.gap_ms)
        if min(until_ms, end_ms) - start_ms >= _SHORTEST_LABEL_MS:
            return start_ms, until_ms
        if cue:
            start_ms = max(start_ms, cue.end_ms + rules.gap_ms)
    return None


def label_at(document: Document, sound: Sound, at_ms: int) -> Patch:
    """Label a sound that starts at this time, or give another name to the one that is labelled there."""
    shown = _labels_during(document, (at_ms, at_ms + 1))
    if shown:
        return relabel(document, sound, (shown[0].start_ms, shown[0].end_ms))
    return write_label(document, sound, (at_ms, at_ms + NEW_CUE_MS))


def relabel(document: Document, sound: Sound, span: TimeSpan) -> Patch:
    """Do as `write_label`, in place of the labels that the span has."""
    removal = _remove_labels(document, _labels_during(document, span))
    return removal.then(write_label(removal.applied_to(document), sound, span))


def write_label(document: Document, sound: Sound, span: TimeSpan) -> Patch:
    """Label the sound that is heard during `span`, in the person's own words, which no model translates."""
    refuse_if_locked(document)
    language = document.settings.language
    label = Cue(language, *span, _words(document, sound, language, new_id()))
    placed = _placed(document, label)
    if placed.id == label.id:
        label = placed = replace(placed, sign=_is_within_sentence(document, placed.start_ms))
    else:  # it is read as that cue ends
        label = replace(label, start_ms=max(placed.end_ms - _SHORTEST_LABEL_MS, 0), end_ms=placed.end_ms)
    translations = (
        item for target in document.settings.targets for item in _translation(document, label, sound, target)
    )
    return Patch.of(document, [placed, *translations])


def _translation(document: Document, source: Cue, sound: Sound, language: str) -> Iterator[Item]:
    """Yield the label's record and the cue that has it."""
    sentence = source.words[0].sentence
    is_listed = label_of(sound, language, project_rules(document, language).sound_label) is not None
    flags = () if is_listed else (Flag(FlagKind.COPIED),)
    yield Translation(language, sentence, source.text, flags=flags, edited=True, proofread=is_listed)
    words = _words(document, sound, language, sentence)
    yield _placed(document, replace(source.counterpart(language), words=words))


def _placed(document: Document, label: Cue) -> Cue:
    """Return the label in the free part of its time or, if there is none, at the end of the cue there."""
    language, rules = label.language, project_rules(document, label.language)
    if room := room_for_label(document, language, (label.start_ms, label.end_ms), rules):
        return replace(label, start_ms=room[0], end_ms=room[1])
    near = document.cues_between(language, label.start_ms - rules.gap_ms, label.end_ms + rules.gap_ms)
    host = max(near, key=label.overlap_ms, default=None)
    return replace(host, words=rebreak((*host.words, *label.words), language, rules)) if host else label


def _words(document: Document, sound: Sound, language: str, sentence: int) -> tuple[Word, ...]:
    text = label_text(sound, language, project_rules(document, language))
    words = words_from(text, language, sentence=sentence, origin=Origin.TYPED)
    return tuple(replace(word, edited=True, reviewed=True) for word in words)


def _is_within_sentence(document: Document, at_ms: int) -> bool:
    """Return whether a sentence pauses at this time, and so has to run on past the label."""
    return any(
        before.end_ms <= at_ms < after.start_ms
        for sentence in document.source_sentences.values()
        for before, after in pairwise(sentence.cues)
    )


def _labels_during(document: Document, span: TimeSpan) -> list[Cue]:
    """Return the source's cues in the span that hold just one of the labels that a key writes."""
    language = document.settings.language
    rules = project_rules(document, language)
    texts = {label_text(sound, language, rules) for sound in Sound}
    return [cue for cue in document.cues_between(language, *span) if text_of(cue.words) in texts]


def _remove_labels(document: Document, labels: list[Cue]) -> Patch:
    """Remove the source's labels and their translations."""
    sentences = {word.sentence for cue in labels for word in cue.words}
    put: list[Item] = []
    remove: list[Item] = [*labels, *(each for each in document.translations() if each.sentence in sentences)]
    for language in document.settings.targets:
        translated = filter(None, map(document.sentences(language).get, sentences))
        for cue in (cue for sentence in translated for cue in sentence.cues):
            others = tuple(word for word in cue.words if word.sentence not in sentences)
            if others:
                put.append(replace(cue, words=others))
            else:
                remove.append(cue)
    return Patch.of(document, put, remove)
