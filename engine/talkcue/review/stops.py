"""Finds the places that deserve a person's attention: words, gaps, translations and rule breaches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from talkcue import languages
from talkcue.document.authorship import belongs_to_person
from talkcue.document.flags import TYPOGRAPHY_KINDS, Flag, FlagKind
from talkcue.document.model import (
    Cue,
    Document,
    Gap,
    GapKind,
    Sentence,
    Translation,
    Word,
    visible_words,
)
from talkcue.doubts.names import Name
from talkcue.doubts.priority import GRAVE_TRANSLATED_DOUBT, WORTHWHILE_PRIORITY, Stake, doubt
from talkcue.doubts.spoken import LEAD_IN_MS, LEAD_OUT_MS, Doubt, doubt_about
from talkcue.editing.translation.flag_places import FlagPlace, place_of
from talkcue.editing.translation.status import is_stale
from talkcue.i18n import _, ngettext, number
from talkcue.subtitles.breaches import BreachKind, breaches
from talkcue.subtitles.rules import Rules
from talkcue.text.diff import Matching, changed_blocks
from talkcue.text.normalise import strip_punctuation
from talkcue.text.words import word_texts

_WORDS_A_SECOND = 2.5
_LONGEST_GAP_S = 4  # a longer gap has no higher priority
_CHANCE_OF_SPEECH = 0.5  # in a gap where no word was recognised
_RECUT_PRIORITY = 5.0  # and one more for each second
_STALE_PRIORITY = 1.5
_FLAG_PRIORITY = 0.8
# A free translation is often taken for the first two. The others are certain, but slight.
_LESSER_FLAG_PRIORITY = dict.fromkeys((FlagKind.OMISSION, FlagKind.UNRELATED, *TYPOGRAPHY_KINDS), 0.5)
_UNSURE_PRIORITY = 0.15
_ALTERNATIVE_PRIORITY = 1.5  # times its probability
_BREACH_PRIORITY = {
    BreachKind.EMPTY: 0.6,
    BreachKind.OVERLAP: 0.4,
    BreachKind.LINES: 0.35,
    BreachKind.LINE_LENGTH: 0.35,
}
_LESSER_BREACH_PRIORITY = WORTHWHILE_PRIORITY  # a breach is certain, however slight


class StopReason(Enum):
    """Why the review stops at a place."""

    NAME = auto()
    WORDS = auto()
    SPEAKER = auto()
    GAP = auto()
    SOUND = auto()
    DAMAGED = auto()
    FOREIGN = auto()
    UNWRITTEN = auto()
    RECUT = auto()
    STALE = auto()
    FLAGGED = auto()
    UNSURE = auto()
    RULE = auto()


_TITLES = {
    StopReason.NAME: _("Name or rare word"),
    StopReason.WORDS: _("Doubtful words"),
    StopReason.SPEAKER: _("Doubtful speaker"),
    StopReason.GAP: _("Sound with no words"),
    StopReason.SOUND: _("Sound to label"),
    StopReason.DAMAGED: _("Damaged or missing sound"),
    StopReason.FOREIGN: _("Another language"),
    StopReason.UNWRITTEN: _("Another language, not written"),
    StopReason.RECUT: _("Changed in the recording"),
    StopReason.STALE: _("Stale translation"),
    StopReason.FLAGGED: _("Flagged translation"),
    StopReason.UNSURE: _("Doubtful translation"),
    StopReason.RULE: _("Rule breach"),
}
_AT_STAKE = {
    Stake.NEGATION: _("A negation is at stake."),
    Stake.NUMBER: _("A number is at stake."),
}


@dataclass(frozen=True, slots=True)
class ReviewStop:
    """One place in the review queue. [start_ms, end_ms) is what to replay there."""

    reason: StopReason
    subject: int  # the id of the first word, the gap, the translation or the cue
    priority: float
    start_ms: int
    end_ms: int
    language: str
    sentence: int
    cue: int | None = None
    words: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()  # those that the notes tell of, and that accepting the stop removes
    errors: float = 0.0  # how many wrongly recognised words it is expected to mend
    name: Name | None = None  # with the mentions that it settles
    disputed: tuple[tuple[int, ...], ...] = ()  # the source's phrases, if it only asks whether they were said

    @property
    def key(self) -> tuple[StopReason, int]:
        """What tells this stop from every other, in any revision of the document."""
        return self.reason, self.subject

    @property
    def is_about_translation(self) -> bool:
        return self.reason in (StopReason.STALE, StopReason.FLAGGED, StopReason.UNSURE)

    @property
    def is_about_spoken_words(self) -> bool:
        return self.reason in (StopReason.NAME, StopReason.WORDS)

    @property
    def place_count(self) -> int:
        return len(self.name.mentions) if self.name else 1

    @property
    def is_worthwhile(self) -> bool:
        """Whether it is likely enough to mend something that a person should spend time on it."""
        return self.priority >= WORTHWHILE_PRIORITY

    @property
    def title(self) -> str:
        return _TITLES[self.reason]


def doubt_stop(about: Doubt) -> ReviewStop:
    """Return the stop for a run of doubtful words, or for a name."""
    first, name = about.words[0], about.name
    start_ms, end_ms = about.replay_span
    notes = [note for stake, note in _AT_STAKE.items() if stake in about.stakes]
    if name and len(name.mentions) > 1:
        note = ngettext("In {count} place: {variants}", "In {count} places: {variants}", len(name.mentions))
        notes.append(note.format(count=number(len(name.mentions)), variants=describe_variants(name)))
    return ReviewStop(
        reason=StopReason.NAME if name else StopReason.WORDS,
        subject=first.id,
        priority=about.priority,
        start_ms=start_ms,
        end_ms=end_ms,
        language=about.cue.language,
        sentence=first.sentence,
        cue=about.cue.id,
        words=tuple(word.id for word in about.words),
        notes=tuple(notes),
        errors=about.errors,
        name=name,
    )


def stop_at(cue: Cue, word: Word) -> ReviewStop:
    """Return a stop for a word that a person points at, doubtful or not."""
    return doubt_stop(doubt_about(cue, [word]))


def describe_variants(name: Name) -> str:
    """Return the forms that a name has, with their counts if there are several: "Taki ×7, Takis"."""
    variants = name.variants()
    return ", ".join(
        f"{text} ×{number(count)}" if count > 1 and len(variants) > 1 else text for text, count in variants
    )


def gap_stop(gap: Gap, language: str) -> ReviewStop:
    """Return the stop for a gap in a project whose spoken language is `language`. A sound has its own."""
    seconds = (gap.end_ms - gap.start_ms) / 1000
    words = _WORDS_A_SECOND * min(seconds, _LONGEST_GAP_S)
    match gap.kind:
        case GapKind.UNRECOGNISED:
            reason, priority = StopReason.GAP, _CHANCE_OF_SPEECH * words
            note = _("{seconds} s that may be speech. Type what you hear, or accept it as it is.")
        case GapKind.DAMAGED:
            reason, priority = StopReason.DAMAGED, words
            note = _("{seconds} s of sound are damaged or missing. Type what was said, if you know it.")
        case GapKind.FOREIGN:
            reason, priority = StopReason.FOREIGN, words
            note = _("This seems to be in {language}. Check its words and their translation.")
        case GapKind.UNWRITTEN:
            reason, priority = StopReason.UNWRITTEN, words
            note = _(
                "This seems to be in {language}. Have it recognised as that, or type what it should say."
            )
        case GapKind.RECUT:
            reason, priority = StopReason.RECUT, _RECUT_PRIORITY + seconds
            note = _("The recording has changed here. Check the cues against it.")
    note = note.format(seconds=number(seconds, 1), language=languages.name(gap.language))
    start_ms, end_ms = max(gap.start_ms - LEAD_IN_MS, 0), gap.end_ms + LEAD_OUT_MS
    return ReviewStop(reason, gap.id, priority, start_ms, end_ms, language, gap.id, notes=(note,))


def translation_stops(document: Document, language: str, sentence: int) -> list[ReviewStop]:
    """Return the stops of a sentence's translation, which may be stale, flagged, or have very unlikely words.

    Each flag that marks words has a stop of its own, so that accepting it hides no other.
    """
    record = document.translation(language, sentence)
    source = document.source_sentences.get(sentence)
    translated = document.sentences(language).get(sentence)
    shown = translated or source
    if record is None or shown is None:
        return []
    flags = open_flags(record, source)
    start_ms, end_ms = shown.cues[0].start_ms, shown.cues[-1].end_ms
    cue = translated.cues[0].id if translated else None
    whole = ReviewStop(StopReason.FLAGGED, record.id, 0, start_ms, end_ms, language, sentence, cue)
    if is_stale(document, language, sentence):
        if not belongs_to_person(document, language, sentence):
            return []  # a worker is about to replace it
        notes = (*_why_stale(record, source), *(flag.message for flag in flags))
        return [replace(whole, reason=StopReason.STALE, priority=_STALE_PRIORITY, notes=notes, flags=flags)]
    if not flags:
        unsure = _unsure_stop(record, translated) if translated else None
        return [unsure] if unsure else []
    places = {flag: place_of(document, language, [sentence], flag) for flag in flags}
    stops = [_at_place(_about(whole, [flag]), place) for flag, place in places.items() if place]
    if others := [flag for flag, place in places.items() if not place]:
        stop = _about(whole, others)
        if len(others) == 1 and others[0].is_about_alternatives and disputed_words(record, source):
            probability = max(alternative.probability for alternative in record.rivals)
            priority = min(_ALTERNATIVE_PRIORITY * probability, stop.priority)
            phrases = (tuple(word.id for word in phrase) for phrase in _disputed_phrases(record, source))
            stop = replace(stop, priority=priority, disputed=tuple(filter(None, phrases)))
        stops.append(stop)
    return stops


def translation_stops_in(document: Document, cue: Cue) -> Iterator[ReviewStop]:
    """Yield the stops of a translated cue's sentences, except those about words of other cues."""
    for sentence in dict.fromkeys(word.sentence for word in cue.words):
        for stop in translation_stops(document, cue.language, sentence):
            is_at_flagged_words = stop.reason is StopReason.FLAGGED and any(flag.words for flag in stop.flags)
            if not is_at_flagged_words or stop.cue == cue.id:
                yield stop


