"""The arguments of `talkcue check`."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _
from talkcue_app.cli.arguments import shared

SUMMARY = _("Check subtitles for house rules, spelling and typography, and a translation against its source.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", type=Path, nargs="+", metavar=_("FILE"), help=_("subtitle files or projects")
    )
    parser.add_argument(
        "--source",
        type=Path,
        metavar=_("FILE"),
        help=_("the subtitles that were translated, to check numbers, negations, names and meaning against"),
    )
    parser.add_argument(
        "--from",
        dest="source_language",
        metavar=_("LANG"),
        help=_("the source's language (default: taken from its name, or else from its text)"),
    )
    parser.add_argument(
        "--proofread",
        action="store_true",
        help=_(
            "also check typography, and a project's translations against its source; --source, --glossary "
            "and --json imply this"
        ),
    )
    parser.add_argument(
        "--spell", action="store_true", help=_("also list words that are not in the dictionary")
    )
    parser.add_argument(
        "--json", action="store_true", help=_("print all findings, spelling too, as one array")
    )
    parser.add_argument(
        "--profile",
        metavar=_("NAME"),
        help=_(
            "the house rules to check: ted, netflix, or a profile of your own (default: a project's own, or "
            "else ted)"
        ),
    )
    parser.add_argument(
        "--language",
        metavar=_("LANG"),
        help=_(
            "a subtitle file's language (default: from a name like talk.fr.srt, or else from its text), or "
            "the language to check in a project (default: all)"
        ),
    )
    parser.add_argument(
        "--video",
        type=Path,
        metavar=_("FILE"),
        help=_("also check against this video's frames and shot changes"),
    )
    parser.add_argument(
        "--template",
        type=Path,
        metavar=_("FILE"),
        help=_("also check that the cues and times are this file's"),
    )
    parser.add_argument(
        "--client", default="", metavar=_("NAME"), help=_("use this client's rules and glossary")
    )
    shared.add_glossary_option(parser)
    shared.add_encoding_option(parser)
