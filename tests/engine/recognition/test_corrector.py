from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from corrected_talks import learnt_adaptation, recognised
from talkcue.document.model import Settings, text_of
from talkcue.doubts.priority import LEAST_PRIORITY, doubt
from talkcue.job import Job
from talkcue.recognition.corrector import Corrector
from talkcue.recognition.terms.expected import ExpectedTerm
from talkcue.text.normalise import letters_and_digits

ADAPTATION = learnt_adaptation()


def corrected(text, adaptation=ADAPTATION, **settings):
    return Corrector.of(Settings(**settings), adaptation).correct([recognised(text)], None, Job())[0]


def test_what_was_learnt_is_put_in_and_flagged_unless_it_has_the_same_letters():
    words = corrected("Healthcare and Inga's operating margins grow.")
    assert text_of(words) == "Health care and Inge's operating margins grow."
    flagged = [(word.text, word.alternatives[0].text) for word in words if doubt(word) > LEAST_PRIORITY]
    assert flagged == [("Inge's", "Inga's")]


def test_the_talks_own_glossary_goes_first():
    assert text_of(corrected("We thank Inga.", glossary=("Inga",))) == "We thank Inga."


def test_a_correction_holds_only_for_the_words_that_were_corrected():
    adaptation = replace(ADAPTATION, corrections=(ExpectedTerm("U.S.", 0.7, ("US",), 0.8),))
    assert text_of(corrected("Tell us of the US.", adaptation)) == "Tell us of the U.S."
    adaptation = replace(ADAPTATION, corrections=(ExpectedTerm("Health Care", 0.7, ("healthcare",), 0.8),))
    assert (
        text_of(corrected("Our healthcare is health care.", adaptation)) == "Our Health Care is health care."
    )


def test_a_bad_record_lowers_the_confidence_of_the_word_with_those_capitals():
    adaptation = replace(ADAPTATION, records={"grow": -2.0, "we": -2.0})
    assert [round(word.confidence, 2) for word in corrected("We grow.", adaptation)] == [0.97, 0.81]


TOKENS = ["the", "Inga", "Inga's", "Ingo,", "healthcare", "health", "grow."]


@given(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=8))
def test_no_sentence_is_reworded_without_a_flag(tokens):
    before = recognised(" ".join(tokens))
    [after] = Corrector((), ADAPTATION, "en").correct([before], None, Job())
    new = [word for word in after if word.id not in {each.id for each in before}]
    assert after and [word.start_ms for word in after] == sorted(word.start_ms for word in after)
    if letters_and_digits(text_of(after)) != letters_and_digits(text_of(before)):
        assert any(doubt(word) > LEAST_PRIORITY and word.alternatives for word in new)
