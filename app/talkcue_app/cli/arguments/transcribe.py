"""The arguments of `talkcue transcribe`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("Make subtitles for recordings, in the spoken language and in others.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "media", type=Path, nargs="+", metavar=_("MEDIA"), help=_("audio or video files, or folders of them")
    )
    parser.add_argument(
        "--to",
        action="append",
        default=[],
        metavar=_("LANG"),
        help=_("also translate into this language, such as fr or French; may be repeated"),
    )
    parser.add_argument(
        "--language", metavar=_("LANG"), help=_("the language that is spoken (default: detected)")
    )
    parser.add_argument(
        "--quality",
        choices=["fast", "best"],
        default="fast",
        help=_("best makes fewer mistakes, and takes up to three times as long (default: fast)"),
    )
    shared.add_speakers_option(parser, "auto", "auto")
    shared.add_glossary_option(parser)
    shared.add_adaptation_option(parser)
    parser.add_argument(
        "--context",
        type=Path,
        action="append",
        default=[],
        metavar=_("FILE"),
        help=_(
            "slides, a paper or a transcript on the talk's topic, to help recognise its words; may be "
            "repeated"
        ),
    )
    parser.add_argument(
        "--keep-context",
        action="store_true",
        help=_("save the text of the context files in the project, so that it travels with it"),
    )
    shared.add_encoding_option(parser)
    parser.add_argument(
        "--verbatim", action="store_true", help=_("keep fillers, stutters and restarts in the subtitles")
    )
    shared.add_device_option(parser)
    shared.add_translator_option(parser)
    shared.add_title_option(parser)
    shared.add_server_options(parser)
    shared.add_style_options(parser)
    shared.add_recording_options(parser)
    shared.add_client_options(parser)
