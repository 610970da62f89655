"""Gives words to speakers, with all that follows for their sentences, lines and translations."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple, Self

from talkcue.document.alternatives import without_broken_alternatives
from talkcue.document.authorship import is_persons_word
from talkcue.document.model import Cue, Document, Item, Origin, Sentence, Word, visible_words
from talkcue.document.patch import Patch
from talkcue.document.speakers import has_settled_speaker
from talkcue.editing.consequences.sentences import divide_sentence
from talkcue.punctuation.labels import Mark
from talkcue.punctuation.writing import append_mark, as_sentence_start
from talkcue.subtitles.line_breaks import rebreak
from talkcue.subtitles.rules import project_rules
from talkcue.text.sentences import ends_with_stop
from talkcue.text.turns import ends_unfinished, turn_openers

_PAUSE_MARKS = ",;:，、،"


class Label(NamedTuple):
    """A speaker for a word. It has a confidence only if Talkcue chose it."""

    speaker: str
    confidence: float | None = None

    @classmethod
    def settled(cls, speaker: str) -> Self:
        """Return the label with which a person gives words to the speaker or, with no name, to nobody."""
        return cls(speaker, None if speaker else 1.0)

    def on(self, word: Word) -> Word:
        if (word.speaker, word.speaker_confidence) == self:
            return word
        return replace(word, style=word.style.changed(voice=self.speaker), speaker_confidence=self.confidence)


def with_labels(document: Document, labels: Mapping[int, Label]) -> Document:
    """Return the document with labels on the source's visible words, given by their ids.

    A sentence ends wherever the speaker changes, and its translations follow it. One that has speakers of
    its own keeps them, unless its words are among those given.
    """
    language = document.settings.language
    sentences = [
        sentence
        for sentence in document.source_sentences.values()
        if any(word.id in labels for word in sentence.words)
    ]
    parts = {sentence.id: _turns_in(sentence, labels, language) for sentence in sentences}
    words = {word.id: word for turns in parts.values() for turn in turns for word in turn}
    labelled = _with_words(document, (cue for sentence in sentences for cue in sentence.cues), words)
    openers = {turn[0].id for _first, *later in parts.values() for turn in later}
    labelled = with_each_edited(
        labelled,
        [sentence_id for sentence_id, turns in parts.items() if len(turns) > 1],
        lambda document, sentence_id: divide_sentence(
            document, document.source_sentences[sentence_id], openers
        ),
    )
    changed = [sentence for sentence in labelled.source_sentences.values() if sentence.words[0].id in words]
    for target in document.settings.targets:
        kept = _words_with_own_speakers(document, target, sentences) - labels.keys()
        labelled = _with_source_speakers(labelled, target, changed, kept)
    return with_dialogue_lines(labelled, document)


def with_dialogue_lines(document: Document, before: Document) -> Document:
    """Return the document with new line breaks in each cue whose turns are not as they were `before`."""
    cues = []
    for cue in document.changes_since(before).values():
        if isinstance(cue, Cue) and (old := before.cue(cue.id)) and _turn_starts(cue) != _turn_starts(old):
            lines = rebreak(cue.words, cue.language, project_rules(document, cue.language))
            cues.append(replace(cue, words=lines))
    return Patch.of(document, cues).applied_to(document)


def with_each_edited(
    document: Document, ids: Iterable[int], edit: Callable[[Document, int], Patch]
) -> Document:
    """Return the document after an edit to each of the sentences or cues with these ids.

    Edits that change different items are applied together, since each revision of a long project takes time.
    """
    waiting = list(ids)
    while waiting:
        changes: dict[int, Item | None] = {}
        postponed = []
        for subject in waiting:
            own = {change.id: change.after for change in edit(document, subject).changes}
            if changes.keys().isdisjoint(own):
                changes |= own
            else:
                postponed.append(subject)
        document, waiting = document.updated(changes), postponed
    return document


def patch_between(before: Document, after: Document) -> Patch:
    """Return the patch that turns one revision of a document into another."""
    changes = after.changes_since(before)
    removed = (before.items[key] for key, item in changes.items() if item is None)
    return Patch.of(before, filter(None, changes.values()), removed)


def _turn_starts(cue: Cue) -> list[int]:
    return [word.id for word in turn_openers(visible_words(cue.words))]


def _turns_in(sentence: Sentence, labels: Mapping[int, Label], language: str) -> list[list[Word]]:
    """Return the labelled words of each sentence that this one becomes. A hidden word stays where it is."""
    turns: list[list[Word]] = [[]]
    shown = visible_words(sentence.words) or sentence.words
    label = labels.get(shown[0].id) or Label(shown[0].speaker, shown[0].speaker_confidence)
    for word in sentence.words:
        if not word.hidden:
            last, label = label, labels.get(word.id) or Label(word.speaker, word.speaker_confidence)
            if label.speaker != last.speaker:
                turns.append([])
        turns[-1].append(label.on(word))
    for earlier, later in pairwise(turns):
        _punctuate_change(earlier, later, language)
    if len(turns) > 1:  # an alternative to several words may reach over a change
        return [list(without_broken_alternatives(sentence.words, turn)) for turn in turns]
    return turns


def _punctuate_change(earlier: list[Word], later: list[Word], language: str) -> None:
    """End one speaker's words and open the next one's, as far as their spelling is still the recogniser's."""
    at = max(at for at, word in enumerate(earlier) if not word.hidden)
    if not ends_with_stop(earlier[at].text):
        earlier[at] = _respelt(earlier[at], partial(_as_sentence_end, language=language))
    later[0] = _respelt(later[0], as_sentence_start)


