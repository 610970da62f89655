"""The immutable values that a project is made of.

A cue holds its words, and each word names its sentence, so that a sentence may span cues and a cue
may span sentences with no reference that could dangle. A translated word names the *source*
sentence that it translates.
"""

import bisect
import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Literal, TypeVar

from talkcue.document.burn_style import DEFAULT_BURN_STYLE, BurnStyle
from talkcue.document.flags import Flag
from talkcue.document.house_style import DEFAULT_STYLE, HouseStyle
from talkcue.document.ids import RECOGNISED_ID, SETTINGS_ID, SHOT_CHANGES_ID, new_id
from talkcue.document.markup import NO_ATTRIBUTES, PLAIN, Attributes, Note, Style
from talkcue.document.shot_changes import ShotChanges
from talkcue.document.terms import (
    EVERY_LANGUAGE,
    AdaptationLink,
    ContextFile,
    Rendering,
    SoundsLike,
    TermNote,
)
from talkcue.document.versions import Decision, Version
from talkcue.errors import TalkcueError
from talkcue.files.fingerprint import Fingerprint
from talkcue.frame_rate import FrameRate
from talkcue.i18n import _
from talkcue.language_tags import base_language
from talkcue.writing_systems import one_line

Formality = Literal["", "formal", "informal"]  # vous or tu; empty for either
SpeakerCount = Literal["auto", "off"] | int  # how many people speak: to be estimated, ignored, or known
TimeSpan = tuple[int, int]  # start and end, in milliseconds

NO_SENTENCE = 0  # `Word.sentence` before sentences have been found
UNDETECTED = ""  # the language of a project, and of cues typed into it, until recognition has found it


class Origin(StrEnum):
    """Where a word came from."""

    RECOGNISED = "recognised"
    TRANSLATED = "translated"
    IMPORTED = "imported"
    TYPED = "typed"


@dataclass(frozen=True, slots=True)
class Alternative:
    """What `span` words may be instead, starting with the one that holds it. Empty text deletes them.

    The text carries the case and punctuation of what it replaces.
    """

    text: str
    probability: float
    span: int = 1


@dataclass(frozen=True, slots=True)
class Word:
    """A written word with its punctuation attached. Imported and translated words may lack times."""

    text: str
    sentence: int = NO_SENTENCE
    spacing: Literal["", " ", "\n"] = " "  # what precedes it; not shown at the start of a cue
    start_ms: int | None = None
    end_ms: int | None = None
    confidence: float | None = None
    alternatives: tuple[Alternative, ...] = ()
    origin: Origin = Origin.IMPORTED
    style: Style = PLAIN
    hidden: bool = False  # kept in the project but left out of its subtitles, as a filler is
    edited: bool = False  # a person typed or changed it
    reviewed: bool = False  # a person checked it
    id: int = field(default_factory=new_id)
    spoken: str = ""  # what was said, where Talkcue wrote it otherwise: "twenty sixth" for "26th"
    speaker_confidence: float | None = None  # that its speaker is right; None if a person or a file says so

    @property
    def speaker(self) -> str:
        """The name of who says it, or nothing if that is unknown. Subtitle formats call this its voice."""
        return self.style.voice


def visible_words(words: Iterable[Word]) -> list[Word]:
    """Return the words that a viewer sees, which leaves out hidden fillers and stutters."""
    return [word for word in words if not word.hidden]


def text_of(words: Iterable[Word], *, line_breaks: bool = False) -> str:
    """Return the visible words as plain text, on one line unless `line_breaks` is set."""
    text = "".join([word.spacing + word.text for word in words if not word.hidden]).lstrip(" \n")
    return text if line_breaks else one_line(text)


