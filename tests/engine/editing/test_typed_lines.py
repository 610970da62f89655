import random

import pytest

from talkcue.document.model import Cue, Document, Settings
from talkcue.editing.typed_lines import TypedText, after_key
from talkcue.subtitles.rules import line_length, rules_for
from talkcue.text.words import words_from

BACKSPACE = "\b"
LONG = "We built a floating hotel for the river, and the guests like it."


def typing(keys, shown="|", language="en", *, by_hand=False, **cue_fields):
    """Type into a field that shows this text, with its caret at the bar. Return the same for afterwards."""
    field = TypedText(shown.replace("|", ""), shown.index("|"), by_hand)
    cue = Cue(language, 0, 4000, words_from(field.text, language), **cue_fields)
    document, rules = Document.of(Settings(language), [cue]), rules_for("ted", language)
    for key in keys:
        before, after = field.text[: field.caret], field.text[field.caret :]
        before = before[:-1] if key == BACKSPACE else before + key
        typed = TypedText(before + after, len(before), field.broken_by_hand)
        field = after_key(document, cue, field.text, typed, rules)
    return field.text[: field.caret] + "|" + field.text[field.caret :]


def test_a_line_that_grows_too_long_is_broken_and_joined_again():
    broken = typing(LONG)
    assert broken.replace("\n", " ") == LONG + "|"
    assert [len(line) <= 42 for line in broken.split("\n")] == [True, True]
    assert typing(LONG + 24 * BACKSPACE) == "We built a floating hotel for the river,|"


def test_good_lines_stay_where_they_are():
    assert typing(" now", "Go home|\nand sleep.") == "Go home now|\nand sleep."


def test_the_break_of_a_cue_that_is_being_written_follows_its_whole_text():
    typed = typing("Dies ist ein sehr langer Satz, den wir hier von Hand tippen.", language="de")
    assert typed == "Dies ist ein sehr langer Satz,\nden wir hier von Hand tippen.|"


def test_adding_to_the_end_of_a_received_cue_keeps_its_lines():
    shown = "We built a hotel for the\nriver, and they like it|"
    assert typing(" a lot.", shown) == shown.replace("|", " a lot.|")


def test_a_persons_break_stays_however_long_the_lines_grow():
    assert typing("Yes.\n" + LONG) == f"Yes.\n{LONG}|"


def test_a_break_that_a_person_removes_does_not_come_back():
    assert typing(BACKSPACE + " ", LONG.replace(" and", "\n|and")) == LONG.replace("and", "|and")


def test_enter_moves_the_break_and_a_second_one_adds_a_line():
    shown = "We built a floating hotel| for the river,\nand they like it."
    assert typing("\n", shown) == "We built a floating hotel\n| for the river, and they like it."
    assert typing("\n", shown, by_hand=True).count("\n") == 2


def test_rubbing_out_a_persons_break_with_its_line_frees_the_lines():
    assert typing("Yes.\nNo" + 3 * BACKSPACE + " " + LONG).split("\n")[0] != "Yes."


def test_dialogue_and_an_accepted_length_are_left_alone():
    assert typing(LONG, "- Why\n- |") == f"- Why\n- {LONG}|"
    assert typing("!", LONG + "|", accepted=("line length",)) == LONG + "!|"


def test_a_sign_keeps_the_lines_that_it_was_set_in():
    shown, keys = "RIVER HOTEL\nRooms and boats|", " for hire by the day or by the week"
    assert typing(keys, shown, sign=True) == shown.replace("|", keys + "|")
    assert not typing(keys, shown).startswith("RIVER HOTEL\n")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", LONG),
        ("fr", "Il a dit « oui », mais pourquoi donc ? Je ne le sais pas !"),
        ("ar", "هذه جملة طويلة جدا نكتبها الآن، لكي نرى أين ينكسر السطر هنا."),
        ("zh", "我们在河上建了一座旅馆，客人们都很喜欢在那里钓鱼。"),
    ],
)
def test_only_line_breaks_change_wherever_the_text_is_typed(language, text):
    draw, space = random.Random(0), "" if language == "zh" else " "
    rules = rules_for("ted", language)
    for _attempt in range(15):
        start = draw.randrange(10)
        end = draw.randrange(len(text) - 10, len(text))
        shown = typing(text[start:end], f"{text[:start]}|{text[end:]}", language)
        assert shown.replace("\n", space) == f"{text[:end]}|{text[end:]}"
        assert all(line_length(line.strip("| "), rules) <= rules.line_chars + 1 for line in shown.split("\n"))
