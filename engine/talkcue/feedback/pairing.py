"""Finds which cues of two versions stand for each other, even if they are cut or timed differently.

Cues that are the same in both pair off first. The others are linked by the runs of words that they share,
which no shift in time disturbs, and what is left by when it is shown. Linked cues make one group.
"""

import bisect
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from talkcue.document.versions import VersionCue
from talkcue.text.diff import Matching, equal_blocks
from talkcue.writing_systems import HAN_AND_KANA

_WORD = re.compile(rf"[{HAN_AND_KANA}]|[^\W{HAN_AND_KANA}]+")
_TRUSTED_RUN = 3  # words; unrelated sentences often share one or two
_PIECE_WORDS = 500  # aligning takes time with the square of the length, so long texts are cut up first
_FEWEST_FOR_SHIFT = 3  # groups; fewer say nothing of how the rest has moved
_CUES_AROUND = 4  # how many cues on either side may overlap a given time

_Link = tuple[int, int]  # the indices of a left and a right cue


class CueGroup(NamedTuple):
    """The indices of cues that stand for each other. One side is empty if a cue has no counterpart."""

    left: Sequence[int]
    right: Sequence[int]


class _Extent(NamedTuple):
    left: range
    right: range


def group_cues(left: Sequence[VersionCue], right: Sequence[VersionCue]) -> list[CueGroup]:
    """Return groups that hold each cue once, in the order of the talk. Both sides are in order of time."""
    identical = _identical(left, right)
    starts = [left[at].start_ms for at, _other in identical]
    left_rest = _between(left, {at for at, _other in identical}, starts)
    right_rest = _between(right, {other for _at, other in identical}, starts)
    groups: list[CueGroup] = []
    for stretch in range(len(identical) + 1):
        lefts, rights = left_rest.get(stretch, []), right_rest.get(stretch, [])
        if lefts or rights:
            extents = _group_stretch([left[at] for at in lefts], [right[at] for at in rights])
            groups += (
                CueGroup([lefts[at] for at in each.left], [rights[at] for at in each.right])
                for each in extents
            )
        groups += (CueGroup([at], [other]) for at, other in identical[stretch : stretch + 1])
    return groups


def _identical(left: Sequence[VersionCue], right: Sequence[VersionCue]) -> list[_Link]:
    """Return the cues that have the same times and text on both sides."""
    waiting = defaultdict(list)
    for at, cue in reversed(list(enumerate(right))):
        waiting[cue.start_ms, cue.end_ms, cue.text].append(at)
    twins = (waiting.get((cue.start_ms, cue.end_ms, cue.text)) for cue in left)
    return [(at, others.pop()) for at, others in enumerate(twins) if others]


def _between(cues: Sequence[VersionCue], paired: set[int], starts: Sequence[int]) -> dict[int, list[int]]:
    """Return the cues that are not `paired`, by how many of the `starts` come before them."""
    stretches = defaultdict(list)
    for at, cue in enumerate(cues):
        if at not in paired:
            stretches[bisect.bisect_left(starts, cue.start_ms)].append(at)
    return stretches


def _group_stretch(left: Sequence[VersionCue], right: Sequence[VersionCue]) -> Iterator[_Extent]:
    links = _word_links(left, right)
    extents = _extents([*links, *_time_links(left, right, _extents(links))])
    for at, gap in enumerate(_gaps(extents, len(left), len(right))):
        alone = [(left[each].start_ms, _Extent(range(each, each + 1), range(0))) for each in gap.left]
        alone += ((right[each].start_ms, _Extent(range(0), range(each, each + 1))) for each in gap.right)
        yield from (extent for _start_ms, extent in sorted(alone, key=lambda each: each[0]))
        yield from extents[at : at + 1]


def _extents(links: Iterable[_Link]) -> list[_Extent]:
    """Return the runs of cues that the links join. Links that cross make one run."""
    extents: list[_Extent] = []
    for at, other in sorted(links):
        left, right = range(at, at + 1), range(other, other + 1)
        while extents and (extents[-1].left.stop > left.start or extents[-1].right.stop > right.start):
            last = extents.pop()
            left = range(last.left.start, left.stop)
            right = range(min(last.right.start, right.start), max(last.right.stop, right.stop))
        extents.append(_Extent(left, right))
    return extents


def _gaps(extents: Sequence[_Extent], left_count: int, right_count: int) -> Iterator[_Extent]:
    """Yield the cues before each extent, and then those after the last."""
    start = _Extent(range(0), range(0))
    end = _Extent(range(left_count, left_count), range(right_count, right_count))
    for before, after in pairwise([start, *extents, end]):
        yield _Extent(range(before.left.stop, after.left.start), range(before.right.stop, after.right.start))


