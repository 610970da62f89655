from editor_talk import talk
from talkcue.editing.timing import SHORTEST_MS
from talkcue.subtitles.rules import Rules
from talkcue_app.editor.state.cue_drag import Grip, grab_cue

DOCUMENT = talk(None)  # its first cues are at 1000 to 3500 and 4000 to 6500


def grab(at_ms, *, edges_only=False):
    return grab_cue(DOCUMENT, "en", at_ms, reach_ms=50, edges_only=edges_only)


def span(drag):
    return drag.preview.start_ms, drag.preview.end_ms


def test_an_edge_is_grabbed_from_either_side_and_a_whole_cue_only_by_its_bar():
    assert [grab(at_ms).grip for at_ms in (970, 2000, 3530)] == [Grip.START, Grip.WHOLE, Grip.END]
    assert grab(2000, edges_only=True) is None and grab(3750) is None


def test_a_drag_leaves_a_valid_cue():
    assert span(grab(3500).with_edge_at(0)) == (1000, 1000 + SHORTEST_MS)
    assert span(grab(1000).with_edge_at(9000)) == (3500 - SHORTEST_MS, 3500)
    assert span(grab(2000).with_edge_at(-500)) == (0, 2500)


def test_an_end_snaps_to_the_gap_before_the_next_cue():
    assert grab(3500).snap(DOCUMENT, 3950, reach_ms=70, rules=Rules(gap_ms=80)) == 3920
    assert grab(3500).snap(DOCUMENT, 3700, reach_ms=70, rules=Rules(gap_ms=80)) == 3700


def test_a_shot_change_comes_before_other_places_to_snap_to():
    rules = Rules(gap_ms=80, shot_changes_ms=(3970,))
    assert grab(3500).snap(DOCUMENT, 3930, reach_ms=70, rules=rules) == 3890
    assert grab(4000).snap(DOCUMENT, 4030, reach_ms=70, rules=rules) == 3970
