"""Gives each word of a script its time, and finds what was not said and what was not written."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from talkcue.alignment.matching import matched
from talkcue.document.model import Word, text_of
from talkcue.recognition.heard import Heard
from talkcue.search.confusion import spelling
from talkcue.text.fluency import is_filler
from talkcue.text.numbers import rewritten
from talkcue.text.sentences import is_label

_LETTER_MS = 65  # of ordinary speech
_PAUSE_MS = 3000  # a speaker may well be silent for less
_FEWEST_UNSAID = 5  # words; fewer are more likely missed by the recogniser than skipped by the speaker
_FEWEST_UNSCRIPTED = 3
_MISHEARD = 0.7  # the mean confidence below which other words are no proof that the script's were not said
_GUESSED = 0.6  # the confidence of a word that was timed by its neighbours
_RIVALS = 3

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Timing:
    words: Sequence[Word]  # the script's, each with times that never run backwards
    unsaid: Sequence[range]  # places in `words`, where the confidence is 0
    unheard: Sequence[range]  # not heard either, but in a silence so long that they may have been missed
    unscripted: Sequence[Sequence[Heard]]
    found: int  # words that were paired with a heard one


def timed(script: Sequence[Word], heard: Sequence[Heard], language: str, duration_ms: int) -> Timing:
    """A script's line starts where `Word.sentence` changes or a word follows a line break."""
    starts_line = (a.sentence != b.sentence or b.spacing == "\n" for a, b in itertools.pairwise(script))
    lines = list(itertools.accumulate(starts_line, initial=0))
    written = _keys([word.text for word in script], language)
    spoken = _keys([word.cases[0][0] + word.marks[0][0] for word in heard], language)
    pairs = matched(
        [key for _, key in written],
        [lines[places.start] for places, _ in written],
        [[key, *_rivals(heard[places.start])] for places, key in spoken],
    )
    spans: dict[int, Span] = {}
    confidences: dict[int, float] = {}
    unsaid: list[range] = []
    unheard: list[range] = []
    unscripted = []
    steps = [(written[at][0], spoken[place][0], alike) for at, (place, alike) in sorted(pairs.items())]
    done = done_heard = 0
    for places, said, alike in [*steps, (range(len(script), len(script)), range(len(heard), len(heard)), 0)]:
        room = (
            heard[done_heard - 1].end_ms if done else 0,
            heard[said.start].start_ms if said else duration_ms,
        )
        gap = _Gap(script, lines, range(done, places.start), heard[done_heard : said.start], room)
        guessed, skipped, extra = gap.filled()
        spans |= guessed
        if len(skipped) >= _FEWEST_UNSAID and not is_label(text_of(script[skipped.start : skipped.stop])):
            (unheard if gap.has_room_for(skipped) else unsaid).append(skipped)
            confidences |= dict.fromkeys(skipped, 0.0)
        if sum(not is_filler(word.spelling, language) for word in extra) >= _FEWEST_UNSCRIPTED:
            unscripted.append(extra)
        spans |= _shared(script, places, [(heard[at].start_ms, heard[at].end_ms) for at in said])
        confidences |= dict.fromkeys(places, round(_GUESSED + (1 - _GUESSED) * alike, 2))
        done, done_heard = places.stop, said.stop
    words = [
        replace(word, start_ms=spans[at][0], end_ms=spans[at][1], confidence=confidences.get(at, _GUESSED))
        for at, word in enumerate(script)
    ]
    return Timing(words, unsaid, unheard, unscripted, len(pairs))


def _keys(texts: Sequence[str], language: str) -> list[tuple[range, str]]:
    """What is compared, so that "twenty" meets "20" and "er" meets "um"."""
    return [
        (range(start, end), "uh" if is_filler(text, language) else spelling(text.replace("’", "'")))
        for start, end, text in rewritten(texts, language)
        if spelling(text)
    ]


def _rivals(word: Heard) -> list[str]:
    return [spelling("".join(reading.words)) for reading in word.readings[:_RIVALS] if reading.words]


