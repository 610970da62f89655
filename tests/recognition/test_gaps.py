from types import SimpleNamespace

import numpy as np
import pytest

from talkcue.acoustic.scorer import FRAME_SAMPLES, MAX_FRAMES
from talkcue.media.speech import STEP
from talkcue.media.windows import Window
from talkcue.recognition.gaps import GapOptions, gaps_in, without_strays


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ({0: 0.5, 8: 0.95, 11: 0.4, 12: 0.4}, []),
        ({0: 0.95}, [0]),
        ({0: 0.4, 9: 0.3, 10: 0.3, 11: 0.3, 20: 0.9}, [9, 10, 11, 20]),
    ],
    ids=["blips in music", "a sure word alone", "a doubtful phrase"],
)
def test_only_doubtful_words_that_stand_alone_are_left_out(words, kept):
    heard = [
        SimpleNamespace(start_ms=1000 * s, end_ms=1000 * s + 300, confidence=p) for s, p in words.items()
    ]
    assert [word.start_ms // 1000 for word in without_strays(heard, GapOptions())] == kept


def test_a_long_gap_is_searched_in_parts_that_the_model_takes():
    sound = np.random.default_rng(0).normal(size=(4000, STEP)).astype(np.float32)
    gaps = gaps_in(Window(0, sound, np.ones(4000, np.float32), np.arange(100), 0, 4000), [], GapOptions())
    assert [gap.start for gap in gaps] + [4000] == [0] + [gap.end for gap in gaps]
    assert max(len(gap.samples(FRAME_SAMPLES)) for gap in gaps) <= MAX_FRAMES * FRAME_SAMPLES
