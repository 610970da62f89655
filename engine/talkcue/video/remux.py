"""Opens the two files of a video export, and carries streams from the one to the other."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias

import av
from av.container import InputContainer, OutputContainer
from av.stream import Disposition, Stream

from talkcue.document.model import Cue
from talkcue.errors import TalkcueError
from talkcue.files.io import cause, replacing
from talkcue.i18n import _, ngettext, number
from talkcue.job import Job
from talkcue.media.container import open_input, read_tags
from talkcue.media.decode import probe
from talkcue.media.video_clock import read_video_clock
from talkcue.subtitles.time_notation import clock_time
from talkcue.system.privacy import most_private
from talkcue.video.dolby_vision import is_dolby_vision_only

_OPTIONS_BY_SUFFIX: dict[str, dict[str, str]] = {
    ".mkv": {},
    ".mp4": {"movflags": "faststart", "strict": "unofficial"},  # or an iPhone's Dolby Vision is dropped
}
_AAC_RATE = 48_000
_AAC_BITS_PER_CHANNEL = 96_000  # a second
_LEAST_PROGRESS_MS = 250
_MOST_PROGRESS_REPORTS = 500

Packet: TypeAlias = "av.Packet[Any]"  # only PyAV's stubs make the class generic
PacketWriter = Callable[[Packet], None]  # takes one stream's packets, and last an empty one


@dataclass(frozen=True, slots=True)
class Remuxer:
    """Adds streams to the output for those of the source, and then hands out the source's packets."""

    source: InputContainer
    output: OutputContainer
    output_name: str
    job: Job

    @property
    def picture_streams(self) -> list[av.VideoStream]:
        """The source's video streams, without its cover pictures."""
        return [each for each in self.source.streams.video if not each.disposition & Disposition.attached_pic]

    @property
    def is_matroska(self) -> bool:
        return self.output.format.name == "matroska"

    def check_cues_fit(self, cues: Sequence[Cue]) -> None:
        """Give notice of cues that start after the video's end. Raise TalkcueError if all of them do."""
        end_ms = (self.source.duration or 0) // 1000
        starts_ms = [cue.start_ms for cue in cues if cue.text]
        late_count = sum(start_ms >= end_ms for start_ms in starts_ms)
        if not (end_ms and late_count):
            return
        if late_count == len(starts_ms):
            message = _("The video ends at {end}, before the first subtitle at {start}: shift the subtitles.")
            raise TalkcueError(message.format(end=clock_time(end_ms), start=clock_time(min(starts_ms))))
        message = ngettext(
            "{count} subtitle starts after the video's end at {end}, so nobody will see it.",
            "{count} subtitles start after the video's end at {end}, so nobody will see them.",
            late_count,
        )
        self.job.notice(message.format(count=number(late_count), end=clock_time(end_ms)))

    def can_copy(self, stream: Stream) -> bool:
        """Return whether the output's format can take the stream as it is."""
        codec = stream.codec_context and stream.codec_context.codec.canonical_name
        return codec in self.output.supported_codecs

    def add_copy(self, stream: Stream) -> PacketWriter:
        """Add a stream like this one to the output, and return what copies packets into it."""
        copy = self.output.add_stream_from_template(stream, opaque=True)
        _copy_description(stream, copy)
        if isinstance(copy, av.VideoStream) and not self.is_matroska and (tag := _hevc_tag(stream)):
            copy.codec_context.codec_tag = tag
        last_dts: int | None = None

        def write(packet: Packet) -> None:
            nonlocal last_dts
            if not packet.size:
                return
            if packet.dts is not None:
                if last_dts is not None and packet.dts <= last_dts:  # recorders repeat timestamps
                    packet.dts = last_dts + 1
                last_dts = packet.dts
                packet.pts = packet.dts if packet.pts is None else max(packet.pts, packet.dts)
            packet.stream = copy
            self.output.mux(packet)

        return write

    def add_audio(self, *, only_aac: bool = False) -> dict[Stream, PacketWriter]:
        """Add every audio stream to the output: as a copy if it can and may be, or else as AAC."""
        writers: dict[Stream, PacketWriter] = {}
        for stream in self.source.streams.audio:
            codec = stream.codec_context.codec
            if not self.can_copy(stream):
                reason = _("The sound is converted to AAC, as this format cannot hold {name}.")
            elif only_aac and codec.canonical_name != "aac":
                reason = _("The sound is converted to AAC, as some players cannot play {name}.")
            else:
                writers[stream] = self.add_copy(stream)
                continue
            self.job.notice(reason.format(name=codec.canonical_name))
            writers[stream] = self._add_as_aac(stream)
        return writers

    def copy_attachments(self) -> None:
        """Keep the fonts that Matroska carries for its subtitles, and give notice of what cannot be kept."""
        left_out: list[Stream] = [
            cover for cover in self.source.streams.video if cover not in self.picture_streams
        ]
        for attachment in self.source.streams.attachments:
            if self.is_matroska:
                self.output.add_stream_from_template(attachment)
            else:
                left_out.append(attachment)
        if left_out:
            names = (read_tags(stream.metadata).get("filename", _("cover picture")) for stream in left_out)
            message = _("The video's attachments are left out: {names}.")
            self.job.notice(message.format(names=", ".join(names)))

    def run(
        self, writers: Mapping[Stream, PacketWriter], on_time: Callable[[int], None] = lambda time_ms: None
    ) -> None:
        """Give each packet to its stream's writer, timed from the start of the file, as cues are.

        `on_time` is first told the packet's time, in milliseconds.
        """
        origin = Fraction(self.source.start_time or 0, av.time_base)
        shifts = {each.index: round(origin / each.time_base) if each.time_base else 0 for each in writers}
        writers_by_index = {stream.index: write for stream, write in writers.items()}
        stage = _("Writing {name}").format(name=self.output_name)
        total_ms = (self.source.duration or 0) / 1000
        report_every_ms = max(_LEAST_PROGRESS_MS, total_ms / _MOST_PROGRESS_REPORTS)
        reported_ms = 0
        self.job.progress(stage, 0)
        for packet in self.source.demux(list(writers)):
            index = packet.stream.index
            if packet.dts is not None:
                packet.dts -= shifts[index]
            if packet.pts is not None and packet.time_base:
                packet.pts -= shifts[index]
                time_ms = int(packet.pts * packet.time_base * 1000)
                on_time(time_ms)
                if time_ms - reported_ms > report_every_ms:
                    reported_ms = time_ms
                    self.job.progress(stage, min(1, time_ms / total_ms) if total_ms else None)
            self.job.check()
            writers_by_index[index](packet)

    def _add_as_aac(self, stream: av.AudioStream) -> PacketWriter:
        decoder = stream.codec_context
        aac = self.output.add_stream(
            "aac",
            _AAC_RATE,
            # The coder that FFmpeg 9.1 uses by default can loop for ever on speech with digital silence.
            {"aac_coder": "twoloop"},
            layout=av.AudioLayout(f"{decoder.channels}c"),
            bit_rate=_AAC_BITS_PER_CHANNEL * decoder.channels,
        )
        _copy_description(stream, aac)
        return _AacWriter(aac, self.output).write


