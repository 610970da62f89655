import pytest

from talkcue.text.fluency import disfluent


def clean(text, language="en"):
    words = text.split()
    return " ".join(
        word for word, hidden in zip(words, disfluent(words, language), strict=True) if not hidden
    )


@pytest.mark.parametrize(
    ("spoken", "wanted"),
    [
        ("Um, I, I think uh so.", "I think so."),
        ("the the the end", "the end"),
        ("inside of the uh of the house", "inside of the house"),
        ("it will be it will be hard", "it will be hard"),
        ("It it's a transfo- transforming d difference", "it's a transforming difference"),
    ],
)
def test_what_is_left_out(spoken, wanted):
    assert clean(spoken) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "very, very good",
        "she had had enough",
        "I know that that is so",
        "if you like it, it is yours",
        "more and more and more",
        "step by step by step",
        "Thank you, thank you.",
        "So can I. I think so.",
        "log in in the morning",
        "and IT it is",
        "the ER, 5 mm away",
        "pre- and post-war",
        "no no no",
    ],
)
def test_what_is_meant_stays(text):
    assert clean(text) == text


def test_each_language_has_its_own():
    assert clean("er kommt äh um acht", "de") == "er kommt um acht"
    assert clean("euh nous nous levons et et partons", "fr") == "nous nous levons et partons"
