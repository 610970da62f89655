import random

import pytest

from talkcue.document.markup import Style
from talkcue.document.model import Cue, Document, Settings, Word
from talkcue.subtitles.export import render, render_subtitle_file
from talkcue.subtitles.formats.model import SubtitleEntry, SubtitleFile, TextRun
from talkcue.subtitles.reading import read_subtitle_file
from talkcue.subtitles.without_labels import file_without_labels


def file_of(*texts):
    entries = (SubtitleEntry(3000 * at, 3000 * at + 2000, (TextRun(text),)) for at, text in enumerate(texts))
    return SubtitleFile("srt", tuple(entries))


def speech_in(*texts, language="en"):
    return [entry.text for entry in file_without_labels(file_of(*texts), language)[0].entries]


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("Thank you. (Applause)", "Thank you."),
        ("Thank you (Applause).", "Thank you."),
        ("(Laughter) and then we left.", "and then we left."),
        ("[door creaks]\nWho is there?", "Who is there?"),
        ("but — (Laughter) — we try.", "but — we try."),
        ("- (Laughs)\n- Stop it.", "Stop it."),
        ("-[man] Hello.\n-[woman] Hi.", "-Hello.\n-Hi."),
        ("JOHN: Ready?\nMARY (on radio): Yes.", "- Ready?\n- Yes."),
        ("- JOHN: Ready?\n- Yes.", "- Ready?\n- Yes."),
        ('(Music: "Toccata")\nReady?', "Ready?"),
        ("JOHN:\nReady?", "Ready?"),
        ("(Video) Narrator: It began.", "It began."),
    ],
)
def test_labels_go_and_the_speech_stays(text, speech):
    assert speech_in(text) == [speech]


@pytest.mark.parametrize(
    "text",
    [
        "It is augmented reality (AR).",
        "and the\n[horizontal] axis is time.",
        "[They've] sequenced it.",
        "They are voiceless, [unclear], alone.",
        '["No entry"]',
        "(I never said that.)",
        "[Translator's note: a pun on his name]",
        "(N.d.T. : jeu de mots)",
        "Remember: It works.",
        "Star Wars: A New Hope",
        "DNA: the code of life.",
        "WARNING: Keep out.",
        "We met at 10:30.",
        "♪ Happy birthday to you ♪",
    ],
)
def test_brackets_and_colons_within_speech_stay(text):
    assert speech_in(text) == [text]


def test_a_cue_that_holds_only_a_label_is_left_out():
    assert speech_in("(Dog barking)", "Yes.", "♪ ♪", "(Applause.)", "(Music) (Cheers)") == ["Yes."]


def test_brackets_that_a_file_does_not_use_for_its_sounds_hold_something_else():
    assert speech_in("(Applause)", "[Results may vary]", "(Drums)") == ["[Results may vary]"]


def test_a_name_in_ordinary_case_goes_if_it_comes_again_in_full_or_as_initials():
    texts = "Ann Lee: Why?", "Bo Chen: Because.", "AL: I see.", "Bo Chen: Good."
    assert speech_in(*texts) == ["Why?", "Because.", "I see.", "Good."]


def test_other_languages_have_their_own_labels_and_colons():
    assert speech_in("谢谢大家。（掌声）", language="zh") == ["谢谢大家。"]
    assert speech_in("PAUL : Oui (Rires) bien sûr.", language="fr") == ["Oui bien sûr."]


def test_text_with_labels_between_its_sentences_gives_the_sentences_back():
    rng = random.Random(18)
    sentences = "Yes.", "We use it (a lot) here.", "Is it [really] 3:15?", "Note this: it works!"
    for _trial in range(200):
        said = rng.choices(sentences, k=rng.randint(1, 3))
        labelled = [rng.choice(["", "(Laughter) ", "(Loud bang) "]) + each for each in said]
        text = rng.choice(["", "ANN: "]) + " ".join(labelled) + rng.choice(["", " (Applause)", "\n(Music)"])
        assert speech_in(text) == [" ".join(said)], text


def test_styles_and_the_markup_of_other_cues_are_kept(tmp_path):
    kept = "00:00:03,000 --> 00:00:04,000\nUn<b>believ</b>able."
    (tmp_path / "a.srt").write_text(f"1\n00:00:01,000 --> 00:00:02,000\n(Sighs) <i>No.</i>\n\n2\n{kept}\n")
    subtitles, omissions = file_without_labels(read_subtitle_file(tmp_path / "a.srt"), "en")
    written = render_subtitle_file(subtitles, "srt")
    assert "\n<i>No.</i>\n" in written and kept in written
    assert omissions.describe() == "Left out: (Sighs)"


@pytest.mark.parametrize("format", ["srt", "vtt", "ass", "ttml", "json"])
def test_no_format_names_a_speaker_and_a_dialogue_keeps_its_dashes(format):
    words = Word("Why?", 2, style=Style(voice="Ann")), Word("Because.", 4, "\n", style=Style(voice="Bob"))
    cues = Cue("en", 0, 2000, words), Cue("en", 2000, 4000, (Word("(Applause)", 6),))
    document, notices = Document.of(Settings(), cues), []
    written = render(document, "en", format, labels=False, on_notice=notices.append)
    assert "- Why?" in written and "- Because." in written
    assert not any(text in written for text in ("Ann", "Bob", "Applause"))
    assert notices[0] == "Left out: (Applause), Ann, Bob"
    assert "(Applause)" in render(document, "en", format)


@pytest.mark.parametrize("text", ["♪ (Music) ♪", "[♪♪♪]", "【掌声】"])
def test_a_cue_with_nothing_but_notes_and_a_label_goes(text):
    assert speech_in(text, "♪ La la ♪") == ["♪ La la ♪"]


def test_a_label_that_has_a_cue_of_its_own_is_known_within_a_sentence():
    within = "aber -- (Gekicher) -- wir tun es."
    assert speech_in(within, language="de") == [within]
    assert speech_in(within, "(Gekicher)", language="de") == ["aber -- wir tun es."]
