import json

import pytest

from small_subtitles import STYLED_SRT
from talkcue import pipeline
from talkcue.document import storage
from talkcue.models.download import HubUnreachable
from talkcue_app.cli import main
from translated_talk import imported


@pytest.fixture(autouse=True)
def _subtitles(tmp_path):
    (tmp_path / "a.srt").write_text(STYLED_SRT, "utf-8")


def test_check_lists_breaches_by_profile(talkcue, capsys):
    assert main(["check", "a.srt"]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "a.srt: cue 2 at 00:00:03,000: The cue lasts 0.5 s; the least is 1 s.",
        "a.srt: 1 of 4 cues break the ted rules.",
    ]
    assert "3 of 4" in talkcue("check a.srt --profile netflix", status=1)


def write_srt(path, cues):
    """Write cues that are given as their first second, their last, and their text."""
    blocks = (
        f"{number}\n00:00:{start:02},000 --> 00:00:{end:02},000\n{text}\n"
        for number, (start, end, text) in enumerate(cues, 1)
    )
    path.write_text("\n".join(blocks), "utf-8")


@pytest.fixture
def translation(tmp_path, monkeypatch):
    """A German file that joins two of its source's cues, lacks another, and has five other faults."""

    def refuse(entry, job):
        raise HubUnreachable("The hub cannot be reached.")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pipeline, "fetch_model", refuse)
    source = [
        "In 1990",
        "we came to Kalla.",
        "We saw the river,",
        "and we swam in it.",
        'I said "no".',
        "It was cold.",
    ]
    write_srt(tmp_path / "talk.en.srt", [(3 * at, 3 * at + 3, text) for at, text in enumerate(source)])
    cues = [
        (0, 6, "1909 kamen wir nach Kalla."),
        (6, 9, "Wir sahen  den Fluss,"),
        (12, 15, 'Ich sagte "nein.'),
    ]
    write_srt(tmp_path / "talk.de.srt", [*cues, (15, 18, "Es war nicht kaltt.")])


def test_a_translation_is_checked_against_its_source(translation, capsys):
    assert main(["check", "talk.de.srt", "--source", "talk.en.srt", "--json"]) == 1
    findings = json.loads(capsys.readouterr().out)
    assert findings[0] == {
        "cue": 1,
        "check": "content",
        "kind": "number",
        "message": "Check the numbers: the source has 1990, and the translation 1909.",
    }
    assert [(each["cue"], each["check"], each["kind"]) for each in findings[1:]] == [
        (2, "typography", "spacing"),
        (3, "content", "missing"),
        (3, "typography", "unpaired"),
        (4, "content", "negation"),
        (4, "spelling", "unknown-word"),
    ]


def test_without_an_option_only_the_house_rules_count(talkcue, translation, tmp_path):
    write_srt(tmp_path / "b.en.srt", [(1, 4, 'I said "no , twice.')])
    assert talkcue("check b.en.srt") == "b.en.srt: 0 of 1 cues break the ted rules.\n"
    assert len(talkcue("check b.en.srt --proofread", status=1).splitlines()) == 3
    storage.save(imported(["It was 1990."], ["Es war 1909."]), tmp_path / "b.talkcue")
    assert "1909" not in talkcue("check b.talkcue")
    assert "1909" in talkcue("check b.talkcue --proofread", status=1)


def test_a_sound_translation_does_not_pass_if_the_encoder_could_not_be_had(translation, tmp_path, capsys):
    write_srt(tmp_path / "b.en.srt", [(1, 4, "It was cold.")])
    write_srt(tmp_path / "b.de.srt", [(1, 4, "Es war kalt.")])
    gap = "b.de.srt: German is not checked for unrelated text until"
    assert main(["check", "b.de.srt", "--source", "b.en.srt"]) == 1
    assert gap in capsys.readouterr().out
    assert main(["check", "b.de.srt", "--source", "b.en.srt", "--json"]) == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out) == [] and gap in printed.err and "cannot be reached" in printed.err


def test_the_checks_that_a_language_does_not_have_are_named(talkcue, tmp_path):
    write_srt(tmp_path / "b.en.srt", [(1, 4, "It was cold.")])
    write_srt(tmp_path / "b.sw.srt", [(1, 4, "Kulikuwa na baridi.")])
    assert talkcue("check b.sw.srt --source b.en.srt").splitlines()[1:3] == [
        "b.sw.srt: Swahili cannot be checked against English for unrelated text.",
        "b.sw.srt: Swahili cannot be checked against English for negations.",
    ]


def test_a_glossary_is_checked(talkcue, translation, tmp_path):
    (tmp_path / "terms.csv").write_text("en,de\ncold,eisig\n", "utf-8")
    printed = talkcue("check talk.de.srt --source talk.en.srt --glossary terms.csv", status=1)
    assert "talk.de.srt: cue 4 at 00:00:15,000: The glossary translates “cold” as “eisig”." in printed


def test_cues_are_counted_in_the_files_order_and_spelling_alone_is_no_failure(talkcue, tmp_path):
    write_srt(tmp_path / "b.en.srt", [(5, 8, "The bote floats."), (1, 4, "Look at that.")])
    assert [(each["cue"], each["check"]) for each in json.loads(talkcue("check b.en.srt --json"))] == [
        (1, "spelling")
    ]
    assert "“bote” is not in the dictionary." in talkcue("check b.en.srt --spell")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("a.srt --json", "one file at a time"),
        ("--source talk.de.srt", "both in German"),
        ("--source no.srt", "no.srt"),
    ],
)
def test_what_cannot_be_checked_is_refused_with_its_cause(talkcue, translation, options, cause):
    assert cause in talkcue(f"check talk.de.srt {options}", status=1)
