"""Every test gets a home of its own, and shares the prepared models."""

import os
import threading
import time
from pathlib import Path

import pytest
from hypothesis import settings

from tiers import NO_DATA

if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

os.environ["TALKCUE_LANGUAGE"] = "en"  # before any module translates its constants

os.environ.setdefault("TALKCUE_WHISPER", "openai/whisper-tiny")
os.environ.setdefault("TALKCUE_T5", "google-t5/t5-small")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _home_of_wider_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TALKCUE_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("Мария 李")  # as homes are named, which native libraries must bear
    monkeypatch.setenv("TALKCUE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def data():
    """The folder of evaluation recordings and references, which is not part of the repository."""
    folder = os.environ.get("TALKCUE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip(NO_DATA)
    return Path(folder).absolute()


@pytest.fixture(autouse=True)
def _no_leaked_threads():
    before = set(threading.enumerate())
    yield

    def leaked():
        # Threads that C libraries started, and tqdm's monitor, last as long as the process.
        lasting = ("_DummyThread", "TMonitor")
        return [t.name for t in set(threading.enumerate()) - before if type(t).__name__ not in lasting]

    deadline = time.monotonic() + 5
    while leaked() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not leaked(), "the test left threads running"
