"""Every command is wired to its code and explained, and asking for help loads next to nothing."""

import importlib.util
import subprocess
import sys
from argparse import ArgumentParser

import pytest

from talkcue_app.cli import main
from talkcue_app.cli.parser import COMMANDS, parse_arguments

SHORTEST_LINES = [
    "transcribe a.mp4",
    "live",
    "translate a.srt --to fr -o b.srt",
    "memory",
    "client",
    "count a.srt",
    "align a.mp4 a.txt",
    "punctuate a.srt -o b.srt",
    "convert a.srt -o b.vtt",
    "burn a.srt -o b.mp4",
    "check a.srt",
    "shots a.mp4",
    "compare a.srt b.srt",
    "feedback comments a.srt",
    "score a.txt b.txt",
    "combine a.ctm b.ctm",
    "train punctuation",
    "train lm a.txt",
    "models",
    "doctor",
]
HEAVY = {"av", "ctranslate2", "lxml", "numba", "numpy", "onnxruntime", "PySide6", "pysubs2", "torch"}


def modules_loaded_by(*command_lines, folder=None):
    """Run the commands in a new process, and return the names of the modules that it then holds."""
    script = f"""
import contextlib, io, sys
from talkcue_app.cli import main
for line in {command_lines}:
    with contextlib.redirect_stdout(io.StringIO()):
        try:
            status = main(line.split())
        except SystemExit as exit:
            status = exit.code
    assert status == 0, line
print(*sys.modules)
"""
    return set(subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True).split())


def test_every_command_has_a_module_that_runs_it():
    parsed = [parse_arguments(line.split()) for line in SHORTEST_LINES]
    assert {args.command for args in parsed} == set(COMMANDS)
    assert all(importlib.util.find_spec(f"talkcue_app.cli.commands.{args.module}") for args in parsed)


def test_a_file_may_have_the_name_of_another_command():
    assert parse_arguments(["check", "live"]).command == "check"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_argument_has_help(command, monkeypatch):
    without_help = []
    add_argument = ArgumentParser.add_argument

    def checked(parser, *names, **options):
        if not options.get("help"):
            without_help.append(names)
        return add_argument(parser, *names, **options)

    monkeypatch.setattr(ArgumentParser, "add_argument", checked)
    with pytest.raises(SystemExit) as exit:
        main([command, "--help"])
    assert exit.value.code == 0 and without_help == []


def test_a_mistyped_command_gets_the_usage_and_a_missing_file_is_named(capsys, tmp_path):
    with pytest.raises(SystemExit):
        main(["transcibe"])
    assert "invalid choice" in capsys.readouterr().err
    assert main([str(tmp_path / "talk.mp4")]) == 1
    assert "no such file" in capsys.readouterr().err


@pytest.mark.slow
def test_the_list_of_commands_loads_no_part_of_the_document():
    assert not modules_loaded_by("--help") & {*HEAVY, "msgspec", "talkcue.document", "talkcue.subtitles"}


@pytest.mark.slow
def test_no_commands_help_loads_its_code():
    loaded = modules_loaded_by(*(f"{command} --help" for command in COMMANDS))
    assert not loaded & {*HEAVY, "talkcue_app.cli.commands"}


@pytest.mark.slow
def test_converting_and_checking_load_nothing_heavy(tmp_path):
    (tmp_path / "a.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nHello.\n")
    assert not modules_loaded_by("convert a.srt -o b.vtt", "check a.srt", folder=tmp_path) & HEAVY


@pytest.mark.slow
def test_reporting_on_a_file_whose_name_has_a_language_does_not_load_the_identifier(tmp_path):
    (tmp_path / "a.en.srt").write_text(
        "1\n00:00:01,000 --> 00:00:09,000\nWe built a boat for the river,\nand it has twelve rooms.\n"
    )
    commands = ("compare a.en.srt a.en.srt", "feedback report a.en.srt -o a.html", "count a.en.srt")
    assert "py3langid" not in modules_loaded_by(*commands, folder=tmp_path)
