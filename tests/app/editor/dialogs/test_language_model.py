"""The window's offer of a language model, and what its lists say of each pair of languages."""

import pytest
from PySide6.QtWidgets import QComboBox, QLabel

from chat_servers import Scripted
from editor_talk import talk
from mock_hub import hub  # noqa: F401
from talkcue import languages
from talkcue.language_tags import same_language
from talkcue.models.catalogue import language_models, translators_for
from talkcue.models.hub.refusals import note_refusal
from talkcue.models.language_models import (
    choose_language_model,
    chosen_language_model,
    costs_of,
    running_costs_of,
)
from talkcue.models.translation_routes import NoModel, route
from talkcue.translate.backends.server.config import Server, save_server
from talkcue_app.editor.dialogs.new_project import SubtitlesDialog
from talkcue_app.fields.project import add_targets

EURO, QWEN = language_models()


def shown_text(dialog):
    return " ".join(label.text() for label in dialog.findChildren(QLabel) if not label.isHidden())


def has_model(source, target):
    try:
        return all(translators_for(*pair) for pair in route(source, target))
    except NoModel:
        return False


@pytest.mark.slow
def test_every_pair_that_is_offered_has_a_model_or_says_that_it_starts_empty(qtbot):
    for source in languages.codes():
        qtbot.addWidget(box := QComboBox())
        add_targets(box, source, recorded=False)
        assert box.count() >= len(languages.codes()) - 1
        for at in range(box.count()):
            if not same_language(source, target := box.itemData(at)):
                assert has_model(source, target) != ("starts empty" in box.itemText(at)), (source, target)


def test_the_offer_states_the_costs_and_downloads_nothing(hub, person):  # noqa: F811
    person.open(talk(None))

    def choose(dialog):
        assert costs_of(EURO) in shown_text(dialog) and costs_of(QWEN) in shown_text(dialog)
        assert dialog.choices[None].isChecked()
        dialog.choices[QWEN].setChecked(True)
        dialog.talk_title.setText("Water bears")
        dialog.accept()

    assert not person.background.has_translator("th")
    person.run("Translation: Language model", choose)
    assert chosen_language_model() == QWEN and person.document.settings.title == "Water bears"
    assert person.background.has_translator("th") and not hub.requests


def test_adding_japanese_states_the_costs_first(hub, person):  # noqa: F811
    person.open(talk(None))

    def look(dialog):
        box = dialog.findChild(QComboBox)
        box.setCurrentIndex(box.findData("ja"))
        assert "EuroLLM (3.3 GB)" in shown_text(dialog) and running_costs_of(EURO) in shown_text(dialog)
        dialog.reject()

    person.run("Translation: Add a language", look)
    assert not hub.requests


def test_opening_subtitles_states_the_costs_of_the_chosen_model(hub, person, tmp_path):  # noqa: F811
    choose_language_model(QWEN)
    dialog = SubtitlesDialog(person.window, tmp_path / "talk.srt", None)
    dialog.target.setCurrentIndex(dialog.target.findData("fr"))
    assert "Qwen (8.1 GB)" in dialog.downloads.text and running_costs_of(QWEN) in dialog.downloads.text


def test_opening_subtitles_states_the_size_of_a_larger_fallback(hub, person, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.delenv("TALKCUE_T5", raising=False)

    def notice():
        dialog = SubtitlesDialog(person.window, tmp_path / "talk.srt", None)
        dialog.target.setCurrentIndex(dialog.target.findData("fr"))
        return dialog.downloads.text

    assert "(470 MB), once" in notice() and "up to 1.1 GB" in notice()
    for entry in translators_for("en", "fr")[:2]:
        note_refusal(entry.id, entry.revision)
    assert "That is 1.1 GB" in notice() and "up to" not in notice()  # t5-base, with t5-small
    assert not hub.requests


def test_with_a_server_nothing_starts_empty_or_is_downloaded(hub, person, tmp_path):  # noqa: F811
    with Scripted(str) as server:
        save_server(Server.from_address(server.address), on=True)
    dialog = SubtitlesDialog(person.window, tmp_path / "talk.srt", None)
    dialog.target.setCurrentIndex(dialog.target.findData("ja"))
    assert not dialog.downloads.text and dialog.target.itemText(dialog.target.findData("th")) == "Thai"
