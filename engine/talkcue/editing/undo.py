"""Taking back a person's step in a document that workers have gone on changing.

The step's own changes go back exactly. A worker's translation stays, unless the step brings back other
words for the same sentence or the same place: then the sentence is marked to be translated again. Nor does
it stay if the step brings back another client, or a ban on machine translation.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from talkcue.document.authorship import belongs_to_person
from talkcue.document.ids import SETTINGS_ID
from talkcue.document.model import Cue, Document, Item, Settings, Translation
from talkcue.document.patch import Patch, changed_sentences, words_by_sentence
from talkcue.editing.translation.machine import withdraw_forbidden

_TranslationKey = tuple[str, int]  # a language and a sentence


def undo_patch(document: Document, step: Patch) -> Patch:
    """Return the patch that undoes `step`. Undoing that in turn redoes it."""
    withdrawal = _withdraw_forbidden_before(document, step)
    if not withdrawal:
        return _take_back(document, step)
    return withdrawal.then(_take_back(withdrawal.applied_to(document), step))


def _withdraw_forbidden_before(document: Document, step: Patch) -> Patch:
    """Remove what workers have added that the settings from before the step do not allow."""
    to_settings = Patch(tuple(change for change in step.changes if change.id == SETTINGS_ID))
    if not to_settings:
        return Patch()
    return withdraw_forbidden(document, to_settings.inverse(document).applied_to(document).settings)


def _take_back(document: Document, step: Patch) -> Patch:
    inverse = step.inverse(document)
    superseded = _superseded(document, inverse)
    outdated = {*_overtaken(document, step), *_translated_under(document, step)}
    outdated -= {(record.language, record.sentence) for record in superseded}
    stray_words = dict(_moved_out(document, step))  # the ids of the words that must go, by their cue's id
    for record in superseded:
        if translated := document.sentences(record.language).get(record.sentence):
            for cue in translated.cues:
                stray_words.setdefault(cue.id, set()).update(word.id for word in translated.words)
    if not (superseded or outdated or stray_words):
        return inverse

    patch = inverse.then(Patch.of(document, remove=superseded))
    undone = patch.applied_to(document)
    added = [change.after for change in patch.changes if change.before is None]
    restored = [item for item in added if isinstance(item, Cue)]
    put: list[Item] = []
    remove = []
    for cue in filter(None, map(undone.cue, stray_words)):
        rest = replace(cue, words=tuple(word for word in cue.words if word.id not in stray_words[cue.id]))
        if not rest.words or _must_give_way(undone, rest, restored):
            remove.append(cue)
            outdated |= {(cue.language, word.sentence) for word in rest.words}
        else:
            put.append(rest)
    records = (undone.translation(language, sentence) for language, sentence in outdated)
    put += (replace(record, outdated=True) for record in records if record)
    return patch.then(Patch.of(undone, put, remove))


def _must_give_way(document: Document, cue: Cue, restored: Sequence[Cue]) -> bool:
    """Return whether the cue holds only machine translation, and is in the way of one that has come back."""
    if any(belongs_to_person(document, cue.language, word.sentence) for word in cue.words):
        return False
    return any(
        cue.language == other.language and cue.start_ms < other.end_ms and other.start_ms < cue.end_ms
        for other in restored
    )


def _superseded(document: Document, inverse: Patch) -> list[Translation]:
    """Return the records that a worker made for sentences whose own translations now come back."""
    changed = {change.id for change in inverse.changes}
    returning = (change.after for change in inverse.changes if isinstance(change.after, Translation))
    present = (document.translation(record.language, record.sentence) for record in returning)
    return [record for record in present if record and record.id not in changed]


def _overtaken(document: Document, step: Patch) -> Iterator[_TranslationKey]:
    """Yield the step's sentences that a worker has since translated again.

    Once the step is taken back, their words are those of neither revision.
    """
    for change in step.changes:
        now = document.items.get(change.id)
        if now == change.after:
            continue
        if isinstance(change.after, Translation):
            if not isinstance(now, Translation) or now.revision != change.after.revision:  # not only checked
                yield change.after.language, change.after.sentence
        elif isinstance(change.after, Cue):
            language, written = change.after.language, words_by_sentence(change.after)
            for sentence in changed_sentences(change):
                translated = document.sentences(language).get(sentence)
                left_by_step = {word.id for word in written.get(sentence, ())}
                now_in_cue = {word.id for word in words_by_sentence(now).get(sentence, ())}
                now_anywhere = {word.id for word in translated.words} if translated else set()
                has_new_words, has_lost_words = now_in_cue - left_by_step, left_by_step - now_anywhere
                if has_new_words or has_lost_words:
                    yield language, sentence


def _translated_under(document: Document, step: Patch) -> Iterator[_TranslationKey]:
    """Yield what a worker has since translated under a client, a formality or a term that the step chose."""
    change = next((change for change in step.changes if isinstance(change.after, Settings)), None)
    if not (change and isinstance(change.before, Settings) and isinstance(change.after, Settings)):
        return
    before, after = change.before, change.after
    affects_all = (before.client, before.address) != (after.client, after.address)
    terms = {each.term.casefold() for each in set(before.renderings) ^ set(after.renderings)}
    if not (affects_all or terms):
        return
    changed_by_step = {change.id for change in step.changes}
    for record in document.translations():
        if record.id in changed_by_step:
            continue
        is_affected = affects_all or any(term in record.source_text.casefold() for term in terms)
        if is_affected and not belongs_to_person(document, record.language, record.sentence):
            yield record.language, record.sentence


def _moved_out(document: Document, step: Patch) -> Iterator[tuple[int, set[int]]]:
    """Yield each cue into which a worker has moved words of the step's, with the ids of those words.

    A worker does that when it divides a cue that its own words have made too full.
    """
    changed = {change.id for change in step.changes}
    for change in step.changes:
        if isinstance(change.after, Cue) and document.items.get(change.id) != change.after:
            sentences = changed_sentences(change)
            ids = {word.id for word in change.after.words if word.sentence in sentences}
            for translated in filter(None, map(document.sentences(change.after.language).get, sentences)):
                for cue in translated.cues:
                    if cue.id not in changed and any(word.id in ids for word in cue.words):
                        yield cue.id, set(ids)
