"""Which spans of a recording can have texts scored against them."""

from contextlib import closing

import numpy as np
import pytest
import soundfile

from talkcue.job import Job
from talkcue.media.audio import RATE, AudioSource
from talkcue.media.decode import speech_channel
from talkcue.models.catalogue import ModelTask, models_for
from talkcue.recognition.backends.parakeet.backend import ParakeetBackend
from talkcue_resources import sample_talk


@pytest.mark.models
def test_a_span_too_long_for_the_model_is_passed_over_and_the_others_are_encoded(tmp_path):
    talk = np.concatenate(list(speech_channel(sample_talk())))
    path = tmp_path / "long.wav"
    soundfile.write(path, np.resize(talk, 80 * RATE), RATE)
    backend = ParakeetBackend(models_for(ModelTask.RECOGNITION)[0], "cpu")
    short, long = (1000, 2000), (20_000, 75_000)
    with closing(backend.forced_scorer(AudioSource(path), Job())) as scorer:
        scorer.encode([short, long])
        assert scorer.window_around(short).surrounds(short)
        assert scorer.window_around(long) is None
