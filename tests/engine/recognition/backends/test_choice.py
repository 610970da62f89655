import pkgutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from greeting_backend import ENTRY, GreetingBackend
from talkcue.acoustic.device import CPU
from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.models import catalogue
from talkcue.models.catalogue import ModelTask
from talkcue.models.download import ModelRefused
from talkcue.recognition.backends.choice import SpeechModels
from talkcue.recognition.backends.protocol import SpeechBackend


def test_a_refused_model_gives_way_to_the_next_with_one_notice(add_entries, monkeypatch):
    def load(backend, job):
        if backend.name == ENTRY.id:
            raise failure

    weaker, notices = replace(ENTRY, id="maker/weaker"), []
    add_entries(ENTRY, weaker)
    monkeypatch.setattr(GreetingBackend, "load", load)
    failure = ModelRefused("Refused.")
    models, job = SpeechModels(), Job(on_notice=notices.append)
    chosen = models.load(ModelTask.RECOGNITION, "ga", job)
    assert chosen.name == weaker.id and models.load(ModelTask.RECOGNITION, "ga", job) is chosen
    assert len(notices) == 1 and f"models download {ENTRY.short_name}" in notices[0]
    models.load(ModelTask.RECOGNITION, "ga", Job(on_notice=notices.append))
    assert notices == [notices[0]] * 2, "a job that finds the model loaded is told too"
    failure = TalkcueError("No network.")
    with pytest.raises(TalkcueError, match="No network"):
        SpeechModels().load(ModelTask.RECOGNITION, "ga", job)


def test_a_model_with_two_tasks_is_held_once(add_entries):
    weaker = replace(ENTRY, id="maker/weaker")
    add_entries(replace(ENTRY, tasks=ENTRY.tasks | {ModelTask.LIVE_CAPTIONS}), weaker)
    models = SpeechModels()
    assert models.load(ModelTask.RECOGNITION, "ga", Job()) is models.load(
        ModelTask.LIVE_CAPTIONS, "ga", Job()
    )


def test_a_download_holds_up_no_other_model(add_entries, monkeypatch):
    has_begun, may_end = threading.Event(), threading.Event()

    def load(backend, job):
        if backend.name == ENTRY.id:
            has_begun.set()
            may_end.wait()

    add_entries(ENTRY, replace(ENTRY, id="maker/other", family="other", languages=frozenset({"gd"})))
    monkeypatch.setattr(GreetingBackend, "load", load)
    models = SpeechModels()
    with ThreadPoolExecutor(2) as pool:
        try:
            download = pool.submit(models.load, ModelTask.RECOGNITION, "ga", Job())
            assert has_begun.wait(60)
            other = pool.submit(models.load, ModelTask.RECOGNITION, "gd", Job())
            assert other.result(60).name == "maker/other"
        finally:
            may_end.set()
    assert download.result().name == ENTRY.id


@pytest.mark.slow
@pytest.mark.parametrize(
    "entry",
    [entry for entry in catalogue.entries().values() if entry.backend and not entry.is_translator],
    ids=lambda entry: entry.id,
)
def test_each_speech_back_end_in_the_catalogue_can_do_what_its_entry_says(entry):
    backend = pkgutil.resolve_name(entry.backend)(entry, CPU)
    assert all(hasattr(backend, name) for name in vars(SpeechBackend) if not name.startswith("_"))
    assert (backend.name, backend.languages) == (entry.id, entry.languages)
    capabilities = {
        ModelTask.LIVE_CAPTIONS: backend.streaming,
        ModelTask.LANGUAGE_ID: backend.language_identification,
        ModelTask.SPEECH_TRANSLATION: backend.speech_translation,
    }
    assert all(capabilities[task] for task in entry.tasks & capabilities.keys())
