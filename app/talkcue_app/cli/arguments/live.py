"""The arguments of `talkcue live`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("Caption a talk as it is given, and record it.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--event",
        metavar=_("NAME"),
        help=_("use this event's languages, glossary, masks, look and address, and keep any changes in it"),
    )
    parser.add_argument(
        "--to",
        action="append",
        default=[],
        metavar=_("LANG"),
        help=_("also offer a translation into this language, or into several, as in fr,de"),
    )
    parser.add_argument("--language", metavar=_("LANG"), help=_("the language that is spoken (default: en)"))
    shared.add_glossary_option(parser)
    shared.add_adaptation_option(parser)
    parser.add_argument(
        "--mask",
        type=Path,
        metavar=_("FILE"),
        help=_("a list of words to replace with stars in the captions"),
    )
    shared.add_encoding_option(parser)

    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--microphone",
        action="append",
        metavar=_("NAME"),
        help=_("the input to caption; give the option twice to mix two inputs"),
    )
    source.add_argument(
        "--input", type=Path, metavar=_("MEDIA"), help=_("play this file in place of a microphone")
    )
    source.add_argument(
        "--list-microphones",
        action="store_true",
        help=_("print the names of the inputs, and do nothing else"),
    )

    parser.add_argument(
        "--check",
        action="store_true",
        help=_(
            "caption a sample for half a minute, and say whether this computer keeps up with the languages"
        ),
    )
    parser.add_argument("--no-captions", action="store_true", help=_("record the talk without captioning it"))
    parser.add_argument(
        "--title",
        default="",
        metavar=_("TITLE"),
        help=_("the name for the recording and its subtitles (default: the date and time)"),
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar=_("DIR"),
        help=_("the folder to save them in (default: Talkcue's data folder)"),
    )
    parser.add_argument("--headless", action="store_true", help=_("print the captions, and open no window"))
    parser.add_argument(
        "--commands",
        action="store_true",
        help=_("with --headless, take corrections, terms and messages from standard input"),
    )
    parser.add_argument(
        "--page",
        action="store_true",
        help=_("show the captions on a web page that only this computer can open, as for OBS"),
    )
    parser.add_argument(
        "--room",
        action="store_true",
        help=_("show that page to anyone on the network who has its address, as on phones"),
    )
    parser.add_argument(
        "--port", type=int, metavar="N", help=_("the port of that page (default: the event's, at first 8642)")
    )
    parser.add_argument(
        "--events",
        type=Path,
        metavar=_("FILE"),
        help=_("log each word and translation to this file, as lines of JSON"),
    )
    parser.add_argument("--force", action="store_true", help=_("replace the --events file if it exists"))
    shared.add_device_option(parser)
    shared.add_translator_option(parser)
