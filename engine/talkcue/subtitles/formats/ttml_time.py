"""Reads TTML's time expressions, as its section "Time Expression Semantics" defines them."""

import re
from collections.abc import Mapping
from functools import cached_property

from talkcue.frame_rate import COMMON_RATES, FrameRate

NUMBER = r"\d{1,18}(?:\.\d{1,18})?"
_CLOCK = re.compile(rf"(?:(?:(\d{{1,4}}):)?(\d\d?):)?({NUMBER})(?:([:;])(\d{{1,6}})(?:\.(\d{{1,6}}))?)?")
_OFFSET = re.compile(rf"({NUMBER})(h|m|s|ms|f|t)")
PARAMETERS = ("frameRate", "frameRateMultiplier", "subFrameRate", "tickRate")
_RATE_TOLERANCE = 0.0002  # a fifth of the step from 29.97 to 30


class Clock:
    """Reads times by the rates and the time base that a document's root element declares."""

    def __init__(self, root: Mapping[str, str]) -> None:
        """Take the root's properties. Raises ValueError or ArithmeticError if a rate cannot be read."""
        numerator, denominator = map(float, re.split(r"[\s:/]+", root.get("frameRateMultiplier") or "1 1"))
        declared = float(root.get("frameRate") or 30)
        self._counted_rate = round(declared)  # the frames that a timecode counts in a second
        # Some tools declare 29.97, which should be 30 with a multiplier, and some declare both.
        has_multiplier = numerator != denominator
        frame_s = denominator / numerator / (self._counted_rate if has_multiplier else declared)
        self._subframes = int(root.get("subFrameRate") or 1)
        tick_s = frame_s / self._subframes if "frameRate" in root else 1
        if "tickRate" in root:
            tick_s = 1 / float(root["tickRate"])
        self._unit_seconds = {"h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001, "f": frame_s, "t": tick_s}
        self._drop_mode = root.get("dropMode", "")
        self.is_timecode = root.get("timeBase") == "smpte"
        # Timecodes that are labels on the frames do not count from the start of their parent.
        self.has_labels = self.is_timecode and root.get("markerMode") == "discontinuous"

    @cached_property
    def timecode_rate(self) -> FrameRate | None:
        """The rate of the document's time codes, if it has them and the rate is a common one."""
        for rate in COMMON_RATES:
            is_same = abs(rate.per_second * self._unit_seconds["f"] - 1) < _RATE_TOLERANCE
            if self.is_timecode and is_same and rate.drop_frame == (self._drop_mode == "dropNTSC"):
                return rate
        return None

    def ms(self, time: str) -> float:
        """Return a time or a duration in milliseconds. Raises ValueError if it is neither."""
        if time.startswith("-"):  # not valid, but tools that shift a file write it
            return -self._unsigned_ms(time[1:])
        return self._unsigned_ms(time)

    def whole_ms(self, ms: float) -> int:
        """Round a time. A time code's becomes its frame's, since one rounded up would show a frame late."""
        rate, rounded = self.timecode_rate, round(ms)
        return rate.snap(rounded) if rate and abs(rate.snap(rounded) - rounded) <= 1 else rounded

    def _unsigned_ms(self, time: str) -> float:
        if offset := _OFFSET.fullmatch(time):
            seconds = float(offset[1]) * self._unit_seconds[offset[2]]
        elif clock := _CLOCK.fullmatch(time.replace(",", ".")):
            seconds = self._clock_seconds(clock)
        else:
            raise ValueError(time)
        if not 0 <= seconds < 1e12:
            raise ValueError(time)
        return 1000 * seconds

    def _clock_seconds(self, clock: re.Match[str]) -> float:
        """Return a time such as 01:02:03.4, or 01:02:03:12 with frames, in seconds."""
        hours, minutes, whole_seconds, separator, frame, subframe = clock.groups("0")
        seconds = 3600 * int(hours) + 60 * int(minutes) + float(whole_seconds)
        frames = int(frame) + int(subframe) / self._subframes
        if not self.is_timecode:
            return seconds + frames * self._unit_seconds["f"]
        # A timecode only counts frames, so its seconds are not quite those of a clock.
        drop_mode = self._drop_mode or ("dropNTSC" if separator == ";" else "")
        dropped = self._dropped_frames(60 * int(hours) + int(minutes), drop_mode)
        return (seconds * self._counted_rate + frames - dropped) * self._unit_seconds["f"]

    def _dropped_frames(self, minutes: int, drop_mode: str) -> int:
        """Return how many frame numbers a drop-frame timecode has skipped by that minute."""
        scale = self._counted_rate // 30  # 59.94 skips twice as many, and 23.976 and 25 none
        if drop_mode == "dropNTSC":
            return 2 * scale * (minutes - minutes // 10)
        if drop_mode == "dropPAL":
            return 4 * scale * (minutes // 2 - minutes // 20)
        return 0
