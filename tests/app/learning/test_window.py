"""Learning from finished projects, and the fields that offer the result."""

import threading
from pathlib import Path

import numpy as np
import pytest

from corrected_talks import MishearingEngine, said_in_talk, write_adaptation, write_project
from editor_talk import talk
from media_files import write_sound
from talkcue.clients.assigning import assign_client
from talkcue.clients.model import Client
from talkcue.clients.store import load_client, save_client
from talkcue.document.model import Document, Settings
from talkcue.live.event_setup import SavedEvent
from talkcue.recognition.adaptation.links import path_for_adaptation, with_adaptation
from talkcue_app.background.editor_tasks import Source, Track
from talkcue_app.background.engine_process import EngineProcess
from talkcue_app.batch.options_dialog import BatchOptionsDialog
from talkcue_app.editor.dialogs.new_project import RecordingDialog
from talkcue_app.live.event_tab import EventTab
from talkcue_app.ui.widgets import choose

SAID = {name: said_in_talk(seed) for seed, name in enumerate(("one", "two"))}


@pytest.fixture
def gate():
    """The work waits while this is clear."""
    gate = threading.Event()
    gate.set()
    return gate


@pytest.fixture
def window(person, tmp_path, monkeypatch, gate):
    """The learning window with two projects listed. Its work runs on an engine that needs no model."""

    def work(process, priority, function, *arguments):
        return lambda job: gate.wait() and function(MishearingEngine(SAID), job, *arguments)

    monkeypatch.setattr(EngineProcess, "work", work)
    save_client(Client("Acme"))
    person.window.registry["file.learn"].trigger()
    window = person.window.other_windows.learning
    for seed, name in enumerate(SAID):
        write_sound(tmp_path / f"{name}.wav", np.random.default_rng(seed).uniform(-0.1, 0.1, 16000))
        window.add([write_project(tmp_path / f"{name}.talkcue", SAID[name], tmp_path / f"{name}.wav")])
    window.name.setText("Board meetings")
    yield window
    gate.set()


def recording_dialog(person):
    return RecordingDialog(
        person.window, Path("talk.mp4"), Source(1000, True, (Track(1, 1, ""),), ("en", "de"))
    )


def titles(box):
    return [box.itemText(at) for at in range(box.count())]


def test_learning_goes_on_behind_the_editor_and_its_result_is_offered_but_not_chosen(person, window, gate):
    gate.clear()
    window.name.returnPressed.emit()
    window.hide()
    assert window.status.isVisible() and not window.name.isEnabled()
    gate.set()
    window.worker.wait()
    assert "misheard words fell from 24 to 12" in person.warning and "inga → Inge" in window.details.text()
    dialog = recording_dialog(person)
    assert dialog.adaptation.path is None
    dialog.adaptation.setCurrentText("Board meetings")
    choose(dialog.language, "de")
    dialog.accept()
    assert "is for English, not German" in dialog.problem.text()
    choose(dialog.language, "en")
    dialog.accept()
    assert dialog.settings.adaptation.name == "Board meetings.safetensors"
    assert recording_dialog(person).adaptation.path is None


def test_a_clients_adaptation_is_offered_for_that_client_alone(person, window):
    save_client(Client("Zenith"))
    choose(window.client, "Acme")
    window.run_button.click()
    window.worker.wait()
    for dialog in (recording_dialog(person), BatchOptionsDialog(person.window, [], 1)):
        for client, expected in (("", "None"), ("Acme", "Board meetings"), ("Zenith", "None")):
            choose(dialog.client.box, client)
            assert dialog.adaptation.currentText() == expected
            assert ("Board meetings" in titles(dialog.adaptation)) == (client == "Acme")
        dialog.deleteLater()
    acme = load_client("Acme")
    document = Document.of(acme.applied_to(Settings()))
    assert document.settings.adaptation
    for other in (None, load_client("Zenith")):
        assert assign_client(document, other, acme).applied_to(document).settings.adaptation is None


def test_stopping_and_mistakes_leave_no_file(window, gate, home):
    gate.clear()
    window.run_button.click()
    window.run_button.click()
    assert "Stopped" in window.notices.toPlainText() and window.name.isEnabled()
    gate.set()
    for name, cause in (("../up", "none of these"), (" ", "Give the adaptation a name")):
        window.name.setText(name)
        window.run_button.click()
        assert cause in window.problem.text()
    window.name.setText("Short")
    window.projects.takeItem(0)
    window.run_button.click()
    window.worker.wait()
    assert "at least 250" in window.problem.text() and not list(home.rglob("*.safetensors"))


def test_an_open_project_takes_an_adaptation_as_one_step(person):
    write_adaptation(path_for_adaptation("Mine", ""))
    person.open(talk())
    person.run("Adaptation", lambda dialog: person.press("Down", "Return"))
    assert person.document.settings.adaptation.name == "Mine.safetensors"
    person.press("Ctrl+Z")
    assert person.document.settings.adaptation is None


def test_an_event_keeps_its_adaptation_and_follows_it_when_it_is_trained_again(qtbot):
    path, event = write_adaptation(path_for_adaptation("Mine", "")), SavedEvent("Congress")
    write_adaptation(path_for_adaptation("Other", ""), language="de")
    tab = EventTab(event)
    qtbot.addWidget(tab)
    for at in (1, 2):  # the second is refused
        tab.adaptation.setCurrentIndex(at)
        tab.adaptation.activated.emit(at)
    event.save()
    write_adaptation(path, terms=())
    settings = SavedEvent("Congress").setup.settings
    assert tab.adaptation.currentText() == "Mine"
    assert settings == with_adaptation(settings, path) != event.setup.settings
