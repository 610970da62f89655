"""Recognises the Dolby Vision video that has no ordinary picture under it."""

import io
import re

import av

_TAGS = ("dvh1", "dvhe", "dav1")  # which MP4 gives to no other kind
# The box that holds the configuration record. Its third byte begins with seven bits for the profile, and its
# fifth with four for the kind of picture that a player without Dolby Vision finds.
_RECORD = re.compile(rb"\x00\x00\x00\x20dv[cvw]C(.{5})", re.DOTALL)
_PROFILES = (5, 10, 20)  # those that may lack such a picture: of HEVC, AV1 and stereoscopic HEVC


def is_dolby_vision_only(stream: av.VideoStream) -> bool:
    """Return whether the picture needs Dolby's own processing, without which it is purple and green."""
    codec = stream.codec_context
    if codec is None or codec.codec.canonical_name not in ("hevc", "av1"):
        return False
    if found := _RECORD.search(_mp4_header_for(stream)):
        profile, compatibility = found[1][2] >> 1, found[1][4] >> 4
        return profile in _PROFILES and not compatibility
    return codec.codec_tag in _TAGS


def _mp4_header_for(stream: av.VideoStream) -> bytes:
    """Return the stream's description as MP4 has it. PyAV shows the record in no other way."""
    header = io.BytesIO()
    options = {"movflags": "empty_moov", "strict": "unofficial"}
    with av.open(header, "w", format="mp4", container_options=options) as container:
        container.add_stream_from_template(stream, opaque=True)
        container.start_encoding()
    return header.getvalue()
