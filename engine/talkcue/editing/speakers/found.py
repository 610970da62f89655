"""Puts the speakers that were found in the recording into a project, as it is by then."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import groupby
from statistics import mode

from talkcue.document.authorship import belongs_to_person, is_persons_word
from talkcue.document.model import Cue, Document, Word, visible_words
from talkcue.document.patch import Patch
from talkcue.document.speakers import (
    FoundSpeakers,
    has_found_speaker,
    has_settled_speaker,
    is_stand_in,
    unused_name,
)
from talkcue.editing import cues as cue_edits
from talkcue.editing.consequences.sentences import remove_machine_translations
from talkcue.editing.speakers.labelling import Label, patch_between, with_each_edited, with_labels
from talkcue.editing.timing import SHORTEST_MS
from talkcue.editing.words import word_offsets
from talkcue.subtitles.cutting import cut_cues
from talkcue.subtitles.dialogue import as_measured
from talkcue.subtitles.frame_timing import on_frames
from talkcue.subtitles.rules import Rules, line_length, project_rules
from talkcue.text.turns import turn_openers


def no_longer_awaited(document: Document) -> Patch:
    """Record that the speakers have been looked for, so that it does not happen again unasked."""
    return Patch.of(document, [replace(document.recognised, awaits_speakers=False)])


def put_found_speakers(
    document: Document, found: FoundSpeakers, *, may_recut: bool, only_new: bool = False
) -> Patch:
    """Give each word its speaker, unless a person or a file has said whose its sentence is.

    With `only_new`, every sentence that has a speaker keeps it: a search that nobody asked for must not
    change what a person has seen and let stand.

    With `may_recut`, and if nobody has worked on the text, the cues around each change are cut afresh.
    Otherwise a cue is only split, and only if its speakers cannot have a line each.
    """
    labelled = with_labels(document, _labels(document, found, only_new))
    if not document.settings.template:
        if may_recut and _is_untouched(document):
            labelled = _recut_around_changes(labelled, document)
        else:
            labelled = _split_crowded_cues(labelled, document)
    return on_frames(document, patch_between(document, labelled))


def _labels(document: Document, found: FoundSpeakers, only_new: bool) -> dict[int, Label]:
    """Return the words' new labels."""

    def is_kept(word: Word) -> bool:
        return has_settled_speaker(word) or (only_new and bool(word.speaker))

    sentences = document.source_sentences.values()
    kept = {sentence.id for sentence in sentences if any(map(is_kept, sentence.words))}
    words = [word for sentence in sentences for word in sentence.words]
    names = _names(words, found, {word.speaker for word in words if word.sentence in kept})
    labels = {}
    for sentence in sentences:
        known = [found[word.id] for word in sentence.words if word.id in found]
        if not known or sentence.id in kept:
            continue
        speaker = known[0]
        for word in sentence.words:
            speaker = found.get(word.id, speaker)  # a word that was typed meanwhile goes with the one before
            name = names[speaker.number]
            label = Label(name, speaker.confidence if name else None)
            if label != (word.speaker, word.speaker_confidence):
                labels[word.id] = label
    return labels


def _names(words: Sequence[Word], found: FoundSpeakers, kept_names: Set[str]) -> dict[int, str]:
    """Return a name for each voice: the one that most of its words have, or else a new one.

    Two voices share a name only where a person has given it to most of one's words, as a merge does.
    """
    heard = [(found[word.id].number, word) for word in words if word.id in found]
    sizes = Counter(number for number, _word in heard)
    if len(sizes) == 1:
        return dict.fromkeys(sizes, _name_of_only_voice(words, kept_names))
    overlaps = Counter((number, word.speaker) for number, word in heard if word.speaker)
    settled = Counter((number, word.speaker) for number, word in heard if has_settled_speaker(word))
    chosen = {number: name for (number, name), count in settled.items() if name and 2 * count > sizes[number]}
    names: dict[int, str] = {}
    for (number, name), _count in overlaps.most_common():
        if number not in chosen and name not in names.values():
            names.setdefault(number, name)
    names |= chosen
    for number in sizes:  # in the order in which they first speak
        if number not in names:
            names[number] = unused_name({*names.values(), *kept_names})
    return names


