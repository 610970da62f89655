"""Lays out and paints the table's cells: a cue's text, its line lengths, its reading speed and its state."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from operator import is_
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QIcon, QPainter, QTextCharFormat, QTextLayout

from talkcue.document.authorship import belongs_to_person
from talkcue.document.model import Cue, Document, visible_words
from talkcue.document.speakers import interface_name
from talkcue.editing.recognition.verbatim import Departure, departures
from talkcue.editing.translation.status import is_stale
from talkcue.i18n import _, number
from talkcue.review.stops import StopReason, translation_stops_in
from talkcue.subtitles.breaches import BreachKind, breaches, reading_speed
from talkcue.subtitles.dialogue import as_measured
from talkcue.subtitles.rules import Rules, line_length
from talkcue.text.turns import turn_openers
from talkcue_app.editor.state.listening import is_checked
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.editor.views.marks import Marks, TextMark
from talkcue_app.ui import theme
from talkcue_app.ui.icons import icon
from talkcue_app.ui.typesetting import style_spans, text_option, to_utf16, typeset
from talkcue_app.ui.widgets import scaled_font

PADDING = 6
_MOST_CACHED = 2000
_HIGHEST_SPEED_SHOWN = 99
_DEPARTURE_SEPARATOR = "  ·  "
_SHOWN_AS_FIGURES = {BreachKind.LINE_LENGTH, BreachKind.READING_SPEED}


class Badge(Enum):
    """The sign of a cue's state. The values are icons' names."""

    STALE = "stale"
    WAITING = "waiting"
    FLAGGED = "flag"
    BREACH = "breach"
    CHECKED = "check"


_BADGE_NOTES = {
    Badge.STALE: _("The source changed after this translation was edited or checked."),
    Badge.WAITING: _("The source changed, and a new translation is due."),
    Badge.FLAGGED: _("The translation is flagged for review."),
    Badge.CHECKED: _("Checked."),
}


class _Figure(NamedTuple):
    """A line's length or a cue's reading speed, beside the text."""

    text: str
    is_too_high: bool
    top: float = 0


@dataclass(frozen=True, eq=False)
class CellLayout:
    """A cue made ready to paint."""

    text: QTextLayout
    line_lengths: tuple[_Figure, ...]
    speed: _Figure
    badge: Badge | None
    notes: tuple[str, ...]  # for the tool tip
    spoken: QTextLayout | None  # small print under the text, of what was left out or rewritten
    speakers: QTextLayout | None = None  # under that, the names of those who start to speak

    @property
    def height(self) -> int:
        return math.ceil(self.text.boundingRect().height()) + self.small_print_height

    @property
    def small_print_height(self) -> int:
        return sum(math.ceil(each.boundingRect().height()) for each in (self.spoken, self.speakers) if each)


class _Cached(NamedTuple):
    inputs: tuple[object, ...]  # compared by identity, which costs nothing
    neighbours: tuple[Cue | None, Cue | None]
    width: int
    layout: CellLayout


class CellPainter:
    def __init__(self, session: ProjectSession, marks: Marks, font: QFont) -> None:
        self._session, self._marks = session, marks
        self._cache: dict[int, _Cached] = {}  # by cue id
        self.font = font
        self.small_font = scaled_font(font, 0.8)
        self._small_bold_font = scaled_font(font, 0.8, bold=True)
        self.line_height = QFontMetrics(font).height()
        self.figure_width = QFontMetrics(self._small_bold_font).horizontalAdvance("000") + 7

    def clear_cache(self) -> None:
        self._cache.clear()

    def text_area(self, cell: QRect) -> QRect:
        """Return the part of a cell that is left for text beside the two columns of figures."""
        return cell.adjusted(PADDING + 4, PADDING, -2 * self.figure_width - PADDING, -PADDING)

    def lay_out(self, cue: Cue, next_cue: Cue | None, width: int, *, with_marks: bool) -> CellLayout:
        """Return the cue's layout, which is the same object for as long as it would look the same."""
        rules = self._session.rules[cue.language]
        badge = _translation_badge(self._session.document, cue)
        previous = self._session.document.neighbour(cue, -1)
        inputs, neighbours = (cue, rules, badge, with_marks), (previous, next_cue)
        cached = self._cache.get(cue.id)
        is_same_cue = cached and cached.width == width and all(map(is_, cached.inputs, inputs))
        if cached and is_same_cue and all(map(self._looks_alike, cached.neighbours, neighbours)):
            return cached.layout
        if len(self._cache) > _MOST_CACHED:
            self.clear_cache()
        spans = self._marks.spans(cue, cue.text) if with_marks else style_spans(cue, cue.text)
        text = typeset(cue.text, spans, self.font, text_option(cue.language), width)
        layout = _annotate(text, self._small_print(cue, width), cue, next_cue, rules, badge)
        layout = replace(layout, speakers=self._speakers(cue, previous, width))
        self._cache[cue.id] = _Cached(inputs, neighbours, width, layout)
        return layout

    def paint(self, painter: QPainter, cell: QRect, layout: CellLayout, *, with_text: bool) -> None:
        colours, area = theme.current(), self.text_area(cell)
        if with_text:
            painter.setPen(QColor(colours.muted if layout.badge is Badge.WAITING else colours.text))
            layout.text.draw(painter, QPointF(area.topLeft()))
        if layout.spoken:
            painter.setPen(QColor(colours.muted))
            layout.spoken.draw(painter, QPointF(area.left(), area.bottom() + 1 - layout.small_print_height))
        if layout.speakers:
            painter.setPen(QColor(colours.accent))
            top = area.bottom() + 1 - layout.speakers.boundingRect().height()
            layout.speakers.draw(painter, QPointF(area.left(), top))
        length_box = QRectF(area.right() + 2, area.top(), self.figure_width, self.line_height)
        for figure in layout.line_lengths:
            self._paint_figure(painter, length_box.translated(0, figure.top), figure)
        speed_box = length_box.translated(self.figure_width, 0)
        self._paint_figure(painter, speed_box, layout.speed)
        if layout.badge:
            _paint_badge(painter, speed_box.translated(0, self.line_height), layout.badge)

    def _small_print(self, cue: Cue, width: int) -> QTextLayout | None:
        departed = departures(cue) if self._marks.shows(TextMark.SPOKEN) else ()
        return _typeset_departures(departed, self.small_font, cue.language, width) if departed else None

    def _looks_alike(self, before: Cue | None, now: Cue | None) -> bool:
        """Return whether a neighbour is as it was. One that is being typed in counts once that has ended."""
        if before and now and self._session.history.is_doing(now.id):
            return (before.id, before.start_ms, before.end_ms) == (now.id, now.start_ms, now.end_ms)
        return before is now

    def _speakers(self, cue: Cue, previous: Cue | None, width: int) -> QTextLayout | None:
        names = _turns_in(cue, previous)
        return typeset(names, (), self._small_bold_font, text_option(cue.language), width) if names else None

    def _paint_figure(self, painter: QPainter, box: QRectF, figure: _Figure) -> None:
        colours = theme.current()
        if figure.is_too_high:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.breach_fill))
            painter.drawRoundedRect(box.adjusted(2, 2, -2, -1), 4, 4)
        painter.setFont(self._small_bold_font if figure.is_too_high else self.small_font)
        painter.setPen(QColor(colours.breach if figure.is_too_high else colours.muted))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, figure.text)


