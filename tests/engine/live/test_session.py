"""A session's promises, with a backend that commits one word for each half second.

Nothing here depends on the clock: the audio never counts as stopped until the talk is, and a test that needs
a step to be under way holds it at a gate.
"""

from contextlib import closing

import numpy as np
import pytest

from fake_live_backend import WORD_MS, FakeLiveBackend
from talkcue.document import storage
from talkcue.document.model import Settings, text_of
from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.live import audio_buffer, session
from talkcue.live.audience.screen import Bookmark, Screen
from talkcue.live.events import FinishedEvent, RecognitionEvent, TranslationEvent
from talkcue.live.outputs import TalkOutputs
from talkcue.live.session import LiveSession
from talkcue.media.audio import RATE
from talkcue.media.decode import probe
from talkcue.subtitles.reading import read_cues
from waiting import until

HALF_SECOND = np.full(RATE // 2, 0.1, np.float32)


class Day:
    """A session, and all that it has reported."""

    def __init__(self, folder):
        self.folder = folder
        self.backend = FakeLiveBackend()
        self.events = []
        self.notices = []
        job = Job(on_notice=self.notices.append)
        self.session = LiveSession(self.backend, Screen(), RATE, job, self.events.append)

    def start(self, name="talk", **settings):
        self.session.start(self.folder / f"{name}.wav", Settings(**settings))

    def say(self, count):
        """Feed that many words, each in a step of its own, and wait until the last is on the screen."""
        before = len(self.events_of(RecognitionEvent))
        for said in range(1, count + 1):
            self.session.feed(HALF_SECOND)
            self.wait_for(RecognitionEvent, before + said)

    def say_and_hold(self):
        """Feed a word, and hold its step until `release`."""
        self.backend.recognition_gate.hold()
        self.session.feed(HALF_SECOND)
        self.backend.recognition_gate.wait_for_caller()

    def release(self):
        self.backend.recognition_gate.release()

    def wait_for(self, kind, count):
        until(lambda: len(self.events_of(kind)) >= count)

    def events_of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def shown(self, place=0):
        return "".join(self.session.screen.texts()[place].words).strip()

    def written(self, name):
        path = self.folder / name
        return path.read_text("utf-8") if path.exists() else ""

    def project(self, name="talk"):
        self.close()
        return storage.load(self.folder / f"{name}.talkcue")

    def close(self):
        self.release()
        self.session.close()


@pytest.fixture
def day(tmp_path, monkeypatch):
    monkeypatch.setattr(audio_buffer, "STEP_MS", WORD_MS)
    monkeypatch.setattr(audio_buffer, "STOPPED_AFTER_S", 86_400)
    monkeypatch.setattr(audio_buffer, "rest_after", lambda step_s: 0)
    monkeypatch.setattr(session, "RETRY_AFTER_S", 0)
    with closing(Day(tmp_path)) as day:
        yield day


def test_subtitles_are_written_as_the_talk_goes_and_masked_only_on_the_screen(day):
    day.session.screen.set_mask(["w1"])
    day.start(targets=("fr",))
    day.say(10)
    until(lambda: day.shown(1).endswith("w9.") and "w9." in day.written("talk.fr.srt"))
    assert day.shown().startswith("W0 ** W2") and day.shown(1).startswith("w0 ** w2")
    until(lambda: "\n\n10\n00:00:04,500 --> " in day.written("talk.en.srt"))
    project = day.project()
    assert read_cues(day.folder / "talk.fr.srt", "fr")[1].text == "w1"
    assert [project.cues(code)[1].text for code in ("en", "fr")] == ["W1", "w1"]
    assert project.recognised.finished


def test_a_language_that_nobody_read_is_in_the_files_at_the_end(day):
    targets = ("fr", "de", "ro", "es", "it")
    day.start(targets=targets)
    day.say(10)
    until(lambda: "w9." in day.written("talk.fr.srt") and "w0" in day.written("talk.de.srt"))
    assert not day.shown(2)
    project = day.project()
    assert project.settings.targets == targets and "de" not in day.backend.translated_into
    for code in targets:
        assert len(project.cues(code)) == len(read_cues(day.folder / f"talk.{code}.srt", code)) == 10


def test_a_language_that_fails_does_not_hold_up_another_that_nobody_reads(day):
    translate_cues = day.backend.translate_cues

    def fail_for_romanian(job, document):
        if document.settings.targets == ("ro",):
            raise TalkcueError("No Romanian today.")
        return translate_cues(job, document)

    day.backend.translate_cues = fail_for_romanian
    day.start(targets=("fr", "de", "ro"))
    day.say(10)
    until(lambda: "w9." in day.written("talk.de.srt"))
    assert day.notices == ["No Romanian today."]


def test_a_talk_whose_translations_are_unfinished_loses_nothing_to_the_next(day):
    targets = ("fr", "de", "ro", "es", "it")
    day.backend.cues_gate.hold()
    for name, count in [("first", 10), ("second", 3)]:
        day.start(name, targets=targets)
        day.say(count)
    until(lambda: "W2" in day.written("second.en.srt"))
    day.backend.cues_gate.release()
    for name, count in [("first", 10), ("second", 3)]:
        project = day.project(name)
        for code in targets:
            assert len(project.cues(code)) == len(read_cues(day.folder / f"{name}.{code}.srt", code)) == count


def test_neither_the_source_nor_its_subtitles_wait_for_a_translation(day):
    day.backend.translation_gate.hold()
    day.backend.cues_gate.hold()
    day.start(targets=("fr",))
    day.say(12)
    until(lambda: "W11" in day.written("talk.en.srt"))
    assert day.shown().endswith("W11") and not day.shown(1)
    day.backend.translation_gate.release()
    until(lambda: "w9." in day.written("talk.fr.srt"))  # the screen's, since the project has none yet
    day.backend.cues_gate.release()


def test_a_draft_translation_only_grows(day):
    day.start(targets=("fr",))
    for count in (1, 2):
        day.say(3)
        day.wait_for(TranslationEvent, count)
    drafts = [(event.text, event.is_final) for event in day.events_of(TranslationEvent)]
    assert drafts == [("w0", False), ("w0 w1 w2 w3", False)]


def test_a_pause_stops_captions_and_recording(day):
    day.start()
    day.say(2)
    day.session.is_paused = True
    day.session.feed(HALF_SECOND)
    day.session.is_paused = False
    day.say(1)
    assert len(day.project().cues("en")) == 3 and probe(day.folder / "talk.wav").duration_ms == 1500


def test_clearing_also_keeps_off_what_was_said_but_not_yet_shown(day):
    day.start()
    day.say(1)
    day.say_and_hold()
    day.session.clear()
    day.release()
    day.wait_for(RecognitionEvent, 2)
    day.say(2)
    assert day.shown() == "W2 W3" and len(day.project().cues("en")) == 4


def test_the_next_talk_has_its_own_files_glossary_and_screen(day):
    day.start("first", glossary=("Kaldi",))
    day.say(2)
    day.say_and_hold()
    day.start("second", glossary=("Moses",))
    day.release()
    day.wait_for(RecognitionEvent, 3)
    day.say(1)
    assert day.shown() == "W0"
    assert [len(day.project(name).cues("en")) for name in ("first", "second")] == [3, 1]
    assert day.backend.glossaries == [("Kaldi",), ("Moses",)] and len(day.events_of(FinishedEvent)) == 2


def test_a_message_before_the_first_talk_is_taken_from_readers_and_clears_nothing_else(day):
    screen = day.session.screen
    day.session.clear(["en"])
    day.session.messages.show("Back in a minute", Settings())
    reader = screen.update_since("en", Bookmark()).bookmark
    day.start()
    update = screen.update_since("en", reader)
    assert update.bookmark.talk == reader.talk and not update.was_cleared
    assert [sentence.text for sentence in update.sentences] == [""]

    day.say(1)
    assert day.shown() == "W0"
    day.start("next")
    assert screen.update_since("en", reader).was_cleared


def test_a_slow_machine_skips_captions_but_records_everything(day):
    day.start()
    day.say(1)
    day.say_and_hold()
    for _ in range(59):
        day.session.feed(HALF_SECOND)
    project = day.project()
    assert probe(day.folder / "talk.wav").duration_ms == 30_500 and "cannot keep up" in str(day.notices)
    assert [(gap.start_ms, gap.end_ms) for gap in project.gaps] == [(1000, 30_500 - audio_buffer.MOST_MS)]
    assert text_of(project.cues("en")[-1].words) == "W60"


@pytest.mark.parametrize("failure", [RuntimeError("bug"), TalkcueError("The engine stopped.")])
def test_an_engine_error_is_survived_and_its_passage_marked(day, failure):
    day.start()
    day.say(1)
    day.backend.failure = failure
    day.session.feed(HALF_SECOND)
    until(lambda: day.notices)
    day.say(1)
    assert day.shown() == "W0 W2" and str(failure) in day.notices[0]
    assert [(gap.start_ms, gap.end_ms) for gap in day.project().gaps] == [(500, 1000)]


def test_with_no_captions_it_only_records(day):
    day.session.start(day.folder / "talk.wav", None)
    day.session.feed(HALF_SECOND)
    day.close()
    assert day.events == [FinishedEvent(day.folder / "talk.wav", None)] and not day.backend.glossaries
    assert [path.name for path in day.folder.iterdir()] == ["talk.wav"]


@pytest.mark.parametrize(
    ("owner", "method"),
    [
        (TalkOutputs, "add"),
        (TalkOutputs, "finish"),
        (LiveSession, "_leave_gap"),
        (FakeLiveBackend, "translate"),
        (FakeLiveBackend, "translate_cues"),
    ],
)
def test_a_fault_on_any_thread_is_told_and_the_talk_still_finishes(day, monkeypatch, owner, method):
    working = getattr(owner, method)

    def work_and_fail(*arguments):
        working(*arguments)  # so that `finish` leaves no thread behind
        raise ValueError("a bug")

    monkeypatch.setattr(owner, method, work_and_fail)
    day.start(targets=("fr",))
    day.session.feed(HALF_SECOND)
    day.close()
    assert any("a bug" in notice for notice in day.notices) and len(day.events_of(FinishedEvent)) == 1


def test_the_audience_is_told_of_a_pause_and_of_the_end_which_alone_frees_a_held_word(day):
    screen = day.session.screen
    screen.set_mask(["w9 never"])
    assert screen.state == "waiting"
    day.start(targets=("fr",))
    day.say(10)
    day.session.is_paused = True
    assert screen.state == "paused" and day.shown().endswith("W8") and "w9" not in day.shown(1)
    day.close()
    assert screen.state == "ended" and day.shown().endswith("W9.") and day.shown(1).endswith("w9.")