@dataclass(frozen=True, slots=True)
class Cue:
    """Words shown during [start_ms, end_ms)."""

    language: str
    start_ms: int
    end_ms: int
    words: tuple[Word, ...] = ()
    id: int = field(default_factory=new_id)
    accepted: tuple[str, ...] = ()  # the kinds of rule breach that a person chose to keep
    place: int = 2  # on the screen, numbered like a keypad: 2 is bottom centre, 8 top centre
    attributes: Attributes = NO_ATTRIBUTES
    sign: bool = False  # stands apart from the dialogue, whose sentences run on past it
    broken_by_hand: bool = False  # a person chose its line breaks, so typing leaves them alone

    def __post_init__(self) -> None:
        if not 0 <= self.start_ms <= self.end_ms:
            raise ValueError(f"invalid span: {self.start_ms}..{self.end_ms} ms")

    @property
    def text(self) -> str:
        return text_of(self.words, line_breaks=True)

    @property
    def duration_ms(self) -> int:
        return self.end_ms - self.start_ms

    @property
    def middle_ms(self) -> int:
        return (self.start_ms + self.end_ms) // 2

    def overlap_ms(self, other: "Cue") -> int:
        """Return how long both cues are shown. It is negative if there is time between them."""
        return min(self.end_ms, other.end_ms) - max(self.start_ms, other.start_ms)

    def counterpart(self, language: str) -> "Cue":
        """Return an empty cue for this one's translation, with its times, place and attributes."""
        return Cue(
            language, self.start_ms, self.end_ms, place=self.place, attributes=self.attributes, sign=self.sign
        )

    def counterpart_among(self, language: str, overlapping: Sequence["Cue"]) -> "Cue":
        """Return the overlapping cue shown at this one's middle, or a counterpart in the time left free."""
        middle_ms = self.middle_ms
        if shown := next((cue for cue in overlapping if cue.start_ms <= middle_ms < cue.end_ms), None):
            return shown
        start_ms = max([self.start_ms, *(cue.end_ms for cue in overlapping if cue.end_ms <= middle_ms)])
        end_ms = min([self.end_ms, *(cue.start_ms for cue in overlapping if cue.start_ms > middle_ms)])
        return replace(self.counterpart(language), start_ms=start_ms, end_ms=end_ms)


@dataclass(frozen=True, slots=True)
class Header:
    """What the subtitle file that a language came from held besides its cues."""

    language: str
    format: str
    name: str = ""  # the file's, so that no export takes its place unasked
    folder_digest: str = ""  # tells the file's folder from others without saying where that is
    text: str = ""  # WebVTT's blocks before the first cue, or a SubStation script without its events
    notes: tuple[Note, ...] = ()
    id: int = field(default_factory=new_id)


@dataclass(frozen=True, slots=True)
class AlternativeTranslation:
    """What a sentence's translation would be if a doubtful source word were one of its alternatives."""

    source_text: str  # the whole sentence, with that alternative in it
    text: str
    probability: float


@dataclass(frozen=True, slots=True)
class Translation:
    """The record of how a source sentence came into a language. The translated words are in cues.

    It is stale once `source_text` is no longer the sentence's text.
    """

    language: str
    sentence: int
    source_text: str
    model: str = ""  # empty when a person wrote or imported it
    flags: tuple[Flag, ...] = ()  # what may be wrong with it
    edited: bool = False  # a person changed its words, perhaps without reading them
    id: int = field(default_factory=new_id)
    rivals: tuple[AlternativeTranslation, ...] = ()  # likeliest first; the file format fixes the name
    proofread: bool = False  # a person typed in it, imported it or accepted it
    outdated: bool = False  # stale whatever its source says, as after a change of glossary
    revision: int = 0  # new each time a model writes it, so that undo can tell that one has
    raised: tuple[str, ...] = ()  # digests of what the last check found; those not in `flags` were accepted
    from_clients: tuple[str, ...] = ()  # whose memories any of it came from


class GapKind(StrEnum):
    """Why a passage needs checking. The values are stored in projects, so they never change."""

    UNRECOGNISED = "unrecognised"  # audio that may be speech, in which no word was recognised
    DAMAGED = "damaged"  # audio that could not be decoded, or is missing from the recording
    FOREIGN = "foreign"  # speech in another language, which has its words
    UNWRITTEN = "unwritten"  # speech in another language, which has no words
    RECUT = "recut"  # a new cut of the video differs from the old
    SOUND = "sound"  # loud audio without speech, such as applause, which may need a label


@dataclass(frozen=True, slots=True)
class Gap:
    """A passage of the recording that a person should check."""

    start_ms: int
    end_ms: int
    kind: GapKind = GapKind.UNRECOGNISED
    language: str = ""  # what is spoken in a foreign or unwritten passage
    reviewed: bool = False
    id: int = field(default_factory=new_id)

    @property
    def is_blank(self) -> bool:
        """Whether words are missing here."""
        return self.kind not in (GapKind.FOREIGN, GapKind.RECUT)


