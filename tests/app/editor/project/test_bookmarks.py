from dataclasses import replace

from editor_talk import subtitle_cues, subtitles, talk
from talkcue_app import preferences


def test_a_project_opens_where_it_was_left_from_the_recent_menu(person):
    document = subtitles([f"This is line {number}." for number in range(80)])
    settings = replace(document.settings, targets=("lo", "km"))
    cues = subtitle_cues(80 * ["Yes."], "km")
    person.open(document.updated({item.id: item for item in (settings, *cues)}))
    person.selection.go_to_cue(cues[60])
    person.press("Tab", "Alt+Right", "Ctrl+W")
    person.press("Alt+F", "R", "1")
    assert (person.selection.row, person.selection.language, person.selection.target) == (60, "en", "km")
    assert person.playback.position_ms == cues[60].start_ms + 500
    assert person.bench.table.is_in_view(60)
    assert not person.session.unsaved


def test_a_damaged_bookmark_is_ignored(person):
    preferences.remember("bookmarks", '{"a": [')
    person.open(talk(None))
    assert person.selection.row == 0