def _as_sentence_end(text: str, language: str) -> str:
    """Return the word with a full stop, or with an ellipsis if its speaker was plainly cut short."""
    bare = text.rstrip(_PAUSE_MARKS)
    return bare + "…" if ends_unfinished(bare, language) else append_mark(bare, Mark.FULL_STOP, language)


def _respelt(word: Word, respell: Callable[[str], str]) -> Word:
    if word.origin is not Origin.RECOGNISED or is_persons_word(word):
        return word
    single = (each for each in word.alternatives if each.span == 1)
    alternatives = tuple(replace(each, text=each.text and respell(each.text)) for each in single)
    return replace(word, text=respell(word.text), alternatives=alternatives)


def _with_translations(
    document: Document, language: str, sources: Sequence[Sentence]
) -> list[tuple[Sentence, Sentence]]:
    translated = document.sentences(language)
    return [(source, translated[source.id]) for source in sources if source.id in translated]


def _words_with_own_speakers(document: Document, language: str, sources: Sequence[Sentence]) -> set[int]:
    """Return the ids of the words in each translation that a person or a file gave to somebody else."""
    return {
        word.id
        for source, own in _with_translations(document, language, sources)
        if any(has_settled_speaker(each) and each.speaker != source.words[0].speaker for each in own.words)
        for word in own.words
    }


def _with_source_speakers(
    document: Document, language: str, sources: Sequence[Sentence], kept: Container[int]
) -> Document:
    """Give the words that translate these sentences to their speakers, but for those with `kept` ids."""
    pairs = _with_translations(document, language, sources)
    words = {
        word.id: Label(source.words[0].speaker).on(word)
        for source, own in pairs
        for word in own.words
        if word.id not in kept
    }
    return _with_words(document, (cue for _source, own in pairs for cue in own.cues), words)


def _with_words(document: Document, cues: Iterable[Cue], words: Mapping[int, Word]) -> Document:
    by_id = {cue.id: cue for cue in cues}
    put = (
        replace(cue, words=tuple(words.get(word.id, word) for word in cue.words)) for cue in by_id.values()
    )
    return Patch.of(document, put).applied_to(document)
