from types import SimpleNamespace

import pytest

from talkcue.recognition.gaps import GapOptions, without_strays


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
