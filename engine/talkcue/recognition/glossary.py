"""Names and jargon: how they sound, how they are translated, and the files that hold them."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from talkcue.document.model import Rendering, Settings, SoundsLike
from talkcue.errors import TalkcueError
from talkcue.files import read_text, replacing
from talkcue.i18n import _
from talkcue.languages import find

MAX_TERMS, MAX_TERM_LENGTH = 100_000, 200
SOUNDS_APART = " / "

# What a column holds. One of translations is known by its language's code, which is empty if not stated.
_TERM, _SOUNDS, _KEEP, _OTHER = "term", "sounds like", "do not translate", "other"  # untranslated
_HEADINGS = {
    **dict.fromkeys(("term", "terms", "source", "source term", "word", "phrase", "terme", "termes"), _TERM),
    **dict.fromkeys(("translation", "translations", "target", "target term", "traduction"), ""),
    **dict.fromkeys((_SOUNDS, "soundslike", "pronunciation", "prononciation"), _SOUNDS),
    **dict.fromkeys((_KEEP, "don t translate", "dnt", "keep", "ne pas traduire"), _KEEP),
    **dict.fromkeys(("note", "notes", "comment", "comments", "definition", "context"), _OTHER),
}  # untranslated
_NO = {"", "no", "n", "false", "0", "-", "non", "faux", "nein", "falsch"}
_INLINE_SOUNDS = re.compile(r"\s*\(sounds like:? ([^()]+)\)$", re.IGNORECASE)
_IGNORED = re.compile(r"\s*#(?![,;\t]\S)|[-|: ]{3,}$|```")  # a comment, or Markdown's rule or fence
_BULLET = re.compile(r"^\s*(?:[-*•–]|\d{1,4}[.)]) +(?=\S)")
_FORMULA = re.compile(r"'*[-=+@]")  # what a spreadsheet would run, unless an apostrophe comes first
_UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


@dataclass(frozen=True, slots=True)
class Entry:
    """All that is known of one term. A translation under "" is for every language."""

    term: str
    sounds: tuple[str, ...] = ()
    translations: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_kept(self) -> bool:
        """Whether it is not to be translated."""
        return self.translations.get("") == self.term


@dataclass(frozen=True, slots=True)
class Glossary:
    terms: tuple[str, ...] = ()
    sounds: tuple[SoundsLike, ...] = ()
    renderings: tuple[Rendering, ...] = ()

    @classmethod
    def of(cls, settings: Settings) -> "Glossary":
        return cls(settings.glossary, settings.sounds, settings.renderings)

    @classmethod
    def from_entries(cls, entries: Iterable[Entry]) -> "Glossary":
        """Entries for the same term are merged, and the later translation wins."""
        entries = [entry for entry in entries if entry.term]
        translations = {
            (e.term, code): text for e in entries for code, text in e.translations.items() if text
        }
        return cls(
            tuple(dict.fromkeys(entry.term for entry in entries)),
            tuple(dict.fromkeys(SoundsLike(entry.term, text) for entry in entries for text in entry.sounds)),
            tuple(Rendering(term, text, code) for (term, code), text in translations.items()),
        )

    @classmethod
    def read(cls, path: Path, encoding: str | None = None, languages: Sequence[str] = ()) -> "Glossary":
        """From a text or CSV file. `languages` are the project's, the spoken one first: they choose the
        column of terms, and the first target takes the translations whose language is not stated."""
        columns, rows = _columns(_rows(path, encoding), *languages)
        glossary = cls.from_entries(_entry(columns, row, "".join(languages[1:2])) for row in rows)
        glossary.check(str(path))
        return glossary

    def check(self, name: str) -> None:
        if len(self.terms) > MAX_TERMS:
            message = _("{name} has more than the limit of {limit:,} terms.")
            raise TalkcueError(message.format(name=name, limit=MAX_TERMS))
        spellings = (*self.terms, *(sound.text for sound in self.sounds))
        if long := next((text for text in spellings if len(text) > MAX_TERM_LENGTH), None):
            message = _("{name} is not a list of terms: “{start}…” is over {limit} characters.")
            raise TalkcueError(message.format(name=name, start=long[:30], limit=MAX_TERM_LENGTH))

    def entries(self) -> list[Entry]:
        sounds: dict[str, list[str]] = {term: [] for term in self.terms}
        translations: dict[str, dict[str, str]] = {}
        for sound in self.sounds:
            sounds.setdefault(sound.term, []).append(sound.text)
        for rendering in self.renderings:
            sounds.setdefault(rendering.term, [])
            translations.setdefault(rendering.term, {})[rendering.language] = rendering.text
        return [Entry(term, tuple(texts), translations.get(term, {})) for term, texts in sounds.items()]

    def applied_to(self, settings: Settings) -> Settings:
        return replace(settings, glossary=self.terms, sounds=self.sounds, renderings=self.renderings)

    def write(self, path: Path) -> None:
        """As CSV, which `read` and spreadsheets take."""
        codes = sorted({r.language for r in self.renderings if r.language or r.text != r.term})
        rows = [[_TERM, _SOUNDS, _KEEP, *(code or "translation" for code in codes)]]
        for entry in self.entries():
            texts = ("" if entry.is_kept and not code else entry.translations.get(code, "") for code in codes)
            rows.append([entry.term, SOUNDS_APART.join(entry.sounds), "yes" * entry.is_kept, *texts])
        with replacing(path) as aside, aside.open("w", encoding="utf-8-sig", newline="") as file:
            cells = (["'" * bool(_FORMULA.match(cell)) + cell for cell in row] for row in rows)
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows(cells)


def tidied(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).translate(_UNSEEN).split())


def sounds_in(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(tidied, re.split(r"[/;,|]", cell))))


def _rows(path: Path, encoding: str | None) -> list[list[str]]:
    lines = [line + "\n" for line in read_text(path, encoding).split("\n")]
    declared = re.fullmatch(r'"?sep=(.)"?\s*', lines[0])  # as Excel writes it
    lines = [line for line in lines[bool(declared) :] if not _IGNORED.match(line)]
    lines = [_BULLET.sub("", line) for line in lines]
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines)).splitlines()
    mark = declared[1] if declared else max("\t;=|,", key=lambda mark: sum(mark in line for line in unquoted))
    try:
        reader = csv.reader(lines, delimiter=mark, skipinitialspace=True)
        cells = [[cell.removeprefix("'") if _FORMULA.match(cell) else cell for cell in row] for row in reader]
    except (csv.Error, ValueError) as error:
        raise TalkcueError(_("{path} is not a list of terms: {why}.").format(path=path, why=error)) from error
    # A quotation mark that is never closed takes all the lines after it into its cell.
    if sum(line.count('"') for line in lines) % 2 and cells and "\n" in "".join(cells[-1]).strip():
        message = _("{path} has a quotation mark that is not closed, before “{start}”.")
        raise TalkcueError(message.format(path=path, start=cells[-1][-1].partition("\n")[0][:30]))
    return [row for row in ([tidied(cell) for cell in row] for row in cells) if any(row)]


def _heading(cell: str) -> str | None:
    """Such as "Sounds-like", "fr-CA" or "French translation"."""
    words = re.findall(r"[^\W_]+", cell.casefold())
    rest = [word for word in words if word not in _HEADINGS]
    return _HEADINGS.get(" ".join(words), find(cell) or (find(rest[0]) if len(rest) == 1 else None))


def _columns(
    rows: list[list[str]], spoken: str = "", *targets: str
) -> tuple[dict[str, int], list[list[str]]]:
    """Where each kind of column is, and the rows under the heading."""
    for number, row in enumerate(rows[:5]):
        kinds = {at: _heading(cell) for at, cell in enumerate(row) if cell}
        below = rows[number + 1 :]
        known = {at: kind for at, kind in kinds.items() if kind is not None}
        if find(known.get(0, "")) and _counts(below):
            del known[0]
        columns = {kind: at for at, kind in reversed(known.items())}
        if _TERM in columns and (len(kinds) > 1 or not number):
            return columns, below
        named = [kind for kind in known.values() if find(kind)]
        if named and len(known) > 1 and (len(known) == len(kinds) or spoken in named):
            columns[_TERM] = columns.pop(min(named, key=lambda code: (code != spoken, code in targets)))
            return columns, below
    if len(rows) == 1 and len(list(filter(None, rows[0]))) > 2:  # a list typed on one line
        return {_TERM: 0}, [[cell] for cell in rows[0]]
    first = min((next(at for at, cell in enumerate(row) if cell) for row in rows), default=0)
    first += len(rows) > 1 and not first and _counts(rows) and all(any(row[first + 1 :]) for row in rows)
    return {_TERM: first, "": first + 1}, rows


def _counts(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first column only numbers the rows. Its heading "id" or "no" then names no language."""
    return bool(rows) and all(row[0].isdigit() for row in rows)


def _entry(columns: Mapping[str, int], row: Sequence[str], target: str) -> Entry:
    cells = {kind: row[at] for kind, at in columns.items() if at < len(row) and kind != _OTHER}
    term, sounds = cells.pop(_TERM, ""), sounds_in(cells.pop(_SOUNDS, ""))
    if inline := _INLINE_SOUNDS.search(term):
        term, sounds = term[: inline.start()], (*sounds_in(inline[1]), *sounds)
    if cells.pop(_KEEP, "").casefold() not in _NO:
        cells[""] = term
    elif cells.get("", term) != term:
        unstated = cells.pop("")
        cells[target] = cells.get(target) or unstated
    return Entry(term, sounds, cells)
