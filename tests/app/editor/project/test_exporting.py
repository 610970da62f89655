"""Exporting, and above all a client's own file."""

import os

import av
import pytest

from client_files import FILES, VTT
from editor_talk import talk
from media_files import ffmpeg, needs_ffmpeg
from talkcue.document import storage
from talkcue.document.autosave import Autosave, recoverable


@pytest.fixture
def opened(person, tmp_path):
    def opened(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        person.in_dialogs(lambda: person.window.files.open(tmp_path / name), person.entering())

    return opened


def export(person, *answers):
    person.in_dialogs("Ctrl+E", *answers)
    person.wait_for_engine()


@pytest.mark.slow
@needs_ffmpeg
def test_videos_are_exported_with_soft_and_burnt_in_subtitles(person, tmp_path):
    picture, tone = ("-f", "lavfi", "-i", "color=navy:s=320x180:r=5:d=4"), ("-f", "lavfi", "-i", "sine=d=4")
    ffmpeg(*picture, *tone, tmp_path / "v.mp4")
    person.open(talk("lo", media=str(tmp_path / "v.mp4")))
    person.until(person.playback.media.hasVideo)
    for kind in ("MKV with a subtitle track for each language", "MP4 with English burnt in"):
        person.in_dialogs(
            "Ctrl+E",
            lambda d, kind=kind: (
                d.video.setCurrentText(kind),
                d.formats["srt"].setChecked(False),
                d.accept(),
            ),
        )
        person.wait_for_engine()
    with av.open(tmp_path / "talk.subtitled.mkv") as soft, av.open(tmp_path / "talk.en.burnt.mp4") as burnt:
        assert len(soft.streams.subtitles) == 2
        brightest = [frame.to_ndarray(format="gray")[140:].max() for frame in burnt.decode(video=0)]
    assert brightest[2] < 60 and brightest[10] > 180


@pytest.mark.slow
@pytest.mark.parametrize("format", FILES)
def test_it_is_exported_whole_in_its_own_format_and_beside_the_original(person, opened, tmp_path, format):
    opened(f"client.en.{format}", FILES[format])
    export(person, person.entering())
    written = {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()}
    assert written == {f"client{mark}.en.{format}": FILES[format] for mark in ("", " (edited)")}


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_what_is_made_from_a_private_file_is_private(person, opened, tmp_path):
    opened("client.en.vtt", VTT)
    (tmp_path / "client.en.vtt").chmod(0o600)
    export(person, person.entering())
    person.in_dialogs("Ctrl+S", person.entering(tmp_path / "client.talkcue"))
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == 3 * [0o600]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_recovered_subtitles_that_were_never_saved_stay_private(person, opened, tmp_path):
    opened("client.en.vtt", VTT)
    crashed = Autosave()
    crashed.changed(person.document, None)
    crashed.close()
    person.window.workspace.show_welcome()
    person.window.projects.recover(recoverable()[0])
    person.in_dialogs("Ctrl+S", person.entering(tmp_path / "client.talkcue"))
    assert (tmp_path / "client.talkcue").stat().st_mode & 0o777 == 0o600
    assert person.session.most_private_source == tmp_path / "client.talkcue"


@pytest.mark.slow
def test_the_originals_are_spared_after_the_project_has_moved_with_them(person, opened, tmp_path):
    def as_yiddish(dialog):
        dialog.first_field.setCurrentIndex(dialog.first_field.findData("yi"))
        dialog.accept()

    opened("client.en.vtt", VTT)
    (tmp_path / "client.yi.vtt").write_text(VTT, "utf-8")
    person.in_dialogs(lambda: person.window.files.drop([tmp_path / "client.yi.vtt"]), as_yiddish)
    moved = tmp_path / "moved"
    storage.save(person.document, moved / "client.talkcue")
    for path in tmp_path.glob("*.vtt"):
        path.rename(moved / path.name)
    person.window.workspace.show_welcome()
    person.window.files.open(moved / "client.talkcue")
    person.window.registry["translation.lock"].trigger()
    person.type(" Sorry.")
    export(person, person.entering())
    assert [(moved / f"client.{code}.vtt").read_text("utf-8") for code in ("en", "yi")] == [VTT, VTT]
    assert (moved / "client (edited).en.vtt").read_text("utf-8") == VTT.replace("today.", "today. Sorry.")
    assert (moved / "client (edited).yi.vtt").read_text("utf-8") == VTT


@pytest.mark.slow
def test_writing_over_the_original_takes_a_tick_and_a_click(person, opened, tmp_path):
    def tick(dialog):
        assert dialog.replace_originals.isVisible() and not dialog.replace_originals.isChecked()
        dialog.replace_originals.setChecked(True)
        person.press("Return")

    opened("client.en.vtt", VTT)
    person.type(" Sorry.")
    export(person, tick, lambda question: (person.press("Return"), question.parent().reject()))
    assert (tmp_path / "client.en.vtt").read_text("utf-8") == VTT
    export(person, tick, person.confirming)
    assert "Sorry." in (tmp_path / "client.en.vtt").read_text("utf-8")


@pytest.mark.slow
def test_what_another_format_cannot_hold_is_named_first(person, opened):
    def look(dialog):
        assert not dialog.losses.isVisible()
        dialog.formats["srt"].setChecked(True)
        assert dialog.losses.isVisible() and dialog.losses.toPlainText().startswith(
            "Not kept in SRT: speakers, "
        )
        dialog.reject()

    opened("client.en.vtt", VTT)
    export(person, look)
