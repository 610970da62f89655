"""Keeps the layers of a sign alike, since they are drawn over each other."""

from collections.abc import Iterator
from dataclasses import replace

from talkcue.document.ids import new_id
from talkcue.document.model import Cue, Document, Item
from talkcue.document.patch import Patch


def copy_to_layers(document: Document, edit: Patch) -> Patch:
    """Give the words that `edit`, already applied, wrote in one layer of a sign to its other layers."""
    edited = {change.id for change in edit.changes}
    put: list[Item] = []
    for change in edit.changes:
        before, after = change.before, change.after
        if not (isinstance(before, Cue) and isinstance(after, Cue) and _is_reworded_sign(before, after)):
            continue
        for cue in document.cues_between(after.language, after.start_ms, after.end_ms):
            is_layer = cue.sign and _span(cue) == _span(before) and cue.text == before.text
            if is_layer and cue.id not in edited:
                put += _copy_words(document, cue, before, after)
                edited.add(cue.id)
    return Patch.of(document, put)


def _span(cue: Cue) -> tuple[int, int]:
    return cue.start_ms, cue.end_ms


def _is_reworded_sign(before: Cue, after: Cue) -> bool:
    has_new_words = bool(before.text and after.text) and before.text != after.text
    return after.sign and has_new_words and _span(before) == _span(after)


def _copy_words(document: Document, layer: Cue, before: Cue, after: Cue) -> Iterator[Item]:
    """Yield the layer with the new words in its own sentences and styles, and those sentences' records."""
    pairs = list(zip(before.words, layer.words, strict=False))
    sentences = {word.sentence: own.sentence for word, own in pairs}
    styles = {word.style: own.style for word, own in pairs}
    words = tuple(
        replace(
            word,
            id=new_id(),
            sentence=sentences.get(word.sentence, layer.words[0].sentence),
            style=styles.get(word.style, word.style),
        )
        for word in after.words
    )
    yield replace(layer, words=words)
    for sentence, own_sentence in sentences.items():
        record = document.translation(layer.language, sentence)
        own = document.translation(layer.language, own_sentence)
        if record and own:
            is_persons = record.edited or own.edited
            yield replace(record, id=own.id, sentence=own_sentence, edited=is_persons)
