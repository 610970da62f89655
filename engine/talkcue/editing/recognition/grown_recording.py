"""Takes recognition up again when a recording has grown, as one does while it is made or copied."""

from dataclasses import replace

from talkcue.document.authorship import belongs_to_person, is_persons_word
from talkcue.document.model import Cue, Document, Gap, GapKind, Origin
from talkcue.document.patch import Patch
from talkcue.document.speakers import has_settled_speaker
from talkcue.editing.consequences.sentences import remove_orphans

_AROUND_JOIN_MS = 1000
_BROKEN_OFF_MS = 700  # a sentence that ends so near the end of the audio may have gone on


def has_grown(document: Document) -> bool:
    """Return whether the recording has more than it had when its recognition finished."""
    recognised, media = document.recognised, document.settings.media_path
    if not (recognised.finished and recognised.recording and media):
        return False
    return recognised.recording.has_grown_into(media)


def resume_after_growth(document: Document) -> Patch:
    """Return a patch after which recognition goes on from the old end. It is empty unless there is more.

    A sentence that the old end broke off is recognised again, unless a person has worked on it. No other cue
    changes, and a person is asked to check the join.
    """
    if not has_grown(document):
        return Patch()
    recognised = document.recognised
    damage = (gap for gap in document.gaps if gap.kind is GapKind.DAMAGED)
    lost_end = [gap for gap in damage if gap.end_ms >= recognised.until_ms]
    end_ms = min([recognised.until_ms, *(gap.start_ms for gap in lost_end)])
    broken_off = _broken_off_cues(document, end_ms)
    from_ms = broken_off[0].start_ms if broken_off else end_ms
    join = Gap(max(from_ms - _AROUND_JOIN_MS, 0), end_ms + _AROUND_JOIN_MS, GapKind.RECUT)
    resumed = replace(recognised, until_ms=from_ms, finished=False)
    patch = Patch.of(document, [resumed, join], [*lost_end, *broken_off])
    return patch.then(remove_orphans(patch.applied_to(document), patch))


def _broken_off_cues(document: Document, end_ms: int) -> list[Cue]:
    """Return the cues of the sentence that runs up to the end, if they hold nothing that is a person's."""
    settings = document.settings
    cues = document.cues(settings.language)
    if settings.template or not cues or not cues[-1].words:
        return []
    if (cues[-1].words[-1].end_ms or 0) < end_ms - _BROKEN_OFF_MS:
        return []
    last = document.source_sentences[cues[-1].words[-1].sentence]
    words = [word for cue in last.cues for word in cue.words]
    is_untouched = all(
        word.sentence == last.id
        and word.origin is Origin.RECOGNISED
        and not (is_persons_word(word) or has_settled_speaker(word))
        for word in words
    )
    is_translated_by_person = any(belongs_to_person(document, code, last.id) for code in settings.targets)
    return list(last.cues) if is_untouched and not is_translated_by_person else []
