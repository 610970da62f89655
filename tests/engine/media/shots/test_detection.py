from fractions import Fraction

import av
import numpy as np
import pytest

from media_files import write_sound
from shot_videos import shot, write_video
from talkcue.errors import Cancelled, TalkcueError
from talkcue.job import Job
from talkcue.media.shots.detection import detect_shot_changes, shot_changes_of

FIRST, SECOND = shot(1), shot(2)
SHARES = np.linspace(0, 1, 10)


@pytest.mark.parametrize(
    ("frames", "expected_ms"),
    [
        ([*FIRST, *SECOND[:8], *shot(3)], (1200, 1520)),
        ([*shot(1, speed=6), *shot(2, speed=10)], (1200,)),
        ([frame * 0.2 for frame in (*FIRST, *SECOND)], (1200,)),
        ([frame for frame in (*shot(1, 10, 6), *shot(2, 10, 6)) for _ in range(3)], (1200,)),
        ([*[FIRST[0] * 0 + (200, 0, 0)] * 30, *[FIRST[0] * 0 + (0, 0, 200)] * 30], (1200,)),
        ([*FIRST[:10], FIRST[10] + 200, FIRST[11] + 200, *FIRST[12:]], ()),
        ([*FIRST[:15], *(frame * 1.5 + 20 for frame in FIRST[15:])], ()),
        ([*FIRST, *(FIRST[-1] * (1 - share) + SECOND[0] * share for share in SHARES), *SECOND], ()),
        (
            [
                *FIRST,
                *(FIRST[-1] * (1 - share) for share in SHARES),
                *(SECOND[0] * share for share in SHARES),
            ],
            (),
        ),
    ],
    ids=["cuts", "fast pans", "dark", "on threes", "plain colours", "flash", "lights on", "dissolve", "fade"],
)
def test_only_cuts_are_found(tmp_path, frames, expected_ms):
    assert detect_shot_changes(write_video(tmp_path / "a.mp4", frames), Job()) == expected_ms


@pytest.mark.parametrize(("suffix", "start_frame"), [(".mkv", 0), (".ts", 240)])
def test_a_time_is_that_of_the_frame_from_the_start_of_the_recording(tmp_path, suffix, start_frame):
    video = write_video(tmp_path / f"a{suffix}", [*FIRST[:25], *SECOND], Fraction(24000, 1001), start_frame)
    assert detect_shot_changes(video, Job()) == (1042,)


def test_an_avi_whose_frames_are_stored_out_of_order_keeps_its_times(tmp_path):
    video = write_video(tmp_path / "a.avi", [*FIRST, *SECOND, *shot(3)])
    with av.open(str(video)) as container:
        shown = [frame.dts for frame in container.decode(video=0)]  # as FFmpeg's players time them
    assert detect_shot_changes(video, Job()) == (40 * shown[30], 40 * shown[60])


def test_a_video_is_decoded_once_and_a_cancelled_search_leaves_nothing(tmp_path, home):
    video = write_video(tmp_path / "a.mp4", [*FIRST, *SECOND])
    cancelled = Job()
    cancelled.cancel()
    with pytest.raises(Cancelled):
        shot_changes_of(video, cancelled)
    assert shot_changes_of(video, Job()) == (1200,)
    assert shot_changes_of(video, cancelled) == (1200,)
    assert shot_changes_of(write_video(video, [*FIRST[:20], *SECOND]), Job()) == (800,)


def test_a_file_that_is_cut_short_gives_the_cuts_that_it_has(tmp_path):
    video = write_video(tmp_path / "a.ts", [*FIRST, *shot(2, 200)])
    video.write_bytes(video.read_bytes()[: video.stat().st_size * 3 // 4])
    assert detect_shot_changes(video, Job()) == (1200,)


def test_sound_alone_is_refused(tmp_path, home):
    with pytest.raises(TalkcueError, match="no moving picture"):
        shot_changes_of(write_sound(tmp_path / "a.wav", np.zeros(1600)), Job())
