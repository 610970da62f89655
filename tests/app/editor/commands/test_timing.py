"""The Timing menu."""

import pytest

from editor_talk import subtitles, talk, times, worker_patch
from talkcue.editing.words import mark_reviewed
from talkcue.translate.placement.resegment import cues_off_template


def cut_for_french():
    document = subtitles(["Hello there. We cannot", "come to the river", "at all. Sorry."])
    document = worker_patch(document).applied_to(document)
    assert cues_off_template(document)
    return document


def test_setting_times_at_the_playhead_and_shifting(person):
    person.open(talk("lo", gap=True))
    person.press("Alt+Right", "F11", "Alt+Right", "Alt+Right", "F12")
    assert times(person.document)[0] == (1500, 2500)
    person.in_dialogs("Ctrl+Shift+A", person.entering("-1.25"))
    assert times(person.document)[0] == times(person.document, "lo")[0] == (250, 1250)


@pytest.mark.slow
def test_locking_moves_machine_translations_onto_the_template(person):
    person.open(cut_for_french())
    person.run("Lock cue count")
    assert person.document.settings.template and times(person.document, "fr") == times(person.document)


@pytest.mark.slow
def test_locking_asks_before_it_moves_a_persons_cues(person):
    document = cut_for_french()
    person.open(mark_reviewed(document, document.cues("fr")).applied_to(document))

    def keep(box):
        next(button for button in box.buttons() if button.text() == "Lock them as they are").click()

    person.in_dialogs(person.window.registry["timing.lock"].trigger, keep)
    assert person.document.settings.template and times(person.document, "fr") == times(document, "fr")


def test_typing_a_start_and_a_duration(person):
    person.open(talk("lo"))

    def type_times(dialog):
        person.type("+0,25")
        assert dialog.duration.text() == "2.250"
        person.press("Tab", "Tab")
        person.type("1.5")
        assert dialog.end.text() == "0:02.750"
        person.press("Return")

    person.in_dialogs("Ctrl+Shift+T", type_times)
    assert times(person.document)[0] == times(person.document, "lo")[0] == (1250, 2750)


def test_a_typed_time_that_has_no_room_changes_nothing_and_says_why(person):
    person.open(talk(None))

    def type_late_end(dialog):
        person.press("Tab")
        person.entering("0:09")(dialog)
        assert "no time for cue 2" in dialog.problem.text()
        person.press("Esc")

    person.in_dialogs("Ctrl+Shift+T", type_late_end)
    assert times(person.document) == times(talk(None))


def test_subtitles_alone_are_timed_in_frames_at_a_typed_rate(person):
    person.open(talk("lo"))
    person.run("Frame rate", person.entering("29,97 df"))
    person.press("Alt+.", "Alt+.", "Alt+.", "Alt+,", "F11")
    assert person.bench.transport.time.text() == "00:00:01;02"
    person.press("Shift+F12")
    assert person.bench.transport.time.text() == "00:00:03;13"  # the cue's last frame
    assert times(person.document)[0] == times(person.document, "lo")[0] == (1067, 3470)
    person.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert person.document.settings.frame_rate is None and times(person.document) == times(talk())


def test_shifting_by_frames_and_going_to_a_time_code_of_bare_digits(person):
    person.open(talk("lo"))
    person.run("Frame rate", person.entering("25"))
    person.in_dialogs("Ctrl+Shift+A", person.entering("-3f"))
    assert times(person.document)[0] == times(person.document, "lo")[0] == (880, 3360)
    person.in_dialogs("Ctrl+Shift+G", person.entering("00000412"))
    assert (person.selection.row, person.playback.position_ms) == (1, 4480)
