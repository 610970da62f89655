"""Edits to the words of one cue. Words that an edit does not touch keep their times and alternatives."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Literal

from talkcue.document.alternatives import without_broken_alternatives
from talkcue.document.ids import new_id
from talkcue.document.markup import Style, shared_style
from talkcue.document.model import NO_SENTENCE, Alternative, Cue, Document, Origin, Word, visible_words
from talkcue.document.patch import Patch
from talkcue.editing.consequences.styles import placed_like_source, source_of, with_speakers_by_line
from talkcue.editing.consequences.translation_records import patch_for_edit, patch_for_rewrite
from talkcue.text.diff import DiffBlock, changed_blocks, diff_words
from talkcue.text.normalise import capitalise, split_punctuation, strip_punctuation
from talkcue.text.time_sharing import share_time
from talkcue.text.words import words_from

Emphasis = Literal["italic", "bold", "underline"]


def word_offsets(cue: Cue) -> list[tuple[int, int, Word]]:
    """Return each visible word with where it starts and ends in `cue.text`."""
    offsets: list[tuple[int, int, Word]] = []
    end = 0
    for word in visible_words(cue.words):
        start = end + len(word.spacing) if offsets else 0
        end = start + len(word.text)
        offsets.append((start, end, word))
    return offsets


def changed_words(before: Cue, after: Cue) -> list[tuple[list[Word], list[Word]]]:
    """Return each run of visible words that changed other than in punctuation, as it was and as it is."""
    old, new = visible_words(before.words), visible_words(after.words)
    old_keys = [strip_punctuation(word.text) for word in old]
    new_keys = [strip_punctuation(word.text) for word in new]
    return [(old[block.old], new[block.new]) for block in changed_blocks(old_keys, new_keys)]


def retype(document: Document, cue: Cue, text: str, *, broken_by_hand: bool | None = None) -> Patch:
    """Give the cue this text, as typed by a person.

    Pass the cue as it was when the typing began. Then a word that is rubbed out and typed again gets back
    all that was known of it. By default, the cue's line breaks are as much a person's as they were.
    """
    current = document.cue(cue.id) or placed_like_source(document, cue)
    if broken_by_hand is not None:
        current = replace(current, broken_by_hand=broken_by_hand)
    typed = with_typed_text(document, cue, text)
    return patch_for_rewrite(
        document, [replace(current, words=typed.words, accepted=typed.accepted)], was=[cue]
    )


def with_typed_text(document: Document, cue: Cue, text: str) -> Cue:
    """Return the cue with this text. New words take the time, style and sentence of those they replace."""
    old = visible_words(cue.words)
    new = words_from(text, cue.language, origin=Origin.TYPED)
    hidden_before = _hidden_before(cue.words)
    words: list[Word] = []
    for block in diff_words(list(map(_typing_key, old)), list(map(_typing_key, new))):
        if block.is_equal:
            for was, now in zip(old[block.old], new[block.new], strict=True):
                words += [*hidden_before.get(was.id, ()), _with_form_of(was, now)]
            continue
        for was in old[block.old]:
            words += hidden_before.get(was.id, ())
        if block.old_length:
            words += _in_place_of(old[block.old], new[block.new])
        else:
            model = _neighbour_of(block, old) if old else _model_for_empty(document, cue)
            words += _modelled_on([model], new[block.new])
    words += hidden_before.get(None, ())

    source = None if old else source_of(document, cue)
    words = with_speakers_by_line(words, source.words if source else old, {word.id for word in cue.words})
    if words and cue.words and not words[0].hidden:
        words[0] = replace(words[0], spacing=cue.words[0].spacing)
    typed = replace(cue, words=without_broken_alternatives(cue.words, words))
    return typed if typed == cue else replace(typed, accepted=())  # other text may break a rule by more


def choose_alternative(document: Document, language: str, word: Word, alternative: Alternative) -> Patch:
    """Put an alternative in place of the words that it covers, which become an alternative to it."""
    covered = words_covered(document, language, word, alternative.span)
    covered_ids = {each.id for each in covered}
    new = _words_for_alternative(covered, word, alternative, language)
    cues = []
    for cue in document.sentences(language)[word.sentence].cues:
        words: list[Word] = []
        for old in cue.words:
            if old.id == word.id:
                words += new
            elif old.id not in covered_ids:
                words.append(old)
        if not new:
            words = _close_up(cue.words, words, covered, _opens_sentence(document, language, word))
        cues.append(replace(cue, words=without_broken_alternatives(cue.words, words)))
    return patch_for_edit(document, cues)


def words_covered(document: Document, language: str, word: Word, span: int) -> list[Word]:
    """Return the `span` words of its sentence that start with `word`, or as many as there are."""
    words = document.sentences(language)[word.sentence].words
    first = next(at for at, other in enumerate(words) if other.id == word.id)
    return list(words[first : first + span])


def mark_reviewed(document: Document, cues: Iterable[Cue], only: Collection[int] | None = None) -> Patch:
    """Record that a person checked these cues' words, or `only` those with the given ids."""

    def mark(word: Word) -> Word:
        return replace(word, reviewed=True) if only is None or word.id in only else word

    return Patch.of(document, (replace(cue, words=tuple(map(mark, cue.words))) for cue in cues))


def toggle_style(document: Document, cue: Cue, emphasis: Emphasis, start: int, end: int) -> Patch:
    """Switch a style for the words that touch `cue.text[start:end]`, or for all when that is empty."""
    words = visible_words(cue.words) if start == end else words_touching(cue, start, end)
    chosen = {word.id for word in words}
    switch_on = not all(_has_emphasis(word.style, emphasis) for word in words)
    styled = tuple(
        replace(word, style=word.style.changed(**{emphasis: switch_on})) if word.id in chosen else word
        for word in cue.words
    )
    return patch_for_edit(document, [replace(cue, words=styled)])


