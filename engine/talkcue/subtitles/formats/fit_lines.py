"""Fits a cue to a grid of characters, such as teletext's, in which a change of style may take up a cell."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from talkcue.document.markup import Style
from talkcue.document.model import Word
from talkcue.i18n import _
from talkcue.subtitles.formats.fit_report import FitReport
from talkcue.subtitles.formats.model import SubtitleEntry, TextRun, runs_of, words_of
from talkcue.subtitles.line_breaks import rebreak
from talkcue.subtitles.rules import Rules
from talkcue.text.turns import needs_own_line

Line = Sequence[Word]
_SPARE_COLUMNS = 8  # the most that are set aside for changes of style when lines are broken again
_STARTS_IN_A_WORD, _ENDS_IN_A_WORD = re.compile(r"\S*\w"), re.compile(r"(?<!\S)(?=\S*\w)\S+\Z")


@dataclass(frozen=True, slots=True)
class Grid:
    """The room that a format has for one cue."""

    columns: int
    rows: int
    width_of: Callable[[Line], int]  # in columns

    def has_room_for(self, line: Line) -> bool:
        return self.width_of(line) <= self.columns


def lines_of(entry: SubtitleEntry) -> list[list[Word]]:
    """Return the words of each line that has any. Each word has one style, as in a project."""
    return _split_into_lines(words_of(entry.runs, ""))


def styled_stretches(line: Line, as_shown: Callable[[Style], Style]) -> list[TextRun]:
    """Return a line as stretches of one style, with a space to be shown between each and the next.

    A word that is joined to the one before keeps that one's style. `as_shown` removes from a style whatever
    the format cannot show.
    """
    stretches: list[TextRun] = []
    for word in line:
        style = as_shown(word.style)
        if stretches and (style == stretches[-1].style or not word.spacing):
            stretches[-1] = TextRun(stretches[-1].text + word.spacing + word.text, stretches[-1].style)
        else:
            stretches.append(TextRun(word.text, style))
    return stretches


def fit_lines(entry: SubtitleEntry, language: str, grid: Grid, report: FitReport) -> SubtitleEntry | None:
    """Return the entry, broken again if a line is too long, or None if it is refused."""
    if _changes_style_in_a_word(entry):
        report.note(_("a word in several styles takes that of its first letter"), entry)
    lines = lines_of(entry)
    if not all(map(grid.has_room_for, lines)):
        turns = _turns_in([word for line in lines for word in line], language)
        parts = (part for turn in turns for part in _split_at_hyphens(turn, grid))
        lines = [line for part in parts for line in _lines_that_fit(part, language, grid)]
        change = _("lines of more than {columns} characters are broken again")
        report.note(change.format(columns=grid.columns), entry)
        entry = replace(entry, runs=runs_of((word for line in lines for word in line), ""))
    if len(lines) <= grid.rows and all(map(grid.has_room_for, lines)):
        return entry
    long_word = next((word.text for line in lines for word in line if not grid.has_room_for([word])), "")
    if long_word:
        cause = _("“{word}” is longer than the {columns} characters that a line of {format} has.")
    else:
        cause = _("The text does not fit in the {rows} lines of {columns} characters that {format} has.")
    report.refuse(
        entry, cause.format(word=long_word[:60], rows=grid.rows, columns=grid.columns, format=report.title)
    )
    return None


def _changes_style_in_a_word(entry: SubtitleEntry) -> bool:
    """Return whether letters of one word differ in style, as in l'<i>Odyssée</i>."""
    return any(
        before.style != after.style
        and _STARTS_IN_A_WORD.match(after.text)
        and _ENDS_IN_A_WORD.search(before.text)
        for before, after in itertools.pairwise(entry.runs)
    )


def _turns_in(words: Sequence[Word], language: str) -> Iterator[list[Word]]:
    """Yield the parts that must not share a line, such as what each of two speakers says."""
    # Words have no sentences yet, so each line is taken for one.
    lines = _split_into_lines(words)
    words = [replace(word, sentence=number) for number, line in enumerate(lines) for word in line]
    start = 0
    for index in range(1, len(words)):
        if words[index].spacing == "\n" and needs_own_line(words, index, language):
            yield words[start:index]
            start = index
    yield words[start:]


def _split_at_hyphens(turn: list[Word], grid: Grid) -> Iterator[list[Word]]:
    """Yield the turn in parts, which end at a hyphen of any word that is longer than a line."""
    part: list[Word] = []
    for word in turn:
        while not grid.has_room_for([word]) and (cut := word.text.rfind("-", 1, grid.columns - 1) + 1):
            yield [*part, replace(word, text=word.text[:cut])]
            part, word = [], replace(word, text=word.text[cut:])
        part.append(word)
    yield part


def _lines_that_fit(turn: list[Word], language: str, grid: Grid) -> list[list[Word]]:
    """Return one turn's lines, each of which starts with a break. If none fit, return the last try."""
    lines = _split_into_lines(turn)
    for columns in range(grid.columns, grid.columns - _SPARE_COLUMNS, -1):
        if all(map(grid.has_room_for, lines)):
            break
        lines = _split_into_lines(rebreak(turn, language, Rules(line_chars=columns, lines=grid.rows)))
    return [[replace(line[0], spacing="\n"), *line[1:]] for line in lines]


def _split_into_lines(words: Sequence[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in words:
        if word.spacing == "\n" or not lines:
            lines.append([])
        lines[-1].append(word)
    return lines
