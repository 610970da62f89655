"""Bring the catalogues up to date with the source, compile them, and list what is left to do."""

import re
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from string import Formatter

import messages
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from talkcue.i18n import CATALOGUES

_PERCENT_FIELD = re.compile(r"%(?:\(\w+\))?[sr%]")


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    result = BytesIO()
    write_mo(result, catalogue)
    return result.getvalue()


def updated(old: Catalog, added: Catalog) -> Catalog:
    """Return a catalogue of the source's messages in its order, with the translations that are known."""
    new = Catalog(old.locale, header_comment=old.header_comment, fuzzy=False)
    new.mime_headers = old.mime_headers
    for source in messages.messages():
        known = _known_translation(source, old, added)
        translation = known.string if known else None
        flags = ["fuzzy"] if known and known.fuzzy else []
        message = new.add(source.text, translation, [(source.file, 0)], flags, context=source.context)
        message.flags -= {"python-format", "python-brace-format"}
    return new


def _known_translation(source: messages.Message, old: Catalog, added: Catalog) -> Message | None:
    # The last place is for a message that has gained a context.
    for catalogue, context in ((added, source.context), (old, source.context), (old, None)):
        known = catalogue.get(source.text, context)
        if known and _forms(known.id) == _forms(source.text) and any(_forms(known.string)):
            return known
    return None


def faults(message: Message) -> Iterator[str]:
    """Yield what is wrong with a translation. A singular may leave its number out, as in "One cue"."""
    english = _forms(message.id)
    for number, text in enumerate(filter(None, _forms(message.string))):
        try:
            found = _placeholders(text)
            allowed = _placeholders(english[0]) | _placeholders(english[-1])
        except ValueError:
            yield "a brace is not closed"
            continue
        required = _placeholders(english[min(number, len(english) - 1)])
        if required - found or found - allowed:
            yield "its placeholders differ"
        if not set(_PERCENT_FIELD.findall(text)) <= set(_PERCENT_FIELD.findall(english[-1])):
            yield "it gains a placeholder of argparse's kind"
        if len(re.findall(r"&\w", text)) != len(re.findall(r"&\w", english[0])):
            yield "it gains or loses a mnemonic (&)"


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """Return a message's text, or its plural forms, as a list."""
    return [text or ""] if isinstance(text, str | None) else list(text)


def _placeholders(text: str) -> set[str]:
    return {name for _text, name, _format, _conversion in Formatter().parse(text) if name is not None}


def _update(path: Path, added: Catalog) -> Catalog:
    """Write a language's .po and .mo files afresh, and return its catalogue."""
    old = read(path) if path.exists() else Catalog(path.stem, project="Talkcue", header_comment="")
    catalogue = updated(old, added)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, no_location=True)
    path.with_suffix(".mo").write_bytes(compiled(read(path)))
    return catalogue


def _print_what_is_left(name: str, catalogue: Catalog) -> int:
    """Print the faults, then the untranslated messages as a .po file, and return how many there are."""
    fault_count = 0
    missing = Catalog(catalogue.locale, header_comment="", fuzzy=False)
    missing.mime_headers = catalogue.mime_headers  # which say how many plural forms there are
    for message in list(catalogue)[1:]:  # the first is the header
        if message.fuzzy or not all(_forms(message.string)):
            missing[message.id] = message
        for fault in faults(message):
            fault_count += 1
            print(f"# {name}: {message.id!r}: {fault}")
    sys.stdout.flush()
    write_po(sys.stdout.buffer, missing, width=0, include_lineno=False)
    print(f"# {name}: {len(missing)} of {len(catalogue)} messages are untranslated")
    return fault_count + len(missing)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("language", nargs="?", help="only this one, which is begun if it is new")
    parser.add_argument("--add", type=Path, metavar="FILE.po", help="translations to merge into it")
    args = parser.parse_args()
    if args.add and not args.language:
        parser.error("--add needs a language")
    paths = [CATALOGUES / f"{args.language}.po"] if args.language else sorted(CATALOGUES.glob("*.po"))
    added = read(args.add) if args.add else Catalog()
    left = sum(_print_what_is_left(path.name, _update(path, added)) for path in paths)
    for path in messages.sources():
        for complaint in messages.complaints(path):
            left += 1
            print(f"# {complaint}")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
