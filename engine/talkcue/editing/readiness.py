"""What a person should know about a document before exporting it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from talkcue.document.model import Document
from talkcue.editing.columns import is_stale
from talkcue.editing.stops import Reason, Stop
from talkcue.i18n import _


class Concern(Enum):
    STALE = auto()
    EMPTY = auto()
    UNREVIEWED = auto()
    RULE = auto()


@dataclass(frozen=True, slots=True)
class Remark:
    concern: Concern
    language: str
    at_ms: int
    cue: int | None
    text: str


def remarks(document: Document, stops: Iterable[Stop]) -> list[Remark]:
    """One for each cue and concern, by concern and then by time. `stops` is the document's review queue."""
    found: dict[tuple[Concern, str, int], Remark] = {}

    def add(concern: Concern, language: str, at_ms: int, cue: int | None, text: str) -> None:
        text = text.replace("\n", " ")
        found.setdefault((concern, language, cue or -at_ms), Remark(concern, language, at_ms, cue, text))

    for language in document.languages:
        for cue in document.cues(language):
            if not cue.text:
                add(Concern.EMPTY, language, cue.start_ms, cue.id, _("The cue has no text."))
    for language in document.settings.targets:
        translated = document.sentences(language)
        for i, sentence in document.sentences(document.settings.language).items():
            start_ms, end_ms = sentence.cues[0].start_ms, sentence.cues[-1].end_ms
            if i in translated and is_stale(document, language, i):
                cue = translated[i].cues[0]
                add(Concern.STALE, language, cue.start_ms, cue.id, cue.text)
            elif (
                i not in translated
                and sentence.text
                and not document.cues_between(language, start_ms, end_ms)
            ):
                add(
                    Concern.EMPTY,
                    language,
                    start_ms,
                    None,
                    _("Not translated: {text}").format(text=sentence.text),
                )
    for stop in stops:
        held = document.cue(stop.cue)
        at_ms, notes = held.start_ms if held else stop.start_ms, " ".join(stop.notes)
        if stop.reason is Reason.RULE:
            if held and held.text:
                add(Concern.RULE, stop.language, at_ms, stop.cue, notes)
        else:
            concern = Concern.STALE if stop.reason is Reason.STALE else Concern.UNREVIEWED
            text = held.text if held and stop.reason is Reason.WORDS else notes
            add(concern, stop.language, at_ms, stop.cue, text)
    return sorted(found.values(), key=lambda remark: (list(Concern).index(remark.concern), remark.at_ms))
