from dataclasses import replace

from talkcue.document.model import Word
from talkcue.live.audience.rolling import line_text, roll_lines
from talkcue.live.audience.screen import Bookmark, Screen


def spaced(text):
    return [Word(word) for word in text.split()]


def test_a_word_added_to_the_list_is_masked_at_once_tentative_or_not():
    screen = Screen()
    screen.clear(["en"])
    screen.show("en", spaced("one secret"), spaced("plan here"))
    screen.set_mask(["secret plan"])
    assert "".join(screen.texts()[0].words) == " one ****** ****"


def test_words_go_after_the_hold_time():
    now = [0]
    screen = Screen(lambda: now[0])
    screen.style = replace(screen.style, hold_s=5)
    screen.clear(["en"])
    screen.show("en", spaced("good morning"), [])
    now[0] = 4
    assert roll_lines(screen.texts()[0], 0, 2, bool) == [range(2)]
    now[0] = 5
    assert roll_lines(screen.texts()[0], 0, 2, bool) == []


def test_a_message_has_lines_of_its_own_and_stays_until_speech_follows():
    def lines():
        [text] = screen.texts()
        return [line_text(text, line) for line in roll_lines(text, 0, 5, bool)]

    now = [0]
    screen = Screen(lambda: now[0])
    screen.clear(["en"])
    screen.show("en", spaced("good morning"), [])
    screen.announce("Back soon")
    now[0] = 100
    assert lines() == ["Back soon"]
    screen.show("en", spaced("we are"), spaced("back"))
    assert lines() == ["Back soon", "we are back"]


def test_a_correction_moves_no_line_after_it():
    screen = Screen()
    screen.clear(["en"])
    screen.show("en", words := spaced("a b c d e f"), [])
    top = screen.texts()[0].numbers[2]
    assert screen.revise("en", [words[0].id], spaced("x y z"))
    [text] = screen.texts()
    assert [line_text(text, line) for line in roll_lines(text, top, 2, lambda line: len(line) < 4)] == [
        "c d",
        "e f",
    ]
    assert not screen.revise("en", [words[0].id], spaced("again"))


def test_an_update_holds_only_what_changed_and_the_oldest_sentences_go(monkeypatch):
    monkeypatch.setattr("talkcue.live.audience.transcript.MOST_SENTENCES", 5)
    screen = Screen()
    screen.clear(["en"])
    screen.show("en", words := spaced("One. Two. Three. Four. Five. Six. Seven."), [])
    whole = screen.update_since("en", Bookmark())
    assert [sentence.number for sentence in whole.sentences] == [2, 3, 4, 5, 6]
    screen.revise("en", [words[3].id], spaced("For."))
    assert [sentence.text for sentence in screen.update_since("en", whole.bookmark).sentences] == [" For."]
