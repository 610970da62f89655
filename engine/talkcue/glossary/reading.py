"""Reads a glossary from a list, a table or a term base, and says what it read."""

from collections.abc import Callable, Sequence
from pathlib import Path

from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.files import sniffing
from talkcue.glossary.model import Glossary, GlossaryEntry
from talkcue.glossary.rows import entries_of
from talkcue.i18n import _, ngettext
from talkcue.tables.delimited import parse_list
from talkcue.tables.reading import TABLE_SUFFIXES, OtherFormat, read_tables

GLOSSARY_SUFFIXES = (*TABLE_SUFFIXES, ".tbx")


def read_glossary(
    path: Path, settings: Settings, on_notice: Callable[[str], None], encoding: str | None = None
) -> Glossary:
    """Read a glossary for a project. The first notice says what was read, and any others what was not.

    The project's spoken language chooses the terms in a file of several languages. Its first target takes
    the translations whose language is not stated.
    """
    notices: list[str] = []
    entries = _read_entries(path, settings.language, settings.targets, encoding, notices.append)
    return _build_and_report(entries, path.name, settings.targets, notices, on_notice)


def parse_glossary(text: str, name: str, settings: Settings, on_notice: Callable[[str], None]) -> Glossary:
    """Read a glossary from text that was pasted, as `read_glossary` reads a file."""
    notices: list[str] = []
    table = parse_list("\n".join(text.splitlines()), name)
    entries = entries_of(table, settings.language, settings.targets, notices.append)
    return _build_and_report(entries, name, settings.targets, notices, on_notice)


def with_glossary(
    settings: Settings, path: Path | None, on_notice: Callable[[str], None], encoding: str | None = None
) -> Settings:
    """Return the settings with the terms in `path`, if there is one. Its translations win over their own."""
    if not path:
        return settings
    added = read_glossary(path, settings, on_notice, encoding)
    return Glossary.of(settings).merged_with(added).applied_to(settings)


def _read_entries(
    path: Path, spoken: str, targets: Sequence[str], encoding: str | None, on_notice: Callable[[str], None]
) -> list[GlossaryEntry]:
    try:
        tables = read_tables(path, parse_list, encoding, (spoken, *targets), on_notice)
    except OtherFormat as other:
        if other.format == sniffing.TBX:
            from talkcue.glossary.tbx import read_tbx  # its library is slow to import

            return read_tbx(path, spoken, targets, on_notice)
        if other.format == sniffing.TMX:
            message = _("{path} is a translation memory (TMX): import it as one, or save it as TBX or XLSX.")
            raise TalkcueError(message.format(path=path)) from other
        raise
    return [entry for table in tables for entry in entries_of(table, spoken, targets, on_notice)]


def _build_and_report(
    entries: Sequence[GlossaryEntry],
    name: str,
    targets: Sequence[str],
    notices: Sequence[str],
    on_notice: Callable[[str], None],
) -> Glossary:
    """Make a glossary of the entries, and tell its summary before the notices that reading gave."""
    glossary = Glossary.from_entries(entries)
    if not glossary.terms:
        raise TalkcueError(" ".join((_("{path} holds no terms.").format(path=name), *notices)))
    glossary.check(name)
    on_notice(_("{name}: {summary}.").format(name=name, summary=glossary.summary(targets)))
    for notice in (*notices, *_conflict_notices(name, entries)):
        on_notice(notice)
    return glossary


def _conflict_notices(name: str, entries: Sequence[GlossaryEntry]) -> list[str]:
    """Return a notice if the file translates a term in more than one way."""
    first_translations: dict[tuple[str, str], str] = {}
    conflicting: dict[str, None] = {}  # terms, in order
    for entry in entries:
        for code, text in entry.translations.items():
            if text and first_translations.setdefault((entry.term, code), text) != text:
                conflicting[entry.term] = None
    if not conflicting:
        return []
    message = ngettext(
        "{path} translates {count} term in several ways, “{term}”: the last is used.",
        "{path} translates {count} terms in several ways, such as “{term}”: the last is used.",
        len(conflicting),
    )
    return [message.format(path=name, count=len(conflicting), term=next(iter(conflicting)))]
