"""A video's own subtitle tracks coming in."""

from functools import partial

import pytest

from editor_talk import texts
from subtitled_videos import FRENCH, picture_file, text_file, three_track_video, video_with_tracks

pytestmark = pytest.mark.slow


def open_its_subtitles(person, dialog):
    person.press("Alt+O")
    person.until(lambda: not dialog.isVisible())  # Qt first shows the button pressed


def test_one_track_starts_a_project_and_another_is_imported(person, tmp_path):
    film = three_track_video(tmp_path)

    def choose_french(dialog):
        assert dialog.first_field.currentText() == "Track 2, English"
        person.press("Down", "Return")

    person.in_dialogs(
        lambda: person.drop(film), partial(open_its_subtitles, person), choose_french, person.entering()
    )
    settings = person.document.settings
    assert (settings.language, settings.media_path, person.session.name) == ("fr", film, "film")
    assert texts(person.document, "fr") == ["Un cœur."]

    person.run("import subtitles", person.entering(film), person.entering(), person.entering())
    assert texts(person.document, "en") == ["A café {sic},\nnow."]
    person.press("Ctrl+Z")
    assert not person.document.cues("en")


def test_a_video_with_no_sound_goes_straight_to_its_only_track(person, tmp_path):
    film = video_with_tracks(tmp_path / "a.mkv", text_file(tmp_path / "x.fre.srt", FRENCH), options=["-an"])
    person.in_dialogs(lambda: person.drop(film), person.entering())
    assert texts(person.document, "fr") == ["Un cœur."]


def test_a_track_of_pictures_is_explained(person, tmp_path):
    film = video_with_tracks(tmp_path / "a.mkv", picture_file(tmp_path / "x.eng.sup"))
    person.in_dialogs(lambda: person.drop(film), partial(open_its_subtitles, person))
    person.until(lambda: "holds pictures" in person.warning)
    assert person.project is None
