import pytest

from editor_talk import talk, texts, word_in
from talkcue.document.model import Alternative
from talkcue.editing import words
from typing_edits import retype


def test_untouched_words_keep_times_and_alternatives_and_a_new_one_takes_its_predecessors_time(history):
    before = history.document
    after = retype(history, "en", 1, "We built a floating hotel\nfor the river,")
    assert word_in(after, "river,") == word_in(before, "river,")
    assert word_in(after, "built") == word_in(before, "built")
    old = word_in(before, "bottle")
    assert (word_in(after, "floating").start_ms, word_in(after, "hotel").end_ms) == (old.start_ms, old.end_ms)
    assert word_in(after, "hotel").reviewed


def test_an_alternative_to_a_phrase_goes_when_the_phrase_changes(history):
    assert (
        word_in(retype(history, "en", 1, "We built one bottle\nfor the river,"), "built").alternatives == ()
    )


def test_punctuation_settles_no_doubt_and_reaches_the_alternatives(history):
    word = word_in(retype(history, "en", 1, "We built a bottle,\nfor the river,"), "bottle,")
    assert (word.confidence, word.reviewed, word.alternatives[0].text) == (0.4, False, "botel,")


def test_hidden_words_survive_typing_around_them(history):
    assert word_in(retype(history, "en", 2, "but they float."), "uh").hidden


def test_a_chosen_alternative_offers_the_old_word_back():
    document = talk()
    allot = word_in(document, "allot")
    document = words.choose_alternative(document, "en", allot, allot.alternatives[0]).applied_to(document)
    assert texts(document)[3] == "Bottle guests a lot of fish."
    first = document.cues("en")[3].words[2]
    assert first.alternatives == (Alternative("allot", 0.75, 2),)
    document = words.choose_alternative(document, "en", first, first.alternatives[0]).applied_to(document)
    assert texts(document)[3] == "Bottle guests allot of fish."


@pytest.mark.parametrize(
    ("word", "index", "expected"),
    [
        ("Bottle", 3, "Guests allot of fish."),
        ("Anna.", 4, "Thank you."),
        ("for", 1, "We built a bottle\nthe river,"),
    ],
)
def test_a_deleted_word_leaves_its_capital_full_stop_and_line_break(word, index, expected):
    document = talk()
    patch = words.choose_alternative(document, "en", word_in(document, word), Alternative("", 0.1))
    assert texts(patch.applied_to(document))[index] == expected
