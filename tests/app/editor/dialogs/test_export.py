"""The export dialog."""

import threading
from unittest.mock import Mock

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from editor_talk import talk
from media_files import write_blank_video
from other_readers import read_with_ttconv
from talkcue.frame_rate import FrameRate
from talkcue.subtitles.formats import registry
from talkcue_app.editor.state import spelling
from toy_format import TOY
from translated_talk import imported
from video_exports import ffmpeg
from waiting import PATIENCE_S


@pytest.mark.slow
def test_the_list_before_export_leads_to_a_cue_and_files_are_not_replaced_unasked(person, tmp_path):
    def choose(dialog):
        dialog.checklist.setFocus()
        person.press("Home", "Down", "Down", "Return")

    person.open(talk("lo"))
    person.in_dialogs("Ctrl+E", choose)
    assert person.editor.text == "Nous avons bâti un hôtel"  # the second that nobody has read
    (tmp_path / "talk.en.srt").write_text("mine")
    person.in_dialogs("Ctrl+E", person.entering(), lambda box: (box.reject(), box.parent().reject()))
    assert [path.read_text() for path in tmp_path.glob("*.srt")] == ["mine"]


@pytest.mark.slow
def test_export_gives_no_all_clear_to_translations_that_nobody_has_read(person):
    def look(dialog):
        assert dialog.checklist.topLevelItem(0).text(0) == "Machine translations that nobody has read: 4"
        assert dialog.summary.text().startswith("Some cues may need you first.")
        person.press("Escape")

    person.open(talk())
    person.in_dialogs("Ctrl+E", look)


def test_the_dialog_opens_while_a_dictionary_loads_and_then_lists_its_misspellings(person, monkeypatch):
    may_load, threads = threading.Event(), set()

    def open_speller(language):
        threads.add(threading.current_thread())
        may_load.wait(PATIENCE_S)
        return Mock(notice="", find_misspellings=lambda text, *criteria: ((0, 1),))

    def look(dialog):
        assert "spelling check has not finished" in dialog.summary.text()
        may_load.set()
        person.until(lambda: dialog.checklist.findItems("in the dictionary", Qt.MatchFlag.MatchContains))
        assert "spelling" not in dialog.summary.text()
        dialog.reject()

    monkeypatch.setattr(spelling, "open_speller", open_speller)
    person.open(talk())
    person.in_dialogs("Ctrl+E", look)
    assert threading.main_thread() not in threads


@pytest.mark.slow
def test_a_format_that_is_added_to_the_registry_is_offered_and_written(person, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "FORMATS", (*registry.FORMATS, TOY))

    def tick_the_toy(dialog):
        assert dialog.formats["toy"].text() == "Toy"
        dialog.formats["toy"].setChecked(True)
        dialog.confirm.click()

    person.open(talk())
    person.in_dialogs("Ctrl+E", tick_the_toy)
    person.until((tmp_path / "talk.fr.toy").exists)
    signature, first_cue, *_others = (tmp_path / "talk.fr.toy").read_text("utf-8").splitlines()
    assert signature == "TOY" and first_cue.endswith("|Bonsoir.")


def test_a_complaint_goes_when_the_choices_change(person):
    def forget_the_format(dialog):
        dialog.formats["srt"].setChecked(False)
        dialog.confirm.click()
        assert dialog.problem.isVisible()
        dialog.formats["srt"].setChecked(True)
        assert not dialog.problem.isVisible()
        dialog.reject()

    person.open(talk())
    person.in_dialogs("Ctrl+E", forget_the_format)


