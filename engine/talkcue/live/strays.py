"""Keeps what the model makes of music and noise off the screen, and out of the project.

The rule for files sees one reading of a whole window. Here the same sound is read again at each step, and
music comes out as different words each time: mostly doubtful ones, and now and then sure ones. So words
need more than that rule unless the speech detector heard a sustained voice near them.
"""

from collections import deque
from collections.abc import Sequence
from statistics import fmean

from talkcue.media.speech import STEP_MS
from talkcue.recognition.gaps import GapOptions, without_strays
from talkcue.recognition.heard import Heard

_VOICE_STEPS, _VOICE = 24, 0.75  # the detector's mean over that many steps; in music it reached 0.73
_VOICES_KEPT = 2000  # steps, more than tentative words span
_SURE = 0.8  # mean confidence of words with no such voice near
_FOUND_MS = 600  # a spoken word is found once this much has been heard from its start
_STALE_MS = 3000  # or this much at the most
_CONTEXT = 3  # words, enough to show that the next ones do not stand alone


class Strays:
    def __init__(self, options: GapOptions) -> None:
        self._options = options
        self._speech: deque[float] = deque(maxlen=_VOICE_STEPS)
        self._voices_ms: deque[int] = deque(maxlen=_VOICES_KEPT)
        self._heard_ms = self._read_ms = 0
        self._before: list[Heard] = []
        self._reading: list[Heard] = []
        self._believed: set[str] = set()
        self._is_held = False

    def hear(self, speech: Sequence[float], heard_ms: int) -> None:
        """The detector's verdicts on the steps since the last call."""
        self._heard_ms = heard_ms
        for at, probability in enumerate(speech, -len(speech)):
            self._speech.append(probability)
            if sum(self._speech) >= _VOICE * _VOICE_STEPS:
                self._voices_ms.append(heard_ms + (at - _VOICE_STEPS // 2) * STEP_MS)

    def sift(self, settled: Sequence[Heard], tentative: Sequence[Heard]) -> tuple[list[Heard], list[Heard]]:
        """The newly settled words and the tentative ones, without the strays among them."""
        words, before = [*settled, *tentative], self._before
        if not words or (before and words[0].start_ms - before[-1].end_ms >= self._options.apart_ms):
            before = []
        kept = without_strays([*before, *words], self._options)
        faint = [word for word in words if word in kept and not self._is_voiced(word)]
        is_sure = bool(faint) and fmean(word.confidence for word in faint) >= _SURE
        if words != self._reading:
            # Sure words in sound that the last reading made something else of wait for the next to agree.
            fresh = {word.spelling for word in faint if self._heard_ms - word.start_ms < _STALE_MS}
            believed = {word.spelling for word in faint if is_sure} & (fresh | self._believed)
            is_late = is_sure and faint[0].start_ms + _FOUND_MS < self._read_ms
            self._is_held = is_late and not believed & self._believed
            self._reading, self._read_ms, self._believed = words, self._heard_ms, believed
        if self._is_held or not is_sure:
            kept = [word for word in kept if word not in faint]
        if spoken := [word for word in settled if word in kept]:
            self._before = [*before, *spoken][-_CONTEXT:]
        return spoken, [word for word in tentative if word in kept]

    def _is_voiced(self, word: Heard) -> bool:
        reach_ms = self._options.apart_ms
        return any(word.start_ms - reach_ms < ms < word.end_ms + reach_ms for ms in reversed(self._voices_ms))
