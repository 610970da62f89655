"""The list of commands, and the parser that is made from it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from types import ModuleType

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
    parser = ArgumentParser(
        "talkcue",
        usage="talkcue [FILE]\n       talkcue COMMAND ...",
        description="Talkcue subtitles and translates talks, offline. With no command it opens the editor, "
        "on FILE if you name a recording, a subtitle file or a project.",
        epilog="To see a command's options, run talkcue COMMAND --help.",
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", prog="talkcue", required=True)
    chosen = next((argument for argument in arguments if argument in COMMANDS), None)
    for name, definition in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=definition.__doc__, description=definition.__doc__)
        if name == chosen:  # the others' options are not needed, and some take time to list
            subparser.set_defaults(command=name, module=name)
            definition.add_arguments(subparser)
    return parser.parse_args(arguments)
