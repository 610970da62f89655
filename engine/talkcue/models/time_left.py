"""Estimates how much longer a download or a conversion will take."""

from collections import deque

_WINDOW_S = 30.0  # over which a download's speed is averaged
_LEAST_OBSERVED_S = 3.0

# These allow for the slowest conversion that was measured, a language model's. The speech model takes less.
_CONVERSION_START_S = 15.0
_CONVERTED_BYTES_PER_S = 60e6


class TransferClock:
    """Follows a transfer. It goes by the recent speed, and so by neither a slow start nor a resumed part."""

    def __init__(self, total_bytes: int) -> None:
        self._total_bytes = total_bytes
        self._readings: deque[tuple[float, int]] = deque()

    def seconds_left(self, now_s: float, received_bytes: int) -> float | None:
        """Note how much has come by now. Return None if it is too early to say, or if nothing is coming."""
        if self._readings and received_bytes < self._readings[-1][1]:  # a file has begun again
            self._readings.clear()
        self._readings.append((now_s, received_bytes))
        while now_s - self._readings[0][0] > _WINDOW_S:
            self._readings.popleft()
        since_s, bytes_then = self._readings[0]
        if now_s - since_s < _LEAST_OBSERVED_S or not bytes_then < received_bytes <= self._total_bytes:
            return None
        return (self._total_bytes - received_bytes) * (now_s - since_s) / (received_bytes - bytes_then)


def usual_conversion_s(original_bytes: int) -> float:
    """Return how long a model of this size usually takes to convert. The converters report no progress."""
    return _CONVERSION_START_S + original_bytes / _CONVERTED_BYTES_PER_S
