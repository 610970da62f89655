"""Streams any audio or video file as 16 kHz samples, each at the time at which a player would play it."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from talkcue.document.model import TimeSpan
from talkcue.errors import TalkcueError
from talkcue.files.io import unreadable
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.limits import MAX_HOURS, too_long
from talkcue.media.audio import RATE, STEP, Samples
from talkcue.media.channels import mix_speech
from talkcue.media.container import open_input, picture_stream, read_tags
from talkcue.media.damage import DamageFinder
from talkcue.media.headers import repairs_for
from talkcue.media.length import length_s, stated_length_s
from talkcue.media.timeline import audio_on_timeline, has_one_clock

BLOCK = 250 * STEP  # 8 s: long enough to judge which channels hold speech

# What the latest readings of whole tracks came across, so that asking for it seldom takes another.
_damage_found: deque[tuple[object, list[TimeSpan]]] = deque(maxlen=8)


@dataclass(frozen=True, slots=True)
class AudioTrack:
    """One audio track of a file, as people choose among them."""

    number: int  # from 1
    channels: int  # 0 if it cannot be decoded
    language: str
    title: str


@dataclass(frozen=True, slots=True)
class MediaInfo:
    """What a recording holds."""

    duration_ms: int  # 0 where the file does not say
    has_video: bool
    tracks: tuple[AudioTrack, ...]


def probe(path: Path) -> MediaInfo:
    """Describe the file, or say why it cannot be subtitled."""
    with _open_recording(path) as container:
        duration_ms = int(1000 * length_s(container))
        has_video = picture_stream(container) is not None
        tracks = (_audio_track(number, stream) for number, stream in enumerate(container.streams.audio, 1))
        return MediaInfo(duration_ms, has_video, tuple(tracks))


def _audio_track(number: int, stream: av.AudioStream) -> AudioTrack:
    tags = read_tags(stream.metadata)
    return AudioTrack(number, _channels(stream), tags.get("language", ""), tags.get("title", ""))


def _channels(stream: av.AudioStream) -> int:
    """Return the number of channels, or 0 if FFmpeg has no decoder for the stream."""
    return stream.codec_context.channels if stream.codec_context else 0


def speech_channel(
    path: Path, track: int | None = None, channel: int | None = None, start: int = 0
) -> Iterator[Samples]:
    """Yield mono blocks from sample `start` on, of one channel or else of those that hold speech.

    Tracks and channels count from 1. Raise TalkcueError if the audio cannot be read.
    """
    with _open_recording(path) as container:
        stream = _stream_of(container, path, track)
        channels = _channels(stream)
        if channel is not None and not 1 <= channel <= channels:
            message = _("{path} has no channel {channel}: its track has {count}.")
            raise TalkcueError(message.format(path=path, channel=channel, count=channels))
        position = _seek_before(container, start)
        identity = _identity(path, stream)
        finder = DamageFinder(path, container, stream)
        blocks = _blocks(audio_on_timeline(container, stream, path, position, finder))
        mono_blocks = mix_speech(blocks) if channel is None else (block[channel - 1] for block in blocks)
        for block in mono_blocks:
            if position + len(block) > start:
                yield block[max(start - position, 0) :]
            position += len(block)
        if not start:
            _damage_found.append((identity, finder.spans()))


def damaged_spans(path: Path, track: int | None, job: Job) -> list[TimeSpan]:
    """Return the start and end, in ms, of each passage that cannot be decoded or is missing from the file."""
    with _open_recording(path) as container:
        stream = _stream_of(container, path, track)
        known = dict(_damage_found.copy()).get(_identity(path, stream))  # another thread may be appending
        if known is not None:
            return known
        finder = DamageFinder(path, container, stream)
        for _piece in audio_on_timeline(container, stream, path, 0, finder):
            job.check()
        return finder.spans()


def other_tracks(path: Path, track: int | None = None) -> list[int]:
    """Return the numbers of the tracks that can be decoded, apart from `track` or the default one."""
    with _open_recording(path) as container:
        chosen = _stream_of(container, path, track)
        streams = enumerate(container.streams.audio, 1)
        return [number for number, stream in streams if stream.index != chosen.index and _channels(stream)]


def has_misleading_header(path: Path) -> bool:
    """Tell whether other programs would find less audio in the file than Talkcue does."""
    try:
        return bool(repairs_for(path))
    except OSError as error:
        raise unreadable(path, error) from error


def _stream_of(container: InputContainer, path: Path, track: int | None) -> av.AudioStream:
    """Return the audio track with that number or, for None, the one that a player would choose."""
    streams = container.streams.audio
    if track is None:
        stream = max(streams, key=lambda each: bool(each.disposition & av.stream.Disposition.default))
    elif 1 <= track <= len(streams):
        stream = streams[track - 1]
    else:
        message = _("{path} has no audio track {track}: it has {count}.")
        raise TalkcueError(message.format(path=path, track=track, count=len(streams)))
    if not _channels(stream):
        message = _("The sound in {path} is damaged or in a format that cannot be decoded.")
        raise TalkcueError(message.format(path=path))
    return stream


def _identity(path: Path, stream: av.AudioStream) -> object:
    """Return a value that differs for another track, and once the file has changed."""
    status = path.stat()
    return path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns, stream.index


def _seek_before(container: InputContainer, start: int) -> int:
    """Skip to a block shortly before sample `start`, and return the number of that block's first sample.

    Return 0, and skip nothing, in a format whose times cannot be trusted after a seek.
    """
    position = (start // BLOCK - 1) * BLOCK  # the mix of channels fades in from the block before
    if position > BLOCK and has_one_clock(container):
        with suppress(av.FFmpegError):
            container.seek((container.start_time or 0) + (position - BLOCK) * av.time_base // RATE)
            return position
    return 0


@contextmanager
def _open_recording(path: Path) -> Iterator[InputContainer]:
    """Open a file that has audio. Turn any failure, then or while it is read, into a TalkcueError."""
    try:
        if not path.stat().st_size:
            raise TalkcueError(_("{path} is empty.").format(path=path))
        options = {}
        if path.suffix.lower() == ".wav":
            options["max_size"] = "65536"  # bytes a packet; its small ones cost more than decoding them
        with open_input(path, **options) as container:
            if not container.streams.audio:
                raise TalkcueError(_("{path} has no sound track.").format(path=path))
            if stated_length_s(container) > MAX_HOURS * 3600:
                raise too_long(path)
            yield container
    except OSError as error:
        raise unreadable(path, error) from error
    except av.FFmpegError as error:
        message = _("{path} is not an audio or video file, or is cut short or damaged.")
        raise TalkcueError(message.format(path=path)) from error


def _blocks(pieces: Iterator[Samples]) -> Iterator[Samples]:
    """Regroup [channel, sample] pieces into blocks of `BLOCK` samples, and a shorter last one."""
    held: list[Samples] = []
    for piece in pieces:
        held.append(np.nan_to_num(piece, posinf=0, neginf=0))
        while sum(part.shape[1] for part in held) >= BLOCK:
            block, *held = np.split(np.concatenate(held, axis=1), [BLOCK], axis=1)
            yield block
    if any(part.size for part in held):
        yield np.concatenate(held, axis=1)
