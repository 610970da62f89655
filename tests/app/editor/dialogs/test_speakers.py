"""Choosing, naming and checking speakers in the window."""

from conversations import turns, with_speakers
from editor_talk import talk, texts, word_in
from talkcue import i18n
from talkcue.review.stops import StopReason
from talkcue.subtitles.export import render


def go_to(person, text):
    word = word_in(person.document, text)
    cue = next(cue for cue in person.document.cues("en") if word in cue.words)
    person.selection.go_to_cue(cue)
    person.selection.caret.select(*[cue.text.index(text)] * 2)


def test_a_second_speaker_is_made_at_the_caret_and_taken_away_again(person):
    person.open(talk(""))
    go_to(person, "Anna.")
    person.in_dialogs("F4", person.entering())
    assert turns(person.document)[-2:] == [": Thank you.", "Speaker 2: Anna."]
    assert "- Thank you.\n- Anna." in render(person.document, "en", "srt")
    go_to(person, "Anna.")
    person.in_dialogs("F4", person.entering())
    assert texts(person.document)[-1] == "Thank you. Anna." and turns(person.document)[-1] == ": Anna."


def test_a_digit_chooses_a_speaker_and_letters_name_a_new_one(person):
    person.open(with_speakers())
    go_to(person, "Are")
    person.in_dialogs("F4", lambda dialog: person.type("2"))
    go_to(person, "Welcome")
    person.in_dialogs("F4", person.entering("Host 1"))
    assert turns(person.document)[:2] == [
        "Host 1: Welcome to the last session of our long day.",
        "Speaker 2: Are you ready?",
    ]


def test_stand_ins_are_shown_and_typed_in_the_interfaces_language_but_stored_alike(person, monkeypatch):
    def merge(dialog):
        model = dialog.table.model()
        assert model.index(1, 0).data() == "Intervenant 2"
        model.setData(model.index(1, 0), "Intervenant 1")
        dialog.accept()

    person.open(with_speakers())
    monkeypatch.setattr(i18n, "language", lambda: "fr")
    person.in_dialogs("Shift+F4", merge)
    assert [turn[:10] for turn in turns(person.document)[:2]] == ["Speaker 1:"] * 2


def test_speakers_are_named_and_merged_in_one_step(person):
    person.open(with_speakers())
    before = turns(person.document)

    def name_both(dialog):
        person.type("Ada")
        person.press("Tab")
        person.type("Ada")
        dialog.confirm.click()

    person.in_dialogs("Shift+F4", name_both)
    assert all(turn.startswith("Ada: ") for turn in turns(person.document))
    person.press("Ctrl+Z")
    assert turns(person.document) == before


def test_a_doubtful_speaker_is_a_stop_that_one_key_settles(person):
    def speaker_stops():
        return [stop for stop in person.session.current_queue().stops if stop.reason is StopReason.SPEAKER]

    person.open(with_speakers())
    for key, speaker in (("Return", "Speaker 2"), ("1", "Speaker 1")):
        [stop] = speaker_stops()
        person.reviewer.visit(stop)
        person.press(key)
        assert turns(person.document)[-1] == f"{speaker}: That is kind of you to say so this evening."
        assert not speaker_stops()
        person.press("Ctrl+Z")


def test_a_new_name_at_a_stop_goes_to_the_whole_sentence(person):
    long_sentence = (
        "That is kind of you to say, and I shall try to deserve it, though it will take me many evenings."
    )
    person.open(with_speakers(["0 We are glad to have you with us.", f"1? {long_sentence}"]))
    person.reviewer.visit(
        next(s for s in person.session.current_queue().stops if s.reason is StopReason.SPEAKER)
    )
    person.in_dialogs("F4", person.entering("Bo"))
    assert turns(person.document)[1:] == [f"Bo: {long_sentence}"]