@dataclass(frozen=True, slots=True)
class Comment:
    """A remark on a cue. No edit has to move it: `editing/comments.py` finds its cue again from these."""

    language: str
    text: str
    cue: int
    at_ms: int
    words: tuple[int, ...] = ()  # the ids of those that it is about
    sentence: int = NO_SENTENCE
    into_sentence_ms: int = 0  # how long after that sentence's start it is
    author: str = ""
    proposal: str = ""  # a text for the cue, which a person has yet to take or leave
    id: int = field(default_factory=new_id)


@dataclass(frozen=True, slots=True)
class Settings:
    """What holds for the whole project."""

    language: str = "en"  # the spoken one, or UNDETECTED
    targets: tuple[str, ...] = ()  # the languages to translate into
    media: str | None = None
    track: int | None = None  # counts audio tracks from 1; None is the file's default
    channel: int | None = None  # counts from 1; None finds the speech
    glossary: tuple[str, ...] = ()
    profile: str = "ted"  # names the rules for line length, reading speed and so on
    template: bool = False  # translations take the source's cue count and times, which are locked
    id: int = SETTINGS_ID
    verbatim: bool = False  # recognition shows fillers, stutters and restarts
    quality: Literal["fast", "best"] = "fast"
    renderings: tuple[Rendering, ...] = ()
    address: Formality = ""  # of translations
    sounds: tuple[SoundsLike, ...] = ()
    context: tuple[ContextFile, ...] = ()
    term_notes: tuple[TermNote, ...] = ()
    speakers: SpeakerCount = "auto"
    without_machine_translation: tuple[str, ...] = ()  # target languages, or EVERY_LANGUAGE
    client: str = ""  # whose translation memory is used; empty for the person's own
    house_style: HouseStyle = DEFAULT_STYLE
    source_unlocked: bool = False  # a template's source text may be edited
    frame_rate: FrameRate | None = None  # if set, times show as time codes and cue edges lie on frames
    burn_style: BurnStyle = DEFAULT_BURN_STYLE
    has_clients_ban: bool = False  # it was taken up, so any machine translation has a person's leave
    title: str = ""  # of the talk, if a person gave one
    settled_names: tuple[str, ...] = ()  # the forms that a person gave to names, or accepted for them
    adaptation: AdaptationLink | None = None  # for recognition to use

    @property
    def known_spellings(self) -> tuple[str, ...]:
        """The texts whose words are not misspelt in this project, whatever a dictionary says."""
        return (*self.glossary, *(rendering.text for rendering in self.renderings), *self.settled_names)

    @property
    def machine_targets(self) -> tuple[str, ...]:
        """The target languages in which machine translation is allowed."""
        return tuple(filter(self.allows_machine_translation, self.targets))

    def allows_machine_translation(self, language: str) -> bool:
        """Return whether a model or a server may write or suggest text in the language."""
        return {language, EVERY_LANGUAGE}.isdisjoint(self.without_machine_translation)

    def with_targets(self, languages: Iterable[str]) -> "Settings":
        """Return the settings with these targets too. A new variant takes over its language's ban."""
        added = [each for each in dict.fromkeys(languages) if each not in self.targets]
        bans = self.without_machine_translation
        inherited = [each for each in added if each not in bans and base_language(each) in bans]
        return replace(self, targets=(*self.targets, *added), without_machine_translation=(*bans, *inherited))

    @property
    def talk_title(self) -> str:
        """The talk's title, or else what its recording's name suggests."""
        return self.title or title_from_name(Path(self.media or ""))

    @property
    def media_path(self) -> Path | None:
        """The recording's path, or None for a project that has only subtitles."""
        return Path(self.media) if self.media else None

    def require_media(self) -> Path:
        """Return the recording's path. Raise TalkcueError if the project has no recording."""
        if not self.media:
            raise TalkcueError(_("This project has no recording to recognise."))
        return Path(self.media)


def title_from_name(path: Path) -> str:
    """Return the title that a file's name suggests. Bytes that are no text are left out."""
    return path.stem.replace("_", " ").encode(errors="ignore").decode()