class _AacWriter:
    """Decodes one stream's packets, and encodes them into the output. A broadcast's channels may change."""

    def __init__(self, aac: av.AudioStream, output: OutputContainer) -> None:
        self._aac = aac
        self._output = output
        self._resampler = av.AudioResampler()
        self._resampled_kind: tuple[str, str, int] | None = None
        self._last_dts: int | None = None

    def write(self, packet: Packet) -> None:
        try:
            frames = packet.decode()
        except av.FFmpegError:  # a damaged packet leaves a gap
            frames = []
        for frame in frames:
            assert isinstance(frame, av.AudioFrame)
            kind = (frame.format.name, frame.layout.name, frame.sample_rate)
            if kind != self._resampled_kind:
                self._encode(None)
                self._resampler = av.AudioResampler(self._aac.format, self._aac.layout, _AAC_RATE)
                self._resampled_kind = kind
            self._encode(frame)
        if not packet.size:
            self._encode(None)
            self._mux(self._aac.encode())

    def _encode(self, frame: av.AudioFrame | None) -> None:
        """Encode the frame or, with None, what the resampler still holds."""
        for resampled in self._resampler.resample(frame):
            if resampled.pts is not None and resampled.time_base:  # the encoder keeps its first frame's clock
                resampled.pts = round(resampled.pts * resampled.time_base * _AAC_RATE)
                resampled.time_base = Fraction(1, _AAC_RATE)
            self._mux(self._aac.encode(resampled))

    def _mux(self, packets: Sequence[Packet]) -> None:
        """Write the packets, but for those that go back in time, as where two recordings were joined."""
        for packet in packets:
            if packet.dts is not None and (self._last_dts is None or packet.dts > self._last_dts):
                self._last_dts = packet.dts
                self._output.mux(packet)


