import pytest

from editor_talk import talk
from shot_videos import shot, write_video
from talkcue.editing.shot_changes import add_shot_change, remove_shot_change
from talkcue_app.background import shot_tasks


@pytest.fixture
def project(editor, tmp_path):
    def detect(job, *arguments):
        job.progress("Finding shot changes", 0)
        editor.process.gate.wait()
        return list(shot_tasks.shot_changes(None, job, *arguments))[-1]

    editor.process.answers[shot_tasks.shot_changes] = detect
    video = write_video(tmp_path / "a.mp4", [*shot(1), *shot(2), *shot(3)])
    project = editor.open(talk(None, media=str(video)))
    editor.loop.run_until(project.status)
    return project


def finish(editor):
    editor.process.gate.set()
    editor.loop.run_until(lambda: not editor.project.shots.busy)


def test_shot_changes_reach_the_rules_and_are_no_reason_to_save(editor, project):
    finish(editor)
    assert project.session.rules["en"].shot_changes_ms == (1200, 2400)
    assert not project.session.unsaved


def test_a_persons_corrections_outlast_the_search_and_undoing_them_keeps_what_it_found(editor, project):
    project.selection.edit("", lambda document: add_shot_change(document, 500))
    project.selection.edit("", lambda document: remove_shot_change(document, 2400))
    finish(editor)
    assert project.document.shot_changes.times_ms == (500, 1200)
    project.session.undo()
    project.session.undo()
    editor.loop.advance()
    assert project.document.shot_changes.times_ms == (1200, 2400)


def test_a_cancelled_search_waits_to_be_asked_for(editor, project):
    project.halt()
    project.selection.type_text("Good morning.", 0, 0)
    editor.loop.advance(5000)
    assert project.status() is None and not project.shots.busy
    project.shots.start()
    finish(editor)
    assert project.document.shot_changes.times_ms == (1200, 2400)
