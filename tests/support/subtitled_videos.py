"""Videos with subtitle tracks, made by the ffmpeg command."""

import struct

from video_exports import ffmpeg, make_video

ENGLISH = "1\n00:00:01,000 --> 00:00:02,000\nA <i>café</i> {sic},\nnow.\n\n"
FRENCH = "1\n00:00:01,000 --> 00:00:02,500\nUn cœur.\n\n"


def video_with_tracks(path, *files, options=()):
    """Make a video with a track for each subtitle file, in the language that its name has."""
    video = make_video(path.with_name("bare.mov"), "-c:v", "mpeg4", "-c:a", "alac", rate="24000/1001")
    inputs = [part for file in (video, *files) for part in ("-i", file)]
    maps = [part for number in range(len(files) + 1) for part in ("-map", number)]
    tags = [
        part
        for number, file in enumerate(files)
        for part in (f"-metadata:s:s:{number}", f"language={file.suffixes[0][1:]}")
    ]
    ffmpeg(*inputs, *maps, "-c", "copy", *tags, *options, path)
    return path


def text_file(path, text):
    path.write_text(text, "utf-8")
    return path


def picture_file(path):
    """Write a Blu-ray's subtitles with one empty picture."""
    composition = struct.pack(">HHBHBBBB", 1920, 1080, 16, 0, 0x80, 0, 0, 0)
    segments = [(0x16, composition), (0x80, b"")] * 2
    path.write_bytes(
        b"".join(b"PG" + struct.pack(">IIBH", 90_000, 0, kind, len(data)) + data for kind, data in segments)
    )
    return path


def three_track_video(folder):
    """Make "film.mkv", with German pictures, and then English and French text."""
    english, french = text_file(folder / "a.eng.srt", ENGLISH), text_file(folder / "a.fre.srt", FRENCH)
    return video_with_tracks(folder / "film.mkv", picture_file(folder / "a.ger.sup"), english, french)
