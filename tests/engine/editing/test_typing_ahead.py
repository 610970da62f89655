"""Recognition of a whole talk meets cues that a person typed ahead of it."""

from dataclasses import replace

import pytest

from editor_talk import recognised_cue, rules_of, texts
from talkcue.document.ids import new_id
from talkcue.document.model import Cue, Document, Recognised, Settings
from talkcue.document.patch import Patch
from talkcue.editing import words
from talkcue.editing.history import History
from talkcue.job import Job
from talkcue.pipeline import Engine
from talkcue.recognition import stages
from talkcue.review.queue import ReviewQueue
from talkcue_resources import sample_talk

SAID = ["Good evening.", "We have come a long way today.", "Thank you."]  # from 1, 4 and 7 s


@pytest.fixture(autouse=True)
def _scripted_recognition(monkeypatch):
    def recognise(models, settings, start_ms, end_ms, job, *listeners):
        for at_ms, text in zip((1000, 4000, 7000), SAID, strict=True):
            if at_ms >= start_ms:
                yield [recognised_cue(text, at_ms, new_id())], [], Recognised(at_ms + 3000)

    monkeypatch.setattr(stages, "recognise", recognise)


def type_cue(history, text, start_ms, end_ms):
    history.edit("Typing", lambda d: words.retype(d, Cue("en", start_ms, end_ms), text))


def recognise(history):
    for patch in Engine().transcribe(history.document, Job()):
        assert history.receive(patch)


def overlaps(document):
    stops = ReviewQueue.of(document, rules_of(document)).stops
    return [stop for stop in stops if "overlap" in " ".join(stop.notes).lower()]


@pytest.fixture
def history():
    return History(Document.of(Settings(media=str(sample_talk()))))


@pytest.mark.parametrize("typed", ["[Music]", "ANNA: We have come a long way today."])
def test_both_cues_stay_and_the_overlap_is_a_stop(history, typed):
    type_cue(history, typed, 3800, 6000)
    recognise(history)
    assert texts(history.document) == [SAID[0], typed, *SAID[1:]] and overlaps(history.document)


def test_a_result_is_stale_if_the_person_has_since_typed_in_its_place(history):
    first, second, _third = Engine().transcribe(history.document, Job())
    type_cue(history, SAID[1], 4000, 6500)
    assert history.receive(first) and not history.receive(second)
    recognise(history)
    assert texts(history.document) == [SAID[0], SAID[1], SAID[1], SAID[2]]


def test_undoing_the_typed_cue_leaves_all_that_was_recognised(history):
    type_cue(history, SAID[1], 4000, 6500)
    recognise(history)
    history.undo()
    assert texts(history.document) == SAID


def test_correcting_earlier_cues_does_not_hold_recognition_up(history):
    for patch in Engine().transcribe(history.document, Job()):
        assert history.receive(patch)
        history.edit("Typing", lambda d: words.retype(d, d.cues("en")[-1], "Corrected."))
        history.edit("Term", lambda d: Patch.of(d, [replace(d.settings, glossary=(str(new_id()),))]))
    assert texts(history.document) == 3 * ["Corrected."]
