"""When `Engine.subtitle` loads its translators, with stand-ins for the models."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from batch_runs import SENTENCES, CountingEngine
from editor_talk import Shouter
from talkcue import pipeline
from talkcue.document.model import Settings
from talkcue.errors import Cancelled, TalkcueError
from talkcue.job import Job
from waiting import PATIENCE_S

SETTINGS = Settings("en", ("fr",), media="talk.wav")


def test_recognition_goes_on_while_a_translator_is_loaded(monkeypatch):
    monkeypatch.setattr(pipeline, "is_at_hand", lambda entry: True)
    both_at_work = threading.Barrier(2, timeout=PATIENCE_S)

    def before_each(name, number):
        if number == SENTENCES - 1:
            both_at_work.wait()

    engine = CountingEngine(before_each)
    engine.translator = lambda source, target, job: both_at_work.wait()
    assert len(engine.subtitle(SETTINGS, Job()).sentences("fr")) == SENTENCES


def test_a_conversion_is_not_done_unseen_beside_recognition(monkeypatch):
    monkeypatch.setattr(pipeline, "is_at_hand", lambda entry: True)
    steps = []

    def convert(source, target, job):
        steps.append("begun")
        job.progress("Preparing")
        steps.append("converted")
        return Shouter()

    engine = CountingEngine()
    engine.translator = convert
    assert len(engine.subtitle(SETTINGS, Job()).sentences("fr")) == SENTENCES
    assert steps == ["begun"]


def test_a_download_that_fails_does_not_wait_for_recognition(monkeypatch):
    monkeypatch.setattr(pipeline, "is_at_hand", lambda entry: False)

    def download(source, target, job):
        raise TalkcueError("no network")

    engine = CountingEngine()
    engine.translator = download
    with pytest.raises(TalkcueError, match="no network"):
        engine.subtitle(SETTINGS, Job())
    assert len(engine.heard) == 1


@pytest.mark.parametrize("error", [Cancelled(), TalkcueError("unreadable"), KeyboardInterrupt()], ids=repr)
def test_no_further_translator_is_loaded_once_recognition_has_stopped(monkeypatch, error):
    is_loading, is_shut_down, loaded = threading.Event(), threading.Event(), []

    class Loader(ThreadPoolExecutor):
        def shutdown(self, wait=True, *, cancel_futures=False):
            super().shutdown(wait=False, cancel_futures=cancel_futures)
            is_shut_down.set()
            super().shutdown(wait)

    def load(source, target, job):
        is_loading.set()
        assert is_shut_down.wait(PATIENCE_S)
        loaded.append(target)

    def before_each(name, number):
        if number == 1:
            assert is_loading.wait(PATIENCE_S)
            raise error

    monkeypatch.setattr(pipeline, "is_at_hand", lambda entry: True)
    monkeypatch.setattr(pipeline, "ThreadPoolExecutor", Loader)
    engine = CountingEngine(before_each)
    engine.translator = load
    with pytest.raises(type(error)):
        engine.subtitle(replace(SETTINGS, targets=("fr", "de")), Job())
    assert loaded == ["fr"]
