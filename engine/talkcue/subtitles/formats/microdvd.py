"""Reads MicroDVD, which pysubs2 turns into SubStation's events."""

import re
import warnings
from pathlib import Path

from talkcue.document.markup import Attributes
from talkcue.frame_rate import FrameRate
from talkcue.i18n import _
from talkcue.limits import MAX_CUE_CHARS
from talkcue.subtitles.formats.definition import Certainty, Format, TextReader
from talkcue.subtitles.formats.errors import OnRemark, UnreadableLine, bad_event, no_times
from talkcue.subtitles.formats.model import SubtitleFile
from talkcue.subtitles.formats.substation import Script
from talkcue.subtitles.formats.timed_text import syntax_of

_FRAMES = re.compile(r" *\{ *\d{1,9} *\} *\{ *\d{1,9} *\}")
_RATE_LINE = re.compile(r"\s*\{[01]\}\{[01]\}\d+(?:[.,]\d+)?\s")


def _recognise(text: str, _path: Path) -> Certainty:
    starts_with_frames = _FRAMES.match(text.lstrip()[:2000])
    return Certainty.LIKELY if starts_with_frames and syntax_of(text) is None else Certainty.NO


def parse(text: str, _on_remark: OnRemark) -> SubtitleFile:
    """Parse a file whose first line gives the frame rate. Raises UnreadableLine if it does not."""
    import pysubs2  # only this format needs it

    _check_lines(text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            events = pysubs2.SSAFile.from_string(_with_standard_rate(text), "microdvd").events
    except (pysubs2.exceptions.Pysubs2Error, ValueError, ArithmeticError) as error:
        message = _("the file counts frames but gives no frame rate: start it with {example}")
        raise UnreadableLine(1, message.format(example="{1}{1}25")) from error
    script = Script("")
    entries = (
        script.entry(event.start, event.end, Attributes("ass", number, markup=event.text))
        for number, event in enumerate(events, 1)
    )
    return SubtitleFile("microdvd", tuple(entries))


def _check_lines(text: str) -> None:
    """Raise UnreadableLine at a line that pysubs2 would skip, or would take minutes over."""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not _FRAMES.match(line):
            raise no_times(number, line)
        if line.count("{") - line.count("}") > MAX_CUE_CHARS:
            raise bad_event(number)


def _with_standard_rate(text: str) -> str:
    """Write the frame rate as pysubs2 expects it: after {1}{1}, not {0}{0}, and with no decimal comma."""
    text = re.sub(r"\A\{0\}\{0\}", "{1}{1}", text.lstrip())
    return re.sub(r"\A(\{1\}\{1\}\d+),(?=\d+\s)", r"\1.", text)


def _with_rate(text: str, rate: FrameRate) -> str:
    """Start a file that gives no rate with this one."""
    return text if _RATE_LINE.match(text) else f"{{1}}{{1}}{float(rate.per_second)}\n{text}"


MICRODVD = Format(
    "microdvd", "MicroDVD", (".sub",), TextReader(_recognise, parse, cue_marker="\n{", with_rate=_with_rate)
)
