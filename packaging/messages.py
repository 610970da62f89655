"""Finds the messages in the source, and the text that should have been one.

`python packaging/messages.py [FILE…]` prints the complaints about those files, or about all.
"""

import ast
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from talkcue import language_tags, languages, variant_names

ROOT = Path(__file__).parents[1]
WAIVER = "# untranslated"  # on any line of a statement whose text is not for people
_WORD_LISTS = "talkcue/text/numbers"  # its text is the spoken languages' own, and no message
_TRANSLATING = {"_": 1, "ngettext": 2, "pgettext": 2}  # how many arguments are the message
# A capitalised word, a mnemonic, or several words in a row.
_PROSE = re.compile(
    r"^\W*[A-Z]&?[a-z]+\b(?![-_/+(]|\.\w)|^&\w|[a-z}] [a-z]{2,}(?:[.…]$| [a-z{])|^\{\} [a-z]{3,}$"
)
# SQL, regular expressions, style sheets, proper names, example commands and the names of keys.
_NOT_PROSE = re.compile(
    r"\b(SELECT|INSERT|CREATE|PRAGMA|DELETE|UPDATE)\b|\(\?|\\[bswd]|\dpx"
    r"|^(Talkcue|Library|Preferences|Spelling|Darwin|Fusion|Range|The) ?$|^\w\w$|Sans|^\s+talkcue "
    r"|^(Return|Enter|Space|Tab|Del|Insert|Backspace|Esc|Up|Down|Left|Right|Home|End)$"
)
_CALLS_FOR_PROGRAMMERS = re.compile(r"(?<!Talkcue)(?<!ArgumentType)Error$|^(TypeVar|cast|event|split)$")
# The command line shows these arguments' text, however little it looks like prose. Symbols are not words.
_HELP_KEYWORDS = ("help", "metavar")
_SYMBOLS = ("N", "P", "N,N-N", "URL", "auto|off|N")
# What the system and FFmpeg say, which `talkcue.files.io.cause` translates.
_SYSTEM_ERRORS = (
    "no such file or directory",
    "permission denied",
    "operation not permitted",
    "no space left on device",
    "disk quota exceeded",
    "read-only file system",
    "is a directory",
    "not a directory",
    "file exists",
    "file too large",
    "file name too long",
    "input/output error",
    "broken pipe",
    "invalid data found when processing input",
)
# What argparse says to people in Python 3.11 to 3.14, which `talkcue_app.cli.parser` has it look up.
_ARGPARSE_MESSAGES = (
    "usage: ",
    "%(heading)s:",
    "positional arguments",
    "options",
    "show this help message and exit",
    "%(prog)s: error: %(message)s\n",
    "argument %(argument_name)s: %(message)s",
    "the following arguments are required: %s",
    "one of the arguments %s is required",
    "unrecognized arguments: %s",
    "not allowed with argument %s",
    "ignored explicit argument %r",
    "ambiguous option: %(option)s could match %(matches)s",
    "expected one argument",
    "expected at most one argument",
    "expected at least one argument",
    "invalid %(type)s value: %(value)r",
    "invalid choice: %(value)r (choose from %(choices)s)",
)


class Message(NamedTuple):
    text: str | tuple[str, str]  # a pair is a singular and its plural
    context: str | None
    file: str


class _TranslatingCall(NamedTuple):
    function: str
    literals: list[str]  # those of its message's arguments that are literal text
    node: ast.Call

    @property
    def is_literal(self) -> bool:
        return len(self.literals) == _TRANSLATING[self.function]

    def message(self, file: str) -> Message:
        if self.function == "ngettext":
            singular, plural = self.literals
            return Message((singular, plural), None, file)
        if self.function == "pgettext":
            context, text = self.literals
            return Message(text, context, file)
        return Message(self.literals[0], None, file)


def sources() -> list[Path]:
    return sorted(path for root in ("app", "engine") for path in (ROOT / root).rglob("*.py"))


def messages() -> Iterator[Message]:
    """Yield every message that a catalogue should translate, in the source's order."""
    for path in sources():
        for call in _translating_calls(ast.parse(path.read_bytes())):
            if call.is_literal:
                yield call.message(path.relative_to(ROOT).as_posix())
    models = "resources/talkcue_resources/models.toml"
    for name, fields in tomllib.loads((ROOT / models).read_text("utf-8")).items():
        if name != "families":
            yield Message(fields["title"], None, models)
            yield Message(fields["purpose"], None, models)
    yield Message("English", "the name of your language", "engine/talkcue/i18n.py")
    for text in _SYSTEM_ERRORS:
        yield Message(text, "system", "engine/talkcue/files/io.py")
    parser = "app/talkcue_app/cli/parser.py"
    for text in _ARGPARSE_MESSAGES:
        yield Message(text, "argparse", parser)
    yield Message(("expected %s argument", "expected %s arguments"), None, parser)
    for code in languages.codes():
        yield Message(languages.english_name(code), "language", "engine/talkcue/languages.py")
    for english in variant_names.ENGLISH_NAMES.values():
        yield Message(english, "variant", "engine/talkcue/variant_names.py")


