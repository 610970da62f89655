"""A new project's dialog."""

from mock_hub import hub  # noqa: F401
from talkcue_app.background import consent
from talkcue_app.background.editor_tasks import Source, Track
from talkcue_app.editor.dialogs.new_project import RecordingDialog


def test_a_first_run_is_told_what_it_will_download_and_agrees_by_starting(hub, person, tmp_path):  # noqa: F811
    assert "the speech model (2.5 GB)" in person.window.workspace.welcome.outlook.text()
    dialog = RecordingDialog(
        person.window, tmp_path / "talk.mp4", Source(1000, True, (Track(1, 1, ""),), ("en",))
    )
    assert "the speech model (2.5 GB)" in dialog.downloads.text and "CC-BY-4.0" in dialog.downloads.text
    dialog.target.setCurrentIndex(dialog.target.findData("fr"))
    assert "the English to French translator (470 MB)" in dialog.downloads.text
    assert "3.0 GB" in dialog.downloads.text and not consent.agreed()
    dialog.accept()
    assert {"nvidia/parakeet-tdt-0.6b-v3", "Helsinki-NLP/opus-mt-tc-big-en-fr"} <= consent.agreed()
    assert not hub.requests
