"""The list of commands, and the parser that is made from it."""

import argparse
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from types import ModuleType

from talkcue.i18n import _, ngettext, pgettext
from talkcue_app.cli.arguments import (
    align,
    burn,
    check,
    client,
    combine,
    compare,
    convert,
    count,
    doctor,
    feedback,
    live,
    memory,
    models,
    punctuate,
    score,
    shots,
    train,
    transcribe,
    translate,
)

# In the order in which `--help` lists them.
COMMANDS: dict[str, ModuleType] = {
    "transcribe": transcribe,
    "live": live,
    "translate": translate,
    "memory": memory,
    "client": client,
    "count": count,
    "align": align,
    "punctuate": punctuate,
    "convert": convert,
    "burn": burn,
    "check": check,
    "compare": compare,
    "feedback": feedback,
    "shots": shots,
    "score": score,
    "combine": combine,
    "train": train,
    "models": models,
    "doctor": doctor,
}


def parse_arguments(arguments: Sequence[str]) -> Namespace:
    """Parse a command line, or exit with the help or a usage error.

    In the result, `command` is the command's name, and `module` names the module in `commands` that runs it.
    """
    _translate_argparse()
    parser = ArgumentParser(
        "talkcue",
        usage=_("talkcue [FILE]\n       talkcue COMMAND ..."),
        description=_(
            "Talkcue subtitles and translates talks, offline. With no command it opens the editor, on FILE "
            "if you name a recording, a subtitle file or a project."
        ),
        epilog=_("To see a command's options, run talkcue COMMAND --help."),
    )
    subparsers = parser.add_subparsers(
        title=_("commands"), metavar=_("COMMAND"), prog="talkcue", required=True
    )
    chosen = next((argument for argument in arguments if argument in COMMANDS), None)
    for name, definition in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=definition.SUMMARY, description=definition.SUMMARY)
        if name == chosen:  # the others' options are not needed, and some take time to list
            subparser.set_defaults(command=name, module=name)
            definition.add_arguments(subparser)
    return parser.parse_args(arguments)


def _translate_argparse() -> None:
    """Have argparse take its own messages from Talkcue's catalogue, in Talkcue's language.

    It would ask `gettext`, which goes by the environment alone, and Python comes with no translations.
    """
    vars(argparse).update(_=partial(pgettext, "argparse"), ngettext=ngettext)
