"""Subtitle files coming in."""

import pytest

from editor_talk import talk, texts
from talkcue.frame_rate import FrameRate
from talkcue.subtitles.export import render

SRT = """1
00:00:01,000 --> 00:00:03,000
A <i>very</i> short talk.

2
00:00:04,000 --> 00:00:06,000
The end.
"""
GERMAN = "1\n00:00:01,000 --> 00:00:04,000\nDas Boot kommt heute wieder zu spät.\nWir warten im Haus.\n"


@pytest.mark.slow
def test_a_dropped_template_keeps_its_italics_and_is_locked_until_unlocked(person, tmp_path):
    (tmp_path / "client.en.srt").write_text(SRT, "utf-16")
    (tmp_path / "client.yi.srt").write_text(SRT.replace("The end.", "סוף."), "utf-8")
    person.in_dialogs(lambda: person.drop(tmp_path / "client.en.srt"), person.entering())
    person.press("Ctrl+Shift+M")
    assert "locked" in person.warning and len(texts(person.document)) == 2
    person.in_dialogs(lambda: person.drop(tmp_path / "client.yi.srt"), person.entering())

    def everything(dialog):
        for box in (*map(dialog.formats.get, ("srt", "vtt", "ass", "txt")), dialog.bilingual, dialog.bom):
            box.setChecked(True)
        dialog.languages["en"].setChecked(True)
        dialog.name.setText("done")
        person.press("Return")

    person.in_dialogs("Ctrl+E", everything)
    person.wait_for_engine()
    assert len(list(tmp_path.glob("done.*"))) == 12
    assert (tmp_path / "done.en.srt").read_text("utf-8").strip() == "\ufeff" + SRT.strip()
    assert "\u202bסוף.\u202c\nThe end." in (tmp_path / "done.yi+en.srt").read_text("utf-8")
    person.run("lock cue count")
    person.press("Ctrl+Shift+M")
    assert len(texts(person.document, "yi")) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["film.de.forced.srt", "film.srt", "film.en.srt"])
def test_a_file_opens_in_the_language_of_its_text(person, tmp_path, name):
    (tmp_path / name).write_text(GERMAN, "utf-8")
    person.in_dialogs(lambda: person.window.files.drop([tmp_path / name]), lambda _: person.press("Return"))
    assert person.document.settings.language == "de"
    assert person.session.name == "film"


def test_a_british_file_is_held_to_its_own_spelling(person, tmp_path):
    (tmp_path / "talk.en.srt").write_text(SRT.replace("The end", "The colour"), "utf-8")
    person.in_dialogs(lambda: person.drop(tmp_path / "talk.en.srt"), person.entering())
    assert person.document.settings.house_style.spelling == "british"


def test_a_file_in_time_codes_opens_timed_in_its_frames(person, tmp_path):
    path = tmp_path / "film.en.stl"
    path.write_bytes(render(talk(None), "en", "stl", frame_rate=FrameRate(25)))
    person.in_dialogs(lambda: person.window.files.drop([path]), lambda _: person.press("Return"))
    assert person.document.settings.frame_rate == FrameRate(25)
    assert person.bench.transport.time.text() == "00:00:01:00"
