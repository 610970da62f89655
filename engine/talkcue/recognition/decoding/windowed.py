"""Decodes audio of any length, several windows at a time."""

import itertools
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace

from talkcue.job import Job
from talkcue.media.audio import STEP_MS, Samples
from talkcue.media.windows import Window, windows
from talkcue.recognition.backends.protocol import DecodingRequest, SpeechBackend, WindowDecoder
from talkcue.recognition.decoding.second_pass import FirstPass, find_gaps, judge_gap
from talkcue.recognition.decoding.stitch import merge_by_time, stitch
from talkcue.recognition.hypothesis import RecognisedChunk, WordHypothesis

_SPARE_BATCHES = 2  # waiting for a worker, so that none is idle while a result is used
_CANCEL_CHECK_S = 0.1


def decode_audio(
    decoder: WindowDecoder,
    audio: Iterable[Samples],
    first_step: int,
    job: Job,
    is_wanted: Callable[[Window], bool] = lambda window: True,
) -> Generator[RecognisedChunk]:
    """Yield the words of audio that begins at `first_step` of its recording, in order of time.

    A window that is not wanted is treated as silence.
    """
    options = decoder.options
    speech_windows = windows(audio, first_step, options.windows)
    wanted = (window if is_wanted(window) else window.as_silence() for window in speech_windows)
    with closing(_decode_in_parallel(decoder, wanted, job)) as decoded:
        yield from stitch(decoded, options.windows.lead)


def decode_window(
    backend: SpeechBackend, request: DecodingRequest, window: Window, job: Job
) -> Sequence[WordHypothesis]:
    """Return a window's words from one pass, without those that may have been made of noise.

    It gives no notice about the glossary, since the recognition that asks has given them already.
    """
    quiet_job = replace(job, on_notice=lambda text: None)

    def decode() -> Sequence[WordHypothesis]:
        [words] = backend.decoder(request, quiet_job).decode([window])
        return FirstPass.of(window, words).words

    return backend.device.run(decode, job)


def _decode_in_parallel(
    decoder: WindowDecoder, source: Iterator[Window], job: Job
) -> Generator[tuple[Window, RecognisedChunk]]:
    """Yield each window with its words, in order, while a pool of threads works on the next."""
    options = decoder.options
    batches = _batches(source, options.batch_size, options.workers)
    running: deque[tuple[list[Window], Future[list[RecognisedChunk]]]] = deque()
    pool = ThreadPoolExecutor(options.workers, "recogniser")
    try:
        while True:
            room = options.workers + _SPARE_BATCHES - len(running)
            for batch in itertools.islice(batches, room):
                running.append((batch, pool.submit(_decode_in_two_passes, decoder, batch, job)))
                _, oldest = running[0]
                if oldest.done():
                    break
            if not running:
                return
            batch, future = running.popleft()
            while not wait([future], timeout=_CANCEL_CHECK_S).done:
                job.check()
            yield from zip(batch, future.result(), strict=True)
    except KeyboardInterrupt:
        job.cancel()  # only this thread is interrupted, and the others would finish their batches
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(source: Iterator[Window], size: int, workers: int) -> Iterator[list[Window]]:
    """Yield the windows in batches.

    Each worker's first is a single window, so that words come soon and a short recording uses every core.
    """
    for window in itertools.islice(source, workers):
        yield [window]
    while batch := list(itertools.islice(source, size)):
        yield batch


def _decode_in_two_passes(decoder: WindowDecoder, batch: Sequence[Window], job: Job) -> list[RecognisedChunk]:
    """Decode each window, and then once more each part of it that has audio but no words."""
    options = decoder.options.gaps
    job.check()
    first_passes = [FirstPass.of(*pair) for pair in zip(batch, decoder.decode(batch), strict=True)]
    gaps = [find_gaps(window, first, options) for window, first in zip(batch, first_passes, strict=True)]
    job.check()
    second_passes = iter(decoder.decode(list(itertools.chain.from_iterable(gaps))))
    chunks = []
    for window, first, own_gaps in zip(batch, first_passes, gaps, strict=True):
        words = first.words
        unexplained = []
        for gap in own_gaps:
            found, may_lack_speech = judge_gap(gap, next(second_passes), first, options)
            words = merge_by_time(words, found)
            if may_lack_speech:
                unexplained.append((gap.start * STEP_MS, gap.end * STEP_MS))
        chunks.append(RecognisedChunk(words, unexplained, window.end * STEP_MS))
    return chunks
