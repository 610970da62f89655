"""A video's frame rate, and the SMPTE time codes that label its frames.

Times stay in whole milliseconds everywhere. A frame's time is its exact start rounded down, because a player
first shows a cue on the frame that starts at or after the cue does. Rounding up would make it a frame late.
"""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.writing_systems import with_ascii_digits

MAX_RATE = 240  # frames a second
_NTSC_DENOMINATOR = 1001
_NTSC_SLOWING = Fraction(1000, _NTSC_DENOMINATOR)
_NTSC_NOMINAL_RATES = (24, 30, 48, 60, 120)
_NTSC_TOLERANCE = Fraction(1, 100)  # so that 23.98 and 23.97 both mean 24000/1001
_LARGEST_DENOMINATOR = 1001

_TIMECODE = re.compile(r"(\d{1,3})([:;.])(\d\d?)([:;.])(\d\d?)([:;.,])(\d{1,3})", re.ASCII)
_RATE = re.compile(
    r"(?P<number>\d{1,6}(?:[.,]\d{1,15})?)(?:[/:](?P<divisor>\d{1,6}))?(?:fps|p)?"
    r"(?:(?P<drop>df|drop(?:frame)?)|ndf?|nondrop(?:frame)?)?(?:fps)?",
    re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Timecode:
    """The label of a frame. It only counts frames, so at 29.97 a second its seconds are not a clock's."""

    hours: int
    minutes: int
    seconds: int
    frames: int
    drop_frame: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read 01:02:03:04, or 01:02:03;04 for drop-frame. Raises ValueError for anything else."""
        match = _TIMECODE.fullmatch(text.strip())
        if match is None:
            raise ValueError(f"not a time code: {text[:40]!r}")
        return cls(int(match[1]), int(match[3]), int(match[5]), int(match[7]), drop_frame=";" in text)

    def __str__(self) -> str:
        separator = ";" if self.drop_frame else ":"
        return f"{self.hours:02}:{self.minutes:02}:{self.seconds:02}{separator}{self.frames:02}"


@dataclass(frozen=True, slots=True)
class FrameRate:
    """An exact number of frames a second, such as 24000/1001. Frame 0 starts at time 0.

    With `drop_frame`, time codes skip some numbers to keep up with the clock. No frame is dropped.
    """

    numerator: int
    denominator: int = 1
    drop_frame: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.denominator <= self.numerator <= MAX_RATE * self.denominator:
            raise ValueError(f"invalid frame rate: {self.numerator}/{self.denominator}")
        if self.drop_frame and not self.can_drop_frames:
            raise ValueError(f"no drop-frame time code at {self.numerator}/{self.denominator}")

    @classmethod
    def of(cls, per_second: Fraction) -> Self:
        """Return the rate that a figure stands for: 23.976 is 24000/1001. Raises ValueError if none."""
        for nominal in _NTSC_NOMINAL_RATES:
            if abs(per_second - nominal * _NTSC_SLOWING) < _NTSC_TOLERANCE:
                return cls(1000 * nominal, _NTSC_DENOMINATOR)
        simplified = per_second.limit_denominator(_LARGEST_DENOMINATOR)
        return cls(simplified.numerator, simplified.denominator)

    @property
    def per_second(self) -> Fraction:
        return Fraction(self.numerator, self.denominator)

    @property
    def nominal(self) -> int:
        """How many frames a time code counts in each of its seconds: 30 at 29.97."""
        return -(-self.numerator // self.denominator)

    @property
    def can_drop_frames(self) -> bool:
        """Whether there is a drop-frame time code at this rate, as there is at 29.97 and 59.94."""
        return self.nominal % 30 == 0 and self.per_second == self.nominal * _NTSC_SLOWING

    def ms_of(self, frame: int) -> int:
        """Return the time of a frame. Each of the three methods that follow gives that frame back."""
        return 1000 * frame * self.denominator // self.numerator

    def nearest_frame(self, ms: int) -> int:
        """Return the frame whose start is nearest to a time, or the number of frames in a duration."""
        return (ms * self.numerator + 500 * self.denominator) // (1000 * self.denominator)

    def frame_at(self, ms: int) -> int:
        """Return the frame that is on the screen at a time."""
        return self.first_frame_from(ms + 1) - 1

    def first_frame_from(self, ms: int) -> int:
        """Return the first frame that starts at or after a time, or the frames that fill a duration."""
        return -(-ms * self.numerator // (1000 * self.denominator))

    def snap(self, ms: int) -> int:
        """Return the time of the nearest frame."""
        return self.ms_of(self.nearest_frame(ms))

    def step(self, ms: int, frames: int) -> int:
        """Return the time that is some frames later than the frame nearest to `ms`."""
        return self.ms_of(self.nearest_frame(ms) + frames)

    def timecode_of(self, frame: int) -> Timecode:
        """Return the label of a frame, which must not be negative."""
        if self.drop_frame:
            per_short_minute = 60 * self.nominal - skipped_numbers(1, self.nominal)
            tens, rest = divmod(frame, 600 * self.nominal - skipped_numbers(10, self.nominal))
            minute = 10 * tens + max(0, rest - skipped_numbers(1, self.nominal)) // per_short_minute
            frame += skipped_numbers(minute, self.nominal)
        seconds, frames = divmod(frame, self.nominal)
        minutes, seconds = divmod(seconds, 60)
        hours, minutes = divmod(minutes, 60)
        return Timecode(hours, minutes, seconds, frames, self.drop_frame)

    def frame_of(self, timecode: Timecode) -> int:
        """Return the frame that a time code labels. Raises ValueError if it counts too high for this rate.

        It is read as drop-frame if either it or the rate is. A skipped number gives the frame that follows.
        """
        if timecode.frames >= self.nominal or timecode.seconds >= 60 or timecode.minutes >= 60:
            raise ValueError(f"there is no frame {timecode} at {self}")
        minute = 60 * timecode.hours + timecode.minutes
        frames = timecode.seconds * self.nominal + timecode.frames
        if not (self.drop_frame or (timecode.drop_frame and self.can_drop_frames)):
            return 60 * minute * self.nominal + frames
        first_number = skipped_numbers(1, self.nominal) if minute % 10 else 0
        return 60 * minute * self.nominal + max(frames, first_number) - skipped_numbers(minute, self.nominal)

    def format_timecode(self, ms: int) -> str:
        """Write a time as the time code of the nearest frame."""
        return str(self.timecode_of(self.nearest_frame(ms)))

    def parse_timecode(self, text: str) -> int:
        """Return the time that a time code stands for. Raises ValueError if it is none at this rate."""
        return self.ms_of(self.frame_of(Timecode.parse(text)))

    def timecode_ms(self, ms: int) -> int:
        """Return what the time code says at a time, in milliseconds. At 23.976 it lags by 3.6 s an hour."""
        code = self.timecode_of(self.frame_at(ms))
        seconds = 3600 * code.hours + 60 * code.minutes + code.seconds
        return 1000 * seconds + 1000 * code.frames // self.nominal

    def clock_ms(self, timecode_ms: int) -> int:
        """Return the time at which the time code says so many milliseconds."""
        seconds, ms = divmod(timecode_ms, 1000)
        frames = min(round(ms * self.nominal / 1000), self.nominal - 1)
        return self.ms_of(self.frame_of(Timecode(seconds // 3600, seconds // 60 % 60, seconds % 60, frames)))

    def __str__(self) -> str:
        """Write the rate as `parse_frame_rate` reads it: 25, 23.976 or 29.97 DF."""
        figure = f"{self.numerator / self.denominator:.3f}".rstrip("0").removesuffix(".")
        return f"{figure} DF" if self.drop_frame else figure


def skipped_numbers(minute: int, nominal: int) -> int:
    """Return how many frame numbers a drop-frame time code has skipped once it is in that minute.

    At 29.97 it skips two at the start of each minute but every tenth, and at 59.94 four.
    """
    return 2 * (nominal // 30) * (minute - minute // 10)


def parse_frame_rate(text: str) -> FrameRate:
    """Read a rate as people type it: 25, 23,976, 24000/1001, 50p or 29.97 DF. Raises TalkcueError."""
    compact = re.sub(r"[\s_()-]+", "", with_ascii_digits(text)).lower()
    match = _RATE.fullmatch(compact)
    if match is None or text.lstrip().startswith("-"):
        message = _("“{text}” is not a frame rate: write one such as 25, 23.976, 24000/1001 or 29.97df.")
        raise TalkcueError(message.format(text=text[:40]))
    try:
        rate = FrameRate.of(Fraction(match["number"].replace(",", ".")) / int(match["divisor"] or 1))
    except (ValueError, ZeroDivisionError) as error:
        message = _("The frame rate must lie between 1 and {limit}, and “{text}” does not.")
        raise TalkcueError(message.format(limit=MAX_RATE, text=text[:40])) from error
    if not match["drop"]:
        return rate
    if rate.per_second in (30, 60):  # "30 DF" is a common name for 29.97 DF
        rate = FrameRate.of(rate.per_second * _NTSC_SLOWING)
    if not rate.can_drop_frames:
        message = _("There is no drop-frame time code at {rate} frames a second, only at 29.97 and 59.94.")
        raise TalkcueError(message.format(rate=rate))
    return replace(rate, drop_frame=True)


COMMON_RATES = tuple(
    map(parse_frame_rate, ["23.976", "24", "25", "29.97", "29.97df", "30", "50", "59.94", "59.94df", "60"])
)
