"""Accepting and rejecting changes.

Either the project takes the other version's side of a change, or a `Decision` notes that it keeps its own.
The version itself is never altered, so a report still lists the changes that were accepted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

from talkcue.document.model import Cue, Document, Word
from talkcue.document.patch import Patch
from talkcue.document.versions import Decision, Version, VersionCue, VersionKind
from talkcue.editing.consequences.translation_records import patch_for_rewrite
from talkcue.editing.timing import refuse_if_locked
from talkcue.editing.words import with_typed_text
from talkcue.feedback.changes import Change, Pair, ShownWord, shown_words


def decide(document: Document, version: Version, changes: Sequence[Change], *, accept: bool) -> Patch:
    """Accept or reject changes, which were found in this very document and are in order."""
    if not changes:
        return Patch()
    if accept != (version.kind is VersionKind.PROPOSED):
        return Patch.of(document, [Decision(version.id, tuple(change.key for change in changes))])
    put: list[Cue] = []
    remove: list[Cue] = []
    for _identity, group in groupby(changes, key=lambda change: id(change.pair)):
        taken = list(group)
        pair = taken[0].pair
        wanted = pair.taking(taken)
        if not _fits_template(document, version.language, pair, wanted):
            refuse_if_locked(document)
        put += _cues_like(document, version.language, pair, wanted)
        remove += pair.cues[len(wanted) :]
    return patch_for_rewrite(document, put, remove)


def _fits_template(document: Document, language: str, pair: Pair, wanted: Sequence[VersionCue]) -> bool:
    """Return whether the cues keep their times or, in a translation, take those of source cues."""
    times = [(cue.start_ms, cue.end_ms) for cue in wanted]
    if times == [(cue.start_ms, cue.end_ms) for cue in pair.own]:
        return True
    source = document.settings.language
    return language != source and all(
        any((cue.start_ms, cue.end_ms) == span for cue in document.cues_between(source, *span))
        for span in times
    )


def _cues_like(document: Document, language: str, pair: Pair, wanted: Sequence[VersionCue]) -> Iterator[Cue]:
    """Yield the pair's cues made to look as `wanted`. Words that stay keep all that is known of them."""
    if not wanted:
        return
    cues = []
    for model, cue in zip_longest(wanted, pair.cues[: len(wanted)]):
        cue = cue or Cue(language, model.start_ms, model.end_ms, attributes=model.attributes, sign=model.sign)
        cues.append(
            replace(cue, start_ms=model.start_ms, end_ms=model.end_ms, place=model.place, accepted=())
        )
    if [(cue.text, cue.styles) for cue in wanted] == [(cue.text, cue.styles) for cue in pair.own]:
        yield from cues
        return

    all_words = tuple(word for cue in pair.cues for word in cue.words)
    whole = replace(cues[0], end_ms=max(cue.end_ms for cue in cues), words=all_words)
    words = iter(with_typed_text(document, whole, "\n".join(cue.text for cue in wanted)).words)
    for cue, model in zip(cues, wanted, strict=True):
        held: list[Word] = []
        for shown in shown_words(model):
            while (word := next(words)).hidden:
                held.append(word)
            held.append(_shown_as(word, shown))
        yield replace(cue, words=(*held, *words) if cue is cues[-1] else tuple(held))


def _shown_as(word: Word, shown: ShownWord) -> Word:
    """Give the word that spacing and style. It keeps a speaker or colour that the other version lacks."""
    look = shown.style
    style = look.over(word.style).changed(italic=look.italic, bold=look.bold, underline=look.underline)
    return replace(word, spacing=shown.spacing, style=style)
