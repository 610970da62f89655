"""Stopping the threads that decode."""

import threading

import pytest

from talkcue.job import Job
from talkcue.media.decode import speech_channel
from talkcue.recognition.backends.protocol import DecodingOptions
from talkcue.recognition.decoding import windowed
from talkcue_resources import sample_talk
from waiting import PATIENCE_S, until


def test_ctrl_c_stops_the_threads_that_are_decoding(monkeypatch):
    job, is_decoding, stopped = Job(), threading.Event(), []

    class EndlessDecoder:
        options = DecodingOptions()

        def decode(self, windows):
            is_decoding.set()
            stopped.append(until(lambda: job.is_cancelled))
            job.check()

    def interrupted_wait(futures, timeout):
        assert is_decoding.wait(PATIENCE_S)
        raise KeyboardInterrupt

    monkeypatch.setattr(windowed, "wait", interrupted_wait)
    with pytest.raises(KeyboardInterrupt):
        list(windowed.decode_audio(EndlessDecoder(), speech_channel(sample_talk()), 0, job))
    assert stopped == [True]
