"""Finding the speakers in the background."""

from dataclasses import replace

import pytest

from conversations import recognised, turns
from editor_talk import recognised_cue, times
from talkcue.document.ids import new_id
from talkcue.document.patch import Patch
from talkcue.document.speakers import FoundSpeaker
from talkcue.editing import timing
from talkcue.editing.recognition.passages import add_recognised_passage
from talkcue.errors import TalkcueError
from talkcue_app.background import editor_tasks
from talkcue_resources import sample_talk


@pytest.fixture
def awaiting(editor):
    """A project whose recognition has just ended. Its speakers come when the process's gate opens."""
    document, found = recognised(media=str(sample_talk()))
    editor.process.answers[editor_tasks.find_speakers] = lambda job, _: editor.process.gate.wait() and found
    return Patch.of(document, [replace(document.recognised, awaits_speakers=True)]).applied_to(document)


def finish(editor):
    editor.process.gate.set()
    editor.loop.run_until(lambda: not editor.project.background.busy)


def test_speakers_are_found_once_after_recognition_and_undo_takes_them_away(editor, awaiting):
    session = editor.open(awaiting).session
    finish(editor)
    assert turns(session.document)[2] == "Speaker 2: Yes."
    assert editor.remarks[-1].startswith("2 people speak.")
    session.undo()
    finish(editor)
    assert session.document.cues("en") == awaiting.cues("en")
    assert len(editor.process.calls[editor_tasks.find_speakers]) == 1


def test_a_time_that_was_set_during_the_search_stays(editor, awaiting):
    session = editor.open(awaiting).session
    cue = awaiting.cues("en")[2]
    session.edit("", lambda document: timing.set_start(document, cue, cue.start_ms + 130))
    finish(editor)
    assert cue.start_ms + 130 in [start for start, _end in times(session.document)]
    assert turns(session.document)[2] == "Speaker 2: Yes."


def test_a_passage_that_is_recognised_later_gets_its_speaker(editor, awaiting):
    session = editor.open(awaiting).session
    finish(editor)
    before, last = turns(session.document), session.document.cues("en")[-1]
    cue = recognised_cue("Indeed.", last.end_ms + 1000, new_id())
    voices = enumerate([awaiting.cues("en")[0], last, cue])
    found = {word.id: FoundSpeaker(number, 0.9) for number, own in voices for word in own.words}
    editor.process.answers[editor_tasks.find_speakers] = lambda job, _: found
    session.receive_as_step("", add_recognised_passage(session.document, cue.start_ms, cue.end_ms, [cue]))
    editor.loop.run_until(lambda: not session.document.recognised.awaits_speakers)
    assert turns(session.document) == [*before, "Speaker 3: Indeed."]


def test_a_search_that_fails_is_not_repeated_unasked(editor, awaiting):
    def fail(job, document):
        raise TalkcueError("The model is missing.")

    editor.process.answers[editor_tasks.find_speakers] = fail
    project = editor.open(awaiting)
    finish(editor)
    project.session.rename("another")
    assert editor.messages.warning == "The model is missing."
    project.speaker_search.search(3)
    finish(editor)
    asked = [document.settings.speakers for (document,) in editor.process.calls[editor_tasks.find_speakers]]
    assert asked == ["auto", 3]


def test_finding_a_single_speaker_leaves_a_project_that_was_just_opened_unmodified(editor, awaiting):
    editor.process.answers[editor_tasks.find_speakers] = lambda job, _: {}
    session = editor.open(awaiting).session
    finish(editor)
    assert not session.document.recognised.awaits_speakers and not session.unsaved
