import pytest

from small_subtitles import STYLED_SRT
from subtitled_videos import three_track_video
from talkcue.subtitles.reading import read_subtitle_file

T5 = "--to French --translator google-t5/t5-small --threads 1"


@pytest.fixture(autouse=True)
def _subtitles(tmp_path):
    (tmp_path / "a.srt").write_text(STYLED_SRT, "utf-8")


@pytest.mark.models
def test_translate_keeps_cues_and_their_styles(talkcue, tmp_path):
    talkcue(f"translate a.srt {T5} -o b.srt")
    source, result = (read_subtitle_file(tmp_path / name).entries for name in ("a.srt", "b.srt"))
    assert [(e.start_ms, e.end_ms, e.place) for e in result] == [
        (e.start_ms, e.end_ms, e.place) for e in source
    ]
    assert f"{result[0].text} {result[1].text}".endswith("maison rouge.")
    assert [entry.runs[0].style.italic for entry in result] == [True, True, False, False]
    assert result[2].text.startswith("- ")
    assert result[2].text.endswith("\u00a0?\n- Oui.")
    assert result[3].text == "(Rires)"


def test_translate_goes_by_the_language_of_the_text(talkcue, tmp_path):
    cue = "1\n00:00:01,000 --> 00:00:04,000\nDas Boot kommt heute wieder zu spät.\nWir warten im Haus.\n"
    (tmp_path / "film.srt").write_text(cue, "utf-8")
    assert "already in German" in talkcue("translate film.srt --to de -o b.srt", status=1)


@pytest.mark.models
def test_translate_writes_a_line_for_each_line_of_text(talkcue, tmp_path):
    (tmp_path / "a.txt").write_text("Good morning. Thanks.\n\n42\nYes.\n")
    talkcue(f"translate a.txt {T5} -o b.txt")
    assert (tmp_path / "b.txt").read_text("utf-8") == "Bonjour. Merci.\n\n42\nOui.\n"


@pytest.mark.slow
def test_a_videos_track_is_translated_and_kept_if_the_format_refuses_it(talkcue, tmp_path):
    three_track_video(tmp_path)
    (tmp_path / "memory.csv").write_text("fr,pl\nUn cœur.,Serce śpi.\n", "utf-8")
    command = "translate film.mkv --track 3 --to pl --no-machine-translation --memory memory.csv -o"
    talkcue(f"{command} b.stl")
    assert read_subtitle_file(tmp_path / "b.stl").plain_text == "Serce śpi.\n"
    assert "The translation is in b.srt" in talkcue(f"{command} b.scc", status=1)
    assert read_subtitle_file(tmp_path / "b.srt").plain_text == "Serce śpi.\n"
