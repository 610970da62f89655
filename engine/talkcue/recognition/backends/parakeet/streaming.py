"""Decodes audio as it arrives, with the model, search and graphs that files get.

Each step encodes only the last seconds of speech, which attend to what was kept of the frames before
them. Words in those frozen frames are settled, and the search resumes after the last of them, from the
predictor's and the graphs' states. It cannot resume later, since the frames after that are new.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from talkcue.acoustic.scorer import Floats
from talkcue.document.model import TimeSpan
from talkcue.media.audio import STEP, STEP_MS, Samples, normalise_level, running_max, split_into_steps
from talkcue.media.vad import SpeechDetector
from talkcue.media.windows import Window
from talkcue.recognition.backends.parakeet.forced_scoring import StreamWindows
from talkcue.recognition.backends.parakeet.lattice_decoder import LatticeDecoder
from talkcue.recognition.backends.protocol import EncodedWindow
from talkcue.recognition.decoding.stitch import without_overlaps
from talkcue.recognition.hypothesis import WordHypothesis
from talkcue.search.confusion_network import Slot
from talkcue.search.graph import REJECT, follow

_LEVEL_STEPS = 60  # of earlier audio that set the speech detector's gain
_FEWEST_FRAMES = 6  # the model makes nothing of less
_WORDLESS_FRAMES = 25  # after which the search stops going over frozen audio that has no words


@dataclass(frozen=True, slots=True)
class StreamingOptions:
    """How much context a stream keeps. The defaults suit frames of 80 ms. Steps are 32 ms long."""

    left_frames: int = 250  # kept once frozen; they cost only attention
    right_frames: int = 28  # encoded again each time, which is nearly all of the cost
    wordless_right_frames: int = 75  # the same while they give no word; the model can miss a whole phrase
    after_speech_steps: int = 10  # kept: more than for files, since the next word is unknown
    restart_steps: int = 190  # of silence, after which every word is settled and decoding starts afresh


class ParakeetStream:
    """A `StreamingDecoder` for audio that begins at `start_ms`. It leaves its windows in `encoded`."""

    def __init__(
        self,
        decoder: LatticeDecoder,
        start_ms: int,
        options: StreamingOptions | None = None,
        encoded: StreamWindows | None = None,
    ) -> None:
        self.tentative: list[WordHypothesis] = []
        self.speech: list[float] = []
        self._decoder = decoder
        self._options = options or StreamingOptions()
        self._encoded = encoded
        self._token_of_piece = {piece: token for token, piece in enumerate(decoder.pieces)}
        self._detector = SpeechDetector()
        first = -(-start_ms // STEP_MS)
        nothing = np.zeros(0, np.float32)
        self._window = Window(first, split_into_steps(nothing), nothing, np.arange(0), first, first)
        self._remainder = nothing  # samples that do not fill a step yet
        self._last_settled: list[WordHypothesis] = []  # one word, once there is one
        self._frame_times_ms = np.arange(0)  # of the last window that was encoded
        self._voices = np.zeros((0, 0), np.float32)
        self._restart_search()

    @property
    def decoded_ms(self) -> int:
        return self._window.end * STEP_MS

    @property
    def settled_ms(self) -> int:
        window = self._window
        resume_ms = window.time_ms(self._resume_frame * self._decoder.frame_ms) if len(window.kept) else 0
        settled_ms = resume_ms or self.decoded_ms
        return min(settled_ms, self.tentative[0].start_ms) if self.tentative else settled_ms

    def voice(self, start_ms: int, end_ms: int) -> Floats:
        first, end = np.searchsorted(self._frame_times_ms, [start_ms, end_ms])
        return self._voices[first:end]

    def window_around(self, span: TimeSpan) -> EncodedWindow | None:
        return self._encoded.window_around(span) if self._encoded else None

    def steer(self, other: Self) -> None:
        self._decoder = other._decoder
        self._graphs = self._decoder.graphs

    def accept(self, samples: Samples) -> list[WordHypothesis]:
        kept_before = len(self._window.kept)
        self._append(samples)
        kept = self._window.kept
        if len(kept) > kept_before:
            return self._search()
        if not len(kept) or self._window.end - kept[-1] > self._options.restart_steps:
            return self.flush()
        return []

    def flush(self) -> list[WordHypothesis]:
        settled, self.tentative = self.tentative, []
        self._last_settled = settled[-1:] or self._last_settled
        kept = self._window.kept
        if len(kept):  # otherwise nothing has been searched since the last restart, as in a long silence
            self._restart_search()
            self._window = replace(self._window, start=int(kept[-1]) + 1)
        self._keep_only(kept[:0])
        return settled

    def _restart_search(self) -> None:
        self._encoder = self._decoder.model.stream()
        self._graphs = self._decoder.graphs  # starting from the states that the settled words lead to
        self._frozen_frames = 0
        self._resume_frame = 0  # where the next search starts

    def _append(self, samples: Samples) -> None:
        """Add the samples to the window, and keep those of their steps that are near speech."""
        samples = np.concatenate([self._remainder, samples])
        whole = len(samples) // STEP * STEP
        self._remainder = samples[whole:]
        self.speech = []
        if not whole:
            return
        window = self._window
        steps = split_into_steps(samples[:whole])
        audio = np.concatenate([window.audio, steps])
        normalised = normalise_level(audio[-len(steps) - _LEVEL_STEPS :])[-len(steps) :]
        new_speech = self._detector.on_normalised(normalised)
        self.speech = new_speech.tolist()
        speech = np.concatenate([window.speech, new_speech])
        gate = self._decoder.windows
        is_near_speech = running_max(speech > gate.threshold, self._options.after_speech_steps, gate.before)
        near_speech = window.first + np.flatnonzero(is_near_speech)
        first_new = window.kept[-1] + 1 if len(window.kept) else window.start
        kept = np.concatenate([window.kept, near_speech[near_speech >= first_new]])
        self._window = Window(window.first, audio, speech, kept, window.start, window.end + len(steps))

    def _keep_only(self, kept: NDArray[np.int64]) -> None:
        """Let go of the audio before `kept`, except what is needed to normalise the level."""
        window = self._window
        first_needed = int(kept[0] if len(kept) else window.end) - _LEVEL_STEPS
        skip = max(first_needed - window.first, 0)
        self._window = replace(
            window,
            first=window.first + skip,
            audio=window.audio[skip:],
            speech=window.speech[skip:],
            kept=kept,
        )

    def _search(self) -> list[WordHypothesis]:
        """Search the frames after the settled words, and return the words that this settles."""
        frames = len(self._window.kept) * STEP_MS // self._decoder.frame_ms
        if frames < max(_FEWEST_FRAMES, self._frozen_frames + 1):
            return []
        slots = self._confusion_network(frames)
        found = map(_without_leading_marks, self._decoder.words(self._window, slots))
        words = without_overlaps([*self._last_settled, *found])[len(self._last_settled) :]
        self._freeze(frames, slots)
        count = self._count_settled(slots)
        self._resume_after(slots, count)
        self._drop_old_frames()
        settled, self.tentative = words[:count], words[count:]
        self._last_settled = settled[-1:] or self._last_settled
        return settled

    def _confusion_network(self, frames: int) -> list[Slot]:
        samples = self._window.samples(1)[: frames * self._decoder.frame_samples]
        scorer = self._encoder.encode(samples, self._resume_frame)
        if self._encoded:
            self._encoded.record(self._window.kept[: len(samples) // STEP], self._encoder.scorer_opener())
        middles_ms = (2 * np.arange(frames) + 1) * self._decoder.frame_ms // 2
        steps, within_ms = np.divmod(middles_ms, STEP_MS)
        self._frame_times_ms = self._window.kept[steps] * STEP_MS + within_ms
        self._voices = self._encoder.voices()
        [slots] = self._decoder.confusion_networks(scorer, [self._window], self._graphs, self._resume_frame)
        return slots

    def _freeze(self, frames: int, slots: Sequence[Slot]) -> None:
        """Freeze the frames that have enough audio after them, but not the last word unless it is old."""
        last_word_frame = slots[-1].word.start if slots else self._resume_frame
        self._frozen_frames = max(
            self._frozen_frames,
            min(frames - self._options.right_frames, last_word_frame),
            frames - self._options.wordless_right_frames,
        )

    def _count_settled(self, slots: Sequence[Slot]) -> int:
        """Count the words that are final: they are old, or the next word starts in a frozen frame."""
        count = sum(slot.word.start <= self._frozen_frames for slot in slots[1:])
        if count < len(slots) and slots[count].word.start < self._frozen_frames - 2 * _WORDLESS_FRAMES:
            count += 1
        return count

    def _resume_after(self, slots: Sequence[Slot], count: int) -> None:
        """Move the search's start past `count` words: in time, in the model's history and in the graphs."""
        states = self._graphs.starts.copy()
        for slot in slots[:count]:
            for token in slot.word.tokens:
                number = self._token_of_piece[token.text]
                self._encoder.settle([number])
                states[:] = [follow(self._graphs, state, number)[0] for state in states]
                self._resume_frame = token.frame + token.duration
        self._graphs = self._graphs._replace(starts=np.where(states == REJECT, self._graphs.starts, states))
        earliest = self._frozen_frames - _WORDLESS_FRAMES
        latest = self._frozen_frames
        if count < len(slots):
            latest = min(latest, slots[count].word.start)
        self._resume_frame = min(max(self._resume_frame, earliest), latest)

    def _drop_old_frames(self) -> None:
        """Drop the audio that is too old to attend to, as a whole number both of steps and of frames."""
        frame_ms = self._decoder.frame_ms
        block_ms = math.lcm(STEP_MS, frame_ms)
        unneeded = max(min(self._frozen_frames - self._options.left_frames, self._resume_frame), 0)
        dropped_ms = unneeded * frame_ms // block_ms * block_ms
        dropped = dropped_ms // frame_ms
        self._encoder.move(self._frozen_frames, dropped)
        self._frozen_frames -= dropped
        self._resume_frame -= dropped
        self._keep_only(self._window.kept[dropped_ms // STEP_MS :])


def _without_leading_marks(word: WordHypothesis) -> WordHypothesis:
    """Drop the punctuation for the settled word before, with which a search that resumes may begin."""
    return replace(word, cases=tuple((text.lstrip(",.?!:; "), share) for text, share in word.cases))
