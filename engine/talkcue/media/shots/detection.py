"""Detects a video's shot changes, and remembers them, so that each video is decoded only once."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import msgspec

from talkcue.caches.disk import SHOT_CHANGES
from talkcue.errors import TalkcueError
from talkcue.files.fingerprint import Fingerprint
from talkcue.files.io import cause, is_reachable_file
from talkcue.frame_rate import FrameRate
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.limits import MAX_HOURS, too_long
from talkcue.media.container import open_input, picture_stream
from talkcue.media.length import stated_length_s
from talkcue.media.shots.cuts import find_cuts
from talkcue.media.shots.thumbnails import Thumbnail, thumbnails_of
from talkcue.media.video_clock import VideoClock, read_video_clock

_VERSION = 1  # raise it when the detector changes, so that what it found before is not used
_FRAMES_PER_REPORT = 100


def shot_changes_of(path: Path, job: Job) -> tuple[int, ...]:
    """Return the time of each shot's first frame, except for the first shot's.

    Raises TalkcueError if the file cannot be read, or has no picture that can be decoded.
    """
    try:
        fingerprint = Fingerprint.of(path)
        key = f"{fingerprint.digest}-{fingerprint.size}.v{_VERSION}"
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(SHOT_CHANGES.get(key) or "", type=tuple[int, ...])
        times_ms = detect_shot_changes(path, job)
    except (OSError, av.FFmpegError) as error:
        raise TalkcueError(_("Cannot read {path}: {cause}.").format(path=path, cause=cause(error))) from error
    SHOT_CHANGES.put(key, msgspec.json.encode(times_ms).decode())
    return times_ms


def detect_shot_changes(path: Path, job: Job) -> tuple[int, ...]:
    """Do as `shot_changes_of`, but always decode the video. Also raises OSError and FFmpegError."""
    clock = require_clock(path)
    with open_input(path) as container:
        stream = picture_stream(container)
        if stream is None or stream.codec_context is None:
            raise _undecodable(path)
        length_s = stated_length_s(container)
        if length_s > MAX_HOURS * 3600:
            raise too_long(path)
        thumbnails = _with_progress(thumbnails_of(container, stream), path, length_s, job)
        return tuple(_time_ms(cut.time_s, clock.rate) for cut in find_cuts(thumbnails))


def require_clock(path: Path) -> VideoClock:
    """Return when the video's frames come. Raises TalkcueError if the file is no video."""
    if clock := read_video_clock(path):
        return clock
    if not is_reachable_file(path):
        raise TalkcueError(_("There is no file {path}.").format(path=path))
    raise TalkcueError(_("{path} has no moving picture that Talkcue can read.").format(path=path))


def _with_progress(
    thumbnails: Iterable[Thumbnail], path: Path, length_s: float, job: Job
) -> Iterator[Thumbnail]:
    count = 0
    for thumbnail in thumbnails:
        job.check()
        if count % _FRAMES_PER_REPORT == 0:
            fraction = min(float(thumbnail.time_s) / length_s, 1.0) if length_s else None
            job.progress(_("Finding shot changes"), fraction)
        count += 1
        yield thumbnail
    if not count:
        raise _undecodable(path)


def _undecodable(path: Path) -> TalkcueError:
    return TalkcueError(_("The picture of {path} cannot be decoded.").format(path=path))


def _time_ms(time_s: Fraction, rate: FrameRate) -> int:
    """Return a frame's time as `FrameRate` gives it, unless it is off that clock. Matroska may round up."""
    ms = math.floor(1000 * time_s)
    return rate.snap(ms) if abs(rate.snap(ms) - ms) <= 1 else ms
