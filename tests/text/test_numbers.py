import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkcue.text.numbers import rewritten


def written(text, language="en"):
    return " ".join(rewrite.text for rewrite in rewritten(text.split(), language))


@pytest.mark.parametrize(
    ("spoken", "wanted"),
    [
        ("the nineteen nineties", "the 1990s"),
        ("the Twenty sixth,", "the 26th,"),
        ("on October sixth", "on October 6th"),
        ("(nineteen eighty four)", "(1984)"),
        ("nineteen oh five", "1905"),
        ("twenty twenty-one", "2021"),
        ("in two thousand sixteen", "in 2016"),
        ("in two thousand", "in 2000"),
        ("two thousand people", "2,000 people"),
        ("a hundred and fifty thousand", "150,000"),
        ("three point one four", "3.14"),
        ("two point five million", "2.5 million"),
        ("two million three hundred thousand", "2,300,000"),
        ("five per cent.", "5%."),
        ("a hundred percent", "100%"),
        ("twenty dollars and fifty cents", "$20.50"),
        ("three billion euros", "€3 billion"),
        ("sixty pounds", "60 pounds"),
        ("at ten thirty", "at 10:30"),
        ("twenty, five", "20, five"),
        ("a u s company", "a US company"),
        ("the u s a", "the USA"),
        ("B B C.", "BBC."),
        ("a a i system", "a AI system"),
    ],
)
def test_spoken_forms(spoken, wanted):
    assert written(spoken) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "one of us",
        "wait a second",
        "a thirty second clip",
        "two thirds",
        "the nineties",
        "a few hundred",
        "a million",
        "twenty thirty people",
        "twelve and a half",
        "one two three",
        "plan b i think",
        "am i a fool",
        "20 percent",
    ],
)
def test_what_stays_in_words(text):
    assert written(text) == text


def test_other_languages():
    assert written("un ami de vingt et un ans", "fr") == "un ami de 21 ans"
    assert written("cinq pour cent, il y a cent ans", "fr") == "5\u00a0%, il y a cent ans"
    assert written("einundzwanzig Jahre", "de") == "21 Jahre"
    assert written("двадцать лет", "ru") == "двадцать лет"


WORDS = "a i b one nine nineteen twenty hundred thousand million and point oh dollars cents percent sixth x,"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=10))
def test_every_word_is_covered_once(words):
    rewrites = rewritten(words, "en")
    assert [at for start, end, _ in rewrites for at in range(start, end)] == list(range(len(words)))