def _turns_in(cue: Cue, previous: Cue | None) -> str:
    """Return the names of the cue's speakers in order, or nothing if one goes on from the cue before."""
    words, earlier = visible_words(cue.words), visible_words(previous.words) if previous else []
    later_turns = turn_openers(words)
    if not words or (earlier and earlier[-1].speaker == words[0].speaker and not later_turns):
        return ""
    return "  /  ".join(interface_name(word.speaker) for word in (words[0], *later_turns) if word.speaker)


def _translation_badge(document: Document, cue: Cue) -> Badge | None:
    """Return what is the matter with the translation of the cue's sentences, if anything is."""
    if cue.language == document.settings.language:
        return None
    for sentence in {word.sentence for word in cue.words}:
        record = document.translation(cue.language, sentence)
        if record is None:
            continue
        if is_stale(document, cue.language, sentence):
            return Badge.STALE if belongs_to_person(document, cue.language, sentence) else Badge.WAITING
        stops = translation_stops_in(document, cue) if record.flags else ()
        if any(stop.reason is StopReason.FLAGGED for stop in stops):
            return Badge.FLAGGED
    return None


def _annotate(
    text: QTextLayout,
    spoken: QTextLayout | None,
    cue: Cue,
    next_cue: Cue | None,
    rules: Rules,
    translation_badge: Badge | None,
) -> CellLayout:
    """Return the typeset cue with its figures, its badge and its notes."""
    open_breaches = [each for each in breaches(cue, next_cue, rules) if each.kind not in cue.accepted]
    kinds = {breach.kind for breach in open_breaches}
    badge = translation_badge or _own_badge(cue, kinds)
    notes = [_BADGE_NOTES[badge]] if badge in _BADGE_NOTES else []
    notes += [breach.message for breach in open_breaches]
    if spoken:
        notes.append(_("The small print is what was said. Speech > Restore what was said brings it back."))
    speed = str(math.ceil(min(reading_speed(cue, rules), _HIGHEST_SPEED_SHOWN))) if cue.text else ""
    return CellLayout(
        text,
        line_lengths=_line_lengths(cue, text, rules, is_breach=BreachKind.LINE_LENGTH in kinds),
        speed=_Figure(speed, is_too_high=BreachKind.READING_SPEED in kinds),
        badge=badge,
        notes=tuple(notes),
        spoken=spoken,
    )