@contextmanager
def open_remuxer(
    video: Path,
    path: Path,
    job: Job,
    made_from: Path | None = None,
    final_path: Callable[[], Path] | None = None,
) -> Iterator[Remuxer]:
    """Open the video, and an output that has its tags and chapters. Raises TalkcueError if either fails.

    The output appears at `path` only once it is whole, and is no more open to other users than the video
    or `made_from`. `replacing` explains `final_path`.
    """
    _check_paths(video, path)
    options = dict(_OPTIONS_BY_SUFFIX[path.suffix.lower()])
    with replacing(path, made_from=most_private([video, made_from or video]), final_path=final_path) as aside:
        try:
            with (
                open_input(video, fflags="+genpts") as source,
                av.open(f"file:{aside}", "w", container_options=options) as output,
            ):
                _copy_tags_and_chapters(source, output)
                yield Remuxer(source, output, path.name, job)
        except av.FFmpegError as error:
            message = _("Cannot write {path} from {name}: {cause}.")
            raise TalkcueError(message.format(path=path, name=video.name, cause=cause(error))) from error


def _check_paths(video: Path, path: Path) -> None:
    if path.suffix.lower() not in _OPTIONS_BY_SUFFIX:
        message = _("Cannot write {path}: a video's name must end in one of {endings}.")
        raise TalkcueError(message.format(path=path, endings=", ".join(_OPTIONS_BY_SUFFIX)))
    if read_video_clock(video) is None:  # a moving picture needs no sound
        probe(video)  # which says why, if it is no recording
    if path.exists() and path.samefile(video):
        raise TalkcueError(_("{path} is the original video, so choose another name.").format(path=path))


def _copy_tags_and_chapters(source: InputContainer, output: OutputContainer) -> None:
    output.metadata.update(read_tags(source.metadata))
    if chapters := source.chapters():
        for chapter in chapters:
            chapter["metadata"] = read_tags(chapter["metadata"])
        output.set_chapters(chapters)


def _copy_description(original: Stream, copy: Stream) -> None:
    """Give a stream another's language, title and flags, such as whether it is the default."""
    tags = read_tags(original.metadata)
    copy.metadata.update({name: tags[name] for name in ("language", "title") if name in tags})
    copy.disposition = original.disposition


def _hevc_tag(stream: Stream) -> str | None:
    """Return the tag for HEVC in MP4. Apple's players refuse hev1, so only a video that has it keeps it."""
    codec = stream.codec_context
    if not isinstance(stream, av.VideoStream) or codec.codec.canonical_name != "hevc":
        return None
    if is_dolby_vision_only(stream):
        return "dvh1"
    return "hev1" if codec.codec_tag == "hev1" else "hvc1"
