from pathlib import Path

import pytest

from corrected_talks import MODEL, excerpt_of, misheard, recognised_talk, said_in_talk
from talkcue.document.model import text_of
from talkcue.job import Job
from talkcue.learning import report
from talkcue.learning.material import WrittenSentence
from talkcue.learning.passages import align
from talkcue.learning.records import learn_records
from talkcue.learning.terms import learn_corrections, learn_terms
from talkcue.learning.trial import Part, run_trial
from talkcue.recognition.adaptation.model import Adaptation
from talkcue.recognition.adaptation.storage import from_bytes, to_bytes

EMPTY = Adaptation(MODEL, "en")


def corrections(*pairs):
    heard, said = ([f"Then we spoke about {pair[side]} for a while." for pair in pairs] for side in (0, 1))
    learnt = learn_corrections(excerpt_of(said, heard).passages, "en")
    return [(term.sounds_like[0], term.text) for term in learnt]


def test_only_checked_sentences_that_match_the_speech_are_learnt_from():
    heard = [
        "Good morning to you all.",
        "Nobody wrote this part down at any time.",
        "And we thank Inga for twenty years.",
        "This one was never checked by anybody.",
        "The costs went up a great deal, sadly.",
    ]
    written = [
        WrittenSentence("Good morning to you all.", True),
        WrittenSentence("We thank Inge for twenty years.", True),
        WrittenSentence("This one was never checked by anybody.", False),
        WrittenSentence("Everything became dearer.", True),
    ]
    passages = align(written, recognised_talk(heard), "en").passages
    assert [text_of(passage.recognised).lower() for passage in passages] == [
        "good morning to you all.",
        "we thank inga for twenty years.",
    ]


def test_a_correction_is_learnt_once_it_is_a_habit():
    assert corrections(("Inga", "Inge")) == []
    assert corrections(("Inga", "Inge"), ("Inga", "Inge")) == [("inga", "Inge")]
    assert corrections(("Inga", "Inge"), ("Inga", "Inge"), ("Inga", "Inga")) == []
    assert corrections(*[("the US", "the U.S.")] * 2) == [("US", "U.S.")]


@pytest.mark.parametrize(
    "pair", [("their", "there"), ("15", "50"), ("a part", "apart"), ("purchases", "goods"), ("knot", "not")]
)
def test_a_change_that_depends_on_its_sentence_is_never_a_habit(pair):
    assert corrections(*[pair] * 5) == []


def test_terms_leave_out_slips_and_what_the_recogniser_can_spell():
    said = ["We met Okonkwo in Europe.", "Divestitures are a tapplication.", *["Ask Nakamura now."] * 3]
    heard = [text.replace("Okonkwo", "Oconco") for text in said]
    assert [term.text for term in learn_terms(said, excerpt_of(said, heard).passages, "en")] == ["Okonkwo"]


def test_a_word_that_is_often_wrong_gets_a_bad_record():
    records = learn_records(excerpt_of(said_in_talk(1)).passages)
    assert records["Inga"] < -2 and records["the"] > 0


@pytest.mark.parametrize("talks", [1, 2, 7])
def test_the_trial_keeps_what_mends_held_out_speech_and_counts_spellings_apart(talks):
    trial = run_trial(EMPTY, [excerpt_of(said_in_talk(seed)) for seed in range(talks)], (), Job())
    assert trial.mended[Part.CORRECTIONS] == 6 * talks and trial.adaptation.corrections
    assert f"misheard words fell from {12 * talks} to {6 * talks}" in report.gain(trial)
    assert f"{12 * talks} more words were joined or divided" in report.details(trial)[-2]


def test_a_habit_of_one_talk_that_would_spoil_another_is_left_out():
    said = [text for text in said_in_talk(1) if "Inge" in text]
    other = list(map(misheard, said)) * 2
    trial = run_trial(EMPTY, [excerpt_of(said), excerpt_of(other, other)], (), Job())
    assert trial.mended[Part.CORRECTIONS] < 0 and not trial.adaptation.corrections
    assert trial.errors_after <= trial.errors_before
    assert "no help, so left out" in report.details(trial)[0]


def test_a_recording_without_speech_has_no_passages():
    assert not align([WrittenSentence("Good morning.", True)], [], "en").passages


@pytest.mark.parametrize(
    ("language", "said", "heard", "expected"),
    [
        ("de", "Wir danken heute Frau Meier sehr.", "Wir danken heute Frau Mayer sehr.", "Meier"),
        ("pl", "Dziś bardzo dziękujemy panu Szmidt.", "Dziś bardzo dziękujemy panu Szmit.", "Szmidt"),
        ("zh", "我们今天感谢张先生。", "我 们 今 天 感 谢 章 先 生。", None),  # whose spelling tells no sound
    ],
)
def test_other_languages_are_learnt_and_stored(language, said, heard, expected):
    excerpt = align([WrittenSentence(said, True)] * 10, recognised_talk([heard] * 10), language)
    trial = run_trial(Adaptation(MODEL, language), [excerpt], (), Job())
    assert (trial.errors_before, trial.errors_after) == (10, 0 if expected else 10)
    stored = from_bytes(to_bytes(trial.adaptation), Path())
    assert [term.text for term in stored.corrections] == ([expected] if expected else [])