def as_stored(settings: Settings) -> Settings:
    """Return the settings without the text of the context files that are not embedded."""
    context = tuple(each if each.embedded else replace(each, text="") for each in settings.context)
    return replace(settings, context=context)


@dataclass(frozen=True, slots=True)
class Recognised:
    """How far recognition has come, so that it can resume."""

    until_ms: int = 0
    finished: bool = False
    model: str = ""
    id: int = RECOGNISED_ID
    recording: Fingerprint | None = None  # as it was when recognition last started
    awaits_speakers: bool = False  # the words are all there, but who says them has yet to be found
    adaptation: str = ""  # the digest of the one that was used, which the settings' is not if it was lost


_NO_SHOT_CHANGES = ShotChanges()

Item = Cue | Header | Translation | Gap | Comment | Version | Decision | Settings | Recognised | ShotChanges

_MOST_INCREMENTAL_CHANGES = 500  # past this, sorting everything again is as quick
_REMEMBERED_UPDATES = 100
_LONGEST_CUE_MS = 120_000  # how far back to look for a cue that later ones overlap


@dataclass(frozen=True, slots=True)
class Sentence:
    """A view of the words in one language that share a sentence id, and of the cues that hold them."""

    id: int
    words: tuple[Word, ...]
    cues: tuple[Cue, ...]

    @property
    def text(self) -> str:
        return text_of(self.words)


def sentences_in(cues: Iterable[Cue]) -> Mapping[int, Sentence]:
    """Return the cues' sentences by id, in the order in which they start."""
    found: dict[int, tuple[list[Word], list[Cue]]] = {}
    for cue in cues:
        for sentence_id, run in itertools.groupby(cue.words, lambda word: word.sentence):
            words, holders = found.setdefault(sentence_id, ([], []))
            words.extend(run)
            if not holders or holders[-1] is not cue:
                holders.append(cue)
    return MappingProxyType(
        {key: Sentence(key, tuple(words), tuple(holders)) for key, (words, holders) in found.items()}
    )


