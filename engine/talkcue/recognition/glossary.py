"""Names and jargon that the recogniser should expect."""

import csv
import re
import unicodedata
from pathlib import Path

from talkcue import languages
from talkcue.errors import TalkcueError
from talkcue.files import read_text

MAX_TERMS, MAX_TERM_LENGTH = 100_000, 200
_HEADINGS = {"term", "terms", "source", "source term", "word", "phrase"}


def read_glossary(path: Path, encoding: str | None = None) -> tuple[str, ...]:
    """The terms of a text or CSV file: one a line, perhaps followed by a tab, ; = or , and a translation."""
    lines = unicodedata.normalize("NFC", read_text(path, encoding)).splitlines(keepends=True)
    declared = re.fullmatch(r"sep=(.)\s*", lines[0]) if lines else None  # as Excel writes it
    lines = [line for line in lines[bool(declared) :] if not line.lstrip().startswith("#")]
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines)).splitlines()
    commonest = max("\t;=,", key=lambda mark: sum(mark in line for line in unquoted))
    try:
        reader = csv.reader(lines, delimiter=declared[1] if declared else commonest, skipinitialspace=True)
        rows = [[" ".join(cell.split()) for cell in row] for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise TalkcueError(f"{path} is not a list of terms: {error}.") from error
    column = min((next(i for i, cell in enumerate(row) if cell) for row in rows), default=0)
    for number, row in enumerate(rows[:5]):
        cells = [cell.casefold() for cell in row if cell]
        named = [i for i, cell in enumerate(row) if cell.casefold() in _HEADINGS]
        if (named and (len(cells) > 1 or not number)) or (len(cells) > 1 and all(map(languages.find, cells))):
            rows, column = rows[number + 1 :], named[0] if named else column
            break
    terms = tuple(dict.fromkeys(row[column] for row in rows if any(row[column : column + 1])))
    if len(terms) > MAX_TERMS:
        raise TalkcueError(f"{path} has more than the limit of {MAX_TERMS:,} terms.")
    if long := next((term for term in terms if len(term) > MAX_TERM_LENGTH), None):
        raise TalkcueError(
            f"{path} is not a list of terms: “{long[:30]}…” is over {MAX_TERM_LENGTH} characters."
        )
    return terms
