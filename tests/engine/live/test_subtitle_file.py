import os
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import pytest

from talkcue.document.model import Cue, Settings, Word
from talkcue.errors import TalkcueError
from talkcue.live import subtitle_file
from talkcue.live.subtitle_file import SubtitleFile, project_of
from talkcue.subtitles.reading import read_cues

# Sentences never settle in this talk, so the project gets no cue before the kill.
ENDLESS_TALK = """
import sys, time
from dataclasses import replace
from pathlib import Path
import numpy as np
from fake_live_backend import FakeLiveBackend
from talkcue.document.model import Settings
from talkcue.job import Job
from talkcue.live.audience.screen import Screen
from talkcue.live.session import LiveSession

class Unsettled(FakeLiveBackend):
    def recognise(self, job, samples, then_stop):
        return replace(super().recognise(job, samples, then_stop), cues=[], cued_ms=0)

def report(event):
    if getattr(event, "is_final", False):
        print(event.text.split()[-1], flush=True)

session = LiveSession(Unsettled(), Screen(), 16000, Job(), report)
session.start(Path(sys.argv[1]), Settings("en", ("fr",)))
while True:
    session.feed(np.full(8000, 0.1, np.float32))
    time.sleep(0.1)
"""


def spoken(text, start_ms=0):
    times = range(start_ms, 10**9, 400)
    return [Word(word, start_ms=ms, end_ms=ms + 350) for word, ms in zip(text.split(), times, strict=False)]


def final(words):
    return project_of([Cue("en", words[0].start_ms, words[-1].end_ms, tuple(words))], Settings())


def text_in(path, language="en"):
    return " ".join(" ".join(cue.text for cue in read_cues(path, language)).split())


@pytest.fixture
def file(tmp_path):
    (tmp_path / "talk.wav").touch()
    return SubtitleFile(tmp_path / "talk.wav", Settings(), "en")


def test_the_projects_cues_replace_the_screens_words_although_their_times_differ(file, tmp_path):
    path = tmp_path / "talk.en.srt"
    for word in spoken("We sell tidy bears. They are soft and they are sold in many shops all over the"):
        file.add_provisional([word])
    file.add_final(final(spoken("We sell teddy bears.", 300)))
    assert text_in(path) == "We sell teddy bears. They are soft and they are sold in many shops all over the"
    cues = read_cues(path, "en")
    assert all(cue.end_ms <= following.start_ms for cue, following in pairwise(cues))
    file.finish()
    file.add_provisional(spoken("late", 9000))
    assert path.read_text("utf-8") == "1\n00:00:00,300 --> 00:00:01,850\nWe sell teddy bears.\n\n"


def test_cues_that_the_disk_refused_are_written_with_the_next(file, tmp_path):
    path = tmp_path / "talk.en.srt"
    path.mkdir()
    with pytest.raises(TalkcueError):
        file.add_final(final(spoken("One.")))
    path.rmdir()
    file.add_final(final(spoken("Two.", 2000)))
    assert text_in(path) == "One. Two."


def test_words_are_forced_onto_the_disk_but_not_one_by_one(file, tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(text_in(tmp_path / "talk.en.srt")))
    monkeypatch.setattr(subtitle_file, "_SYNC_EVERY_S", 3600)
    for word in spoken("We sell bears"):
        file.add_provisional([word])
    assert synced == ["We"]


@pytest.mark.slow
def test_after_a_kill_the_subtitles_hold_what_the_screen_had_two_seconds_before(tmp_path):
    paths = os.pathsep.join([str(Path(__file__).parents[2] / "support"), *sys.path])
    command = [sys.executable, "-c", ENDLESS_TALK, tmp_path / "talk.wav"]
    environment = os.environ | {"PYTHONPATH": paths}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as talk:
        try:
            assert [talk.stdout.readline() for _ in range(2)] == ["w9.\n", "w19.\n"]
            time.sleep(2)
        finally:
            talk.kill()
    said = " ".join(f"W{number}{'.' * (number % 10 == 9)}" for number in range(20))
    assert text_in(tmp_path / "talk.en.srt").startswith(said)
    assert text_in(tmp_path / "talk.fr.srt", "fr").startswith(said.lower())
