"""Opens a media file with PyAV in the same way for every reader."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from talkcue.media.headers import RepairedFile, repairs_for

# Old recorders write tags that are not UTF-8. Before version 19, PyAV refuses such a file unless told
# otherwise. Since then it keeps the bytes as surrogates, and no longer takes this argument.
_ACCEPT_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.partition(".")[0]) < 19 else {}
)
_SEARCHED_BYTES = 32_768  # FFmpeg searches at least this far for the next packet before it fails


@contextmanager
def open_input(path: Path, **options: str) -> Iterator[InputContainer]:
    """Open a local file with FFmpeg's `options`. A playlist cannot make FFmpeg reach for the network.

    A header that would hide part of the file is mended as it is read. Raises OSError or FFmpegError.
    """
    options["protocol_whitelist"] = "file"
    with ExitStack() as stack:
        repairs = repairs_for(path)
        source = stack.enter_context(RepairedFile(path, repairs)) if repairs else f"file:{path}"
        yield stack.enter_context(av.open(source, "r", options=options, **_ACCEPT_ANY_TAGS))


def picture_stream(container: InputContainer) -> av.VideoStream | None:
    """Return the first stream of moving pictures, if there is one. Cover art is not such a stream."""
    cover_art = av.stream.Disposition.attached_pic
    return next((stream for stream in container.streams.video if not stream.disposition & cover_art), None)


def packets_of(container: InputContainer, *streams: av.stream.Stream) -> Iterator["av.Packet[Any]"]:
    """Yield the packets of `streams`, or of all, and go on after whatever cannot be read as packets."""
    failures = 0
    while failures <= max(container.size or 0, 0) // _SEARCHED_BYTES + 1:
        try:
            yield from container.demux(*streams)
            return
        except IndexError:  # PyAV's failure at the very end, if damage has looked like a further stream
            return
        except av.FFmpegError as error:
            if isinstance(error, OSError) and not isinstance(error, BlockingIOError):
                raise  # the drive has failed, not the file
            failures += 1


def read_tags(metadata: dict[str, str]) -> dict[str, str]:
    """Return the tags of a file, stream or chapter, with U+FFFD in place of bytes that are not UTF-8."""
    return {
        name: value.encode(errors="surrogateescape").decode(errors="replace")
        for name, value in metadata.items()
    }
