import pytest

from editor_talk import times
from talkcue.editing.whole_file.syncing import SyncPoint, convert_frame_rate, sync
from talkcue.errors import TalkcueError
from talkcue.frame_rate import FrameRate
from timed_cues import cue, project

CUES = (cue(1000, 2000), cue(3_600_000, 3_602_000))
PAL, FILM = FrameRate(25), FrameRate(24000, 1001)


def test_two_points_stretch_and_one_shifts():
    document = project(*CUES)
    points = [SyncPoint(1000, 1500), SyncPoint(2000, 3500)]
    assert times(sync(document, ["en"], points).applied_to(document)) == [
        (1500, 3500),
        (7_199_500, 7_203_500),
    ]
    assert times(sync(document, ["en"], points[:1]).applied_to(document))[1] == (3_600_500, 3_602_500)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([(1000, 0), (1000, 5)], "same time"),
        ([(1000, 5000), (2000, 4000)], "later point"),
        ([(5000, 0)], "cue 1 to before the start"),
        ([(0, 0), (1, 1000)], "cue 2 past the limit"),
    ],
)
def test_impossible_points_are_refused(points, cause):
    with pytest.raises(TalkcueError, match=cause):
        sync(project(*CUES), ["en"], [SyncPoint(*point) for point in points])


def test_conversion_keeps_each_edge_on_its_frame():
    document = project(*CUES, frame_rate=PAL)
    result = convert_frame_rate(document, ["en"], PAL, FILM).applied_to(document)
    assert result.settings.frame_rate == FILM
    assert times(result) == [(FILM.ms_of(25), FILM.ms_of(50)), (3_753_750, FILM.ms_of(90_050))]


def test_a_template_is_not_converted():
    with pytest.raises(TalkcueError, match="locked"):
        convert_frame_rate(project(*CUES, template=True), ["en"], PAL, FILM)
