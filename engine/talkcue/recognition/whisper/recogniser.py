"""Whisper in the recogniser's place: the same windows, seams and second searches of gaps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from talkcue.media.speech import STEP, Samples
from talkcue.media.windows import Window, WindowOptions
from talkcue.recognition.gaps import GapOptions, without_strays
from talkcue.recognition.heard import Heard
from talkcue.recognition.recogniser import Options, Recogniser
from talkcue.recognition.seams import in_order
from talkcue.recognition.whisper.model import MOST_SAMPLES, Whisper
from talkcue.recognition.whisper.words import words_in
from talkcue.search.graph import flatten

MOST_STEPS = MOST_SAMPLES // STEP
_LONGEST = MOST_STEPS * 4 // 5  # the last window of a recording may be a quarter longer
_OPTIONS = Options(
    # A short first window would come no sooner.
    windows=WindowOptions(longest=_LONGEST, first=_LONGEST),
    # Whisper finds words in any sound, so only detected speech is searched again.
    gaps=GapOptions(speech_steps=45, sound_steps=10**9, longest=_LONGEST),
)
_LEAST_SPEECH_STEPS = 8
_SURE_SPEECH = 0.8  # what the detector says of clear speech; music stays under it
_MOST_TERMS_CHARS = 200
# Left to itself, Whisper writes Chinese in either script, and often without punctuation.
_OPENINGS = {"zh": "大家好，欢迎来听这场演讲。", "ja": "皆さん、こんにちは。それでは、始めます。"}


@dataclass(frozen=True, slots=True)
class _Pace:
    workers: int
    batch_size: int = 1


class WhisperRecogniser(Recogniser):
    """The first terms of `glossary` are shown to the model as text that came before."""

    def __init__(self, whisper: Whisper, language: str, glossary: Sequence[str] = ()) -> None:
        super().__init__(_Pace(whisper.workers), (), flatten([]), _OPTIONS)  # type: ignore[arg-type]
        terms = ", ".join(glossary[:_MOST_TERMS_CHARS]) + ","
        terms = terms[:_MOST_TERMS_CHARS].rpartition(",")[0]
        self._whisper, self._language = whisper, language
        self._prompt = " ".join(filter(None, (terms and terms + ".", _OPENINGS.get(language))))

    def search(self, batch: Sequence[Window]) -> list[list[Heard]]:
        return [
            without_strays(heard_by(self._whisper, window, self._language, self._prompt), _OPTIONS.gaps)
            for window in batch
        ]


def heard_by(whisper: Whisper, window: Window, language: str, prompt: str = "") -> list[Heard]:
    """The words of a window of any length. Sound without clear speech is not shown to the model."""
    words: list[Heard] = []
    for kept in _parts(window):
        part = replace(window, kept=kept)
        if holds_speech(part):
            sound = whisper.encode(part.samples(1))
            if (found := whisper.hypotheses(sound, language, prompt)) and found[0].tokens:
                words += words_in(part, whisper.timed(sound, language, found[0].tokens), found)
    return in_order(words)


def holds_speech(window: Window) -> bool:
    return np.count_nonzero(_speech(window) > _SURE_SPEECH) >= _LEAST_SPEECH_STEPS


def _speech(window: Window) -> Samples:
    return window.speech[window.kept - window.first]


def _parts(window: Window) -> list[np.ndarray]:
    """The kept steps in runs that the model can take, parted at pauses."""
    count = len(window.kept)
    if count <= MOST_STEPS:
        return [window.kept]
    size = count // math.ceil(count / _LONGEST)
    reach = size // 10
    quiet = np.convolve(1 - _speech(window), np.hanning(15), "same")
    evenly = range(size, count - size + 1, size)
    return np.split(window.kept, [at - reach + int(quiet[at - reach : at + reach].argmax()) for at in evenly])