def _about(stop: ReviewStop, flags: Sequence[Flag]) -> ReviewStop:
    priority = max(_LESSER_FLAG_PRIORITY.get(flag.kind, _FLAG_PRIORITY) for flag in flags)
    return replace(stop, priority=priority, notes=tuple(flag.message for flag in flags), flags=tuple(flags))


def _at_place(stop: ReviewStop, place: FlagPlace) -> ReviewStop:
    return replace(
        stop,
        subject=stop.flags[0].words[0],
        start_ms=place.start_ms,
        end_ms=place.end_ms,
        cue=place.cue.id if place.cue else None,
        words=place.words,
    )


def _unsure_stop(record: Translation, translated: Sentence) -> ReviewStop | None:
    """Return a stop for the words of a translation that the model found very unlikely, if there are any."""
    unsure = unsure_words(translated)
    if not unsure:
        return None
    cue = next(cue for cue in translated.cues if unsure[0] in cue.words)
    note = _("The model was unsure of: {words}").format(
        words=", ".join(strip_punctuation(word.text) for word in unsure)
    )
    return ReviewStop(
        reason=StopReason.UNSURE,
        subject=record.id,
        priority=_UNSURE_PRIORITY,
        start_ms=cue.start_ms,
        end_ms=cue.end_ms,
        language=record.language,
        sentence=record.sentence,
        cue=cue.id,
        words=(unsure[0].id,),
        notes=(note,),
    )


