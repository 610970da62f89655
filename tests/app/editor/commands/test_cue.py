"""The Cue menu."""

from editor_talk import talk, texts, times


def test_split_merge_insert_and_delete(person):
    person.open(talk("lo", gap=True))
    person.press("Alt+Down", "Home", "Ctrl+K")
    assert texts(person.document)[1:3] == ["We built a bottle", "for the river,"]
    person.press("Alt+Shift+Down", "Alt+Shift+Down", "Ctrl+Shift+M")
    assert times(person.document)[1] == (4000, 9500)
    person.press("Ctrl+End", "Alt+Ins")
    person.type("Bye.")
    person.press("Ctrl+Home", "Ctrl+Shift+Del")
    assert texts(person.document)[1:] == ["Bottle guests allot of fish.", "Thank you, Anna.", "Bye."]


def test_a_command_acts_on_the_cue_as_pending_typing_leaves_it(person):
    person.open(talk("lo"))
    person.selection.go_to_cue(person.document.cues("en")[3])
    translations = texts(person.document, "lo")
    person.selection.caret.select(13, 14)
    person.type(". So ")  # which divides the sentence when it is committed
    person.press("Ctrl+I")
    assert len({word.sentence for word in person.selection.cue.words}) == 2
    assert texts(person.document, "lo") == translations


def test_going_to_a_cue_by_its_number_and_to_a_time(person):
    person.open(talk("lo"))
    person.in_dialogs("Ctrl+Shift+G", person.entering("4"))
    assert (person.selection.row, person.playback.position_ms) == (3, 10_000)
    person.in_dialogs("Ctrl+Shift+G", person.entering("0:05,5"))
    assert (person.selection.row, person.playback.position_ms) == (1, 5500)

    def ask_for_too_much(dialog):
        person.entering("6")(dialog)
        assert dialog.problem.text() == "There is no cue 6: this language has 5."
        person.press("Esc")

    person.in_dialogs("Ctrl+Shift+G", ask_for_too_much)