@pytest.mark.slow
def test_a_cue_that_a_format_cannot_hold_stops_the_export_until_it_is_mended(person, tmp_path):
    def go_to_the_obstacle(dialog):
        assert not dialog.frame_rate.isVisible()
        dialog.formats["stl"].setChecked(True)
        dialog.confirm.click()
        assert dialog.problem.isVisible() and dialog.frame_rate.isVisible()
        assert "Cue 2: EBU STL lacks the character €" in dialog.checklist.topLevelItem(0).child(0).text(2)
        person.press("Home", "Down", "Return")

    def export_at_24(dialog):
        dialog.formats["stl"].setChecked(True)
        dialog.frame_rate.setCurrentText("24")
        dialog.start_timecode.setCurrentText("Video starts at 10:00:00:00")
        person.until(lambda: not dialog.is_forecasting)
        assert "… (U+2026) is written as ... (cue 1)" in dialog.losses.toPlainText()
        dialog.confirm.click()

    source = tmp_path / "a.en.srt"
    source.write_text(
        "00:00:01,000 --> 00:00:02,000\nWell…\n\n00:00:03,000 --> 00:00:04,000\nIt is 5 €\n", "utf-8"
    )
    person.in_dialogs(lambda: person.drop(source), person.entering())
    person.in_dialogs("Ctrl+E", go_to_the_obstacle)
    assert person.editor.text == "It is 5 €" and not list(tmp_path.glob("*.stl"))
    person.press("End", "Backspace", "Backspace")
    person.in_dialogs("Ctrl+E", export_at_24)
    person.until((tmp_path / "a.en.stl").exists)
    content = (tmp_path / "a.en.stl").read_bytes()
    assert (content[3:11], content[256:264]) == (b"STL24.01", b"10000000")
    assert [cue[:3] for cue in read_with_ttconv(content)] == [
        (36_001_000, 36_002_000, "Well..."),
        (36_003_000, 36_004_000, "It is 5"),
    ]


@pytest.mark.models
def test_export_gives_no_all_clear_before_the_translation_has_been_checked(person):
    def look(dialog):
        assert dialog.summary.text().startswith("The check of the translations has not finished.")
        person.wait_for_engine()
        assert dialog.checklist.topLevelItem(0).text(0) == "Translations that seem wrong: 1"
        assert dialog.summary.text().startswith("Some cues may need you first.")
        person.press("Escape")

    person.open(imported(["It was 1990."], ["Es war 1990."]))
    person.selection.go_to_cue(person.document.cues("de")[0])
    person.selection.type_text("Es war 1909.", 12, 12)
    person.in_dialogs("Ctrl+E", look)


@pytest.mark.slow
def test_a_sound_that_is_labelled_with_one_key_can_be_left_out_of_every_file(person, tmp_path):
    def untick_labels(dialog):
        dialog.labels.click()
        assert dialog.losses.toPlainText() == "Left out: (Applause), (Applaudissements)"
        dialog.confirm.click()

    person.open(talk(gap=True))
    person.press("F8", "1")
    person.in_dialogs("Ctrl+E", untick_labels)
    person.until((tmp_path / "talk.fr.srt").exists)
    written = "".join(path.read_text("utf-8") for path in tmp_path.glob("*.srt"))
    assert "Bonsoir." in written and "Good" in written and "Applau" not in written


@pytest.mark.slow
def test_a_strict_format_is_tried_in_the_background_and_starts_at_the_videos_time_code(person, tmp_path):
    def export_stl(dialog):
        dialog.formats["stl"].setChecked(True)
        assert dialog.summary.text() == "Trying the ticked formats…"
        dialog.confirm.click()

    plain, video = write_blank_video(tmp_path / "plain.mp4", 25, range(10)), tmp_path / "talk.mov"
    ffmpeg("-i", plain, "-c", "copy", "-timecode", "09:59:30:00", video)
    person.open(talk(None, media=str(video), frame_rate=FrameRate(25)))
    labels = person.window.statusBar().findChildren(QLabel)
    person.until(lambda: any("Video starts at 09:59:30:00" in label.text() for label in labels))
    person.in_dialogs("Ctrl+E", export_stl)
    person.until((tmp_path / "talk.en.stl").exists)
    assert (tmp_path / "talk.en.stl").read_bytes()[256:264] == b"09593000"


def test_export_says_that_shot_changes_are_unchecked_while_they_are_being_found(person, monkeypatch):
    def look(dialog):
        assert any("Shot changes are still" in each.text() for each in dialog.findChildren(QLabel))
        dialog.reject()

    person.open(talk(None, profile="netflix"))
    monkeypatch.setattr(person.project.shots, "status", lambda: None)  # it still waits for recognition
    monkeypatch.setattr(type(person.project.shots), "busy", True)
    monkeypatch.setattr(type(person.playback), "has_video", True)
    person.in_dialogs("Ctrl+E", look)


def test_scc_alone_is_offered_only_its_own_rates(person):
    def look(dialog):
        dialog.formats["scc"].setChecked(True)
        assert dialog.frame_rate.currentData() == FrameRate(30000, 1001, drop_frame=True)
        assert dialog.frame_rate.count() == 2
        dialog.formats["stl"].setChecked(True)
        assert dialog.frame_rate.currentData() == FrameRate(25)
        dialog.reject()

    person.open(talk(None))
    person.in_dialogs("Ctrl+E", look)
