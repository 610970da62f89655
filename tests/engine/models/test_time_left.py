"""How long a download has left."""

import pytest

from talkcue.models.time_left import TransferClock


def left_after(readings, total_bytes=1000):
    clock = TransferClock(total_bytes)
    return [clock.seconds_left(second, received) for second, received in enumerate(readings)][-1]


def test_a_resumed_part_does_not_count_as_speed():
    assert left_after([500, 510, 520, 530, 540]) == pytest.approx(46)


def test_a_slow_start_is_forgotten():
    assert left_after([*range(100), *range(100, 500, 10)]) == pytest.approx(51)


@pytest.mark.parametrize(
    "readings",
    [[0, 10], [0, 10, *[20] * 40], [0, 100, 200, 300, 400, 0], [0, 400, 800, 1200]],
    ids=["too early", "stalled", "begun again", "larger than stated"],
)
def test_nothing_is_promised_without_grounds(readings):
    assert left_after(readings) is None