def _name_of_only_voice(words: Sequence[Word], kept_names: Set[str]) -> str:
    """Return nothing, unless a person has named that speaker or other words will still have the name."""
    name = mode([word.speaker for word in words if has_found_speaker(word)] or [""])
    return name if name in kept_names or not is_stand_in(name) else ""


def _is_untouched(document: Document) -> bool:
    words = (word for cue in document.cues(document.settings.language) for word in cue.words)
    records = document.translations()
    return not (
        any(map(is_persons_word, words))
        or any(belongs_to_person(document, record.language, record.sentence) for record in records)
    )


def _recut_around_changes(document: Document, before: Document) -> Document:
    """Cut again each newly labelled passage in which a sentence was divided or two people share a cue.

    Its machine translations go, so that they are made and cut again too.
    """
    language = document.settings.language
    rules = project_rules(document, language)
    new_cues: list[Cue] = []
    old_cues: list[Cue] = []
    for passage in _passages(document, before):
        words = [word for cue in passage for word in cue.words]
        is_as_before = all(cue == before.cue(cue.id) for cue in passage)
        if is_as_before or not turn_openers(visible_words(words)):
            continue
        earlier, later = document.neighbour(passage[0], -1), document.neighbour(passage[-1], 1)
        earlier = new_cues[-1] if old_cues and earlier is old_cues[-1] else earlier
        sentences = [list(run) for _id, run in groupby(words, lambda word: word.sentence)]
        after_ms, until_ms = earlier.end_ms if earlier else 0, later.start_ms if later else passage[-1].end_ms
        new_cues += cut_cues(sentences, language, rules, after_ms=after_ms, until_ms=until_ms)
        old_cues += passage
    patch = Patch.of(document, new_cues, old_cues)
    removal = remove_machine_translations(document, {word.sentence for cue in old_cues for word in cue.words})
    return patch.then(removal).applied_to(document)


def _passages(document: Document, before: Document) -> Iterator[list[Cue]]:
    """Yield the source's cues in the shortest runs that held whole sentences `before`."""
    passage: list[Cue] = []
    last_sentence = None
    for cue in before.cues(before.settings.language):
        if passage and not (cue.words and cue.words[0].sentence == last_sentence):
            yield passage
            passage = []
        passage.append(document.cue(cue.id) or cue)
        last_sentence = cue.words[-1].sentence if cue.words else None
    if passage:
        yield passage


def _split_crowded_cues(document: Document, before: Document) -> Document:
    """Split the source's cues that changed since `before`, until each speaker has a line that fits."""
    language = document.settings.language
    rules = project_rules(document, language)
    while crowded := [
        cue.id
        for cue in document.changes_since(before).values()
        if isinstance(cue, Cue) and cue.language == language and _is_crowded(cue, rules)
    ]:
        split = partial(_split_at_first_change, rules)
        before, document = document, with_each_edited(document, crowded, split)
    return document


def _split_at_first_change(rules: Rules, document: Document, cue_id: int) -> Patch:
    cue = document.cue(cue_id)
    assert cue is not None
    opener = turn_openers(visible_words(cue.words))[0]
    offset = next(start for start, _end, word in word_offsets(cue) if word is opener)
    return cue_edits.split(document, cue, offset, rules)


def _is_crowded(cue: Cue, rules: Rules) -> bool:
    """Return whether several speakers share a cue that is too small for them, and long enough to split."""
    if cue.duration_ms < 2 * SHORTEST_MS or not turn_openers(visible_words(cue.words)):
        return False
    lines = as_measured(cue, rules).text.split("\n")
    return len(lines) > rules.lines or any(line_length(line, rules) > rules.line_chars for line in lines)
