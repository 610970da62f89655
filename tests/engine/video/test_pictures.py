import random

import pytest

from talkcue.errors import TalkcueError
from talkcue.video.pictures import PictureReader
from video_exports import make_video

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "options"),
    [("in.mp4", []), ("in.mkv", ["-pix_fmt", "yuv420p10le"]), ("in.ts", ["-output_ts_offset", 600])],
)
def test_the_picture_is_the_one_that_shows_whatever_was_asked_before(tmp_path, name, options):
    numbered = ("-vf", "scale=32:18,geq=lum=16+7*N:cb=128:cr=128,format=yuv420p", "-g", 8, "-q:v", 1, "-an")
    reader = PictureReader(make_video(tmp_path / name, *numbered, *options, rate=10))
    for ms in [*range(0, 500, 50), *random.Random(0).sample(range(3000), 20), 9000, 0]:
        picture, frame = reader.picture_at(ms), min(ms // 100, 29)
        assert picture.start_ms == 100 * frame
        assert picture.rgba[9, 16, 0] == pytest.approx(7 * frame * 255 / 219, abs=4)
    assert reader.picture_at(99) is picture
    reader.close()


def test_a_file_without_a_picture_is_named(tmp_path):
    with pytest.raises(TalkcueError, match=r"picture in .*in\.wav"):
        PictureReader(make_video(tmp_path / "in.wav")).picture_at(0)
