"""Progress in words."""

import pytest

from talkcue.job import Progress
from talkcue_app.background.progress_text import progress_text


@pytest.mark.parametrize(
    ("fraction", "seconds_left", "text"),
    [
        (None, None, "Working…"),
        (0.999, None, "Working: 99%"),
        (None, 59, "Working: less than a minute left"),
        (0.5, 80, "Working: 50%, about 1 minute left"),
        (0.5, 5400, "Working: 50%, about 90 minutes left"),
        (0, 30_000, "Working: 0%, about 8 hours left"),
    ],
)
def test_progress_in_words(fraction, seconds_left, text):
    assert progress_text(Progress("Working", fraction, seconds_left=seconds_left)) == text
