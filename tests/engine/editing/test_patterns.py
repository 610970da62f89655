import random

import pytest

from editor_talk import texts
from talkcue.editing.find_replace import Query, replace_matches
from talkcue.errors import TalkcueError
from timed_cues import cue, project


def replaced(text, pattern, replacement, **options):
    document = project(cue(0, 1000, text))
    matches = Query(pattern, is_regex=True, **options).matches(document.cues("en"))
    return texts(replace_matches(document, matches, replacement, keep_capital=False).applied_to(document))[0]


@pytest.mark.parametrize(
    ("text", "pattern", "replacement", "expected"),
    [
        ("Doe, Jane", r"(\w+), (\w+)", r"\2 $1", "Jane Doe"),
        ("Doe, Jane", r"(?P<last>\w+), ", "${last} ", "Doe Jane"),
        ("5 dollars", r"(\d) dollars", r"\$$1 or $9", "$5 or $9"),
        ("One.\nTwo.", "^", "- ", "- One.\n- Two."),
        ("One. Two.", r"\. ", r".\n", "One.\nTwo."),
        ("Été [music]", r" ?\[\p{L}+\]", "", "Été"),
        ("ab", "(x)?b", r"\1c", "ac"),
    ],
)
def test_replacing(text, pattern, replacement, expected):
    assert replaced(text, pattern, replacement) == expected


def test_case_and_whole_words_hold_for_an_expression():
    assert replaced("Cat cat cats", "cat|dog", "x", match_case=True, whole_words=True) == "Cat x cats"


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        ("(a", "", "not valid: missing"),
        ("(" * 3000 + ")" * 3000, "", "not valid"),
        ("a", r"\3", "replacement is not valid"),
        ("a", "\\", "replacement is not valid"),
        ("(a|aa)+$", "", "takes too long"),
        ("((a{1000}){1000}){1000}", "", "repeats too much"),
        ("(" * 40 + "a" + ")+" * 40, "", "repeats too much"),
        ("a", "x" * 100, "longer than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_expression_is_refused_with_its_cause(pattern, replacement, cause):
    with pytest.raises(TalkcueError, match=cause):
        replaced("a" * 80 + "!", pattern, replacement)


def test_random_expressions_either_work_or_are_refused():
    rng = random.Random(0)
    parts = [*"()[]{}|?*+^$.\\ab1,<>=!P-", "(?", r"\g", r"\K", r"\p", "{2}"]
    outcomes = set()
    for _ in range(1500):
        pattern, replacement = ("".join(rng.choices(parts, k=rng.randint(1, 6))) for _ in range(2))
        try:
            outcomes.add(type(replaced("ab ba", pattern, replacement)))
        except TalkcueError:
            outcomes.add(TalkcueError)
    assert outcomes == {str, TalkcueError}
