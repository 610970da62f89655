import errno
import json
from pathlib import Path

import pytest

from media_files import sample_speech, write_sound
from talkcue.document.storage import load
from talkcue_app.cli import main


@pytest.fixture
def talk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_sound(Path("talk.wav"), sample_speech()[:88000])


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.models
def test_subtitles_in_two_languages(talk, capsys):
    assert main(["transcribe", "talk.wav", "--to", "fr", "--format", "srt,json,talkcue"]) == 0
    assert files() == ["talk.en.srt", "talk.fr.srt", "talk.json", "talk.talkcue", "talk.wav"]
    assert "Good evening." in Path("talk.en.srt").read_text()
    assert "animal" in (french := Path("talk.fr.srt").read_text("utf-8")) and "monde" in french
    first = json.loads(Path("talk.json").read_text())["words"][0]
    assert (
        first["text"] == "Good" and first["start_ms"] < first["end_ms"] < 1000 and first["confidence"] > 0.8
    )
    assert load(Path("talk.talkcue")).languages == ("en", "fr")
    assert capsys.readouterr().out == ""


@pytest.mark.models
def test_nothing_that_was_said_stays_in_the_home(talk, home):
    assert main(["transcribe", "talk.wav"]) == 0
    assert "Good evening." in Path("talk.en.srt").read_text()
    kept = [path for path in home.rglob("*") if path.is_file() and path.stat().st_size]
    others = [path for path in kept if path.name != "talkcue.log" and "receipts" not in path.parts]
    assert {path.read_bytes().strip() for path in others} <= {b"en"}  # the language that was found
    assert not [path for path in kept if b"evening" in path.read_bytes()]


@pytest.mark.models
def test_an_existing_file_is_replaced_only_by_force(talk, capsys):
    Path("talk.en.srt").write_text("my edits")
    assert main(["transcribe", "talk.wav"]) == 1
    assert capsys.readouterr().err.endswith("…\ntalk.en.srt already exists: use --force to replace it.\n")
    assert Path("talk.en.srt").read_text() == "my edits"
    assert main(["transcribe", "talk.wav", "--force"]) == 0
    assert "Good evening." in Path("talk.en.srt").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--profile", "mine"], "mine"),
        (["--language", "zu"], "Zulu cannot be recognised"),
        (["--to", "klingon"], "klingon"),
        (["--format", "doc"], "not a format"),
        (["--glossary", "gone.txt"], "gone.txt"),
        (["--track", "2"], "no audio track 2"),
        (["-o", "talk.wav"], "Cannot write to talk.wav"),
    ],
)
def test_bad_input_gets_one_sentence_and_leaves_nothing(talk, capsys, arguments, cause):
    assert main(["transcribe", "talk.wav", *arguments]) == 1
    (sentence,) = (line for line in capsys.readouterr().err.splitlines() if not line.endswith("…"))
    assert cause in sentence and files() == ["talk.wav"]


@pytest.mark.models
def test_a_full_disk_leaves_nothing(talk, capsys, monkeypatch):
    def write_half(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert main(["transcribe", "talk.wav"]) == 1
    assert capsys.readouterr().err.endswith("Cannot write talk.en.srt: no space left on device.\n")
    assert files() == ["talk.wav"]


@pytest.mark.parametrize("count", ["0", "51", "two", "2.5"])
def test_a_number_of_speakers_that_cannot_be_is_refused(talk, capsys, count):
    assert main(["transcribe", "talk.wav", "--speakers", count]) == 1
    assert f"auto, off or a number from 1 to 50, not “{count}”" in capsys.readouterr().err
    assert files() == ["talk.wav"]
