"""The interface in French. Other tests run in English, so each case here is a process of its own."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import update_translations as catalogues

from talkcue import i18n
from talkcue_app.interface_language import choose_language

pytestmark = pytest.mark.slow


def run(*arguments, **variables):
    unset = ("TALKCUE_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    env = {name: value for name, value in os.environ.items() if name not in unset}
    env |= {"PYTHONUTF8": "1", **variables}
    done = subprocess.run([sys.executable, *arguments], env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize(
    ("variables", "choice", "spoken"),
    [
        ({}, "", "en"),
        ({"LANG": "fr_CA.UTF-8"}, "", "fr"),
        ({"LANG": "fr_FR.UTF-8", "LC_ALL": "C"}, "", "en"),
        ({"LANGUAGE": "br:fr:en"}, "", "fr"),
        ({"LANG": "de_DE.UTF-8"}, "", "en"),
        ({"LANG": "fr_FR.UTF-8"}, "en", "en"),
        ({"LANG": "en_GB.UTF-8"}, "fr", "fr"),
        ({"LANG": "fr_FR.UTF-8"}, "../gone", "fr"),
        ({"TALKCUE_LANGUAGE": "en"}, "fr", "en"),
    ],
)
def test_the_language_follows_the_choice_and_else_the_system(variables, choice, spoken):
    choose_language(choice)
    assert run("-c", "from talkcue import i18n; print(i18n.language())", **variables) == spoken


def test_flags_and_numbers_are_shown_in_french():
    script = (
        "from talkcue.document.flags import Flag, FlagKind\n"
        "from talkcue.i18n import number\n"
        "flag = Flag.of(FlagKind.UNKNOWN_LETTERS, word='{cœur}')\n"
        "print(flag.message, number(1234.5, 1), sep='|')"
    )
    assert run("-c", script, TALKCUE_LANGUAGE="fr").replace("\xa0", " ").split("|") == [
        "Le modèle ne sait pas écrire « {cœur} ».",
        "1 234,5",
    ]


def test_every_commands_help_and_argparses_complaints_are_in_french():
    script = """
import contextlib, sys
from talkcue_app.cli.parser import COMMANDS, parse_arguments
helps = [*COMMANDS, "", "client set", "feedback comment", "memory find", "train lm", "train punctuation"]
mistakes = ["transcibe", "convert", "live --port x", "live --t", "shots a b", "convert a --replace b"]
for line in (*(f"{command} --help" for command in helps), *mistakes):
    with contextlib.suppress(SystemExit), contextlib.redirect_stderr(sys.stdout):
        parse_arguments(line.split())
"""
    printed = run("-c", script, TALKCUE_LANGUAGE="fr").replace("\xa0", " ")
    assert printed.count(" : erreur : ") == 6 and "il faut 2 valeurs" in printed
    assert "usage : talkcue [FICHIER]\n        talkcue COMMANDE" in printed
    english = r"\b(the|to|and|of|default|expected|invalid|required|error|positional|FILE|LANG|NAME)\b"
    assert re.findall(rf"(?<!-){english}", printed) == []


@pytest.mark.models
def test_the_interfaces_language_does_not_reach_the_translator(tmp_path):
    (tmp_path / "in.txt").write_text("The house is small.\n")
    arguments = ("translate", tmp_path / "in.txt", "--from", "anglais", "--to", "allemand")
    run("-m", "talkcue_app.cli", *arguments, "-o", tmp_path / "out.txt", TALKCUE_LANGUAGE="fr")
    assert "Haus ist klein" in (tmp_path / "out.txt").read_text("utf-8")


def test_the_french_windows_fit_their_text_and_keep_their_keys(tmp_path):
    choose_language("fr")
    apart = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "TALKCUE_CACHE": str(tmp_path)}
    search_path = os.pathsep.join(sys.path)  # which has the tests' shared helpers
    seen = json.loads(run(Path(__file__).with_name("french_window.py"), PYTHONPATH=search_path, **apart))
    assert {"&Fichier", "&Télécharger", "Annuler"} <= set(seen["texts"])
    assert "Cancel" not in {text.replace("&", "") for text in seen["texts"]}  # Qt's own
    assert seen["from_the_engine"].startswith("Impossible de lire absent.mp4")
    assert seen["keys"]["cue.delete"] == "Ctrl+Shift+Del"
    assert seen["cut_off"] == []
    french = {m.string for m in catalogues.read(i18n.CATALOGUES / "fr.po") if not m.pluralizable}
    assert [clash for clash in seen["clashes"] if len(french.intersection(clash)) > 1] == []