@dataclass(frozen=True)
class Document:
    """A project's items by id.

    Its views, such as a language's cues in order of time, are derived on demand and cached. `updated` hands
    the cached views on with only the changes made, so that a keystroke costs little more in a long talk than
    in a short one.
    """

    items: Mapping[int, Item]

    @classmethod
    def of(cls, settings: Settings, items: Iterable[Item] = ()) -> "Document":
        """Return a document with these settings and items."""
        return cls(MappingProxyType({item.id: item for item in (settings, Recognised(), *items)}))

    @property
    def settings(self) -> Settings:
        settings = self.items[SETTINGS_ID]
        assert isinstance(settings, Settings)
        return settings

    @property
    def recognised(self) -> Recognised:
        recognised = self.items[RECOGNISED_ID]
        assert isinstance(recognised, Recognised)
        return recognised

    @property
    def shot_changes(self) -> ShotChanges:
        shot_changes = self.items.get(SHOT_CHANGES_ID)
        return shot_changes if isinstance(shot_changes, ShotChanges) else _NO_SHOT_CHANGES

    @property
    def languages(self) -> tuple[str, ...]:
        """The spoken language, then those that it is translated into."""
        return (self.settings.language, *self.settings.targets)

    @cached_property
    def gaps(self) -> tuple[Gap, ...]:
        """The passages to check, in order of time."""
        gaps = (item for item in self.items.values() if isinstance(item, Gap))
        return tuple(sorted(gaps, key=lambda gap: gap.start_ms))

    @cached_property
    def comments(self) -> tuple[Comment, ...]:
        """The comments in all languages, in the order in which they were made."""
        comments = (item for item in self.items.values() if isinstance(item, Comment))
        return tuple(sorted(comments, key=lambda comment: comment.id))

    @cached_property
    def versions(self) -> tuple[Version, ...]:
        """The other versions of all languages, in the order in which they were added."""
        versions = (item for item in self.items.values() if isinstance(item, Version))
        return tuple(sorted(versions, key=lambda version: version.id))

    @cached_property
    def headers(self) -> Mapping[str, Header]:
        """The header of each language that came from a subtitle file."""
        return {item.language: item for item in self.items.values() if isinstance(item, Header)}

    def cues(self, language: str) -> tuple[Cue, ...]:
        """Return the language's cues in order of time."""
        return self._cues.get(language, ())

    def sentences(self, language: str) -> Mapping[int, Sentence]:
        """Return the language's sentences by id, in order of time."""
        if language not in self._sentences:
            self._sentences[language] = sentences_in(self.cues(language))
        return self._sentences[language]

    @property
    def source_sentences(self) -> Mapping[int, Sentence]:
        """The spoken language's sentences by id, in order of time."""
        return self.sentences(self.settings.language)

    def sentence_text(self, language: str, sentence: int) -> str:
        """Return the sentence's text in the language, which is empty if it has no words there."""
        found = self.sentences(language).get(sentence)
        return found.text if found else ""

    def translation(self, language: str, sentence: int) -> Translation | None:
        """Return the record of a source sentence's translation, if it has one."""
        return self._translations.get((language, sentence))

    def translations(self, language: str | None = None) -> list[Translation]:
        """Return the records of the translations into one language, or into all."""
        records = (item for item in self.items.values() if isinstance(item, Translation))
        return [record for record in records if language in (None, record.language)]

    def cue(self, cue_id: int | None) -> Cue | None:
        """Return the cue with this id, if there is one."""
        item = None if cue_id is None else self.items.get(cue_id)
        return item if isinstance(item, Cue) else None

    def index(self, cue: Cue) -> int:
        """Return the cue's position among those of its language."""
        return bisect.bisect_left(self.cues(cue.language), _cue_order(cue), key=_cue_order)

    def neighbour(self, cue: Cue, step: int) -> Cue | None:
        """Return the cue that is `step` places later in the same language, if there is one."""
        cues, index = self.cues(cue.language), self.index(cue) + step
        return cues[index] if 0 <= index < len(cues) else None

    def cues_between(self, language: str, start_ms: int, end_ms: int) -> tuple[Cue, ...]:
        """Return the language's cues that are shown at some time in [start_ms, end_ms)."""
        cues = self.cues(language)
        first = bisect.bisect_left(cues, start_ms - _LONGEST_CUE_MS, key=lambda cue: cue.start_ms)
        last = bisect.bisect_left(cues, end_ms, key=lambda cue: cue.start_ms)
        return tuple(cue for cue in cues[max(first - 1, 0) : last] if cue.end_ms > start_ms)

    def updated(self, changes: Mapping[int, Item | None]) -> "Document":
        """Return the document with each item put under its id or, for None, removed."""
        items = _mutable_copy(self.items)
        old: list[Item] = []
        new: list[Item] = []
        for item_id, item in changes.items():
            if item_id in items:
                old.append(items[item_id])
            if item is None:
                items.pop(item_id, None)
            else:
                items[item.id] = item
                new.append(item)
        result = Document(MappingProxyType(items))
        if len(changes) <= _MOST_INCREMENTAL_CHANGES:
            self._hand_views_on(result, old, new)
        vars(result)["_recent_updates"] = (list(changes), *self._recent_updates[:_REMEMBERED_UPDATES])
        return result

    def changes_since(self, other: "Document") -> dict[int, Item | None]:
        """Return the changes with which `other.updated` gives this document.

        This is quick if `other` is a recent revision of it. Otherwise every item is compared.
        """
        ids: Iterable[int] = itertools.chain(other.items, self.items)
        for age, update in enumerate(self._recent_updates):
            if update is other._recent_updates[0]:
                ids = itertools.chain.from_iterable(reversed(self._recent_updates[:age]))
        return {key: self.items.get(key) for key in ids if self.items.get(key) is not other.items.get(key)}

    def _hand_views_on(self, result: "Document", old: list[Item], new: list[Item]) -> None:
        """Fill the cache of `result`, in which the items `old` became `new`, from this document's."""
        cached, handed = vars(self), vars(result)  # where `cached_property` keeps its values
        for view, kind in (("gaps", Gap), ("comments", Comment), ("versions", Version), ("headers", Header)):
            if view in cached and not any(isinstance(item, kind) for item in (*old, *new)):
                handed[view] = cached[view]
        if "_translations" in cached:
            handed["_translations"] = _updated_records(self._translations, old, new)
        if "_cues" not in cached:
            return
        handed["_cues"], handed["_sentences"] = dict(self._cues), dict(self._sentences)
        for language in {item.language for item in (*old, *new) if isinstance(item, Cue)}:
            removed = [item for item in old if isinstance(item, Cue) and item.language == language]
            added = [item for item in new if isinstance(item, Cue) and item.language == language]
            cues = list(self.cues(language))
            for index in sorted(map(self.index, removed), reverse=True):
                del cues[index]
            for cue in added:
                bisect.insort(cues, cue, key=_cue_order)
            result._cues[language] = tuple(cues)
            if language in result._sentences:  # not this document's, to which another thread may have added
                result._sentences[language] = _updated_sentences(result._sentences[language], removed, added)

    @cached_property
    def _recent_updates(self) -> tuple[list[int], ...]:
        """The ids that each update changed, latest first. A list's identity stands for its revision."""
        return ([],)

    @cached_property
    def _cues(self) -> dict[str, tuple[Cue, ...]]:
        cues = [item for item in self.items.values() if isinstance(item, Cue)]
        cues.sort(key=lambda cue: (cue.language, cue.start_ms, cue.id))
        return {language: tuple(run) for language, run in itertools.groupby(cues, lambda cue: cue.language)}

    @cached_property
    def _sentences(self) -> dict[str, Mapping[int, Sentence]]:
        return {}

    @cached_property
    def _translations(self) -> dict[tuple[str, int], Translation]:
        return {(record.language, record.sentence): record for record in self.translations()}


