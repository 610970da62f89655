"""Whether live captions grow slower or larger in two hours of talk, played as fast as they are taken.

With the real model, that takes about half an hour on one core at --step 5000, and two hours at --step 480.
--stand-in runs all but its weights, in a few minutes.
Beside each step a fixed sum is timed, whose drift is the machine's and not Talkcue's.
"""

import itertools
import queue
import sys
import tempfile
import time
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from yardstick import parser_for, print_machine, talks_of

from talkcue.document.model import Settings
from talkcue.job import Job
from talkcue.live import audio_buffer
from talkcue.live.audience.screen import Screen
from talkcue.live.backend import LocalBackend
from talkcue.live.session import LiveSession
from talkcue.media.audio import RATE
from talkcue.media.decode import speech_channel
from talkcue.pipeline import Engine
from talkcue.recognition.backends.parakeet.backend import ParakeetBackend
from talkcue.recognition.backends.parakeet.lattice_decoder import LatticeDecoder

PARTS = 6


class StandIn:
    """A tiny random encoder, whose frames are kept and frozen as the real one's are. Its scores are
    replaced by a word every fifth frame, and a full stop every twelfth word."""

    pieces = (" we", " sell", " bears", " today.", "")
    batch_size = workers = 1
    blank = 4

    def __init__(self) -> None:
        sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
        from talkcue.acoustic.parakeet.unquantised import load_unquantised
        from tiny_parakeet import tiny_parakeet

        self._model = load_unquantised(tiny_parakeet()[1], "cpu")

    def stream(self) -> "StandIn":
        self._stream, self._dropped = self._model.stream(), 0
        return self

    def encode(self, window: Any, first: int) -> "StandIn":
        self.lengths, self._first = self._stream.encode(window, first).lengths, self._dropped + first
        return self

    def voices(self) -> Any:
        return self._stream.voices()

    def settle(self, tokens: Any) -> None:
        pass

    def move(self, frozen: int, dropped: int) -> None:
        self._stream.move(frozen, dropped)
        self._dropped += dropped

    def extend(self, parents: Any, tokens: Any, slots: Any) -> None:
        pass

    def score(self, frames: Any, slots: Any) -> tuple[Any, Any, Any]:
        word, within = np.divmod(self._first + frames, 5)
        tokens = np.where(within, self.blank, np.where(word % 12 == 11, 3, word % 3))[:, None]
        durations = np.tile(np.array([-50, 0], np.float32), (len(frames), 1))
        return tokens, np.zeros(tokens.shape, np.float32), durations


def use_stand_in() -> None:
    import torch

    from talkcue.search.graph import flatten, token_filter

    torch.set_num_threads(1)
    graphs = flatten([token_filter(range(4))])
    decoder = LatticeDecoder(
        StandIn(), StandIn.pieces, graphs, ParakeetBackend.frame_ms, ParakeetBackend.calibration
    )
    ParakeetBackend.load = lambda self, job: None
    ParakeetBackend.decoder = lambda self, request, job: decoder


class TimedBackend(LocalBackend):
    """Reports how many words each step commits, and the processor time of its own thread."""

    def __init__(self) -> None:
        super().__init__(Engine("cpu", quick=True))
        self.steps: queue.SimpleQueue[tuple[int, float]] = queue.SimpleQueue()

    def recognise(self, job: Job, samples: Any, then_stop: bool) -> Any:
        started = time.thread_time()
        step = super().recognise(job, samples, then_stop)
        self.steps.put((len(step.committed), time.thread_time() - started))
        return step


def fixed_sum_s() -> float:
    started = time.thread_time()
    sum(number * number for number in range(10_000))
    return time.thread_time() - started


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--minutes", type=int, default=120)
    parser.add_argument("--step", type=int, default=480, metavar="MS")
    parser.add_argument("--to", default="", metavar="LANGS", help="also translate, as in fr,de")
    parser.add_argument("--stand-in", action="store_true", help="a tiny random encoder, for the real one")
    args = parser.parse_args()
    print_machine()
    if args.stand_in:
        use_stand_in()
    audio_buffer.rest_after = lambda step_s: 0
    audio_buffer.STOPPED_AFTER_S = 3600

    # Each part hears the same audio, so that their times can be compared.
    size, count = args.step * RATE // 1000, args.minutes * 60_000 // PARTS // args.step
    heard = (block for talk in itertools.cycle(talks_of(args)) for block in speech_channel(talk))
    sound = np.zeros(0, np.float32)
    while len(sound) < size * count:
        sound = np.concatenate([sound, *itertools.islice(heard, 20)])

    backend, settings = TimedBackend(), Settings("en", tuple(filter(None, args.to.split(","))))
    print_once = cache(print)  # long steps are always late
    session = LiveSession(backend, Screen(), RATE, Job(on_notice=print_once), lambda event: None)
    session.also_wanted = settings.targets
    with tempfile.TemporaryDirectory() as scratch:
        session.start(Path(scratch, "long.wav"), settings)
        for part in range(1, PARTS + 1):
            totals, started = defaultdict[str, float](float), time.process_time()
            for block in sound[: size * count].reshape(count, size):
                session.feed(block)
                words, step_s = backend.steps.get()
                totals["words"] += words
                totals["step_ms"] += 1000 * step_s / count
                totals["fixed_sum_ms"] += 1000 * fixed_sum_s() / count
            totals["all_threads_ms"] = 1000 * (time.process_time() - started) / count
            totals["mb"] = psutil.Process().memory_info().rss / 1e6
            figures = {name: round(value, 2) for name, value in totals.items()}
            print({"minutes": args.minutes * part // PARTS, **figures}, flush=True)
        session.close()


if __name__ == "__main__":
    main()
