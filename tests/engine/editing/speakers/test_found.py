"""Putting the speakers that were found into a project."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conversations import INTERVIEW, recognised, turns, with_speakers
from editor_talk import texts, times, word_in, worker_patch
from random_edits import assert_valid
from talkcue.document.patch import Patch
from talkcue.document.speakers import FoundSpeaker, has_found_speaker
from talkcue.editing.history import History
from talkcue.editing.speakers.found import put_found_speakers
from talkcue.editing.speakers.manual import give_to_speaker, rename_speakers
from talkcue.editing.words import mark_reviewed, retype
from talkcue.subtitles.dialogue import as_measured
from talkcue.subtitles.rules import Rules
from talkcue.text.normalise import strip_punctuation

TURNS = [
    "Speaker 1: Welcome to the last session of our long day.",
    "Speaker 1: Are you ready?",
    "Speaker 2: Yes.",
    "Speaker 2: I have waited a whole year for the…",
    "Speaker 1: We all have, believe me.",
    "Speaker 2: That is kind of you to say so this evening.",
]


def put(document, found, *, may_recut=True):
    return put_found_speakers(document, found, may_recut=may_recut).applied_to(document)


@pytest.mark.parametrize("may_recut", [True, False])
def test_a_sentence_ends_where_the_speaker_changes(may_recut):
    assert turns(put(*recognised(), may_recut=may_recut)) == TURNS


def test_one_voice_changes_nothing():
    document, found = recognised()
    assert not put_found_speakers(document, dict.fromkeys(found, FoundSpeaker(0, 1.0)), may_recut=True)


def test_a_word_that_a_person_checked_keeps_its_spelling_and_its_cue():
    document, found = recognised()
    document = mark_reviewed(document, document.cues("en")).applied_to(document)
    after = put(document, found)
    assert " ".join(texts(after)).split() == " ".join(texts(document)).split()
    assert {start for start, _end in times(document)} <= {start for start, _end in times(after)}


def test_a_template_keeps_its_times():
    document, found = recognised(template=True)
    assert times(put(document, found)) == times(document)


def test_translations_get_their_sentences_speakers_or_are_made_again():
    document, found = recognised(targets=("fr",))
    document = put(worker_patch(document).applied_to(document), found)
    document = worker_patch(document).applied_to(document)
    assert [turn.upper() for turn in turns(document, "fr")] == [turn.upper() for turn in TURNS]


def test_finding_again_keeps_names_and_what_a_person_chose():
    document, found = recognised()
    document = put(document, found)
    document = rename_speakers(document, {"Speaker 1": "Ada"}).applied_to(document)
    document = give_to_speaker(document, "en", [word_in(document, "Yes.")], "Bo").applied_to(document)
    renumbered = {key: FoundSpeaker(1 - each.number, 0.9) for key, each in found.items()}
    assert turns(put(document, renumbered)) == turns(document)


def edited(document, edit, *arguments):
    return edit(document, *arguments).applied_to(document)


def test_merged_speakers_stay_merged():
    document, found = recognised()
    document = edited(put(document, found), rename_speakers, {"Speaker 1": "Ada", "Speaker 2": "Ada"})
    assert all(turn.startswith("Ada: ") for turn in turns(put(document, found)))


def test_words_that_a_person_gave_to_nobody_stay_so():
    document, found = recognised()
    document = put(document, found)
    document = edited(document, give_to_speaker, "en", [word_in(document, "Yes.")], "")
    assert turns(put(document, found))[2] == ": Yes."


@pytest.mark.parametrize(("name", "expected"), [("Ada", "Ada: Yes."), ("Speaker 2", ": Yes.")])
def test_the_only_voice_keeps_a_name_that_a_person_gave(name, expected):
    document, found = recognised()
    document = edited(put(document, found), rename_speakers, {"Speaker 2": name})
    assert turns(put(document, dict.fromkeys(found, FoundSpeaker(0, 1.0))))[2] == expected


def test_a_chosen_speaker_survives_the_joining_of_two_sentences():
    document, found = recognised()
    history = History(put(document, found))
    history.edit("", lambda d: give_to_speaker(d, "en", [word_in(d, "Yes.")], "Speaker 2"))
    [cue] = [cue for cue in history.document.cues("en") if "Yes." in cue.text]
    history.edit("", lambda d: retype(d, cue, cue.text.replace("Yes.", "Yes,")))
    found[word_in(document, "Yes.").id] = FoundSpeaker(0, 0.99)
    assert turns(put(history.document, found))[2] == "Speaker 2: Yes, I have waited a whole year for the…"


def test_correcting_a_word_says_nothing_about_its_speaker():
    document = with_speakers()
    [cue] = [cue for cue in document.cues("en") if "Yes." in cue.text]
    document = edited(document, retype, cue, cue.text.replace("Yes.", "Yeah."))
    assert has_found_speaker(word_in(document, "Yeah."))


def test_a_translation_keeps_the_speakers_that_a_person_gave_it_until_they_give_it_another():
    document, found = recognised(targets=("fr",))
    document = edited(put(document, found), worker_patch)
    document = edited(document, give_to_speaker, "fr", document.cues("fr")[0].words[-1:], "Bo")
    document = put(document, {key: each._replace(confidence=0.95) for key, each in found.items()})
    assert turns(document, "fr")[0].startswith("Speaker 1+Bo")
    first = next(iter(document.sentences("fr").values()))
    assert turns(edited(document, give_to_speaker, "fr", first.words, "Cy"), "fr")[0].startswith("Cy: ")


def test_a_search_for_new_words_changes_no_others():
    document, found = recognised([*INTERVIEW, "2 May I put in a word here?"])
    *_earlier, last = document.source_sentences.values()
    new = {word.id for word in last.words}
    document = put(document, {key: each for key, each in found.items() if key not in new})
    found[word_in(document, "Yes.").id] = FoundSpeaker(0, 0.99)
    after = put_found_speakers(document, found, may_recut=True, only_new=True).applied_to(document)
    assert turns(after) == [*TURNS, "Speaker 3: May I put in a word here?"]
    assert after.cues("en")[:3] == document.cues("en")[:3]


def test_a_word_typed_during_the_search_goes_with_the_one_before():
    document, found = recognised()
    del found[word_in(document, "whole").id]
    assert turns(put(document, found)) == TURNS


def test_a_hidden_word_at_a_change_makes_no_sentence_of_its_own():
    document, found = recognised(["0 So that is the plan um 1 uh it will never work."])
    cues = [
        replace(cue, words=tuple(replace(word, hidden=word.text in ("um", "uh")) for word in cue.words))
        for cue in document.cues("en")
    ]
    document = put(Patch.of(document, cues).applied_to(document), found)
    assert turns(document) == ["Speaker 1: So that is the plan.", "Speaker 2: It will never work."]


def test_the_text_holds_no_dashes():
    assert not any("-" in text for text in texts(with_speakers()))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 12)), min_size=2, max_size=12), st.booleans())
def test_wherever_the_changes_fall_no_word_is_lost_and_each_speaker_has_a_line(runs, may_recut):
    document, found = recognised(targets=("fr",))
    document = worker_patch(document).applied_to(document)
    numbers = [number for number, length in runs for _word in range(length)] + [0] * len(found)
    after = put(
        document,
        {key: FoundSpeaker(n, 0.9) for key, n in zip(found, numbers, strict=False)},
        may_recut=may_recut,
    )

    def bare_words(document):
        return [strip_punctuation(word).lower() for word in " ".join(texts(document)).split()]

    assert_valid(after)
    assert bare_words(after) == bare_words(document)
    assert not any("+" in turn for turn in turns(after))
    for cue, following in zip(after.cues("en"), [*after.cues("en")[1:], None], strict=True):
        assert following is None or cue.end_ms <= following.start_ms
        if len({word.speaker for word in cue.words}) > 1:
            first, second = as_measured(cue, Rules()).text.split("\n")
            assert first.startswith("- ") and second.startswith("- ")
            assert max(len(first), len(second)) <= Rules().line_chars
