"""Whisper's back end, on the smallest real model and on a stand-in."""

import itertools

import numpy as np
import pytest

from media_files import sample_speech
from talkcue.acoustic.whisper.model import EncodedAudio, TimedTokens, WhisperHypothesis
from talkcue.errors import Cancelled
from talkcue.job import Job
from talkcue.media.audio import RATE, STEP
from talkcue.media.decode import speech_channel
from talkcue.media.windows import Window, WindowOptions, windows
from talkcue.models.catalogue import ModelTask, models_for
from talkcue.recognition.backends.choice import SpeechModels
from talkcue.recognition.backends.protocol import DecodingRequest
from talkcue.recognition.backends.whisper import backend
from talkcue.recognition.backends.whisper.backend import MOST_STEPS, WhisperDecoder
from talkcue.recognition.backends.whisper.words import CALIBRATION
from talkcue.recognition.decoding.windowed import decode_audio
from talkcue.system import log


@pytest.fixture(scope="module")
def whisper():
    return SpeechModels("cpu").load(ModelTask.RECOGNITION, "zh", Job())


@pytest.mark.models
def test_a_window_longer_than_the_model_takes_gives_timed_words_with_doubts(whisper):
    [window] = windows([sample_speech()[: 33 * RATE]], 0, WindowOptions(first=2000))
    window = window.uncut_part(window.start, window.end, 0)
    assert len(window.kept) > MOST_STEPS
    words = whisper.decode_as(window, "en", Job())
    assert [word.spelling for word in words[:2]] == ["good", "evening"] and words[-1].end_ms > 30_000
    assert all(a.start_ms < a.end_ms <= b.start_ms for a, b in itertools.pairwise(words))
    assert min(w.confidence for w in words) < 0.7 < np.median([w.confidence for w in words])
    assert any(word.alternatives for word in words) and {word.language for word in words} == {"en"}


@pytest.mark.models
def test_windows_that_are_searched_together_keep_their_own_words(whisper):
    [opening] = windows([sample_speech()[: 4 * RATE]], 0, WindowOptions())
    [later] = windows([sample_speech()[10 * RATE : 18 * RATE]], 0, WindowOptions())
    second, first = whisper.decoder(DecodingRequest("en"), Job()).decode([later, opening])
    assert [word.spelling for word in first[:2]] == ["good", "evening"]
    assert len(second) > len(first) and "evening" not in [word.spelling for word in second]


@pytest.mark.models
def test_silence_noise_and_music_have_no_words(whisper):
    seconds = np.arange(6 * RATE) / RATE
    chord = sum(np.sin(2 * np.pi * hertz * seconds) for hertz in (220, 277, 330)) * (seconds % 0.5) / 4
    audio = np.concatenate([0 * seconds, np.random.default_rng(0).normal(0, 0.1, len(seconds)), chord])
    chunks = decode_audio(whisper.decoder(DecodingRequest("zh"), Job()), [audio.astype(np.float32)], 0, Job())
    assert [(chunk.words, chunk.gaps) for chunk in chunks if chunk.words or chunk.gaps] == []


@pytest.mark.models
def test_music_that_the_detector_half_takes_for_speech_has_no_words(whisper, data):
    audio = speech_channel(data / "no-speech" / "Kevin_MacLeod_-_Vibe_Ace.ogg")
    assert not any(
        chunk.words for chunk in decode_audio(whisper.decoder(DecodingRequest("zh"), Job()), audio, 0, Job())
    )


def test_a_gpu_that_cannot_run_the_model_gives_way_to_the_cpu(monkeypatch):
    devices, notices = [], []

    def open_model(entry, device, job):
        devices.append(device)
        if device == "cuda":
            raise RuntimeError("Library libcublas.so.12 is not found")

    monkeypatch.setattr(backend, "choose_device", lambda wanted: "cuda")
    monkeypatch.setattr(backend, "open_model", open_model)
    entry = models_for(ModelTask.LANGUAGE_ID)[0]
    backend.WhisperBackend(entry, "auto").load(Job(on_notice=notices.append))
    assert devices == ["cuda", "cpu"]
    assert notices == [f"The GPU cannot run {entry.title}, so the CPU does."]
    assert "FAULT RuntimeError" in log.path().read_text()


class CountingModel:
    """Hears one word in any audio: the number of its steps."""

    workers = 1
    batch_size = 2

    def __init__(self):
        self.batch_sizes = []

    def encode(self, samples):
        return EncodedAudio(None, len(samples))

    def language_probabilities(self, audio):
        return {"tr": 1.0}

    def n_best(self, batch, language, prompt):
        self.batch_sizes.append(len(batch))
        counts = [audio.samples // STEP for audio in batch]
        return [[WhisperHypothesis(str(count), (count,), 0.0)] for count in counts]

    def align(self, audio, language, tokens):
        return [TimedTokens(str(tokens[0]), 0, 300, 0.9)]


def speech_window(steps):
    audio, speech = np.zeros((steps, STEP), np.float32), np.ones(steps, np.float32)
    return Window(0, audio, speech, np.arange(steps), 0, steps)


def test_parts_are_searched_in_batches_and_their_words_return_to_their_windows():
    model = CountingModel()
    batch = [speech_window(50), speech_window(60).as_silence(), speech_window(1000), speech_window(70)]
    decoded = WhisperDecoder(model, CALIBRATION, "tr", Job()).decode(batch)
    assert [sum(int(word.spelling) for word in words) for words in decoded] == [50, 0, 1000, 70]
    assert model.batch_sizes == [2, 2]


@pytest.mark.parametrize("windows", [1, 2])
def test_a_cancelled_job_does_not_wait_for_the_rest_of_its_batch(windows):
    model, job = CountingModel(), Job()

    def cancel(audio):
        job.cancel()
        return {"tr": 1.0}

    model.language_probabilities = cancel
    with pytest.raises(Cancelled):
        WhisperDecoder(model, CALIBRATION, "tr", job).decode([speech_window(50)] * windows)
    assert model.batch_sizes == []


def test_a_script_that_takes_many_tokens_gets_shorter_windows():
    turkish, hindi = (WhisperDecoder(CountingModel(), CALIBRATION, code, Job()) for code in ("tr", "hi"))
    assert hindi.options.windows.longest < turkish.options.windows.longest == MOST_STEPS
