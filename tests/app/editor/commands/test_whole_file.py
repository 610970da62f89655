"""The commands that change the whole file, and their preview."""

from dataclasses import replace

from editor_talk import subtitles, talk, texts, times
from talkcue.frame_rate import FrameRate
from talkcue.media.video_clock import VideoClock


def touching(**settings):
    """Return three cues with no gap between them, under rules that ask for one."""
    document = subtitles(["Hello there.", "How are you?", "Very well."], profile="netflix", **settings)
    changes = {cue.id: replace(cue, end_ms=cue.start_ms + 3000) for cue in document.cues("en")}
    return document.updated({**changes, 0: replace(document.settings, targets=())})


def test_the_fix_is_shown_first_and_is_one_step(person):
    person.open(touching())
    before = times(person.document)

    def look_and_confirm(dialog):
        assert dialog.summary.text() == "2 cues change. No breach of the rules is left."
        assert dialog.model.index(0, 2).data() == "0:01.000 – 0:03.917\nend −83 ms"
        assert times(person.document) == before
        person.press("Return")

    person.in_dialogs("Ctrl+Shift+X", look_and_confirm)
    assert times(person.document) == [(1000, 3917), (4000, 6917), (7000, 10_000)]
    person.press("Ctrl+Z")
    assert times(person.document) == before


def test_under_rules_about_shot_changes_the_fix_takes_the_videos_frames(person, monkeypatch):
    person.open(touching())
    before = person.document
    monkeypatch.setattr(person.playback, "video_clock", lambda: VideoClock(FrameRate(25)))
    person.in_dialogs("Ctrl+Shift+X", lambda dialog: person.press("Return"))
    assert person.document.settings.frame_rate == FrameRate(25)
    assert times(person.document) == [(1000, 3920), (4000, 6920), (7000, 10_000)]
    person.press("Ctrl+Z")
    assert (person.document.settings, times(person.document)) == (before.settings, times(before))


def test_cutting_again_under_such_rules_takes_the_videos_frames_too(person, monkeypatch):
    person.open(subtitles(["Hello there.", "How are you?"]))
    monkeypatch.setattr(person.playback, "video_clock", lambda: VideoClock(FrameRate(25)))

    def choose_netflix(dialog):
        assert not dialog.in_frames.isChecked()
        dialog.profiles.setCurrentIndex(dialog.profiles.findData("netflix"))
        person.press("Return")

    person.in_dialogs(person.window.registry["whole.recut"].trigger, choose_netflix)
    settings = person.document.settings
    assert (settings.profile, settings.frame_rate) == ("netflix", FrameRate(25))


def test_the_playhead_can_be_a_point(person, monkeypatch, tmp_path):
    person.open(touching())
    person.selection.go_to_cue(person.document.cues("en")[-1])
    monkeypatch.setattr(type(person.session), "media", tmp_path / "a.mp4")
    person.playback.seek(13_000)

    def take_the_playhead(dialog):
        dialog.to_playhead.click()
        person.press("Return")

    person.in_dialogs(person.window.registry["whole.sync"].trigger, take_the_playhead)
    assert times(person.document) == [(1000, 7000), (7000, 13_000), (13_000, 19_000)]


def test_a_breach_offers_its_own_remedy_under_a_digit(person):
    person.open(touching())
    person.press("F8")
    assert [line.text for line in person.bench.review_panel.choices.lines][1] == "Make the gap"
    person.press("1", "1")
    assert times(person.document) == [(1000, 3917), (4000, 6917), (7000, 10_000)]


def test_two_points_move_every_language_and_a_bad_time_keeps_the_dialog_open(person):
    person.open(talk("lo"))

    def type_points(dialog):
        person.type("soon")
        person.press("Return")
        assert "is not a time" in dialog.problem.text()
        person.press("Ctrl+A")
        person.type("2")
        person.press("Tab", "Tab")
        person.type("+13")
        person.press("Return")

    person.in_dialogs(person.window.registry["whole.sync"].trigger, type_points)
    assert times(person.document)[:2] == times(person.document, "lo")[:2] == [(2000, 7000), (8000, 13_000)]


def test_an_expression_replaces_in_the_cues_that_stay_ticked(person):
    person.open(talk("lo"))
    person.press("Ctrl+H")
    bar = person.bench.find_bar
    bar.is_regex.click()
    person.type("(b)ott(le")
    assert "not valid" in bar.problem.text()
    person.type(")")
    person.press("Tab")
    person.type("$1a$2")

    def untick_the_first(dialog):
        assert dialog.summary.text() == "2 cues change."
        person.press("Space")
        assert dialog.summary.text() == "1 cue changes."
        person.press("Return")

    person.in_dialogs("Ctrl+Shift+H", untick_the_first)
    assert [texts(person.document)[i][:17] for i in (1, 3)] == ["We built a bottle", "Bale guests allot"]


def test_a_shot_change_is_added_snapped_to_and_removed(person):
    person.open(talk("lo", profile="netflix"))
    person.playback.seek(1200)
    person.press("Ctrl+Shift+K")
    assert "shot change" in person.bench.review_panel.notes.text()
    person.press("Ctrl+Shift+F11")
    assert times(person.document)[0] == (1200, 3500)
    person.playback.seek(0)
    person.press("Alt+Shift+PgDown", "Ctrl+Shift+K")
    assert person.document.shot_changes.times_ms == ()


def test_replacing_in_a_locked_template_is_refused_before_anything_is_previewed(person):
    person.open(subtitles(["Hello there.", "How are you?"], template=True))
    person.selection.go_to_cue(person.document.cues("en")[0])
    person.press("Ctrl+H")
    person.bench.find_bar.is_regex.click()
    person.type("H.")

    def read_and_leave(dialog):
        assert "text is locked" in dialog.problem.text()
        assert not dialog.model.changes
        person.press("Escape")

    person.in_dialogs("Ctrl+Shift+H", read_and_leave)
    assert texts(person.document) == ["Hello there.", "How are you?"]
