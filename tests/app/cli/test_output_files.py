"""Every command tries its outputs before its work, and replaces none unless it is told to."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from talkcue.alignment.document import AlignmentResult
from talkcue.document.patch import Patch
from talkcue.memory.store import Pair, users_memory
from talkcue.pipeline import Engine
from talkcue_app.cli import main
from talkcue_app.cli.commands import combine, convert, memory, punctuate, score, train_lm, translate
from talkcue_app.cli.output_files import OutputFile
from talkcue_resources import sample_talk

SRT = "1\n00:00:01,000 --> 00:00:01,100\nA cue that is gone far too soon.\n"
OWN_WORK = "A person's own work."
WRITERS = [
    "translate absent.srt --to fr -o {}.srt",
    "convert absent.srt -o {}.srt",
    "punctuate absent.srt -o {}.srt",
    "score absent.txt absent.txt --lines {}.txt",
    "combine absent.ctm absent.ctm -o {}.ctm",
    "train lm absent.txt -o {}.arpa",
    "train punctuation absent.txt -o {}.safetensors",
    "memory export -o {}.tmx",
    "live --headless -o {}",
]


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.srt").write_text(SRT)
    Path("a.ctm").write_text("talk 1 0.0 0.5 hello\n")
    Path("a.txt").write_text("Good morning to all of you.\n")


@pytest.mark.parametrize("output", ["a.srt/within-a-file", "long" * 100], ids=["folder", "name"])
@pytest.mark.parametrize("command", WRITERS)
def test_an_output_that_cannot_be_written_is_refused_before_the_input_is_read(command, output, capsys):
    assert main(command.format(output).split()) == 1
    assert capsys.readouterr().err.startswith("Cannot write")


@pytest.mark.parametrize("command", [["transcribe", "--language", "en"], ["align", "a.srt"]])
def test_a_file_that_cannot_be_replaced_is_refused_before_recognition(command, capsys):
    Path("out", f"{sample_talk().stem}.en.srt").mkdir(parents=True)
    assert main([command[0], str(sample_talk()), *command[1:], "-o", "out", "--force"]) == 1
    (said,) = capsys.readouterr().err.splitlines()
    assert said.endswith("it is a folder or a device.")


def test_checking_an_output_leaves_nothing_behind():
    assert main(["convert", "absent.srt", "-o", "new/folder/a.vtt"]) == 1
    assert sorted(path.name for path in Path().iterdir()) == ["a.ctm", "a.srt", "a.txt"]


def save_during(monkeypatch, owner, step, path, result=None):
    """Have a person save the file during a step of the work. With a `result`, the step itself is left out."""
    work = getattr(owner, step)

    def save_and_work(*arguments, **options):
        Path(path).write_text(OWN_WORK)
        return result or work(*arguments, **options)

    monkeypatch.setattr(owner, step, save_and_work)


@pytest.mark.parametrize(
    ("command", "owner", "step", "result", "expected"),
    [
        ("convert a.srt -o out.fr.vtt", convert, "read_subtitle_file", None, "far too soon"),
        ("combine a.ctm a.ctm -o out.ctm", combine, "rover", None, "hello"),
        ("score a.txt a.txt --lines out.txt", score, "score_files", None, "Good morning"),
        ("memory export -o out.tmx", memory, "pairs_of", None, "Bonjour"),
        ("train lm a.txt -o out.arpa", train_lm, "estimate", None, "morning"),
        ("punctuate a.txt --model unused -o out.txt", punctuate, "punctuate_text_file", "Well.", "Well."),
        ("translate a.txt --from en --to fr -o out.txt", translate, "translate_lines", "Salut.", "Salut."),
    ],
)
def test_a_file_that_is_saved_during_the_work_stays_and_so_does_the_result(
    command, owner, step, result, expected, talkcue, monkeypatch
):
    name = command.split()[-1]
    new_name = name.replace("out", "out (new 1)")
    users_memory().add("en", "fr", [Pair("Hello", "Bonjour")], "old.tmx")
    monkeypatch.setattr(translate, "_prepare", lambda *arguments: (None, "a translator", None))
    save_during(monkeypatch, owner, step, name, result)
    assert f"The result goes to {new_name}." in talkcue(command, status=1)
    assert Path(name).read_text() == OWN_WORK and expected in Path(new_name).read_text()

    talkcue(command, "--force")
    assert expected in Path(name).read_text()


@pytest.mark.slow
def test_a_trained_punctuation_model_gives_way_too(talkcue, monkeypatch):
    from talkcue_app.cli.commands import train_punctuation  # loads torch

    monkeypatch.setattr(train_punctuation, "check_enough_sentences", lambda texts: None)
    monkeypatch.setattr(train_punctuation, "BertEncoder", lambda name, job: None)
    model = SimpleNamespace(to_bytes=lambda: b"weights")
    save_during(monkeypatch, train_punctuation, "train", "out.safetensors", model)
    talkcue("train punctuation a.txt --encoder unused -o out.safetensors", status=1)
    assert Path("out.safetensors").read_text() == OWN_WORK
    assert Path("out (new 1).safetensors").read_bytes() == b"weights"


def test_of_several_files_only_the_one_whose_name_was_taken_gives_way(talkcue, monkeypatch):
    save_during(monkeypatch, Engine, "align", "out/sample-talk.en.vtt", AlignmentResult(Patch(), (), (), ()))
    Path("out").mkdir()
    talkcue("align", sample_talk(), "a.srt", "--language", "en", "--format", "srt,vtt", "-o", "out", status=1)
    assert Path("out/sample-talk.en.vtt").read_text() == OWN_WORK
    for name in ("sample-talk (new 1).en.vtt", "sample-talk.en.srt"):
        assert "far too soon" in Path("out", name).read_text()


def test_a_file_that_is_saved_while_the_result_is_being_written_stays():
    def lines():
        yield "The result."
        Path("out.txt").write_text(OWN_WORK)

    Path("out (new 1).txt").write_text("An earlier result.")
    OutputFile(Path("out.txt"), force=False).write_lines(lines())
    assert {path.name: path.read_text() for path in Path().glob("*out*")} == {
        "out.txt": OWN_WORK,
        "out (new 1).txt": "An earlier result.",
        "out (new 2).txt": "The result.",
    }
