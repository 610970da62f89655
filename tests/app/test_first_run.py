"""A new user's first minutes in the real windows, with empty caches and a mock hub."""

from dataclasses import replace
from unittest.mock import Mock

import pytest

from editor_talk import talk
from fake_live_backend import FakeLiveBackend
from installed_models import FIRST
from media_files import sample_speech, write_sound
from mock_hub import WEIGHTS, hub  # noqa: F401
from talkcue.batch.discovery import recordings_in
from talkcue.batch.model import BatchOptions
from talkcue.document import storage
from talkcue.document.model import Settings
from talkcue.editing.settings import add_language
from talkcue.job import Download, Job
from talkcue.models.catalogue import ModelTask, models_for
from talkcue.models.download import fetch_model
from talkcue.models.folders import folder_name, prepared_dir
from talkcue_app.background import consent
from talkcue_app.live.choices import Choices, open_event
from talkcue_app.live.window import LiveOptions, LiveWindow
from talkcue_resources import sample_project, sample_talk

SPEECH = models_for(ModelTask.RECOGNITION)[0]


@pytest.fixture
def site(hub):  # noqa: F811
    """A hub that stops after the first part of any large file."""
    hub.files = {"config.json": b"{}", "tokenizer.json": b"{}", "model.safetensors": WEIGHTS}
    hub.flowing.clear()
    return hub


@pytest.fixture
def recording(tmp_path):
    write_sound(tmp_path / "mine.wav", sample_speech()[:40000])
    return tmp_path / "mine.wav"


def transfers(site):
    return [path for method, path, _ in site.requests if method == "GET" and path.endswith(".safetensors")]


def click_offer(person, title):
    [offer] = [each for each in person.window.banner.offer_buttons if each.text() == title]
    offer.click()


def test_the_sample_has_work_to_do_and_needs_no_model(site, person):
    person.window.registry["file.sample"].trigger()
    person.wait_for_engine()
    document = person.document
    assert person.session.media == sample_talk() and document.recognised.finished
    assert document.sentences("fr").keys() == document.sentences("en").keys()
    assert any(word.alternatives for cue in document.cues("en") for word in cue.words)
    assert any(stop.words for stop in person.session.current_queue().stops)
    assert not (site.requests or person.warning or person.session.unsaved)


def test_the_installed_sample_is_never_saved_over_and_names_no_folder(site, person):
    installed = sample_project().read_bytes()
    assert b'"media":"sample-talk.mp4"' in installed
    person.window.files.open(sample_project())
    person.press("Tab")
    person.type("Alors ")
    person.in_dialogs("Ctrl+S", person.entering(person.folder / "mine.talkcue"))
    assert sample_project().read_bytes() == installed
    assert "Alors" in storage.load(person.folder / "mine.talkcue").cues("fr")[0].text


@pytest.mark.slow
def test_an_old_project_asks_before_it_downloads_a_language_model(site, person):
    document = talk(None)
    person.open(add_language(document, "ja").applied_to(document))
    person.until(lambda: "EuroLLM has to be downloaded first: 3 MB" in person.warning)
    person.wait_for_engine()
    assert person.warning.count("EuroLLM") == 1 and not transfers(site)

    click_offer(person, "Download what is missing")
    person.until(lambda: transfers(site))
    manager = person.window.other_windows.models
    person.until(lambda: "%" in manager.status.text())
    manager.cancel()
    assert not consent.agreed()


@pytest.mark.slow
def test_the_download_goes_on_while_the_sample_is_explored(site, person, recording):
    person.in_dialogs(lambda: person.window.files.open(recording), person.entering())
    person.until(lambda: "explore the editor" in person.warning and transfers(site))
    click_offer(person, "Open the sample talk")
    assert person.session.name == "sample-talk"
    person.until(lambda: len(transfers(site)) == 2)
    manager = person.window.other_windows.models
    person.until(lambda: manager.download_progress.download == SPEECH.id)
    manager.cancel()
    manager.finished_downloads.emit()  # as if the model had come, which spares the conversion
    assert "“mine” is waiting" in person.warning
    click_offer(person, "Go back to your recording")
    assert person.session.media == recording