def unsure_words(translated: Sentence) -> list[Word]:
    """Return the unchecked words of a translation that its model found very unlikely."""
    return [word for word in translated.words if doubt(word) >= GRAVE_TRANSLATED_DOUBT]


def _why_stale(record: Translation, source: Sentence | None) -> list[str]:
    if source is None:
        return [_("Its source was deleted.")]
    if record.source_text == source.text:
        return [_("This was due to be translated again. Check it, or have it translated.")]
    was = [_("It was: {text}").format(text=record.source_text)] if record.source_text else []
    return [_("The source changed after this was edited or checked."), *was]


def open_flags(record: Translation, source: Sentence | None) -> tuple[Flag, ...]:
    """Return the flags that still stand. Checking a word of each disputed phrase answers the one about it."""
    phrases = _disputed_phrases(record, source)
    if any(phrases) and all(any(word.reviewed for word in phrase) for phrase in phrases if phrase):
        return tuple(flag for flag in record.flags if not flag.is_about_alternatives)
    return record.flags


def disputed_words(record: Translation, source: Sentence | None) -> list[Word]:
    """Return the source's words whose alternatives would change the translation.

    There are none if the translation is itself of an alternative, as it may be in an older project.
    """
    return [word for phrase in _disputed_phrases(record, source) for word in phrase]


def _disputed_phrases(record: Translation, source: Sentence | None) -> list[list[Word]]:
    if not (source and record.flags):
        return []
    if any(alternative.source_text == source.text for alternative in record.rivals):
        return []
    words = visible_words(source.words)
    texts = [word.text for word in words]
    return [
        words[block.old]
        for alternative in record.rivals
        for block in changed_blocks(texts, word_texts(alternative.source_text), Matching.FEWEST_EDITS)
    ]


def rule_stop(cue: Cue, next_cue: Cue | None, rules: Rules) -> ReviewStop | None:
    """Return a stop if the cue breaks a rule, other than in a way that a person has accepted."""
    found = [breach for breach in breaches(cue, next_cue, rules) if breach.kind not in cue.accepted]
    if not found:
        return None
    return ReviewStop(
        reason=StopReason.RULE,
        subject=cue.id,
        priority=max(_BREACH_PRIORITY.get(breach.kind, _LESSER_BREACH_PRIORITY) for breach in found),
        start_ms=cue.start_ms,
        end_ms=cue.end_ms,
        language=cue.language,
        sentence=cue.words[0].sentence if cue.words else cue.id,
        cue=cue.id,
        notes=tuple(breach.message for breach in found),
    )


def words_of(document: Document, stop: ReviewStop) -> list[Word]:
    """Return the stop's words as they are now in the document."""
    cue = document.cue(stop.cue)
    return [word for word in cue.words if word.id in stop.words] if cue else []