_Value = TypeVar("_Value")


def _mutable_copy(mapping: Mapping[int, _Value]) -> dict[int, _Value]:
    """Copy a mapping. A proxy's own `copy` is many times faster than `dict`, which goes key by key."""
    return mapping.copy() if isinstance(mapping, MappingProxyType) else dict(mapping)


def _cue_order(cue: Cue) -> tuple[int, int]:
    return cue.start_ms, cue.id


def _sentence_order(sentence: Sentence) -> tuple[int, int, int]:
    cue, first = sentence.cues[0], sentence.words[0]
    return cue.start_ms, cue.id, next(at for at, word in enumerate(cue.words) if word is first)


def _are_in_order(sentences: Mapping[int, Sentence], moved: list[Sentence]) -> bool:
    """Return whether each moved sentence is in order with those on either side of it."""
    keys = list(sentences) if moved else []
    places = (keys.index(sentence.id) for sentence in moved)
    around = ([_sentence_order(sentences[key]) for key in keys[max(at - 1, 0) : at + 2]] for at in places)
    return all(orders == sorted(orders) for orders in around)


def _updated_sentences(
    sentences: Mapping[int, Sentence], removed: list[Cue], added: list[Cue]
) -> Mapping[int, Sentence]:
    """Return what `sentences_in` would after these changes to the cues, deriving only what they touch."""
    touched = {word.sentence for cue in (*removed, *added) for word in cue.words}
    holders = {cue.id: cue for key in touched if key in sentences for cue in sentences[key].cues}
    for cue in removed:
        holders.pop(cue.id, None)
    derived = sentences_in(sorted([*holders.values(), *added], key=_cue_order))
    result = _mutable_copy(sentences)
    for key in touched - derived.keys():
        del result[key]
    changed = [sentence for key, sentence in derived.items() if key in touched and key in result]
    new = [sentence for key, sentence in derived.items() if key in touched and key not in result]
    retimed = [each for each in changed if _sentence_order(result[each.id]) != _sentence_order(each)]
    result.update((sentence.id, sentence) for sentence in (*changed, *new))
    # A nudged cue seldom passes another, and a worker adds at the end. Neither needs sorting.
    if not _are_in_order(result, [*retimed, *new[:1]]):
        result = {sentence.id: sentence for sentence in sorted(result.values(), key=_sentence_order)}
    return MappingProxyType(result)


def _updated_records(
    records: dict[tuple[str, int], Translation], old: list[Item], new: list[Item]
) -> dict[tuple[str, int], Translation]:
    removed = [item for item in old if isinstance(item, Translation)]
    added = [item for item in new if isinstance(item, Translation)]
    if not (removed or added):
        return records
    records = records.copy()
    for record in removed:
        if records.get((record.language, record.sentence)) is record:
            del records[record.language, record.sentence]
    records.update(((record.language, record.sentence), record) for record in added)
    return records
