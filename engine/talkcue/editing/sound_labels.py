"""Writes a sound's label, such as (Applause), in all of a project's languages at once."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from talkcue.document.flags import Flag, FlagKind
from talkcue.document.model import Cue, Document, Item, Origin, TimeSpan, Translation, Word, new_id, text_of
from talkcue.document.patch import Patch
from talkcue.editing.timing import refuse_if_locked
from talkcue.errors import TalkcueError
from talkcue.i18n import _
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


def write_label(document: Document, sound: Sound, span: TimeSpan) -> Patch:
    """Label the sound that is heard during `span`.

    The labels are the person's own, so no model translates them. Raises TalkcueError if there is no room.
    """
    refuse_if_locked(document)
    language = document.settings.language
    rules = project_rules(document, language)
    room = room_for_label(document, language, span, rules)
    if room is None:
        raise TalkcueError(_("There is no free time for a label here: shorten a cue first."))
    words = _words(label_text(sound, language, rules), language, new_id())
    source = Cue(language, *room, words, sign=_is_within_sentence(document, room[0]))
    translations = (
        item for target in document.settings.targets for item in _translation(document, source, sound, target)
    )
    return Patch.of(document, [source, *translations])


def _translation(document: Document, source: Cue, sound: Sound, language: str) -> Iterator[Item]:
    """Yield the label's record and cue. Where a translation fills the time, the label ends that one's cue."""
    rules, sentence = project_rules(document, language), source.words[0].sentence
    is_listed = label_of(sound, language, rules.sound_label) is not None
    flags = () if is_listed else (Flag(FlagKind.COPIED),)
    yield Translation(language, sentence, source.text, flags=flags, edited=True, proofread=is_listed)

    words = _words(label_text(sound, language, rules), language, sentence)
    if room := room_for_label(document, language, (source.start_ms, source.end_ms), rules):
        yield replace(source.counterpart(language), start_ms=room[0], end_ms=room[1], words=words)
    else:
        near = document.cues_between(language, source.start_ms - rules.gap_ms, source.end_ms + rules.gap_ms)
        host = max(near, key=source.overlap_ms)
        yield replace(host, words=rebreak((*host.words, *words), language, rules))


def _words(text: str, language: str, sentence: int) -> tuple[Word, ...]:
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


def remove_labels(document: Document, span: TimeSpan) -> Patch:
    """Remove what `write_label` has written during the span, in every language."""
    labels = _labels_during(document, span)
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