def _shared(script: Sequence[Word], places: range, speech: Sequence[Span]) -> dict[int, Span]:
    """Share stretches of speech among words by their lengths. A word starts with a stretch if it can."""
    if len(places) == len(speech) or not places:
        return dict(zip(places, speech, strict=False))
    edges = list(itertools.accumulate((len(script[at].text) + 1 for at in places), initial=0))
    total_ms = sum(end - start for start, end in speech)

    def time_ms(edge: int, is_start: bool) -> int:
        left_ms = total_ms * edge // edges[-1]
        for start, end in speech:
            if left_ms < end - start + (not is_start):
                return start + left_ms
            left_ms -= end - start
        return speech[-1][1]

    starts = [time_ms(edge, True) for edge in edges[:-1]]
    return {
        at: (start, max(start, time_ms(end, False)))
        for at, start, end in zip(places, starts, edges[1:], strict=True)
    }


@dataclass(frozen=True, slots=True)
class _Gap:
    """The script's words and the heard words that are left between two pairs."""

    script: Sequence[Word]
    lines: Sequence[int]
    places: range
    heard: Sequence[Heard]
    room: Span

    def filled(self) -> tuple[dict[int, Span], range, Sequence[Heard]]:
        """The words' times, those of them that were not said, and the heard words that are left over."""
        places, heard, lines = self.places, self.heard, self.lines
        if not places:
            return {}, places, heard
        tail = places[: sum(bool(places.start) and lines[at] == lines[places.start - 1] for at in places)]
        opening = lines[places.stop] if places.stop < len(self.script) else -1
        head = places[len(places) - sum(lines[at] == opening for at in places[len(tail) :]) :]
        middle = places[len(tail) : len(places) - len(head)]
        written, spoken = self._letters(places), sum(len(word.spelling) + 1 for word in heard)
        if heard and 0.5 * written - 4 <= spoken <= 1.5 * written + 6:
            doubtful = sum(word.confidence for word in heard) < _MISHEARD * len(heard)
            if doubtful or max(len(tail) // 2, len(middle), len(head) // 2) < _FEWEST_UNSAID:
                return _shared(self.script, places, _speech(heard)), places[:0], ()
        # The ends of the lines on either side stay with them, and take the nearest heard words.
        first, heard = heard[: len(tail)], heard[len(tail) :]
        cut = max(len(heard) - len(head), 0)
        heard, last = heard[:cut], heard[cut:]
        low, high = first[-1].end_ms if first else self.room[0], last[0].start_ms if last else self.room[1]
        high = max(low, high)
        squeeze = min(1, (high - low) / (_LETTER_MS * written))
        tail_ms = low if first else low + int(squeeze * _LETTER_MS * self._letters(tail))
        head_ms = high if last else high - int(squeeze * _LETTER_MS * self._letters(head))
        spans = _shared(self.script, tail, _speech(first) or [(low, tail_ms)])
        spans |= _shared(self.script, head, _speech(last) or [(head_ms, high)])
        needed_ms = _LETTER_MS * self._letters(middle)
        margin_ms = max(head_ms - tail_ms - needed_ms, 0) // 2
        spans |= _shared(self.script, middle, [(tail_ms + margin_ms, head_ms - margin_ms)])
        rushed = 3 * (self.room[1] - self.room[0]) < _LETTER_MS * written
        return spans, places if rushed and not middle else middle, heard

    def has_room_for(self, places: range) -> bool:
        silence_ms = self.room[1] - self.room[0]
        return len(self.heard) < _FEWEST_UNSCRIPTED and silence_ms >= max(
            _LETTER_MS * self._letters(places), _PAUSE_MS
        )

    def _letters(self, places: range) -> int:
        return sum(len(self.script[at].text) + 1 for at in places)


def _speech(heard: Sequence[Heard]) -> list[Span]:
    return [(word.start_ms, word.end_ms) for word in heard]