def words_touching(cue: Cue, start: int, end: int) -> list[Word]:
    """Return the visible words that have a character in `cue.text[start:end]`."""
    return [word for first, last, word in word_offsets(cue) if first < end and start < last]


def _has_emphasis(style: Style, emphasis: Emphasis) -> bool:
    return {"italic": style.italic, "bold": style.bold, "underline": style.underline}[emphasis]


def _typing_key(word: Word) -> str:
    """Return what must change for a word to count as retyped, rather than as given other punctuation."""
    return strip_punctuation(word.text).casefold() or word.text


def _hidden_before(words: Sequence[Word]) -> dict[int | None, list[Word]]:
    """Return the hidden words by the id of the visible word after them, which is None at the end."""
    hidden: dict[int | None, list[Word]] = {}
    following = None
    for word in reversed(words):
        if word.hidden:
            hidden.setdefault(following, []).insert(0, word)
        else:
            following = word.id
    return hidden


def _with_form_of(word: Word, typed: Word) -> Word:
    """Return the word with the case and punctuation that were typed, which settle no doubt about it."""
    if word.text == typed.text:
        return word if word.spacing == typed.spacing else replace(word, spacing=typed.spacing)
    alternatives = tuple(
        replace(alternative, text=_punctuate_like(alternative.text, typed.text))
        for alternative in word.alternatives
        if alternative.span == 1
    )
    return replace(word, text=typed.text, spacing=typed.spacing, edited=True, alternatives=alternatives)


def _punctuate_like(text: str, model: str) -> str:
    opening, _word, closing = split_punctuation(model)
    word = strip_punctuation(text)
    return opening + word + closing if word else ""


def _neighbour_of(insertion: DiffBlock, words: Sequence[Word]) -> Word:
    """Return the word that inserted ones belong with: the one before, unless they open a sentence."""
    at = insertion.old_start
    opens_sentence = at == 0 or (at < len(words) and words[at - 1].sentence != words[at].sentence)
    return words[at] if opens_sentence else words[at - 1]


def _model_for_empty(document: Document, cue: Cue) -> Word:
    """Return a word with the sentence and style that words typed into an empty cue should have.

    A translation takes them from what is spoken meanwhile.
    """
    source = source_of(document, cue)
    spoken = visible_words(source.words) if source else []
    if spoken and spoken[0].sentence != NO_SENTENCE:
        return Word("", spoken[0].sentence, style=shared_style(word.style for word in spoken))
    return Word("", cue.words[0].sentence if cue.words else new_id())


def _modelled_on(old: Sequence[Word], new: Sequence[Word]) -> list[Word]:
    """Return `new` as a person's words, each in the style and sentence of the old word at its place."""
    words = []
    for at, word in enumerate(new):
        is_last_of_several = at > 0 and at == len(new) - 1
        model = old[-1] if is_last_of_several else old[at * len(old) // len(new)]
        typed = replace(word, sentence=model.sentence, edited=True, reviewed=True)
        words.append(replace(typed, style=model.style, speaker_confidence=model.speaker_confidence))
    return words


def _in_place_of(old: Sequence[Word], new: Sequence[Word]) -> list[Word]:
    """Return `new` modelled on `old`, and sharing its time by their lengths if it has any."""
    words = _modelled_on(old, new)
    start_ms, end_ms = old[0].start_ms, old[-1].end_ms
    if start_ms is None or end_ms is None:
        return words
    spans = share_time(start_ms, max(start_ms, end_ms), (len(word.text) for word in words))
    return [
        replace(word, start_ms=start, end_ms=end) for word, (start, end) in zip(words, spans, strict=True)
    ]


def _words_for_alternative(
    covered: Sequence[Word], word: Word, chosen: Alternative, language: str
) -> list[Word]:
    """Return the words of an alternative that `word` holds. The first offers the `covered` words back."""
    words = _in_place_of(covered, words_from(chosen.text, language, origin=word.origin))
    if words:
        former = Alternative(" ".join(each.text for each in covered), word.confidence or 0.0)
        others = (other for other in word.alternatives if other != chosen and other.span == chosen.span)
        words[0] = replace(
            words[0],
            spacing=word.spacing,
            confidence=chosen.probability,
            alternatives=tuple(replace(each, span=len(words)) for each in (former, *others)),
        )
    return words


def _opens_sentence(document: Document, language: str, word: Word) -> bool:
    shown = visible_words(document.sentences(language)[word.sentence].words)
    return bool(shown) and shown[0].id == word.id


def _close_up(
    before: Sequence[Word], words: list[Word], deleted: Sequence[Word], opened_sentence: bool
) -> list[Word]:
    """Hand the deleted words' capital, line break and final punctuation to their neighbours in `words`."""
    first = deleted[0]
    gap = next((at for at, word in enumerate(before) if word.id == first.id), None)
    if gap is None:
        return words
    shown = [at for at, word in enumerate(words) if not word.hidden and word.sentence == first.sentence]
    earlier, later = [at for at in shown if at < gap], [at for at in shown if at >= gap]
    closing = split_punctuation(deleted[-1].text)[2]
    if later:
        word = words[later[0]]
        text = capitalise(word.text) if opened_sentence and first.text[:1].isupper() else word.text
        spacing = "\n" if first.spacing == "\n" else word.spacing
        words[later[0]] = replace(word, text=text, spacing=spacing)
    elif earlier and closing.strip(","):
        word = words[earlier[-1]]
        words[earlier[-1]] = replace(word, text=(word.text.rstrip(",;:") or word.text) + closing)
    return words