def _word_links(left: Sequence[VersionCue], right: Sequence[VersionCue]) -> list[_Link]:
    """Link the cues that share words within a run that is long enough to trust."""
    left_words, left_cues = _words_and_their_cues(left)
    right_words, right_cues = _words_and_their_cues(right)
    shared: Counter[_Link] = Counter()
    for (start, other_start), (end, other_end) in pairwise(_cuts(left_words, right_words)):
        words, other_words = left_words[start:end], right_words[other_start:other_end]
        cues, other_cues = left_cues[start:end], right_cues[other_start:other_end]
        for block in equal_blocks(words, other_words, Matching.FEWEST_EDITS):
            if block.old_length >= _TRUSTED_RUN:
                shared.update(zip(cues[block.old], other_cues[block.new], strict=True))

    left_lengths, right_lengths = Counter(left_cues), Counter(right_cues)
    left_links, right_links = Counter(at for at, _other in shared), Counter(other for _at, other in shared)

    def is_real(at: int, other: int) -> bool:
        """A few words may have moved between cues, or a run may have spilt into a cue that starts alike."""
        have_moved = left_links[at] > 1 and right_links[other] > 1
        is_enough = min(_TRUSTED_RUN, left_lengths[at], right_lengths[other])
        return have_moved or shared[at, other] >= is_enough

    return [link for link in shared if is_real(*link)]


def _words_and_their_cues(cues: Sequence[VersionCue]) -> tuple[list[str], list[int]]:
    words: list[str] = []
    holders: list[int] = []
    for at, cue in enumerate(cues):
        found = _WORD.findall(cue.text.casefold())
        words += found
        holders += [at] * len(found)
    return words, holders


def _cuts(left: Sequence[str], right: Sequence[str]) -> list[_Link]:
    """Return places that correspond in both texts, from their starts to their ends.

    As in patience diff, they are at phrases that occur once in each, and in the same order.
    """
    cuts = [(0, 0)]
    if min(len(left), len(right)) > _PIECE_WORDS:
        in_right = _unique_phrases(right)
        shared = [
            (at, in_right[phrase]) for phrase, at in _unique_phrases(left).items() if phrase in in_right
        ]
        for at, other in _longest_rising(shared):
            if at - cuts[-1][0] >= _PIECE_WORDS:
                cuts.append((at, other))
    return [*cuts, (len(left), len(right))]


def _unique_phrases(words: Sequence[str]) -> dict[tuple[str, ...], int]:
    phrases = list(zip(*(words[skipped:] for skipped in range(_TRUSTED_RUN + 1)), strict=False))
    counts = Counter(phrases)
    return {phrase: at for at, phrase in enumerate(phrases) if counts[phrase] == 1}


def _longest_rising(links: Sequence[_Link]) -> list[_Link]:
    """Return the longest selection of the links in which the right index rises, as the left one does."""
    lowest_ends: list[int] = []  # for each length, the lowest right index at which a selection ends
    lengths = []
    for _at, other in links:
        length = bisect.bisect_left(lowest_ends, other)
        lowest_ends[length : length + 1] = [other]
        lengths.append(length)
    chosen: list[_Link] = []
    for link, length in zip(reversed(links), reversed(lengths), strict=True):
        if length == len(lowest_ends) - len(chosen) - 1:
            chosen.append(link)
    return chosen[::-1]


def _time_links(
    left: Sequence[VersionCue], right: Sequence[VersionCue], extents: Sequence[_Extent]
) -> Iterator[_Link]:
    """Link the cues between the extents by their times, allowing for how the cues around them have moved."""
    shifts = [right[each.right.start].start_ms - left[each.left.start].start_ms for each in extents]
    for at, gap in enumerate(_gaps(extents, len(left), len(right))):
        if [left[each].text for each in gap.left] == [right[each].text for each in gap.right]:
            yield from zip(gap.left, gap.right, strict=True)
            continue
        shift_ms = median_low(shifts[max(at - 2, 0) : at + 2]) if len(shifts) >= _FEWEST_FOR_SHIFT else 0
        for each in gap.left:
            if (other := _shown_with(left[each], shift_ms, right, gap.right)) is not None:
                yield each, other
        for each in gap.right:
            if (other := _shown_with(right[each], -shift_ms, left, gap.left)) is not None:
                yield other, each


def _shown_with(cue: VersionCue, shift_ms: int, others: Sequence[VersionCue], free: range) -> int | None:
    """Return the one of the `free` cues, or of the two beside them, that takes most of the cue's time."""
    start_ms, end_ms = cue.start_ms + shift_ms, cue.end_ms + shift_ms
    near = bisect.bisect_left(others, start_ms, free.start, free.stop, key=lambda other: other.start_ms)
    first = max(near - _CUES_AROUND, free.start - 1, 0)
    stop = min(near + _CUES_AROUND, free.stop + 1, len(others))

    def overlap_ms(at: int) -> int:
        return min(end_ms, others[at].end_ms) - max(start_ms, others[at].start_ms)

    best = max(range(first, stop), key=lambda at: (overlap_ms(at), at in free), default=None)
    if best is None:
        return None
    duration_ms = end_ms - start_ms
    if best in free:
        duration_ms = min(duration_ms, others[best].end_ms - others[best].start_ms)
    return best if 2 * overlap_ms(best) >= duration_ms else None
