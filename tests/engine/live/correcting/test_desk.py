"""What an operator does during a talk, followed to the screen, the files, the project and the event."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fake_live_backend import WORD_MS, FakeLiveBackend
from talkcue.document import autosave, storage
from talkcue.document.model import Settings, text_of
from talkcue.editing.translation.status import needs_translation
from talkcue.errors import TalkcueError
from talkcue.glossary.model import Glossary, GlossaryEntry
from talkcue.job import Job
from talkcue.live import audio_buffer, faults, session
from talkcue.live.audience.screen import Screen
from talkcue.live.correcting.desk import CorrectionDesk
from talkcue.live.event_log import EventLog
from talkcue.live.event_setup import SavedEvent
from talkcue.live.session import LiveSession
from talkcue.media.audio import RATE
from waiting import until


class Room:
    def __init__(self, folder):
        self.folder, self.backend, self.event = folder, FakeLiveBackend(), SavedEvent()
        self.event.change(targets=("fr", "de"))
        self.banner = []
        self.log = EventLog(folder / "events.jsonl")
        job = Job(on_notice=self.banner.append, on_withdrawn=self._withdraw)
        self.session = LiveSession(self.backend, Screen(), RATE, job, self.log.write)
        self.session.also_wanted = ("fr", "de")
        self.desk = CorrectionDesk(self.session, self.event)

    def _withdraw(self, text):
        self.banner[:] = [each for each in self.banner if each != text]

    def start(self, name="talk"):
        self.backend.script = []
        self.session.start(self.folder / f"{name}.wav", self.event.setup.settings)

    def say(self, text):
        for word in text.split():
            self.backend.script.append(word)
            drawn = len(self.session.transcript.changes)
            self.session.feed(np.full(RATE // 2, 0.1, np.float32))
            until(lambda drawn=drawn: len(self.session.transcript.changes) > drawn)

    def shown(self):
        return ["".join(text.words).strip() for text in self.session.screen.texts()]

    def written(self, language):
        path = self.folder / f"talk.{language}.srt"
        return " ".join(path.read_text("utf-8").splitlines()[2::4]) if path.exists() else ""

    def project(self):
        self.close()
        return storage.load(self.folder / "talk.talkcue")

    def close(self):
        self.session.close()
        self.log.close()


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setattr(audio_buffer, "STEP_MS", WORD_MS)
    monkeypatch.setattr(audio_buffer, "STOPPED_AFTER_S", 86_400)
    monkeypatch.setattr(session, "RETRY_AFTER_S", 0)
    with closing(Room(tmp_path)) as room:
        yield room


def test_a_name_changes_everywhere_and_stays_so_in_the_next_talk(room):
    room.start()
    room.say("Ask Kalla. Thank Kalla.")
    until(lambda: room.shown()[2] == room.written("de") == "ask kalla. thank kalla.")
    assert "1 other place" in room.desk.correct_last("kalla", "Kala")
    assert room.shown()[0] == "Ask Kala. Thank Kala."
    until(lambda: room.shown()[1:] == ["ask kala. thank kala."] * 2)
    until(lambda: [room.written(code) for code in ("en", "fr", "de")] == room.shown())
    room.say("See Kalla.")
    until(lambda: room.shown()[0].endswith("See Kala."))
    room.start("next")
    room.say("Hello Kalla")
    until(lambda: room.shown()[0] == "Hello Kala")

    project = room.project()
    words = [word for cue in project.cues("en") for word in cue.words]
    assert text_of(words) == "Ask Kala. Thank Kala. See Kala."
    assert [word.edited for word in words] == [False, True] * 3
    assert text_of(word for cue in project.cues("fr") for word in cue.words) == text_of(words).lower()
    assert not any(needs_translation(project, "fr", each) for each in project.source_sentences)
    assert Glossary.of(project.settings).entries() == [GlossaryEntry("Kala", ("Kalla",))]
    assert room.backend.glossaries == [(), ("Kala",), ("Kala",)] and not room.banner
    lines = list(map(json.loads, (room.folder / "events.jsonl").read_text().splitlines()))
    fixed = [(line["old"][0]["text"], line["words"][0]["text"]) for line in lines if "old" in line]
    assert fixed == [("Kalla.", "Kala.")] * 2
    assert "thank kala." in [line["text"] for line in lines if line["type"] == "retranslation"]


def test_an_ordinary_word_changes_in_one_place_and_undo_takes_all_back(room):
    room.start()
    room.say("The color of color and Kalla and Kalla.")
    room.desk.correct_last("color", "Kahlo")
    room.desk.correct_last("Kalla", "Kala")
    room.desk.undo()
    room.say("More color Kalla.")
    expected = "The color of Kahlo and Kalla and Kalla. More color Kalla."
    until(lambda: room.shown()[0] == room.written("en") == expected)
    assert room.event.setup.glossary.entries() == [GlossaryEntry("Kahlo")]


def test_a_deleted_word_leaves_no_empty_cue_and_no_translation(room):
    room.start()
    room.say("It is um so.")
    until(lambda: room.written("fr") == "it is um so.")
    room.desk.correct_last("um", "")
    project = room.project()
    assert [[cue.text for cue in project.cues(code)] for code in ("en", "fr")] == [
        ["It", "is", "so."],
        ["it", "is", "so."],
    ]
    assert len(project.translations("fr")) == 3


def test_a_spelling_ends_when_its_term_leaves_the_glossary(room):
    room.start()
    room.say("Ask Kalla.")
    room.desk.correct_last("Kalla", "Kala")
    room.desk.set_glossary(Glossary(("Kaldi",)))
    room.say("See Kalla.")
    until(lambda: room.shown()[0] == "Ask Kala. See Kalla.")
    assert room.backend.glossaries[-1] == room.project().settings.glossary == ("Kaldi",)


def test_a_message_is_masked_translated_and_replaced_and_stays_out_of_the_files(room):
    room.session.screen.set_mask(["darn"])
    room.desk.announce("Starting SOON")
    until(lambda: room.shown() == ["Starting SOON", "starting soon", "starting soon"])
    room.start()
    room.say("Bye.")
    room.session.clear()
    room.session.is_paused = True
    room.desk.announce("Darn it")
    room.desk.announce("Darn, back at 14:00")
    until(lambda: room.shown()[:2] == ["****, back at 14:00"] * 2)
    room.desk.announce("")
    assert room.shown() == [""] * 3 and not room.desk.has_message
    assert len(room.project().cues("en")) == 1 and "darn" not in str(room.backend.translated).lower()


def test_a_word_that_is_masked_later_leaves_a_messages_translations(room, monkeypatch):
    monkeypatch.setattr(room.backend, "translate", lambda job, settings, text, start: text[::-1])
    room.desk.announce("Ask Acme")
    until(lambda: room.shown()[1:] == ["emcA ksA"] * 2)
    room.session.screen.set_mask(["Acme"])
    assert "emcA" not in str(room.shown())
    until(lambda: room.shown() == ["Ask ****", "**** ksA", "**** ksA"])
    room.desk.announce("")
    assert room.shown() == [""] * 3


def test_a_notice_is_withdrawn_once_work_goes_well_again(room, monkeypatch):
    room.session.start(room.folder / "talk.wav", Settings())
    room.backend.failure = TalkcueError("The engine stopped.")
    room.session.feed(np.zeros(RATE // 2, np.float32))
    until(lambda: room.banner)
    room.say("Still here")
    assert room.banner == ["The engine stopped."]
    monkeypatch.setattr(faults, "GONE_AFTER_S", 0)
    room.say("now")
    until(lambda: not room.banner)


def test_the_notice_of_lateness_goes_in_a_pause(room, monkeypatch):
    monkeypatch.setattr(session, "_LATE_MS", 0)
    monkeypatch.setattr(audio_buffer, "STOPPED_AFTER_S", 0.2)
    room.start()
    room.say("Good morning")
    until(lambda: "running late" in str(room.banner))
    room.session.is_paused = True
    until(lambda: not room.session._talk.has_pending_words)  # so no further step is taken
    monkeypatch.setattr(faults, "GONE_AFTER_S", 0)
    until(lambda: not room.banner)


def test_a_term_that_is_added_reaches_the_recogniser_and_the_talk_so_far(room):
    room.start()
    room.say("Ask Gurtsa.")
    room.desk.set_glossary(Glossary.from_entries([GlossaryEntry("Goeze", ("Gurtsa",), {"fr": "Gœze"})]))
    room.say("Yes.")
    until(lambda: room.shown()[:2] == ["Ask Goeze. Yes.", "ask goeze. yes."])
    assert (
        room.backend.glossaries == [(), ("Goeze",)] and room.project().settings.renderings[0].text == "Gœze"
    )


@pytest.mark.parametrize("is_next_talk", [False, True])
def test_clearing_in_mid_phrase_does_not_show_its_masked_rest(room, is_next_talk):
    room.session.screen.set_mask(["Basin street blues"])
    room.start()
    room.say("Play Bassin")
    room.desk.correct_last("Bassin", "Basin")
    room.start("next") if is_next_talk else room.session.clear()
    room.say("street blues in the street.")
    until(lambda: room.shown() == ["in the street."] * 3)


def test_a_changed_translation_of_a_term_redoes_only_its_clauses_even_in_a_pause(room, monkeypatch):
    def translate(job, settings, text, start):
        asked.append((settings.targets[0], text))
        for each in settings.renderings:
            text = text.replace(each.term, each.text)
        return text

    asked = []
    monkeypatch.setattr(room.backend, "translate", translate)
    room.start()
    room.say("A lattice. Go on.")
    until(lambda: room.shown() == ["A lattice. Go on."] * 3)
    room.session.is_paused = True
    asked.clear()
    room.desk.set_glossary(Glossary.from_entries([GlossaryEntry("lattice", (), {"fr": "treillis"})]))
    until(lambda: room.shown()[1] == "A treillis. Go on.")
    assert asked == [("fr", "A lattice.")]


def leave_out_of_project(room, monkeypatch, start_ms, end_ms, *, is_held_back):
    """Have the project get no words for that time: not yet, or not at all."""
    recognise = room.backend.recognise

    def without_cues(*arguments):
        step = recognise(*arguments)
        cues = [cue for cue in step.cues if not start_ms <= cue.start_ms < end_ms]
        return replace(step, cues=cues, cued_ms=min(step.cued_ms, start_ms) if is_held_back else step.cued_ms)

    monkeypatch.setattr(room.backend, "recognise", without_cues)


def test_a_project_that_is_recovered_has_a_correction_in_an_unsettled_sentence(room, monkeypatch, home):
    def recovered():
        journals = (home / "data" / "autosave").glob("[!.]*.journal")
        return next((autosave.Recovery("", None, None, each).read() for each in journals), None)

    monkeypatch.setattr(autosave, "INTERVAL_S", 0.02)
    leave_out_of_project(room, monkeypatch, WORD_MS, 60_000, is_held_back=True)
    room.start()
    room.say("Hello. Ask um Kalla. And then")
    room.desk.correct_last("um", "")
    room.desk.correct_last("Kalla", "Kala")
    expected = ["Hello.", "Ask Kala.", "And then"]
    until(lambda: (found := recovered()) and [s.text for s in found.source_sentences.values()] == expected)
    project = recovered()
    assert [word.text for cue in project.cues("en") for word in cue.words if word.edited][-1] == "Kala."
    assert project.cues("en")[-1].end_ms <= project.recognised.until_ms <= 6 * WORD_MS
    assert not project.recognised.finished


def test_a_correction_where_the_project_heard_nothing_gets_a_cue_and_a_translation(room, monkeypatch):
    leave_out_of_project(room, monkeypatch, WORD_MS, 10 * WORD_MS, is_held_back=False)
    room.start()
    room.say("Hello. a b c d Kalla f g h i Bye.")
    room.desk.correct_last("Kalla", "Kala")
    project = room.project()
    assert [cue.text for cue in project.cues("en")] == ["Hello.", "Kala", "Bye."]
    assert project.cues("en")[1].words[0].edited
    assert [room.written(code) for code in ("en", "de")] == ["Hello. Kala Bye.", "hello. kala bye."]
