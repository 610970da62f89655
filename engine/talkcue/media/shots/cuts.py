"""Tells a cut from movement, a flash, a change of light or a fade.

A frame starts a new shot if it cannot be pieced together from the frame before, even by moving blocks of
that about as a video encoder does. The change must stand out from those around it, which rules out fades and
fast action. It must last, which rules out flashes. And it must be more than the same picture in other light.
"""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from talkcue.media.shots.thumbnails import HEIGHT, WIDTH, Pixels, Thumbnail

_BLOCK = 8  # pixels along each side of what moves as one
_REACH_ACROSS, _REACH_DOWN = 5, 3  # how far a block may move between frames: a tenth of the picture
_CONTEXT = 5  # frames on either side against which a change is judged
_REPEAT_LEVELS = 0.5  # a frame that differs by less is the one before, shown again
_LONGEST_REPEAT_S = 0.13  # as in animation on threes; a picture that stays longer is standing still
_FLAT_CONTRAST = 8.0  # is added to a picture's contrast, so that noise in a blank one counts for little

_LEAST_CHANGE = 0.2  # as a share of the pictures' contrast
_LEAST_RATIO = 1.7  # to the changes around it
_LEAST_LASTING_SHARE = 0.5  # of the change, between any frame before it and any after
_SAME_PICTURE_CORRELATION = 0.55
_STRONGEST_EDGE = 6  # levels


def _block_pixels(down: int = 0, across: int = 0) -> NDArray[np.intp]:
    """Return where each block's pixels are in a flattened plane, once the block has moved so far."""
    rows = (np.arange(HEIGHT) + down).clip(0, HEIGHT - 1)
    columns = (np.arange(WIDTH) + across).clip(0, WIDTH - 1)
    places = (rows[:, None] * WIDTH + columns).reshape(HEIGHT // _BLOCK, _BLOCK, WIDTH // _BLOCK, _BLOCK)
    return np.asarray(places.swapaxes(1, 2).reshape(-1, _BLOCK**2), np.intp)


_BLOCK_PIXELS = _block_pixels()
_MOVED_PIXELS = np.stack(
    [
        _block_pixels(down, across)
        for down in range(-_REACH_DOWN, _REACH_DOWN + 1)
        for across in range(-_REACH_ACROSS, _REACH_ACROSS + 1)
    ]
)


@dataclass(frozen=True, eq=False)
class _Frame:
    """A thumbnail, with what is worked out from it only if a cut may be near."""

    thumbnail: Thumbnail
    previous: Pixels
    difference: float  # from the previous frame, with no allowance for movement

    @cached_property
    def change(self) -> float:
        return _change(self.previous, self.thumbnail.pixels)


def find_cuts(thumbnails: Iterable[Thumbnail]) -> Iterator[Thumbnail]:
    """Yield the first frame of each shot but the first. Only a few frames are held at a time."""
    window: deque[_Frame | None] = deque([None] * 2 * _CONTEXT, maxlen=2 * _CONTEXT + 1)
    for newest in itertools.chain(_distinct_frames(thumbnails), [None] * _CONTEXT):
        window.append(newest)
        frame = window[_CONTEXT]
        if frame and frame.difference > _LEAST_CHANGE * _FLAT_CONTRAST:
            before = list(filter(None, itertools.islice(window, _CONTEXT)))
            after = list(filter(None, itertools.islice(window, _CONTEXT + 1, None)))
            if _starts_shot(frame, before, after):
                yield frame.thumbnail


def _distinct_frames(thumbnails: Iterable[Thumbnail]) -> Iterator[_Frame]:
    """Leave out the frames that a change of frame rate has repeated, between which all movement is a jump."""
    last: Thumbnail | None = None
    for thumbnail in thumbnails:
        previous = (last or thumbnail).pixels
        difference = float(np.abs(thumbnail.pixels - previous).sum()) / (WIDTH * HEIGHT)
        if last is None or difference > _REPEAT_LEVELS or thumbnail.time_s - last.time_s > _LONGEST_REPEAT_S:
            last = thumbnail
            yield _Frame(thumbnail, previous, difference)


def _starts_shot(frame: _Frame, before: Sequence[_Frame], after: Sequence[_Frame]) -> bool:
    around = [*before, *after]
    if frame.difference <= _usual([each.difference for each in around]) or frame.change < _LEAST_CHANGE:
        return False
    if frame.change < _LEAST_RATIO * _usual([each.change for each in around]):
        return False
    if _is_relit(frame.previous, frame.thumbnail.pixels):
        return False
    across = itertools.product(before, [frame, *after])
    least = _LEAST_LASTING_SHARE * frame.change
    return all(_change(old.thumbnail.pixels, new.thumbnail.pixels) >= least for old, new in across)


def _usual(changes: Sequence[float]) -> float:
    """Return the third largest, since the other two may be another cut or the two ends of a flash."""
    return sorted([*changes, 0.0, 0.0, 0.0])[-3]


def _change(old: Pixels, new: Pixels) -> float:
    """Return how much of the new picture is not to be found near its place in the old one."""
    moved = old[0].ravel()[_MOVED_PIXELS]  # [movement, block, pixel]
    errors = np.abs(moved - new[0].ravel()[_BLOCK_PIXELS]).sum(axis=2, dtype=np.int16)
    colour_shifts = (new[1:] - old[1:]).reshape(2, -1)[:, _BLOCK_PIXELS].sum(axis=2)
    levels = (errors.min(axis=0).sum() + np.abs(colour_shifts).sum()) / (WIDTH * HEIGHT)
    return float(levels / ((old[0].std() + new[0].std()) / 2 + _FLAT_CONTRAST))


def _is_relit(old: Pixels, new: Pixels) -> bool:
    """Return whether the picture has mostly grown lighter or darker, and has its edges where they were."""
    shifts = new[0] - old[0]
    if abs(shifts.sum()) < np.abs(shifts).sum() / 2:
        return False
    old_edges, new_edges = _edges(old), _edges(new)
    scale = np.linalg.norm(old_edges) * np.linalg.norm(new_edges)
    return bool(old_edges @ new_edges > _SAME_PICTURE_CORRELATION * scale)


def _edges(pixels: Pixels) -> NDArray[np.float64]:
    """Return the steps between neighbouring pixels, limited so that black bars do not outweigh the rest."""
    steps = np.concatenate([np.diff(pixels[0], axis=axis).ravel() for axis in (0, 1)])
    return np.asarray(steps.clip(-_STRONGEST_EDGE, _STRONGEST_EDGE), np.float64)
