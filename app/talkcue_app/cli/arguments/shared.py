"""Options that several commands take."""

from argparse import ArgumentParser
from pathlib import Path

from talkcue.i18n import _
from talkcue.translate.backends.server.config import KEY_VARIABLE


def add_encoding_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        metavar=_("ENCODING"),
        help=_("the encoding of the text files to read, such as cp1252 (default: detected)"),
    )


def add_device_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        choices=["auto", "cpu", "cuda", "mps"],
        default="auto",
        help=_("where to run the speech models (default: auto, which takes a GPU if there is one)"),
    )


def add_speakers_option(parser: ArgumentParser, default: str | None, default_help: str) -> None:
    parser.add_argument(
        "--speakers",
        default=default,
        metavar="auto|off|N",
        help=_(
            "find who speaks: auto also finds how many people do, and N says how many (default: {default})"
        ).format(default=default_help),
    )


def add_translator_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--translator",
        metavar=_("ID|DIR"),
        help=_(
            "translate with this Marian, T5 or chat model, given as a Hugging Face id or a folder; talkcue "
            "models lists the language models, and says what they need (default: Talkcue's choice for the "
            "languages)"
        ),
    )


def add_title_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--title",
        default="",
        metavar=_("TEXT"),
        help=_("the talk's title, which helps a language model to translate it (default: the file's name)"),
    )


def add_glossary_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--glossary",
        type=Path,
        metavar=_("FILE"),
        help=_("names and jargon, with any translations that must be used: a plain list, CSV, XLSX or TBX"),
    )


def add_adaptation_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--adaptation",
        type=Path,
        metavar=_("FILE"),
        help=_("use what talkcue train speech has learnt from your corrected talks"),
    )


def add_profile_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--profile",
        default="ted",
        metavar=_("NAME"),
        help=_(
            "the house rules for line length, reading speed and timing: ted, netflix, or a profile of your "
            "own (default: ted)"
        ),
    )


def add_force_option(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help=_("replace the output file if it exists"))


def add_output_file_options(parser: ArgumentParser) -> None:
    """Add the options of a command that writes one subtitle or text file."""
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar=_("FILE"),
        help=_("the file to write; its ending, such as .srt or .vtt, chooses the format"),
    )
    add_force_option(parser)
    parser.add_argument(
        "--bom", action="store_true", help=_("start the file with a byte-order mark, for older players")
    )


def add_recording_options(parser: ArgumentParser) -> None:
    """Add the options of a command that subtitles recordings."""
    # The registry imports every format, which `talkcue --help` has no use for.
    from talkcue.subtitles.formats.registry import DEFAULT_FORMAT, recording_formats

    names = ", ".join(format.name for format in recording_formats())
    parser.add_argument(
        "--format",
        default=DEFAULT_FORMAT.name,
        metavar=_("LIST"),
        help=_("the formats to write, with commas between them: {names} (default: {default})").format(
            names=names, default=DEFAULT_FORMAT.name
        ),
    )
    add_profile_option(parser)
    parser.add_argument(
        "--track",
        type=int,
        metavar="N",
        help=_("the audio track to use, counting from 1 (default: the recording's default track)"),
    )
    parser.add_argument(
        "--channel",
        type=int,
        metavar="N",
        help=_("the audio channel to use, counting from 1 (default: all that hold speech)"),
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar=_("DIR"),
        help=_("the folder to write to (default: beside each recording)"),
    )
    parser.add_argument(
        "--bom", action="store_true", help=_("start subtitle files with a byte-order mark, for older players")
    )
    parser.add_argument(
        "--force", action="store_true", help=_("replace files that exist; edits in a project are never lost")
    )


def add_server_options(parser: ArgumentParser) -> None:
    """Add the options that put a server in the translation model's place."""
    parser.add_argument(
        "--server",
        metavar="URL",
        help=_(
            "translate with an OpenAI-compatible server, such as localhost:11434; if it needs a key, put "
            "that in the variable {variable}"
        ).format(variable=KEY_VARIABLE),
    )
    parser.add_argument(
        "--server-model",
        metavar=_("NAME"),
        default="",
        help=_("the server's model to use, if it has several"),
    )
    parser.add_argument(
        "--server-timeout",
        metavar=_("SECONDS"),
        type=float,
        default=120,
        help=_("how long to wait for the server to translate one sentence (default: 120)"),
    )


def add_client_options(parser: ArgumentParser) -> None:
    """Add the options of a client's job. Call this last, since a client changes the others' defaults."""
    parser.add_argument(
        "--client",
        default="",
        metavar=_("NAME"),
        help=_(
            "use this client's rules, house style, glossary, form of address and memory: see talkcue client"
        ),
    )
    parser.add_argument(
        "--no-machine-translation",
        action="store_true",
        help=_("give the text to no model or server: fill in the memory's exact matches, and leave the rest"),
    )
    parser.set_defaults(profile=None)


def add_memory_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--memory",
        type=Path,
        action="append",
        default=[],
        metavar=_("FILE"),
        help=_(
            "earlier translations to reuse and learn from: TMX, a table of two columns, or subtitle files; "
            "may be repeated"
        ),
    )
    parser.add_argument(
        "--own-memory", action="store_true", help=_("also use the translation memory that the editor keeps")
    )


def add_style_options(parser: ArgumentParser) -> None:
    """Add the options that make a translation follow a style: memory, formality and house style."""
    add_memory_options(parser)
    parser.add_argument(
        "--address",
        choices=["formal", "informal"],
        default="",
        help=_("how the translation addresses people, such as vous or tu in French"),
    )
    add_house_style_options(parser)


def add_house_style_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--spelling",
        choices=["american", "british", "either"],
        help=_("how English is spelt; either leaves it as the models write it (default: american)"),
    )
    parser.add_argument(
        "--numbers",
        choices=["words", "digits", "either"],
        help=_("how English counts from two to ten are written (default: either)"),
    )
    parser.add_argument(
        "--percent",
        choices=["sign", "word", "either"],
        help=_("whether English has 25%% or 25 percent (default: either)"),
    )
