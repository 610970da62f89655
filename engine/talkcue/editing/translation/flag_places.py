"""Where in a translation's cues a flag lies."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from talkcue.document.flags import Flag, FlagKind
from talkcue.document.model import Cue, Document


class FlagPlace(NamedTuple):
    """A translated cue and its marked words. Where a subtitle is missing there may be only a time."""

    start_ms: int
    end_ms: int
    cue: Cue | None
    words: tuple[int, ...] = ()


def place_of(document: Document, language: str, sentences: Iterable[int], flag: Flag) -> FlagPlace | None:
    """Return where a flag on these sentences lies, or None if it marks no word that is still there.

    A flag on the source's words alone lies in the translated cue that is shown with them.
    """
    sentences = tuple(sentences)
    translated = list(_cues_of(document, language, sentences))
    for cue in translated:
        if words := tuple(word.id for word in cue.words if word.id in flag.words):
            return FlagPlace(cue.start_ms, cue.end_ms, cue, words)
    for source in _cues_of(document, document.settings.language, sentences):
        if any(word.id in flag.words for word in source.words):
            if flag.kind is FlagKind.MISSING or not translated:
                shown = document.cues_between(language, source.middle_ms, source.middle_ms + 1)
                return FlagPlace(source.start_ms, source.end_ms, shown[0] if shown else None)
            cue = max(translated, key=source.overlap_ms)
            return FlagPlace(cue.start_ms, cue.end_ms, cue)
    return None


def _cues_of(document: Document, language: str, sentences: Iterable[int]) -> Iterator[Cue]:
    for sentence in filter(None, map(document.sentences(language).get, sentences)):
        yield from sentence.cues
