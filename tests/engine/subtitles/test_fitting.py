"""What a strict format changes is named with its cues, and so is what it cannot hold."""

import pytest

from other_readers import ITALIC, STYLED, entry, subtitles_of
from small_subtitles import times_and_texts
from talkcue.document.model import Cue, Document, Settings
from talkcue.frame_rate import FrameRate
from talkcue.subtitles.export import render, render_subtitle_file
from talkcue.subtitles.fitting import fit
from talkcue.subtitles.formats.fit_report import Unwritable
from talkcue.subtitles.formats.model import TOP
from talkcue.subtitles.without_labels import file_without_labels
from talkcue.text.words import words_from


def fitted(format, *entries):
    subtitles, report = fit(subtitles_of(*entries, language="en", frame_rate=FrameRate(25)), format)
    return subtitles, report.notices() + list(map(str, report.obstacles))


def test_plainer_forms_are_named_with_their_cues():
    texts = ["„Ja“ – so…", "Gut…", "Nun…", "Cafe\u0301", "Ende…"]
    subtitles, notices = fitted(
        "stl", *(entry(1000 * at, 1000 * at + 960, each) for at, each in enumerate(texts))
    )
    assert [each.text for each in subtitles.entries] == [
        '"Ja" - so...',
        "Gut...",
        "Nun...",
        "Café",
        "Ende...",
    ]
    assert notices[-1] == "EBU STL: … (U+2026) is written as ... (cues 1–3, 5)."


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("— Да, «так» — нет.\n— Но—", '- Да, "так" - нет.\n- Но--'),
        ("צה\u05f4ל ג\u05f3ון\u05beכן", "צה\"ל ג'ון-כן"),
        ("نعم \u0665\u0660\u066a", "نعم 50%"),
        ("A\tB\u202f?", "A B\u00a0?"),
    ],
)
def test_each_scripts_own_marks_get_the_forms_of_its_table(text, written):
    assert fitted("stl", entry(0, 1000, text))[0].entries[0].text == written


@pytest.mark.parametrize("character", "€²łя東😀")
def test_a_character_that_would_read_otherwise_is_refused(character):
    _subtitles, [cause] = fitted("scc", entry(3000, 4000, f"10{character}"))
    assert cause.startswith(f"Cue 1, at 00:00:03,000: SCC lacks the character {character} (U+")


def test_a_projects_cues_have_the_numbers_of_its_table():
    cues = Cue("en", 0, 1000), Cue("en", 3000, 4000, words_from("5 €", "en"))
    with pytest.raises(Unwritable, match="Cue 2,"):
        render(Document.of(Settings("en"), cues), "en", "scc")


def test_cues_keep_their_numbers_when_labels_are_left_out():
    entries = entry(0, 1000, "(Applause)"), entry(3000, 4000, "5 €")
    cues = [Cue("en", each.start_ms, each.end_ms, words_from(each.text, "en")) for each in entries]
    with pytest.raises(Unwritable, match="Cue 2,"):
        render(Document.of(Settings("en"), cues), "en", "scc", labels=False)
    with pytest.raises(Unwritable, match="Cue 2,"):
        render_subtitle_file(file_without_labels(subtitles_of(*entries), "en")[0], "scc")


def test_every_refused_cue_is_named_however_many_there_are():
    entries = [entry(1000 * at, 1000 * at + 500, "東") for at in range(60)]
    with pytest.raises(Unwritable, match=r"(?s)Cue 50, .*Other such cues: 51–60\.$"):
        render_subtitle_file(subtitles_of(*entries), "stl")


def test_long_lines_are_broken_again_and_speakers_stay_apart():
    dialogue = entry(3000, 6000, "- Did you ever hear of ", ("such a thing", ITALIC), " before?\n- No.")
    subtitles, notices = fitted("scc", dialogue)
    *question, answer = subtitles.entries[0].text.split("\n")
    assert (" ".join(question), len(question), answer) == (dialogue.text.split("\n")[0], 2, "- No.")
    assert notices == ["SCC: lines of more than 32 characters are broken again (cue 1)."]


@pytest.mark.parametrize("text", ["seven words " * 12, "1\n2\n3\n4\n5"])
def test_text_that_cannot_fit_is_refused(text):
    assert "does not fit in the 4 lines of 32 characters" in fitted("scc", entry(9000, 15_000, text))[1][-1]


def test_a_word_longer_than_a_line_is_broken_at_its_hyphen_or_else_named():
    subtitles, _notices = fitted("scc", entry(3000, 6000, "Für\nTransgender-Schönheitswettbewerbe."))
    assert subtitles.entries[0].text == "Für\nTransgender-\nSchönheitswettbewerbe."
    assert f"“{'a' * 33}” is longer than the 32" in fitted("scc", entry(3000, 6000, "So " + "a" * 33))[1][-1]


def test_italics_that_start_inside_a_word_are_named():
    entries = entry(0, 1000, "l'", ("Odyssée", ITALIC)), entry(1000, 2000, "“", ("Oui", ITALIC), "”, dit-il.")
    _subtitles, notices = fitted("stl", *entries)
    assert notices == ["EBU STL: a word in several styles takes that of its first letter (cue 1)."]


def test_cues_that_overlap_are_all_shown():
    entries = entry(0, 2080, "One"), entry(2000, 6000, "Two"), entry(3000, 4000, "SIGN", place=TOP)
    subtitles, notices = fitted("stl", *entries)
    assert times_and_texts(subtitles) == [
        (0, 2000, "One"), (2000, 3000, "Two"), (3000, 4000, "SIGN\nTwo"), (4000, 6000, "Two"),
    ]  # fmt: skip
    assert [notice.rpartition(" (")[2] for notice in notices] == ["cue 1).", "cues 2–3)."]


def test_a_cue_shorter_than_a_frame_is_shown_and_one_past_midnight_is_refused():
    subtitles, notices = fitted("stl", entry(1000, 1005, "A"), entry(86_400_000, 86_401_000, "B"))
    assert times_and_texts(subtitles) == [(1000, 1040, "A")]
    assert notices == ["Cue 2, at 24:00:00,000: Time codes end at 24 hours."]


def test_a_rate_outside_the_standard_is_written_and_named():
    subtitles, report = fit(subtitles_of(*STYLED, frame_rate=FrameRate(24)), "stl")
    assert subtitles.frame_rate == FrameRate(24) and "24 is no rate of the standard" in report.notices()[0]


@pytest.mark.parametrize(
    ("rate", "counted"), [(None, "25"), (FrameRate(50), "25"), (FrameRate(60000, 1001), "29.97 DF")]
)
def test_a_rate_that_the_format_lacks_is_named(rate, counted):
    subtitles, report = fit(subtitles_of(*STYLED, frame_rate=rate), "stl")
    assert str(subtitles.frame_rate) == counted and f"counted at {counted}" in report.notices()[0]
