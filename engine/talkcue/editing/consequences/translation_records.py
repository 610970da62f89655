"""What a person's edit to cues means for the translations in them.

Any edit makes a translation the person's. Only rewriting it shows that they have read it, and so can answer
a stale mark or a flag. Replace all, a spelling correction or a split cannot.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from talkcue.document.flags import Flag, FlagKind
from talkcue.document.model import Cue, Document, Sentence, Translation, Word, text_of, visible_words
from talkcue.document.patch import Patch
from talkcue.text.normalise import straighten_apostrophes
from talkcue.text.words import word_texts
from talkcue.writing_systems import has_han_or_kana

_THOUSANDS_MARK = re.compile(r"(?<=\d)[\s,.'’٬](?=\d{3}(?!\d))")


@dataclass(frozen=True, slots=True)
class _EditedTranslation:
    """A translated sentence, some of whose words an edit has changed."""

    record: Translation
    source: Sentence
    old: Sentence | None  # the whole translation, as the document has it
    old_words: list[Word]  # those in the edited cues
    new_words: list[Word]
    edited_cues: list[Cue]
    other_cues: list[Cue]

    @property
    def old_text(self) -> str:
        return self.old.text if self.old else ""

    @property
    def text(self) -> str:
        """The whole translation after the edit."""
        cues = sorted((*self.edited_cues, *self.other_cues), key=lambda cue: cue.start_ms)
        return text_of(word for cue in cues for word in cue.words if word.sentence == self.source.id)


def patch_for_edit(document: Document, put: Iterable[Cue], remove: Iterable[Cue] = ()) -> Patch:
    """Return a patch for cues that a person changed, perhaps without reading them.

    The translations whose words change become the person's. They keep their stale marks, and each flag
    whose cause the edit has not plainly removed.
    """
    put, remove = list(put), list(remove)
    records = []
    for edited in _edited_translations(document, _current(document, [*put, *remove]), put):
        flags = tuple(flag for flag in edited.record.flags if not _is_cured(flag, edited))
        records.append(replace(edited.record, edited=True, flags=flags))
    return Patch.of(document, [*put, *records], remove)


def patch_for_rewrite(
    document: Document,
    put: Iterable[Cue],
    remove: Iterable[Cue] = (),
    *,
    was: Sequence[Cue] | None = None,
    whole: int | None = None,
) -> Patch:
    """Return a patch for cues whose text a person wrote or chose. `was` holds them as the person found them.

    New wording answers a translation's flags, except those whose cause is plainly still there. It answers a
    stale mark if it is shown while the source's changed words are, or if its sentence was chosen `whole`.
    """
    put, remove = list(put), list(remove)
    was = _current(document, [*put, *remove]) if was is None else was
    records = [
        _record_after_rewrite(edited, is_whole=edited.source.id == whole)
        for edited in _edited_translations(document, was, put)
    ]
    return Patch.of(document, [*put, *records], remove)


def _record_after_rewrite(edited: _EditedTranslation, *, is_whole: bool) -> Translation:
    record, source_text = replace(edited.record, edited=True), edited.source.text
    old, new = text_of(edited.old_words), text_of(edited.new_words)
    if old == new:
        return record
    record = replace(record, proofread=True)
    is_reworded = _wording(old) != _wording(new)
    source_is_reworded = _wording(record.source_text) != _wording(source_text)
    if (is_reworded or not source_is_reworded) and (is_whole or _covers_the_changes(edited)):
        record = replace(record, source_text=source_text, outdated=False)
    if is_reworded:
        flags = tuple(
            flag
            for flag in record.flags
            if _shows_cause(flag, source_text, edited.text) or _word_remains(flag, edited)
        )
        record = replace(record, flags=flags, raised=())
    return record


def _current(document: Document, cues: Iterable[Cue]) -> list[Cue]:
    return list(filter(None, (document.cue(cue.id) for cue in cues)))


def _edited_translations(
    document: Document, old: Sequence[Cue], new: Sequence[Cue]
) -> Iterator[_EditedTranslation]:
    spoken, ids = document.source_sentences, {cue.id for cue in (*old, *new)}
    before, after = _translated_words(document, old), _translated_words(document, new)
    for key in {**before, **after}:
        language, sentence = key
        was, now = before.get(key, []), after.get(key, [])
        is_same = [(cue.id, word) for cue, word in was] == [(cue.id, word) for cue, word in now]
        if is_same or sentence not in spoken:
            continue
        source, translated = spoken[sentence], document.sentences(language).get(sentence)
        yield _EditedTranslation(
            document.translation(language, sentence) or Translation(language, sentence, source.text),
            source,
            translated,
            [word for _cue, word in was],
            [word for _cue, word in now],
            list({cue.id: cue for cue, _word in now}.values()),
            [cue for cue in translated.cues if cue.id not in ids] if translated else [],
        )


def _translated_words(
    document: Document, cues: Sequence[Cue]
) -> dict[tuple[str, int], list[tuple[Cue, Word]]]:
    """Return the words of the cues that are translations, with their cues, by language and sentence."""
    found: dict[tuple[str, int], list[tuple[Cue, Word]]] = {}
    for cue in sorted(cues, key=lambda cue: cue.start_ms):
        if cue.language != document.settings.language:
            for word in cue.words:
                found.setdefault((cue.language, word.sentence), []).append((cue, word))
    return found


def _covers_the_changes(edited: _EditedTranslation) -> bool:
    """Return whether the edited cues are shown with every source cue that changed since the translation."""
    if not edited.other_cues:
        return True
    source = edited.source
    placed = [
        (cue, word) for cue in source.cues for word in visible_words(cue.words) if word.sentence == source.id
    ]
    if edited.record.outdated or not placed:
        return False
    old_words = word_texts(edited.record.source_text)
    changes = Levenshtein.editops(old_words, [word.text for _cue, word in placed])
    changed_cues = (placed[min(change.dest_pos, len(placed) - 1)][0] for change in changes)
    return all(any(_mostly_overlap(cue, own) for own in edited.edited_cues) for cue in changed_cues)


def _mostly_overlap(first: Cue, second: Cue) -> bool:
    return first.overlap_ms(second) >= min(first.duration_ms, second.duration_ms) / 2


def _is_cured(flag: Flag, edited: _EditedTranslation) -> bool:
    """Return whether the flag's cause was plainly there before the edit, and is not now."""
    source = edited.source.text
    return _shows_cause(flag, source, edited.old_text) and not _shows_cause(flag, source, edited.text)


