"""Breaks a cue's lines while a person types, unless they have broken them by hand.

Lines stay as they are for as long as they are good, so that the text does not jump about under the caret.
Only while a line is being written is its start chosen again, after each word, as the cue takes shape.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from talkcue.document.model import Cue, Document, Origin
from talkcue.editing.words import with_typed_text
from talkcue.subtitles.breaches import BreachKind
from talkcue.subtitles.line_breaks import rebreak
from talkcue.subtitles.rules import Rules, line_length
from talkcue.text.words import TURN_DASH, locate_words, spacing_between


@dataclass(frozen=True, slots=True)
class TypedText:
    """What a text field holds, spare spaces included, and the offset of its caret."""

    text: str
    caret: int
    broken_by_hand: bool = False

    def with_spacing(self, offset: int, length: int, spacing: str) -> Self:
        """Put `spacing` in place of `length` characters, and keep the caret beside the same word."""
        text = self.text[:offset] + spacing + self.text[offset + length :]
        caret = self.caret + len(spacing) - length if self.caret > offset else self.caret
        return replace(self, text=text, caret=caret)

    def joined_at(self, offset: int, language: str) -> Self:
        """Return the text without the line break at the offset."""
        before, after = self.text[:offset][-1:], self.text[offset + 1 :][:1]
        return self.with_spacing(offset, 1, spacing_between(before, after, language))


def after_key(document: Document, cue: Cue, former_text: str, typed: TypedText, rules: Rules) -> TypedText:
    """Return what the field should hold, now that a key has turned `former_text` into `typed`.

    `cue` is as it was when the typing began. Making a line break, or removing one alone, is breaking by hand.
    """
    added_lines = len(_lines(typed.text)) - len(_lines(former_text))
    if added_lines > 0:
        is_first_by_hand = added_lines == 1 and not typed.broken_by_hand
        moved = _without_surplus_break(typed, cue.language, rules) if is_first_by_hand else typed
        return replace(moved, broken_by_hand=True)
    if added_lines < 0 and "".join(typed.text.split()) == "".join(former_text.split()):
        return replace(typed, broken_by_hand=True)
    if typed.broken_by_hand:
        has_lost_last_break = added_lines < 0 and len(_lines(typed.text)) == 1
        starts_afresh = len(typed.text.strip()) <= 1
        return replace(typed, broken_by_hand=not (has_lost_last_break or starts_afresh))
    if added_lines < 0:
        typed = _without_outer_breaks(typed, cue.language)
    if _keeps_its_lines(cue, _lines(typed.text)):
        return typed
    if not (_are_faulty(cue, _lines(typed.text), rules) or _ends_word_of_new_line(document, cue, typed)):
        return typed
    broken = _with_best_lines(document, cue, typed, rules)
    lines = _lines(broken.text)
    return broken if _all_fit(lines, rules) or len(lines) > len(_lines(typed.text)) else typed


def _lines(text: str) -> list[str]:
    """Return the lines as the cue will have them, which is without spare spaces or empty lines."""
    return [re.sub(" +", " ", line.strip()) for line in text.split("\n") if line.strip()] or [""]


def _all_fit(lines: list[str], rules: Rules) -> bool:
    return all(line_length(line, rules) <= rules.line_chars for line in lines)


def _is_dialogue(lines: list[str]) -> bool:
    return any(map(TURN_DASH.match, lines[1:]))


def _keeps_its_lines(cue: Cue, lines: list[str]) -> bool:
    is_typeset_sign = cue.sign and "\n" in cue.text
    return is_typeset_sign or _is_dialogue(lines) or BreachKind.LINE_LENGTH in cue.accepted


def _ends_word_of_new_line(document: Document, cue: Cue, typed: TypedText) -> bool:
    """Return whether the text ends at the caret with a whole word, on a line that came of typing."""
    last = typed.text[-1:]
    is_after_word = last == " " or (last != "" and unicodedata.category(last).startswith("P"))
    if not (is_after_word and typed.caret == len(typed.text) and len(_lines(typed.text)) > 1):
        return False
    line_starts = [word for word in with_typed_text(document, cue, typed.text).words if word.spacing == "\n"]
    return "\n" not in cue.text or all(word.origin is Origin.TYPED for word in line_starts)


def _are_faulty(cue: Cue, lines: list[str], rules: Rules) -> bool:
    """Return whether a line is too long, or the typing has made the lines uneven or needlessly many."""
    return not _all_fit(lines, rules) or (
        _are_awkward(lines, rules) and not _are_awkward(_lines(cue.text), rules)
    )


def _are_awkward(lines: list[str], rules: Rules) -> bool:
    lengths = [line_length(line, rules) for line in lines]
    would_fit_on_one = len(lines) > 1 and _all_fit([" ".join(lines)], rules)
    return would_fit_on_one or min(lengths) < rules.balance * max(lengths)


def _with_best_lines(document: Document, cue: Cue, typed: TypedText, rules: Rules) -> TypedText:
    words = rebreak(with_typed_text(document, cue, typed.text).words, cue.language, rules)
    neighbours = list(itertools.pairwise(locate_words(words, typed.text)))
    for (_start, space_start, _earlier), (space_end, _end, word) in reversed(neighbours):
        space = typed.text[space_start:space_end]
        if word.spacing == "\n" and "\n" not in space:
            replaced = len(space[-1:])
            typed = typed.with_spacing(space_end - replaced, replaced, "\n")
        elif word.spacing != "\n" and "\n" in space:
            typed = typed.with_spacing(space_start, len(space), space.replace("\n", word.spacing))
    return typed


def _break_offsets(text: str) -> Iterator[int]:
    """Yield where the text's line breaks are, from the last to the first."""
    return (offset for offset in reversed(range(len(text))) if text[offset] == "\n")


def _without_surplus_break(typed: TypedText, language: str, rules: Rules) -> TypedText:
    """Take away another break if the one just typed makes a line too many, and the rest then fits."""
    lines = _lines(typed.text)
    if len(lines) <= rules.lines or _is_dialogue(lines) or TURN_DASH.match(lines[0]):
        return typed
    typed_offset = typed.text.rfind("\n", 0, typed.caret)
    others = (offset for offset in _break_offsets(typed.text) if offset != typed_offset)
    joined = (typed.joined_at(offset, language) for offset in others)
    return next((each for each in joined if _all_fit(_lines(each.text), rules)), typed)


def _without_outer_breaks(typed: TypedText, language: str) -> TypedText:
    """Take away the break that is left when the first or the last line has been rubbed out."""
    for offset in _break_offsets(typed.text):
        if not (typed.text[:offset].strip() and typed.text[offset:].strip()):
            typed = typed.joined_at(offset, language)
    return typed