def _own_badge(cue: Cue, breached: set[BreachKind]) -> Badge | None:
    if breached - _SHOWN_AS_FIGURES:
        return Badge.BREACH
    return Badge.CHECKED if cue.text and is_checked(cue) else None


def _line_lengths(cue: Cue, layout: QTextLayout, rules: Rules, *, is_breach: bool) -> tuple[_Figure, ...]:
    if not cue.text:
        return ()
    figures = []
    text, start = cue.text, 0
    for line, shown in zip(text.split("\n"), as_measured(cue, rules).text.split("\n"), strict=True):
        length = line_length(shown, rules)
        decimals = 1 if length % 1 else 0  # a narrow character counts as a half in some languages
        top = layout.lineForTextPosition(to_utf16(text, start)).y()
        figures.append(_Figure(number(length, decimals), is_breach and length > rules.line_chars, top))
        start += len(line) + 1
    return tuple(figures)


def _typeset_departures(departed: Sequence[Departure], font: QFont, language: str, width: int) -> QTextLayout:
    """Lay out the left-out words struck through, and each rewritten one beside its spoken form."""
    struck = QTextCharFormat()
    struck.setFontStrikeOut(True)
    text, spans = "", []
    for departure in departed:
        if departure.written:
            text += f"{departure.spoken} → {departure.written}"
        else:
            spans.append((len(text), len(text) + len(departure.spoken), struck))
            text += departure.spoken
        text += _DEPARTURE_SEPARATOR
    return typeset(text.removesuffix(_DEPARTURE_SEPARATOR), spans, font, text_option(language), width)


def badge_icon(badge: Badge) -> QIcon:
    colours = theme.current()
    shades = {Badge.CHECKED: colours.accent, Badge.WAITING: colours.muted, Badge.BREACH: colours.breach}
    return icon(badge.value, shades.get(badge, colours.doubt))


def _paint_badge(painter: QPainter, box: QRectF, badge: Badge) -> None:
    square = QRect(0, 0, 16, 16)
    square.moveCenter(box.center().toPoint())
    badge_icon(badge).paint(painter, square)
