import json
from pathlib import Path

import pytest

from memory_files import srt
from talkcue.clients.store import client_names, load_client
from talkcue.document import storage
from talkcue.document.house_style import HouseStyle
from talkcue.document.model import Document, Settings
from talkcue.document.terms import Rendering
from talkcue.memory.store import Pair, origin_of, users_memory
from talkcue.memory.tmx import write_tmx
from talkcue.subtitles.reading import read_cues
from talkcue_app.cli import main
from talkcue_app.cli.commands import translate
from workbooks import write_workbook

TEMPLATE = srt(
    (1, 3, "I must use\nmy own words."),
    (4, 6, "You have to see it"),
    (7, 9, "with your imagination."),
    (10, 12, "I must use my own hands."),
    (13, 15, "♪ ♪"),
    (16, 18, "Thank you."),
    (19, 21, "Thank you."),
)
PAIRS = [Pair("I must use my own words.", "Ich brauche Worte."), Pair("with your imagination.", "im Geiste.")]


def talkcue(line):
    return main(line.split())


@pytest.fixture(autouse=True)
def acme(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("talk.en.srt").write_text(TEMPLATE, "utf-8")
    write_tmx(Path("acme.tmx"), {("en", "de"): PAIRS})
    write_workbook(Path("terms.xlsx"), {"Terms": [["English", "German"], ["words", "Worte"]]})
    options = "--profile netflix --address formal --glossary terms.xlsx --memory acme.tmx"
    assert talkcue(f"client set Acme --to de {options} --no-machine-translation") == 0
    capsys.readouterr()


def test_a_change_keeps_what_it_does_not_name(capsys):
    assert talkcue("client set acme --address either") == 0
    assert capsys.readouterr().out.splitlines() == [
        "Acme",
        "  English into German",
        "  Rules: netflix",
        "  No machine translation",
        "  Glossary: 1 term, 1 with German",
        "  Memory: 2 pairs",
    ]


def test_a_glossary_is_added_to_or_replaced():
    Path("more.txt").write_text("hands = Hände")
    assert talkcue("client set Acme --glossary more.txt") == 0
    assert load_client("Acme").glossary == ("words", "hands")
    assert talkcue("client set Acme --glossary more.txt --replace-glossary") == 0
    assert load_client("Acme").renderings == (Rendering("hands", "Hände", "de"),)


def test_a_bad_file_makes_no_client():
    assert talkcue("client set Other --memory acme.tmx --memory absent.tmx") == 1
    assert client_names() == ["Acme"]
    assert not users_memory("Other").pair_counts()


def test_a_memory_is_deleted_only_by_force():
    assert [talkcue("client remove Acme"), talkcue("client remove Acme --force")] == [1, 0]
    assert not (client_names() or users_memory("Acme").pair_counts())


def test_a_misspelt_client_is_refused_with_the_names_that_exist(capsys):
    assert talkcue("translate talk.en.srt --to de --client Akme -o out.srt") == 1
    assert "choose from Acme" in capsys.readouterr().err


@pytest.mark.parametrize("options", ["--client Acme", "--no-machine-translation --memory acme.tmx"])
def test_without_machine_translation_only_the_memory_is_filled_in(options, monkeypatch, capsys):
    monkeypatch.delattr(translate, "open_translator")
    assert talkcue(f"translate talk.en.srt --to de {options} -o out.srt") == 0
    assert Path("out.srt").read_text("utf-8").count("-->") == 7
    written = [(cue.start_ms, cue.text) for cue in read_cues(Path("out.srt"), "de") if cue.text]
    assert written == [(1000, "Ich brauche Worte."), (7000, "im Geiste.")]
    assert "German has no machine translation" in capsys.readouterr().err


def test_a_text_file_keeps_its_lines_without_machine_translation():
    Path("notes.txt").write_text("Hello.\nI must use my own words.\n")
    assert talkcue("translate notes.txt --from en --to de --client Acme -o out.txt") == 0
    assert Path("out.txt").read_text() == "\nIch brauche Worte.\n"


def test_no_command_finds_one_clients_sentences_for_another(capsys):
    assert talkcue("client set Other") == 0
    for whose in ("--client Other", "--own-memory"):
        assert (
            talkcue(f"translate talk.en.srt --to de {whose} --no-machine-translation --force -o o.srt") == 0
        )
        assert "Worte" not in Path("o.srt").read_text("utf-8")
    assert talkcue("translate talk.en.srt --to de --client Acme --own-memory -o out.srt") == 1
    sentence = PAIRS[0].source
    assert [main(["memory", "find", sentence, "--client", name]) for name in ("Acme", "Other", "")] == [
        0,
        1,
        1,
    ]
    assert main(["memory", "--client", "Acme", "find", sentence]) == 0


def test_counts_divide_the_words_by_what_the_memory_has(capsys):
    assert talkcue("count talk.en.srt --client Acme --json") == 0
    [counts] = json.loads(capsys.readouterr().out)
    english = {"cues": 7, "words": 24, "characters": 111, "characters_without_spaces": 92}
    assert counts["languages"] == {"en": english}
    assert counts["matches"] == {"de": {"exact": 9, "repeated": 2, "close": 6, "new": 7}}
    assert talkcue("count talk.en.srt --client Acme") == 0
    assert [line.split()[2] for line in capsys.readouterr().out.splitlines() if "Exact" in line] == ["9"]


def test_what_was_confirmed_in_a_project_is_no_match_for_that_project(capsys):
    cues = read_cues(Path("talk.en.srt"), "en")
    for name in ("it's.talkcue", "next.talkcue"):
        storage.save(Document.of(Settings("en", ("de",), client="Acme"), cues), Path(name))
    users_memory("Acme").add("en", "de", [Pair("Thank you.", "Danke.")], origin_of(Path("it's.talkcue")))
    assert talkcue("count it's.talkcue next.talkcue --json") == 0
    assert [each["matches"]["de"]["exact"] for each in json.loads(capsys.readouterr().out)] == [9, 13]


def test_a_clients_house_style_is_kept_and_reaches_its_projects(capsys):
    assert talkcue("client set Acme --spelling british --percent word") == 0
    assert talkcue("client set Acme --percent either --numbers digits") == 0
    assert "House style: British spelling, small numbers in digits\n" in capsys.readouterr().out
    assert load_client("Acme").applied_to(Settings()).house_style == HouseStyle("british", "digits")


def test_check_reports_a_translation_that_is_off_its_template(capsys):
    Path("two.srt").write_text(srt((1, 3, "Yes."), (4, 6, "No.")))
    Path("same.de.srt").write_text(srt((1, 3, "Ja."), (4, 6, "Nein.")))
    Path("off.de.srt").write_text(srt((1, 3, "Ja.")))
    assert talkcue("check same.de.srt two.srt --template two.srt") == 0
    assert capsys.readouterr().out.count("The cues match the template.") == 2
    assert talkcue("check off.de.srt --template two.srt") == 1
    assert (
        "they number 1, against 2. 1 of the template's has none with its times: cue 2."
        in capsys.readouterr().out
    )
