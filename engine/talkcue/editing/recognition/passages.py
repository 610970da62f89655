"""Recognising one passage of a talk again."""

from collections.abc import Sequence
from dataclasses import replace

from talkcue.document.model import Cue, Document, Gap, GapKind, Item, visible_words
from talkcue.document.patch import Patch, Span
from talkcue.document.speakers import has_found_speaker
from talkcue.errors import TalkcueError
from talkcue.i18n import _


def refuse_if_subtitled(document: Document, start_ms: int, end_ms: int) -> None:
    """Raise TalkcueError if the passage has words, or a cue for them. A neighbour may reach into it."""
    for cue in document.cues_between(document.settings.language, start_ms, end_ms):
        word_middles = [
            (word.start_ms + word.end_ms) // 2
            for word in visible_words(cue.words)
            if word.start_ms is not None and word.end_ms
        ]
        if any(start_ms <= middle_ms < end_ms for middle_ms in word_middles or [cue.middle_ms]):
            raise TalkcueError(_("This passage has cues now: delete them to have it recognised again."))


def passage_language(document: Document, start_ms: int, end_ms: int) -> str:
    """Return the language that the passage is flagged as being in, or else the project's."""
    flagged = (gap.language for gap in _gaps_at(document, start_ms, end_ms) if gap.language)
    return next(flagged, document.settings.language)


def add_recognised_passage(
    document: Document, start_ms: int, end_ms: int, recognised: Sequence[Item]
) -> Patch:
    """Return the patch that adds what was recognised in the passage, and settles the gap that this fills.

    If the project's speakers have been found, the new words then await theirs.
    """
    language = document.settings.language
    cues = [replace(item, language=language) for item in recognised if isinstance(item, Cue)]
    own_gaps = _gaps_at(document, start_ms, end_ms) if cues else []
    filled = [gap for gap in own_gaps if gap.kind in (GapKind.UNRECOGNISED, GapKind.SOUND) or gap.language]
    foreign = [replace(gap, kind=GapKind.FOREIGN, reviewed=True) for gap in filled if gap.language]
    known = [gap for gap in document.gaps if gap.is_blank and gap not in filled]
    new = [
        item
        for item in recognised
        if isinstance(item, Gap) and not any(_makes_redundant(gap, item) for gap in known)
    ]
    patch = Patch.of(document, [*cues, *foreign, *new], remove=filled)
    if cues and any(has_found_speaker(word) for cue in document.cues(language) for word in cue.words):
        patch = patch.then(Patch.of(document, [replace(document.recognised, awaits_speakers=True)]))
    return patch.based_on(document, spans=[Span(language, start_ms, end_ms)])


def _gaps_at(document: Document, start_ms: int, end_ms: int) -> list[Gap]:
    return [gap for gap in document.gaps if (gap.start_ms, gap.end_ms) == (start_ms, end_ms)]


def _makes_redundant(gap: Gap, other: Gap) -> bool:
    """Return whether `other` tells nothing that `gap` does not."""
    is_inside = gap.start_ms <= (other.start_ms + other.end_ms) // 2 < gap.end_ms
    return is_inside and other.kind in (gap.kind, GapKind.UNRECOGNISED)
