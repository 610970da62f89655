"""The arguments of `talkcue models`."""

from argparse import ArgumentParser

from talkcue.i18n import _

SUMMARY = _("List, download, verify, free, remove, export or import models.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = _(
        "talkcue models [list|download|verify|free|remove] [MODEL ...] [options]\n"
        "       talkcue models export FOLDER [MODEL ...] [options]\n"
        "       talkcue models import FOLDER"
    )
    parser.add_argument(
        "action",
        nargs="?",
        choices=["list", "download", "verify", "free", "remove", "export", "import"],
        default="list",
        help=_(
            "what to do (default: list); free removes a prepared model's original download; export and "
            "import carry models in a folder to a computer that is offline"
        ),
    )
    parser.add_argument(
        "names",
        nargs="*",
        metavar=_("MODEL"),
        help=_("a model's name as the list shows it; the part before the slash may be left out"),
    )
    parser.add_argument(
        "--language",
        metavar=_("LANG"),
        help=_("choose the models that talks in this language need (default, with --to or --quality: en)"),
    )
    parser.add_argument(
        "--to",
        action="append",
        default=[],
        metavar=_("LANG"),
        help=_("also choose those that translate into this language; may be repeated"),
    )
    parser.add_argument(
        "--quality",
        choices=["fast", "best"],
        help=_("also choose those that recognise speech at this quality"),
    )
    parser.add_argument(
        "--all", action="store_true", help=_("also list the translators that are not on this computer")
    )
