import pytest

from talkcue import pipeline
from talkcue.models import plan, status
from talkcue.models.download import HubUnreachable
from talkcue.translate.proofreader import Proofreader
from talkcue_app.background import check_tasks
from talkcue_app.editor.state.content_checks import DOWNLOAD_COMMAND
from translated_talk import imported


@pytest.fixture
def project(editor, monkeypatch):
    def absent(entry):
        return status.InstallStatus(entry, status.InstallState.ABSENT, 0, False, entry.megabytes * 10**6)

    monkeypatch.setattr(plan, "status_of", absent)
    proofreader = Proofreader("de", None)
    editor.process.answers[check_tasks.check_translations] = lambda job, document, _languages: (
        proofreader.flag(document, job),
        proofreader.coverage("en"),
    )
    return editor.open(imported(["It was 1990."], ["Es war 1990."], without_machine_translation=("de",)))


def notes(editor):
    editor.project.session.commit_typing()
    editor.wait_for_work()
    return [note for stop in editor.project.session.current_queue().stops for note in stop.notes]


def test_what_is_typed_is_checked_even_where_machine_translation_is_forbidden(editor, project):
    assert notes(editor) == []
    assert not project.session.unsaved
    project.selection.go_to_cue(project.document.cues("de")[0])
    project.selection.type_text("Es war 1909.", 12, 12)
    assert not project.background.checks.is_complete
    assert notes(editor) == ["Check the numbers: the source has 1990, and the translation 1909."]
    assert project.background.checks.is_complete
    project.session.undo()
    assert notes(editor) == []


def test_a_document_is_checked_once(editor, project):
    notes(editor)
    project.background.look_for_work()
    notes(editor)
    assert len(editor.process.calls[check_tasks.check_translations]) == 1


def test_the_encoder_is_offered_once_with_its_size_and_never_downloaded_unasked(editor, project):
    notes(editor)
    assert editor.messages.offered_commands == [DOWNLOAD_COMMAND] and "480 MB" in editor.messages.warning
    editor.messages.dismiss()
    project.selection.go_to_cue(project.document.cues("de")[0])
    editor.type("Ja. ")
    notes(editor)
    assert not editor.messages.warning and check_tasks.fetch_encoder not in editor.process.calls


def test_the_translation_is_checked_again_when_the_encoder_has_come(editor, project):
    notes(editor)
    project.background.checks.download_encoder()
    editor.loop.run_until(lambda: len(editor.process.calls[check_tasks.check_translations]) == 2)
    assert editor.process.calls[check_tasks.fetch_encoder] == [("en", "de")] and not editor.messages.warning


def test_the_download_of_the_encoder_is_shown_and_can_be_cancelled(editor, project):
    def download(job, _source, _target):
        job.progress("Downloading", 0.5)
        editor.process.gate.wait()

    editor.process.answers[check_tasks.fetch_encoder] = download
    notes(editor)
    project.background.checks.download_encoder()
    editor.loop.run_until(project.status)
    assert project.status().stage == "Downloading"
    project.halt()
    assert project.status() is None


def test_a_warning_stays_if_the_encoder_cannot_be_downloaded(editor, project, monkeypatch):
    def refuse(entry, job):
        raise HubUnreachable("The hub cannot be reached.")

    monkeypatch.setattr(pipeline, "fetch_model", refuse)
    editor.process.answers[check_tasks.fetch_encoder] = lambda job, *pair: next(
        check_tasks.fetch_encoder(pipeline.Engine(), job, *pair)
    )
    notes(editor)
    project.background.checks.download_encoder()
    editor.loop.run_until(lambda: editor.messages.offered_commands)
    assert "cannot be reached" in editor.messages.warning
    editor.loop.advance(60_000)
    assert editor.messages.warning == "The model that finds unrelated text could not be downloaded."


def test_a_check_that_was_cancelled_is_not_complete(editor, project):
    checks = project.background.checks
    checks.start_if_needed()
    checks.halt()
    editor.wait_for_work()
    assert not checks.is_complete
    checks.reconsider()
    project.background.look_for_work()
    editor.wait_for_work()
    assert checks.is_complete


def test_a_check_without_the_encoder_says_so_and_is_done_again_on_demand(editor, project):
    notes(editor)
    checks = project.background.checks
    assert checks.gaps == {
        "de": ["German is not checked for unrelated text until the model for that is downloaded."]
    }
    checks.reconsider()
    assert not checks.is_complete