def misuses(source: str) -> Iterator[tuple[int, str]]:
    """Yield the line of each use of a translating function that would fail or translate nothing, and why."""
    tree = ast.parse(source)
    for call in _translating_calls(tree):
        if not call.is_literal and not _takes_listed_text(call):
            yield call.node.lineno, f"{call.function}() needs literal text"
        if any(re.search(r"(?<!\{)\{\d*[:}]", text) for text in call.literals):
            yield call.node.lineno, "a placeholder needs a name"
        if any(re.search(r"\{\w+:[^}]*[,.]", text) for text in call.literals):
            yield call.node.lineno, "a number needs i18n.number, or it has English separators"
    if any(isinstance(node, ast.alias) and node.name == "_" for node in ast.walk(tree)):
        for node in _bindings_of_underscore(tree):
            yield node.lineno, "_ is the translating function here, so it cannot be a throwaway name"


def _takes_listed_text(call: _TranslatingCall) -> bool:
    """Tell whether the call may translate data that `messages` lists, such as a model's purpose."""
    if call.function == "pgettext":
        return True
    return isinstance(call.node.args[len(call.literals)], ast.Attribute | ast.Call)


def unwrapped(source: str) -> Iterator[tuple[int, str]]:
    """Yield untranslated text that looks as if people read it, after its line. `WAIVER` overrules this."""
    lines = source.splitlines()

    def visit(node: ast.AST) -> Iterator[tuple[int, str]]:
        if _is_exempt(node, lines):
            return
        if isinstance(node, ast.keyword) and node.arg in _HELP_KEYWORDS:
            if isinstance(node.value, ast.Constant | ast.JoinedStr) and _text_of(node.value) not in _SYMBOLS:
                yield node.value.lineno, _text_of(node.value)
            return
        if isinstance(node, ast.Constant | ast.JoinedStr):
            text = _text_of(node)
            if _PROSE.search(text) and not _NOT_PROSE.search(text) and text not in language_tags.SCRIPTS:
                yield node.lineno, text
            return
        annotations = (getattr(node, "annotation", None), getattr(node, "returns", None))
        for child in ast.iter_child_nodes(node):
            if child not in annotations:
                yield from visit(child)

    return visit(ast.parse(source))


def _is_exempt(node: ast.AST, lines: list[str]) -> bool:
    """Tell whether all the text in a statement or a call is translated already, or is not for people."""
    if isinstance(node, ast.stmt) and not hasattr(node, "body"):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_waived = any(WAIVER in line for line in lines[node.lineno - 1 : node.end_lineno])
        return is_docstring or is_waived or isinstance(node, ast.Assert)
    if isinstance(node, ast.Call):
        name = _called(node)
        return name in _TRANSLATING or bool(_CALLS_FOR_PROGRAMMERS.search(name))
    return False


def _text_of(node: ast.Constant | ast.JoinedStr) -> str:
    """Return a string's text, with "{}" for each field of an f-string. Other constants have none."""
    if isinstance(node, ast.JoinedStr):
        return "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in node.values)
    return node.value if isinstance(node.value, str) else ""


def _called(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def _translating_calls(tree: ast.AST) -> Iterator[_TranslatingCall]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _TRANSLATING:
            arguments = node.args[: _TRANSLATING[node.func.id]]
            texts = [str(each.value) for each in arguments if isinstance(each, ast.Constant)]
            yield _TranslatingCall(node.func.id, texts, node)


def _bindings_of_underscore(node: ast.AST) -> Iterator[ast.Name | ast.arg]:
    """Yield each place that binds the name `_`, and so hides the translating function.

    A comprehension or a lambda has names of its own, so it clashes only if it also translates.
    """
    own_scope = isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp | ast.Lambda)
    if own_scope and not any(call.function == "_" for call in _translating_calls(node)):
        return
    if isinstance(node, ast.Name) and node.id == "_" and isinstance(node.ctx, ast.Store):
        yield node
    if isinstance(node, ast.arg) and node.arg == "_":
        yield node
    for child in ast.iter_child_nodes(node):
        yield from _bindings_of_underscore(child)


def complaints(path: Path) -> list[str]:
    """Return a line for each misuse and each unwrapped text in a source file."""
    source = path.read_text("utf-8")
    suspects = () if path.parent.match(_WORD_LISTS) else unwrapped(source)
    guessed = ((line, f"unwrapped: {text[:80]!r}") for line, text in suspects)
    return [f"{os.path.relpath(path)}:{line}: {what}" for line, what in (*misuses(source), *guessed)]


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or sources():
        for complaint in complaints(path):
            print(complaint)