def _shows_cause(flag: Flag, source: str, text: str) -> bool:
    """Return whether the translation plainly has the wrong number or lacks the term that the flag names."""
    arguments = dict(flag.arguments)
    named = _numbers(arguments.get("numbers", ""))
    match flag.kind:
        case FlagKind.NUMBER_MISSING | FlagKind.NUMBER_CHANGED:
            return bool((named & _numbers(source)) - _numbers(text))
        case FlagKind.NUMBER_ADDED:
            return bool((named & _numbers(text)) - _numbers(source))
        case FlagKind.TERM_MISSING:
            return not _has_term(text, arguments.get("text", ""))
        case FlagKind.TERM_TRANSLATED:
            return not _has_term(text, arguments.get("term", ""))
    return False


def _has_term(text: str, term: str) -> bool:
    """Return whether the term stands in the text as words of its own, perhaps with a short ending.

    A very short term may take only a plural, or "Go" would be found in "goût".
    """
    text, term = (" ".join(straighten_apostrophes(each.casefold()).split()) for each in (text, term))
    if has_han_or_kana(text):
        return term in text
    ending = r"\w{0,2}" if len(term) > 4 else "s?"
    return bool(re.search(rf"(?<!\w){re.escape(term)}{ending}(?!\w)", text))


def _word_remains(flag: Flag, edited: _EditedTranslation) -> bool:
    """Return whether the flag gives one wrong word as an example, and that is still there."""
    word = dict(flag.arguments).get("word")
    if not word or flag.kind not in (FlagKind.UNKNOWN_LETTERS, FlagKind.NOT_FORMAL, FlagKind.NOT_INFORMAL):
        return False
    return bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", edited.text))


def _numbers(text: str) -> set[str]:
    """Return the text's numbers, the same however a language separates thousands and decimals."""
    found = re.findall(r"\d+(?:[.,]\d+)?", _THOUSANDS_MARK.sub("", text))
    return {number.replace(",", ".") for number in found}


def _wording(text: str) -> str:
    """Return the text without case, spaces and punctuation. A number keeps its own: 1.5 is not 15."""
    return "".join(re.findall(r"[^\W_]|(?<=\d)[.,:](?=\d)", text.casefold()))
