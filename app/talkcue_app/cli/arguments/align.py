"""The arguments of `talkcue align`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("Time a speaker's script, or move subtitles that have drifted back onto the speech.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("media", type=Path, metavar=_("MEDIA"), help=_("an audio or video file"))
    parser.add_argument(
        "script",
        type=Path,
        metavar=_("SCRIPT"),
        help=_("the words to time: text, DOCX, ODT, PDF, Markdown, HTML or a subtitle file"),
    )
    parser.add_argument(
        "--language",
        metavar=_("LANG"),
        help=_("the script's language (default: detected from its text, or from a name like talk.de.txt)"),
    )
    parser.add_argument(
        "--keep-unsaid",
        action="store_true",
        help=_("also make subtitles of the script's passages that the speaker skipped"),
    )
    parser.add_argument(
        "--add-unscripted",
        action="store_true",
        help=_("also make subtitles of what the speaker said that is not in the script"),
    )
    shared.add_speakers_option(parser, None, _("auto for a script, and off for a subtitle file"))
    shared.add_encoding_option(parser)
    shared.add_device_option(parser)
    shared.add_recording_options(parser)