@pytest.mark.slow
def test_a_cancelled_download_is_asked_for_again(site, person, recording):
    person.in_dialogs(lambda: person.window.files.open(recording), person.entering())
    person.until(lambda: "explore the editor" in person.warning and transfers(site))
    person.window.registry["file.cancel"].trigger()
    person.window.registry["file.resume"].trigger()
    person.wait_for_engine()
    assert person.warning.startswith("The speech model has to be downloaded first")
    assert person.window.messages.offered_commands == ["help.download"] and len(transfers(site)) == 1


@pytest.mark.slow
def test_a_batch_asks_for_what_its_dialog_did_not_state(site, person, recording):
    person.window.other_windows.show_batch()
    batch = person.window.other_windows.batch
    batch.controller.add(recordings_in([recording]), BatchOptions(Settings("en")))
    person.until(batch.download_button.isVisible)
    assert batch.request.text().startswith("The speech model has to be downloaded first")
    assert not transfers(site)

    other = write_sound(person.folder / "other.wav", sample_speech()[:30000])
    batch.controller.store.add(recordings_in([other]), BatchOptions(Settings("en")))  # so it is paused
    consent.agree([SPEECH.id])
    batch.controller.retry_after_download()
    assert not batch.controller.is_running
    consent.withdraw(SPEECH.id)

    batch.download_button.click()
    person.until(lambda: batch.controller.progress and batch.controller.progress.download == SPEECH.id)


@pytest.mark.slow
def test_live_captions_ask_once_for_all_their_models(site, person, recording):
    event = open_event("")
    event.setup = replace(event.setup, targets=("fr",))
    window = LiveWindow(Choices(folder=str(person.folder)), LiveOptions(media=recording), event)
    window.show()
    try:
        person.until(window.download_offer.isVisible)
        assert "the speech model (2.5 GB) and the English to French" in window.download_offer.text.text()
        assert not transfers(site)
        window.download_offer.button.click()
        person.until(lambda: "Downloading the speech model" in window.state.text())
        assert not window.banner.text.text().count("has to be downloaded")
    finally:
        window.close()


def test_a_file_is_not_played_to_live_captions_while_their_translator_is_asked_for(
    site, person, recording, monkeypatch
):
    class Backend(FakeLiveBackend):
        def __init__(self, device, translator, on_request):
            super().__init__()
            self.process, self.on_request = Mock(), on_request
            self.translation_gate.hold()  # until the window is there, as starting a process does

        def translate(self, job, settings, text, start):
            self.translation_gate.pass_through()
            download = Download(FIRST, "the translator", 1000)
            consent.refuse_unless_among(consent.agreed(), self.on_request, download)
            return text

    monkeypatch.setattr("talkcue_app.live.window.RemoteBackend", Backend)
    event = open_event("")
    event.setup = replace(event.setup, targets=("fr",))
    window = LiveWindow(Choices(folder=str(person.folder)), LiveOptions(media=recording), event)
    window.show()
    window._backend.translation_gate.release()
    try:
        person.until(lambda: window.download_offer.isVisible() and window.session.is_ready)
        window._refresh()
        assert window.state.text() == "The captions need a download first." and not window.is_running
        window.download_offer.button.click()
        person.until(lambda: window.is_running)
        window.stop_talk()
    finally:
        person.until(window.close)


def test_freeing_the_original_is_offered_once(site, person, monkeypatch):
    site.flowing.set()
    fetch_model(SPEECH, Job())
    (prepared_dir() / folder_name(SPEECH, "test")).mkdir(parents=True)
    freed = []
    monkeypatch.setattr(person.window.other_windows, "free_originals", freed.extend)
    with monkeypatch.context() as patch:
        patch.setattr(person.window._sample, "_put_aside", ("mine", None))
        person.window.follow_downloads()
        assert person.window.messages.offered_commands == ["file.return"]
    person.window.registry["file.sample"].trigger()
    monkeypatch.setattr(person.window.model_offers, "_was_recognising", True)
    person.background.changed.emit()  # as if its recognition had just ended
    assert "can free 3 MB" in person.warning
    click_offer(person, "Free disk space")
    person.window.follow_downloads()
    assert freed == [SPEECH] and not person.warning
