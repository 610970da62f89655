"""Carries a project over to a new cut of its video.

A cue follows the speech that it covers, so cues with equal times stay equal in every language. Within a
cue that stays, only recognised words that nobody edited are ever dropped.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from talkcue.document.model import Cue, Document, Gap, GapKind, Item, Origin, TimeSpan, Word
from talkcue.document.patch import Patch
from talkcue.document.shot_changes import ShotChanges

_DRIFT_MS = 150  # a smaller change of offset is a clock's drift, not a cut
_NOTICED_MS = 250  # shorter new audio holds no word
_OVERDUB_MS = 4000  # up to this much audio may be replaced in place and keep its cues
_STRETCH_MS = 1000  # how much an insertion may lengthen a cue
_CHECK_MS = 1000  # the shortest passage to put up for review


@dataclass(frozen=True, slots=True)
class MatchedSpan:
    """Audio that both cuts hold."""

    old_start_ms: int
    new_start_ms: int
    duration_ms: int


@dataclass(frozen=True, slots=True)
class ConformResult:
    """The patch that moves a project onto a new cut, and what the cut gained and lost."""

    patch: Patch
    added: tuple[TimeSpan, ...]  # new audio without cues, to be recognised
    removed: tuple[Cue, ...]  # cues whose audio is gone


@dataclass(eq=False, slots=True)
class _Run:
    """Matched spans that follow each other in both cuts. `old` and `new` list their edges in each cut."""

    old: list[int] = field(default_factory=list)
    new: list[int] = field(default_factory=list)

    def to_new_cut(self, old_ms: int) -> int:
        """Return where a time of the old cut is now. A time outside the run goes to its nearest end."""
        after = bisect_right(self.old, old_ms)
        if after == 0:
            return self.new[0]
        if after == len(self.old):
            return self.new[-1]
        return min(self.new[after - 1] + old_ms - self.old[after - 1], self.new[after])

    def is_continued_by(self, span: MatchedSpan, old_starts: Sequence[int]) -> bool:
        """Return whether the span comes next in both cuts, after an overdub at most."""
        skipped_ms = span.old_start_ms - self.old[-1]
        inserted_ms = span.new_start_ms - self.new[-1]
        if not 0 <= skipped_ms <= _OVERDUB_MS or abs(inserted_ms - skipped_ms) > _DRIFT_MS:
            return False
        return old_starts[bisect_left(old_starts, self.old[-1])] == span.old_start_ms


def conform_to_cut(
    document: Document, spans: Sequence[MatchedSpan], new_duration_ms: int, media: Path
) -> ConformResult:
    """Move every cue and gap to where its audio is in the new cut, `media`.

    `spans` are in the new cut's order. Each place that changed gets a `Gap`, to be reviewed.
    """
    recognised, language = document.recognised, document.settings.language
    is_half_recognised = recognised.until_ms > 0 and not recognised.finished
    runs = _runs(spans, recognised.until_ms if is_half_recognised else None)
    recognised_ms = max((run.new[-1] for run in runs), default=0) if is_half_recognised else new_duration_ms
    source = document.cues(language)
    mover = _Mover(runs, source, new_duration_ms)

    moves = [(item, mover.move_cue(item)) for item in document.items.values() if isinstance(item, Cue)]
    kept = [new for _old, new in moves if new]
    removed = sorted((old for old, new in moves if not new), key=lambda cue: cue.start_ms)
    put: list[Item] = [replace(document.settings, media=str(media.absolute())), *kept]
    remove: list[Item] = [*removed]
    if recognised.until_ms:
        put.append(replace(recognised, until_ms=recognised_ms))
    for gap in document.gaps:
        if moved := mover.move_gap(gap):
            put.append(moved)
        else:
            remove.append(gap)
    if document.shot_changes.id in document.items:
        put.append(_move_shot_changes(document.shot_changes, runs))
    lost = _sentences_of(removed) - _sentences_of(kept)
    remove += (record for record in document.translations() if (record.language, record.sentence) in lost)
    put += (_gap_for(change, new_duration_ms) for change in _changed_spans(runs, source, recognised_ms))

    covered = [(run.new[0], run.new[-1]) for run in runs]
    covered += [(cue.start_ms, cue.end_ms) for cue in kept if cue.language == language]
    added = tuple(_uncovered_spans(covered, recognised_ms))
    return ConformResult(Patch.of(document, put, remove), added, tuple(removed))


def _move_shot_changes(shot_changes: ShotChanges, runs: Sequence[_Run]) -> ShotChanges:
    """Carry over the shot changes that a person added. The others are for the detector to find again."""
    added_ms = (
        run.to_new_cut(ms) for run in runs for ms in shot_changes.added_ms if run.old[0] <= ms < run.old[-1]
    )
    return ShotChanges(added_ms=tuple(added_ms))


def _sentences_of(cues: Iterable[Cue]) -> set[tuple[str, int]]:
    return {(cue.language, word.sentence) for cue in cues for word in cue.words}


def _runs(spans: Sequence[MatchedSpan], until_ms: int | None) -> list[_Run]:
    """Gather the spans into runs, leaving out whatever is past `until_ms` in the old cut."""
    runs: list[_Run] = []
    old_starts = sorted(span.old_start_ms for span in spans)
    for span in spans:
        duration_ms = span.duration_ms
        if until_ms is not None:
            duration_ms = min(duration_ms, until_ms - span.old_start_ms)
            if duration_ms <= 0:
                continue
        if not runs or not runs[-1].is_continued_by(span, old_starts):
            runs.append(_Run())
        runs[-1].old += [span.old_start_ms, span.old_start_ms + duration_ms]
        runs[-1].new += [span.new_start_ms, span.new_start_ms + duration_ms]
    return runs


def _changed_spans(runs: Sequence[_Run], source: Sequence[Cue], end_ms: int) -> Iterator[TimeSpan]:
    """Yield each join and overdub in the new cut, and its start and end if they changed."""
    if not runs:
        return
    for before, after in pairwise(runs):
        yield before.new[-1], after.new[0]
    for run in runs:
        overdubs = zip(run.new[1::2], run.new[2::2], strict=False)
        yield from ((start, end) for start, end in overdubs if end - start >= _NOTICED_MS)
    first, last = runs[0], runs[-1]
    lost_opening = bool(source) and source[0].start_ms < first.old[0] - _NOTICED_MS
    if lost_opening or first.new[0] >= _NOTICED_MS:
        yield 0, first.new[0]
    lost_ending = bool(source) and _last_spoken_ms(source[-1]) > last.old[-1]
    if lost_ending or end_ms - last.new[-1] >= _NOTICED_MS:
        yield last.new[-1], end_ms


def _gap_for(change: TimeSpan, duration_ms: int) -> Gap:
    """Return a gap around the change that is long enough to listen to."""
    start_ms, end_ms = change
    margin_ms = max(0, _CHECK_MS - (end_ms - start_ms)) // 2
    return Gap(max(0, start_ms - margin_ms), min(duration_ms, end_ms + margin_ms), GapKind.RECUT)


def _uncovered_spans(covered: Iterable[TimeSpan], end_ms: int) -> Iterator[TimeSpan]:
    reached = 0
    for start, end in [*sorted(covered), (end_ms, end_ms)]:
        if start - reached >= _NOTICED_MS:
            yield reached, start
        reached = max(reached, end)


def _middle_ms(word: Word) -> int | None:
    return None if word.start_ms is None or word.end_ms is None else (word.start_ms + word.end_ms) // 2


def _last_spoken_ms(cue: Cue) -> int:
    return max(filter(None, map(_middle_ms, cue.words)), default=cue.middle_ms)


def _without_phrase_alternatives(word: Word) -> Word:
    return replace(word, alternatives=tuple(each for each in word.alternatives if each.span == 1))


class _Mover:
    """Finds the times that cues and gaps have in the new cut."""

    def __init__(self, runs: Sequence[_Run], source: Sequence[Cue], new_duration_ms: int) -> None:
        self._runs = sorted(runs, key=lambda run: run.old[0])
        self._old_starts = [run.old[0] for run in self._runs]
        self._word_times = sorted(filter(None, (_middle_ms(word) for cue in source for word in cue.words)))
        # The pairs of runs that one cue may span.
        self._joins = {
            (before, after)
            for before, after in pairwise(runs)
            if after.new[0] - before.new[-1] <= _STRETCH_MS
        }
        self._new_duration_ms = new_duration_ms

    def move_gap(self, gap: Gap) -> Gap | None:
        """Return the gap in the new cut, or None if its audio is gone."""
        run = self._run_at((gap.start_ms + gap.end_ms) // 2)
        if run is None:
            return None
        return replace(gap, start_ms=run.to_new_cut(gap.start_ms), end_ms=run.to_new_cut(gap.end_ms))

    def move_cue(self, cue: Cue) -> Cue | None:
        """Return the cue in the new cut, or None if its speech is gone."""
        runs = [run for run in map(self._run_at, self._speech_times(cue)) if run]
        if not runs:
            return None
        first, last = runs[0], runs[-1]
        if first is not last and (first, last) not in self._joins:
            first = last = Counter(runs).most_common(1)[0][0]
        start_ms, end_ms = first.to_new_cut(cue.start_ms), last.to_new_cut(cue.end_ms)
        if self._new_duration_ms - last.new[-1] < _DRIFT_MS:  # the last cue may outlast the audio
            end_ms += max(0, cue.end_ms - last.old[-1])
        moved = (self._move_word(word, first, last, (start_ms, end_ms)) for word in cue.words)
        words = tuple(filter(None, moved))
        if len(words) < len(cue.words):  # an alternative to several words may have lost one of them
            words = tuple(map(_without_phrase_alternatives, words))
        return replace(cue, start_ms=start_ms, end_ms=end_ms, words=words)

    def _speech_times(self, cue: Cue) -> list[int]:
        """Return the times of the source's words during the cue or, without any, some around its middle."""
        low, high = bisect_left(self._word_times, cue.start_ms), bisect_left(self._word_times, cue.end_ms)
        if low < high:
            return self._word_times[low:high]
        return [cue.start_ms + cue.duration_ms * tenth // 10 for tenth in range(3, 8)]

    def _move_word(self, word: Word, first: _Run, last: _Run, cue_span: TimeSpan) -> Word | None:
        """Return a word of a cue that lies in the runs `first` and `last`, or None to drop it."""
        if word.start_ms is None or word.end_ms is None:
            return word
        old_times = [word.start_ms, word.end_ms]
        run = self._run_at(sum(old_times) // 2)
        if run is None and word.origin is Origin.RECOGNISED and not word.edited:
            return None
        if run is not None and run in (first, last):
            times = [run.to_new_cut(ms) for ms in old_times]
        else:  # its audio has gone or is elsewhere, but it stays with its cue
            nearest = last if word.start_ms >= last.old[0] else first
            earliest_ms, latest_ms = cue_span
            times = [min(max(nearest.to_new_cut(ms), earliest_ms), latest_ms) for ms in old_times]
        return word if times == old_times else replace(word, start_ms=times[0], end_ms=times[1])

    def _run_at(self, old_ms: int) -> _Run | None:
        index = bisect_right(self._old_starts, old_ms) - 1
        if index < 0 or old_ms > self._runs[index].old[-1]:
            return None
        return self._runs[index]
