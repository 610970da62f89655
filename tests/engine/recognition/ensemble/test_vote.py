from dataclasses import replace

import pytest

from heard_words import heard
from talkcue.recognition.ensemble.vote import SystemOutput, consensus
from talkcue.recognition.hypothesis import AlternativeHypothesis


def system(text, alternatives=()):
    """Return a system's output. "_" is silence, and `alternatives` are (place, text, probability)."""
    words = heard(text.replace("_", "none"))
    for at, other, probability in alternatives:
        words[at] = replace(
            words[at],
            alternatives=(AlternativeHypothesis((words[at].spelling,), tuple(other.split()), probability),),
        )
    return SystemOutput([word for word in words if word.spelling != "none"])


def agreed(*systems):
    return consensus(systems, (0, 10**6), "en")


def text_of(words):
    return " ".join(word.text + word.mark for word in words)


def test_two_systems_outvote_the_first_which_stays_as_an_alternative():
    words = agreed(
        system("We sell a bottle, too."), system("We sell a boat too."), system("we sell a boat too.")
    )
    assert text_of(words) == "We sell a boat too."
    assert words[3].alternatives == (AlternativeHypothesis(("boat",), ("bottle",), pytest.approx(1 / 3)),)
    assert 1 - words[3].confidence > 3 * (1 - words[1].confidence)


def test_words_are_inserted_and_deleted_at_their_times():
    words = agreed(system("So _ _ it is so"), system("So we think it is _"), system("so we think it is _"))
    assert [(w.spelling, w.start_ms) for w in words] == [
        (w.spelling, w.start_ms) for w in heard("so we think it is")
    ]


def test_an_alternative_that_all_rank_second_can_win():
    first, second = system("a cat sat", [(1, "cap", 0.45)]), system("a cad sat", [(1, "cap", 0.45)])
    assert text_of(agreed(first, second)) == "a cap sat"


def test_of_two_systems_the_surer_wins_and_the_first_keeps_a_tie():
    first = system("Buy 20 Skoda cars", [(3, "carts", 0.4)])
    assert text_of(agreed(first, system("By 20 Skoda carts"))) == "Buy 20 Skoda carts"


def test_one_doubtful_word_does_not_let_a_dropped_phrase_win():
    first = system("So we all went home early then", [(3, "want", 0.3), (4, "hum", 0.45)])
    dropped = system("So _ _ _ _ _ then")
    assert text_of(agreed(first, first, dropped)) == "So we all went home early then"


def test_a_system_has_no_say_where_it_did_not_decode():
    silent = SystemOutput([], spans=[(5000, 9000)])
    first = system("All of this stays.")
    assert agreed(first, silent, silent) == first.words


def test_a_glossarys_choice_is_not_voted_away_and_keeps_its_doubt():
    biased = system("a botel", [(1, "bottle", 0.9)])
    words = agreed(biased, biased)
    assert text_of(words) == "a botel"
    assert words[1].alternatives[0].probability == pytest.approx(0.9)


def preferring(word):
    """Return a language model that finds a text far likelier if it has the word."""

    def score(piece):
        return -2.0 if piece.strip() == word else -14.0

    return lambda texts: [list(map(score, text)) for text in texts]


@pytest.mark.parametrize(
    ("other", "probability", "expected"),
    [
        ("saved", 0.3, "saved"),
        ("saved", 0.05, "state"),  # clearly heard
        ("saved", 0.9, "state"),  # chosen by a glossary
        ("", 0.3, "state"),
        ("8", 0.3, "state"),
    ],
)
def test_a_language_model_decides_only_close_choices_between_words(other, probability, expected):
    first = system("We have state a lot.", [(2, other, probability)])
    words = consensus([first], (0, 10**6), "en", preferring(other))
    assert text_of(words) == f"We have {expected} a lot."
    if expected == other:
        assert words[2].confidence < 0.5 and words[2].alternatives[0].words == ("state",)


@pytest.mark.parametrize("place", [3, 99, 100, 140])
def test_a_word_that_reads_oddly_is_doubted_with_the_one_before_it(place):
    both = system(" ".join("whirl," if at == place else f"w{at}" for at in range(150)))

    def language_model(texts):
        return [[-15.0 if piece == " whirl" else -2.0 for piece in text] for text in texts]

    words = consensus([both, both], (0, 10**6), "en", language_model)
    assert [at for at, word in enumerate(words) if word.confidence < words[0].confidence] == [
        place - 1,
        place,
    ]


def test_fillers_stay_for_a_verbatim_transcript():
    assert text_of(agreed(system("Well um yes"), system("Well _ yes"), system("well _ yes"))) == "Well um yes"
