"""Recognises a project's recording on the best device, and on the CPU if that one fails."""

import threading
from collections.abc import Generator, Iterator
from pathlib import Path

import torch

from talkcue.acoustic.loading import choose_device, open_model
from talkcue.acoustic.transducer import Transducer
from talkcue.acoustic.vocabulary import Vocabulary
from talkcue.document.model import Settings
from talkcue.job import Job
from talkcue.media.decode import speech_channel
from talkcue.media.speech import STEP, STEP_MS, Samples
from talkcue.recognition.graphs import graphs_for
from talkcue.recognition.recogniser import Passage, Recogniser


class Devices:
    def __init__(self, wanted: str) -> None:
        self._device = choose_device(wanted)
        self._opened: tuple[Transducer, Vocabulary] | None = None
        self._lock = threading.Lock()

    def recogniser(self, settings: Settings, job: Job) -> Recogniser:
        with self._lock:
            job.progress("Loading the speech model")
            model, vocabulary = self._opened = self._opened or open_model(self._device, job)
        graphs = graphs_for(vocabulary, settings.language, settings.glossary, job)
        return Recogniser(model, vocabulary.pieces, graphs)

    def fall_back(self, error: RuntimeError, job: Job) -> bool:
        """Give up the GPU after `error`. False if none is in use."""
        with self._lock:
            if self._device == "cpu":
                return False
            self._device, self._opened = "cpu", None
        reason = "ran out of memory" if isinstance(error, torch.OutOfMemoryError) else "failed"
        job.notice(f"The GPU {reason}, so recognition goes on with the CPU.")
        return True

    def passages(self, settings: Settings, start_ms: int, end_ms: int | None, job: Job) -> Generator[Passage]:
        while True:
            device = self._device
            try:
                recogniser = self.recogniser(settings, job)
                first = -(-start_ms // STEP_MS)
                sound = _sound(
                    settings, first * STEP, None if end_ms is None else end_ms // STEP_MS * STEP, job
                )
                for passage in recogniser.passages(sound, first, job):
                    yield passage
                    start_ms = passage.until_ms
                return
            except RuntimeError as error:  # torch's type for any failure of a device
                if device == "cpu":
                    raise
                self.fall_back(error, job)


def _sound(settings: Settings, start: int, end: int | None, job: Job) -> Iterator[Samples]:
    """The recording between two sample numbers."""
    assert settings.media is not None
    at = 0
    for block in speech_channel(Path(settings.media), settings.track, settings.channel):
        job.check()
        if end is not None and at >= end:
            return
        if len(part := block[max(start - at, 0) : None if end is None else end - at]):
            yield part
        at += len(block)
