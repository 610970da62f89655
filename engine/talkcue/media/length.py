"""How long a recording is said to be, and how far its packets go."""

from contextlib import suppress

import av
from av.container import InputContainer

from talkcue.media.container import packets_of

_COUNTING_FROM_ZERO = ("matroska", "asf", "nut")  # their "duration" is the time of their end
_LAST_S = 10  # of a recording, which are read to find its end


def stated_length_s(container: InputContainer) -> float:
    """Return the length that the header gives, or FFmpeg's estimate of it. 0 if there is neither."""
    duration_s = (container.duration or 0) / av.time_base
    start_s = _start_s(container)
    if container.format.name.startswith(_COUNTING_FROM_ZERO) and 0 < start_s < duration_s:
        return duration_s - start_s
    return duration_s


def length_s(container: InputContainer) -> float:
    """Return the recording's length from its first picture or audio. This may seek in the container."""
    stated = stated_length_s(container)
    if stated and _start_s(container) > 1 and container.format.name.startswith(_COUNTING_FROM_ZERO):
        return max(stated, reached_s(container))  # some programs have taken the start off already
    return stated


def reached_s(container: InputContainer) -> float:
    """Return the time at which the last packet of any stream ends. This seeks in the container."""
    # A subtitle that starts early may be what ends last.
    near_end_s = 0 if container.streams.subtitles else max(stated_length_s(container) - _LAST_S, 0)
    return _reached_from(container, near_end_s) or _reached_from(container, 0)  # if the file is cut short


def early_end_s(container: InputContainer) -> float | None:
    """Return where the file ends, if that is well before its stated length. This seeks in the container."""
    near_end_s = stated_length_s(container) - _LAST_S
    if near_end_s <= 0 or _reached_from(container, near_end_s) >= near_end_s:
        return None
    end_s = reached_s(container)
    return end_s if end_s < near_end_s else None


def _reached_from(container: InputContainer, from_s: float) -> float:
    """Return the time at which the last of the packets from about `from_s` ends. 0 if there is none."""
    start_s = _start_s(container)
    with suppress(av.FFmpegError):
        container.seek(int((start_s + from_s) * av.time_base))
    ends = (
        (packet.pts + (packet.duration or 0)) * float(packet.time_base)
        for packet in packets_of(container)
        if packet.pts is not None and packet.time_base
    )
    return max(ends, default=start_s) - start_s


def _start_s(container: InputContainer) -> float:
    return (container.start_time or 0) / av.time_base
