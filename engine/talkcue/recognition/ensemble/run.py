"""Runs further systems where the first was unsure, a little behind it, and combines their words."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial

from talkcue.document.model import TimeSpan
from talkcue.media.audio import STEP_MS
from talkcue.media.windows import Window
from talkcue.recognition.backends.protocol import TextScorer, WindowDecoder
from talkcue.recognition.decoding.stitch import without_overlaps
from talkcue.recognition.ensemble.vote import SystemOutput, consensus
from talkcue.recognition.hypothesis import RecognisedChunk, WordHypothesis

_MARGIN_MS = 3000  # compared on each side of a chunk, so that a word at its edge finds its like
_UNSURE_ERRORS = 1.5  # that the first system expects in a window that is worth decoding again

# Decodes the recording with a decoder, skipping the windows that the second argument rejects.
DecodeFunction = Callable[[WindowDecoder, Callable[[Window], bool]], Generator[RecognisedChunk]]


def decode_with_ensemble(
    systems: Sequence[WindowDecoder],
    decode: DecodeFunction,
    start_ms: int,
    language: str,
    language_model: TextScorer | None = None,
) -> Generator[RecognisedChunk]:
    """Yield the first system's chunks, with the words on which the systems agree."""
    with ExitStack() as stack:
        chunks = stack.enter_context(closing(decode(systems[0], lambda window: True)))
        lead = _SystemReader(chunks)
        others = []
        for system in systems[1:]:
            spans: list[TimeSpan] = []
            is_wanted = partial(_note_if_unsure, lead, spans)
            chunks = stack.enter_context(closing(decode(system, is_wanted)))
            others.append(_SystemReader(chunks, spans))
        yield from _combine(lead, others, start_ms, language, language_model)


def is_unsure(words: Sequence[WordHypothesis]) -> bool:
    """Return whether a window in which the first system found these words is worth decoding again."""
    return sum(1 - word.confidence for word in words) >= _UNSURE_ERRORS


@dataclass(slots=True)
class _SystemReader:
    """Reads one system's chunks only as far as is asked."""

    chunks: Iterator[RecognisedChunk]
    spans: list[TimeSpan] | None = None  # that it has decoded, unless it decodes everything
    words: list[WordHypothesis] = field(default_factory=list)
    uncombined: deque[RecognisedChunk] = field(default_factory=deque)
    until_ms: int = -1

    def read_chunk(self) -> bool:
        """Read one more chunk, and return whether there was one."""
        chunk = next(self.chunks, None)
        if chunk is None:
            return False
        self.words += chunk.words
        self.uncombined.append(chunk)
        self.until_ms = chunk.until_ms
        return True

    def words_between(self, start_ms: int, end_ms: int) -> list[WordHypothesis]:
        while self.until_ms < end_ms and self.read_chunk():
            pass
        return [word for word in self.words if start_ms <= word.start_ms < end_ms]

    def output_between(self, start_ms: int, end_ms: int) -> SystemOutput:
        words = self.words_between(start_ms, end_ms)
        return SystemOutput(words, self.spans)

    def forget(self, until_ms: int) -> None:
        self.words = [word for word in self.words if word.start_ms >= until_ms]
        if self.spans is not None:
            self.spans[:] = [span for span in self.spans if span[1] >= until_ms]


def _note_if_unsure(lead: _SystemReader, spans: list[TimeSpan], window: Window) -> bool:
    """Return whether the first system is unsure of the window's words, and if so add it to `spans`."""
    span = (window.start * STEP_MS, window.end * STEP_MS)
    if not is_unsure(lead.words_between(*span)):
        return False
    spans.append(span)
    return True


def _combine(
    lead: _SystemReader,
    others: Sequence[_SystemReader],
    start_ms: int,
    language: str,
    language_model: TextScorer | None,
) -> Iterator[RecognisedChunk]:
    readers = [lead, *others]
    previous: list[WordHypothesis] = []  # the last word given out, once there is one
    while lead.uncombined or lead.read_chunk():
        chunk = lead.uncombined.popleft()
        # A word of a later chunk may start a little before this one's end, and must not be given twice.
        end_ms = max([chunk.until_ms, start_ms, *(word.start_ms + 1 for word in chunk.words)])
        outputs = [reader.output_between(start_ms - _MARGIN_MS, end_ms + _MARGIN_MS) for reader in readers]
        agreed = consensus(outputs, (start_ms, end_ms), language, language_model)
        words = without_overlaps([*previous, *agreed])[len(previous) :]
        gaps = [gap for gap in chunk.gaps if not any(gap[0] <= word.start_ms < gap[1] for word in words)]
        yield RecognisedChunk(words, gaps, chunk.until_ms)
        start_ms = end_ms
        previous = words[-1:] or previous
        for reader in readers:
            reader.forget(start_ms - _MARGIN_MS)
        for reader in others:
            reader.uncombined.clear()
