"""Says what a person should know of a recording's subtitles without opening the project."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from talkcue import languages
from talkcue.document.model import Document, Gap, GapKind, Translation
from talkcue.editing.translation.machine import left_empty_report
from talkcue.i18n import _
from talkcue.subtitles.formats.timed_text import format_timestamp

_GAPS_LISTED = 5


def has_speech(document: Document) -> bool:
    """Return whether any speech was heard, even if only in a language that was not subtitled."""
    return bool(document.cues(document.settings.language)) or any(gap.language for gap in document.gaps)


def flagged_count(document: Document) -> int:
    """Return how many translated sentences need a look."""
    return sum(1 for item in document.items.values() if isinstance(item, Translation) and item.flags)


def remarks_on(media: Path, document: Document) -> Iterator[str]:
    """Yield a sentence if there was no speech, and one for each kind of gap and each language left empty."""
    if not has_speech(document):
        yield _("No speech was found in {path}.").format(path=media)
    yield from remarks_on_gaps(media, document.gaps)
    for language in document.settings.targets:
        if not document.settings.allows_machine_translation(language):
            yield left_empty_report(document, language)


def remarks_on_gaps(media: Path, gaps: Iterable[Gap]) -> Iterator[str]:
    """Yield a sentence for each kind of gap that nobody has checked, with the times of the first few."""
    gaps_by_kind: dict[tuple[GapKind, str], list[Gap]] = {}
    for gap in gaps:
        if not gap.reviewed:
            gaps_by_kind.setdefault((gap.kind, gap.language), []).append(gap)
    for (kind, language), alike in gaps_by_kind.items():
        times = [_time_of(gap) for gap in alike[:_GAPS_LISTED]]
        if len(alike) > _GAPS_LISTED:
            times.append("…")
        yield _message_for(kind).format(path=media, language=languages.name(language), times=", ".join(times))


def _time_of(gap: Gap) -> str:
    if gap.kind is GapKind.DAMAGED:
        return f"{format_timestamp(gap.start_ms)}–{format_timestamp(gap.end_ms)}"
    return format_timestamp(gap.start_ms)


def _message_for(kind: GapKind) -> str:
    match kind:
        case GapKind.DAMAGED:
            return _("{path} has damaged or missing sound at {times}, which was not subtitled.")
        case GapKind.FOREIGN:
            return _("{path} has speech in {language} at {times}.")
        case GapKind.UNWRITTEN:
            return _("{path} has speech in {language} at {times}, which was not subtitled.")
        case GapKind.RECUT:
            return _("{path} has changed at {times}: check the cues there.")
        case GapKind.SOUND:
            return _("{path} has sound without speech at {times}, which may need a label such as (Applause).")
        case _:
            return _("{path} may have speech that was not recognised at {times}.")
