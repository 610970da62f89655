"""Finds sound that no word accounts for, and judges what a second search makes of it.

The transducer drops whole phrases with no sign in its confidence, and the speech detector misses a
speaker who turns away. So gaps are found by level as well as by the detector.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from talkcue.media.speech import STEP_MS, levels_of
from talkcue.media.windows import Window
from talkcue.recognition.heard import Heard


@dataclass(frozen=True, slots=True)
class GapOptions:
    """Lengths count 32 ms steps unless they say otherwise."""

    speech_steps: int = 30  # of detected speech that make a gap worth a second search
    sound_steps: int = 50  # or of any sound
    above_floor: float = 4.0  # how many times the background's level counts as sound
    longest: int = 900  # searched at once; with its pauses, a window may be longer than the model takes
    margin: int = 25  # heard on each side in the second search
    sure: float = 0.6  # mean confidence at which words found in detected speech are kept
    sure_unaided: float = 0.85  # the same where the detector hears no speech, as in music
    apart_ms: int = 2000  # one or two words this far from any other may be a blip in music
    sure_apart: float = 0.7  # mean confidence at which a series of such words is kept


def without_strays(words: Sequence[Heard], options: GapOptions) -> list[Heard]:
    """Leaves out doubtful words that stand alone. If they were speech, their place becomes a gap."""
    islands: list[list[Heard]] = []
    for word in words:
        if not islands or word.start_ms - islands[-1][-1].end_ms >= options.apart_ms:
            islands.append([])
        islands[-1].append(word)
    kept = []
    for lonely, series in itertools.groupby(islands, lambda island: len(island) <= 2):
        some = [word for island in series for word in island]
        if not lonely or np.mean([word.confidence for word in some]) >= options.sure_apart:
            kept += some
    return kept


def gaps_in(window: Window, words: Sequence[Heard], options: GapOptions) -> list[Window]:
    """The wordless parts of the window's own stretch that hold sound, each as a window of its own."""
    levels = levels_of(window.sound)
    audible = levels > options.above_floor * max(float(np.quantile(levels, 0.05)), 1e-5)
    speech = window.speech > 0.5
    edges = [0, *(ms // STEP_MS for word in words for ms in (word.start_ms, word.end_ms)), window.end]
    gaps = []
    for low, high in zip(edges[::2], edges[1::2], strict=True):
        low, high = max(low, window.start), min(high, window.end)
        if high - low < options.speech_steps:
            continue
        part = slice(low - window.first, high - window.first)
        if speech[part].sum() >= options.speech_steps or audible[part].sum() >= options.sound_steps:
            sounding = low + np.flatnonzero(speech[part] | audible[part])
            low, high = int(sounding[0]), int(sounding[-1]) + 1
            cuts = np.linspace(low, high, 1 + math.ceil((high - low) / options.longest), dtype=int).tolist()
            gaps += [window.whole(*span, options.margin) for span in itertools.pairwise(cuts)]
    return gaps


def judged(gap: Window, found: Sequence[Heard], options: GapOptions) -> tuple[list[Heard], bool]:
    """The words to keep from a second search of `gap`, and whether it may hold speech that still has none."""
    inside = [w for w in found if gap.start * STEP_MS <= (w.start_ms + w.end_ms) // 2 < gap.end * STEP_MS]
    speech = gap.speech[gap.start - gap.first : gap.end - gap.first] > 0.5
    detected = bool(speech.sum() >= options.speech_steps)
    sure = float(np.mean([word.confidence for word in inside])) if inside else 0.0
    if sure < options.sure if detected else (sure < options.sure_unaided or len(inside) < 3):
        return [], detected or len(inside) >= 3
    for word in inside:
        speech[max(word.start_ms // STEP_MS - gap.start, 0) : max(word.end_ms // STEP_MS - gap.start, 0)] = (
            False
        )
    return inside, bool(speech.sum() >= options.speech_steps)
