"""Finds what `talkcue check` reports of one language: rule breaches, spelling, typography and content."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from talkcue.document.authorship import has_persons_text
from talkcue.document.flags import TYPOGRAPHY_KINDS, Flag, FlagKind
from talkcue.document.model import Cue, Document
from talkcue.editing.translation.flag_places import place_of
from talkcue.editing.translation.passages import Passage
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.pipeline import Engine
from talkcue.subtitles.breaches import unaccepted_breaches
from talkcue.subtitles.rules import project_rules
from talkcue.text.spelling import open_speller
from talkcue.translate.content.punctuation import doubled_spaces, typography_flags
from talkcue.translate.proofreader import accepted_flags

Check = Literal["rule", "spelling", "typography", "content"]

_NEARBY_MS = 10_000  # a translated word may stand this far from the source's

# The report's kinds, where several kinds of flag are one to its reader. Any other is the flag's own.
_KINDS = {
    "number": (FlagKind.NUMBER_MISSING, FlagKind.NUMBER_ADDED, FlagKind.NUMBER_CHANGED),
    "negation": (FlagKind.NEGATION_LOST, FlagKind.NEGATION_ADDED),
    "name": (FlagKind.NAME_CHANGED,),
    "term": (FlagKind.TERM_MISSING, FlagKind.TERM_TRANSLATED),
    "unpaired": (FlagKind.UNCLOSED, FlagKind.UNOPENED),
    "spacing": (FlagKind.SPACE_EXTRA, FlagKind.SPACE_MISSING),
}


@dataclass(frozen=True, slots=True)
class Track:
    """One language of a file. If it is one of the document's translations, it is compared with the source."""

    title: str
    document: Document
    language: str
    written: Mapping[int, str] = field(default_factory=dict)  # a subtitle file's text by cue id, in its order

    @property
    def cues(self) -> Sequence[Cue]:
        return self.document.cues(self.language)

    @property
    def is_translation(self) -> bool:
        return self.language in self.document.settings.targets

    def numbers(self) -> dict[int, int]:
        """Return each cue's place in the file, from 1, by its id."""
        return {
            cue_id: number for number, cue_id in enumerate(self.written or [cue.id for cue in self.cues], 1)
        }


@dataclass(frozen=True, slots=True)
class Finding:
    """One line of the report."""

    cue: Cue
    check: Check
    kind: str
    message: str

    @classmethod
    def of(cls, cue: Cue, flag: Flag) -> "Finding":
        kind = next((kind for kind, members in _KINDS.items() if flag.kind in members), str(flag.kind))
        return cls(cue, "typography" if flag.kind in TYPOGRAPHY_KINDS else "content", kind, flag.message)


def findings_in(track: Track, engine: Engine, job: Job, *, spells: bool) -> list[Finding]:
    """Return the track's findings in the order of its cues, except those accepted in the editor."""
    document, cues = track.document, track.cues
    found = [
        Finding(cues[index], "rule", str(breach.kind), breach.message)
        for index, breaches in unaccepted_breaches(cues, project_rules(document, track.language)).items()
        for breach in breaches
    ]
    accepted: set[Flag] = set()
    if track.is_translation and cues:
        source, may_download = document.settings.language, has_persons_text(document, track.language)
        proofreader = engine.proofreader(source, track.language, job, may_download=may_download)
        for passage, flags in proofreader.findings(document, job):
            accepted.update(accepted_flags(document, passage, flags))
            content = (flag for flag in flags if flag not in accepted and flag.kind not in TYPOGRAPHY_KINDS)
            found += (Finding.of(_likeliest_cue(track, passage, flag), flag) for flag in content)
    cue_of_word = {word.id: cue for cue in cues for word in cue.words}
    found += (
        Finding.of(cue_of_word[flag.words[0]], flag)
        for flag in typography_flags(cues)
        if flag not in accepted
    )
    found += (Finding.of(cue, flag) for cue in cues for flag in doubled_spaces(track.written.get(cue.id, "")))
    found += _misspellings(track) if spells else ()
    numbers = track.numbers()
    return sorted(found, key=lambda finding: numbers[finding.cue.id])


def _likeliest_cue(track: Track, passage: Passage, flag: Flag) -> Cue:
    """Return the cue in which a flag lies. For a missing subtitle, that is the next one."""
    place = place_of(track.document, track.language, passage.sentences, flag)
    if place and place.cue:
        return place.cue
    middle_ms = (place.start_ms + place.end_ms) // 2 if place else passage.source.parts[0].cue.middle_ms
    return next((cue for cue in track.cues if cue.end_ms > middle_ms), track.cues[-1])


def _misspellings(track: Track) -> Iterator[Finding]:
    """Yield the unknown words, except the glossary's, and those that a translation has from its source."""
    speller, settings = open_speller(track.language), track.document.settings
    if speller is None:
        return
    terms = [*settings.glossary, *(rendering.text for rendering in settings.renderings)]
    for cue in track.cues:
        beside = track.document.cues_between(
            settings.language, cue.start_ms - _NEARBY_MS, cue.end_ms + _NEARBY_MS
        )
        names = [each.text for each in beside] if track.is_translation else []
        for start, end in speller.find_misspellings(cue.text, [*terms, *names]):
            message = _("“{word}” is not in the dictionary.").format(word=cue.text[start:end])
            yield Finding(cue, "spelling", "unknown-word", message)
