import os
import subprocess
import sys

import pytest

from talkcue.document import storage
from talkcue.document.burn_style import BurnStyle
from talkcue.document.markup import Style
from talkcue.document.model import Cue, Document, Settings, Word
from video_exports import FRENCH, make_video, mux, pictures_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("qapp")]
SUBRIP = "1\n00:00:00,500 --> 00:00:01,500\n{}\n"


@pytest.fixture(autouse=True)
def video(tmp_path):
    (tmp_path / "talk.fr.srt").write_text(SUBRIP.format("Bonjour"), "utf-8")
    return make_video(tmp_path / "talk.mp4", "-an", rate=2)


def dark_rows(path):
    """The rows that a band covers, a second into the video."""
    return (pictures_of(path)[10][:, 2, 0] < 64).nonzero()[0]


def test_a_file_is_burnt_in_with_no_screen(tmp_path):
    command = (
        "burn talk.fr.srt --video talk.mp4 -o out.mp4 --box band --margin 20% --size 11,5 --colour yellow"
    )
    screenless = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    subprocess.run(
        [sys.executable, "-m", "talkcue_app.cli", *command.split()], cwd=tmp_path, env=screenless, check=True
    )
    assert dark_rows(tmp_path / "out.mp4")[-1] == pytest.approx(0.8 * 180, abs=2)
    picture = pictures_of(tmp_path / "out.mp4")[10]
    assert (picture[..., 0] - picture[..., 2]).max() > 120


def test_a_project_brings_its_video_and_style_and_options_change_that(talkcue, tmp_path, video):
    settings = Settings("en", ("fr",), str(video), burn_style=BurnStyle(box="band", position="top"))
    storage.save(Document.of(settings, FRENCH), tmp_path / "talk.talkcue")
    talkcue("burn talk.talkcue --language fr --margin 10 -o out.mp4")
    assert dark_rows(tmp_path / "out.mp4")[0] == pytest.approx(18, abs=2)
    assert "no subtitles to put in" in talkcue("burn talk.talkcue -o en.mp4", status=1)
    assert "no subtitles in German" in talkcue("burn talk.talkcue --language de -o de.mp4", status=1)


def test_speakers_are_marked_as_in_the_preview_and_labels_can_be_left_out(talkcue, tmp_path, video):
    def line(start_ms, *voices):
        words = (Word("Yes.", style=Style(voice=voice)) for voice in voices)
        return Cue("en", start_ms, start_ms + 500, tuple(words))

    cues = [line(0, "Ann", "Ann"), line(1000, "Ann", "Bob"), Cue("en", 1900, 2900, (Word("(Applause)"),))]
    storage.save(Document.of(Settings("en", media=str(video)), cues), tmp_path / "a.talkcue")
    talkcue("burn a.talkcue --size 10 --no-labels -o out.mp4")
    monologue, dialogue = ((picture < 64).sum() for picture in pictures_of(tmp_path / "out.mp4")[[2, 12]])
    assert dialogue > 1.1 * monologue  # for the dashes
    assert pictures_of(tmp_path / "out.mp4")[24].min() > 100


def test_a_videos_own_track_is_burnt_into_it(talkcue, tmp_path, video):
    mux(video, tmp_path / "tracks.mkv")
    talkcue("burn tracks.mkv --track 1 --box band -o out.mkv")
    assert dark_rows(tmp_path / "out.mkv")[-1] == pytest.approx(0.95 * 180, abs=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "name one with --video"),
        ("--video talk.mp4 --size 48", "from 2 to 12"),
        ("--video talk.mp4 --margin nan", "from 0 to 45"),
        ("--video talk.mp4 --colour sunny", "not a colour"),
        ("--video talk.mp4 --font Nonesuch", "“Nonesuch” is not installed"),
    ],
)
def test_bad_options_are_named_and_leave_no_file(talkcue, tmp_path, options, cause):
    assert cause in talkcue(f"burn talk.fr.srt -o out.mp4 {options}", status=1)
    assert not (tmp_path / "out.mp4").exists()


def test_a_character_that_no_font_has_is_named_with_its_cue(talkcue, tmp_path):
    (tmp_path / "talk.fr.srt").write_text(
        SUBRIP.format("Oui\u202f! \u200f\u2060\u00ad\ufe0f\U0010fff0"), "utf-8"
    )
    said = talkcue("burn talk.fr.srt --video talk.mp4 -o out.mp4", status=1)
    assert "U+10FFF0" in said and "0:00.50" in said
