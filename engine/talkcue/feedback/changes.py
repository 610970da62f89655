"""The changes between a project's cues and another version of them, each of which can be taken alone."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from talkcue.document.markup import PLAIN, Style
from talkcue.document.model import Cue, Document
from talkcue.document.versions import Version, VersionCue, VersionKind
from talkcue.editing.versions import decisions_on, version_cue
from talkcue.feedback.pairing import group_cues
from talkcue.i18n import _
from talkcue.subtitles.frame_timing import binding_rate
from talkcue.text.diff import DiffBlock, Matching, diff_words
from talkcue.text.words import Spacing, split_words

_ROUNDING_MS = 10  # SubStation counts in hundredths of a second


class ChangeKind(StrEnum):
    """What a change is to. `talkcue compare --json` prints the values."""

    WORDS = auto()
    LINES = auto()
    STYLE = auto()  # emphasis, or the place on the screen
    TIMES = auto()
    CUTS = auto()  # several cues are divided differently, perhaps with other words too
    ADDED = auto()
    REMOVED = auto()

    @property
    def label(self) -> str:
        return {
            ChangeKind.WORDS: _("Wording"),
            ChangeKind.LINES: _("Line breaks"),
            ChangeKind.STYLE: _("Emphasis or position"),
            ChangeKind.TIMES: _("Timing"),
            ChangeKind.CUTS: _("Cut differently"),
            ChangeKind.ADDED: _("Cue added"),
            ChangeKind.REMOVED: _("Cue removed"),
        }[self]


class ShownWord(NamedTuple):
    spacing: Spacing
    text: str
    style: Style

    @property
    def emphasis(self) -> tuple[bool, ...]:
        """The part of the style that is compared. Colours and speakers differ from format to format."""
        return self.style.italic, self.style.bold, self.style.underline


@dataclass(frozen=True)
class Pair:
    """Cues of the project, and the cues of the other version that stand for them."""

    cues: tuple[Cue, ...]
    own: tuple[VersionCue, ...]  # the same cues, as they are compared
    other: tuple[VersionCue, ...]
    is_proposed: bool  # the other version is the later one
    rounding_ms: int  # an edge that has moved no further than this has not been retimed

    @property
    def old(self) -> tuple[VersionCue, ...]:
        return self.own if self.is_proposed else self.other

    @property
    def new(self) -> tuple[VersionCue, ...]:
        return self.other if self.is_proposed else self.own

    @property
    def start_ms(self) -> int:
        return (self.own or self.other)[0].start_ms

    @property
    def end_ms(self) -> int:
        return max(cue.end_ms for cue in self.own or self.other)

    @property
    def moves_ms(self) -> tuple[int, int]:
        """How much later the new cues start and end than the old ones, leaving rounding aside."""
        if not (self.own and self.other):
            return 0, 0
        old_end_ms, new_end_ms = (max(cue.end_ms for cue in cues) for cues in (self.old, self.new))
        moves_ms = self.new[0].start_ms - self.old[0].start_ms, new_end_ms - old_end_ms
        return moves_ms if max(map(abs, moves_ms)) > self.rounding_ms else (0, 0)

    @cached_property
    def changes(self) -> tuple["Change", ...]:
        return () if self.own == self.other else tuple(_changes_in(self))

    @cached_property
    def words(self) -> tuple[list[ShownWord], list[ShownWord], list[DiffBlock]]:
        """The words of a single cue and of its counterpart, with the blocks in which they differ or not."""
        own, other = shown_words(self.own[0]), shown_words(self.other[0])
        return own, other, _blocks([word.text for word in own], [word.text for word in other])

    def taking(self, changes: Collection["Change"]) -> tuple[VersionCue, ...]:
        """Return the project's cues as they would be with the other version's side of these changes."""
        kinds = {change.kind for change in changes}
        if kinds & {ChangeKind.CUTS, ChangeKind.ADDED, ChangeKind.REMOVED}:
            return self.other
        (cue,), (other,) = self.own, self.other
        if ChangeKind.TIMES in kinds:
            cue = replace(cue, start_ms=other.start_ms, end_ms=other.end_ms)
        if ChangeKind.STYLE in kinds:
            cue = replace(cue, place=other.place)
        if kinds != {ChangeKind.TIMES}:
            cue = _with_words(cue, self._blended_words(kinds, {change.block for change in changes}))
        return (cue,)

    def _blended_words(self, kinds: set[ChangeKind], taken: set[DiffBlock | None]) -> list[ShownWord]:
        own, other, blocks = self.words
        words: list[ShownWord] = []
        for previous, block in zip([None, *blocks], blocks, strict=False):
            if not block.is_equal:
                words += other[block.new] if block in taken else own[block.old]
                continue
            for at, (word, counterpart) in enumerate(zip(own[block.old], other[block.new], strict=True)):
                # The space or line break after changed words goes with them.
                takes_spacing = previous in taken if previous and at == 0 else ChangeKind.LINES in kinds
                spacing = counterpart.spacing if takes_spacing else word.spacing
                style = counterpart.style if ChangeKind.STYLE in kinds else word.style
                words.append(ShownWord(spacing, word.text, style))
        return words


@dataclass(frozen=True, eq=False)
class Change:
    """One thing to accept or reject."""

    pair: Pair
    kind: ChangeKind
    block: DiffBlock | None = None  # for wording: the project's words as `old`, and the other's as `new`

    @property
    def sides(self) -> tuple[tuple[VersionCue, ...], tuple[VersionCue, ...]]:
        """The project's cues before and after this change alone."""
        own, changed = self.pair.own, self.pair.taking([self])
        return (own, changed) if self.pair.is_proposed else (changed, own)

    @cached_property
    def key(self) -> str:
        """Names the change for as long as both of its sides stay the same, whatever else is edited."""
        pair = self.pair
        own: object = [(cue.text, cue.styles, cue.place) for cue in pair.own]
        if self.block:
            own = self.block.new_start, [word.text for word in pair.words[0][self.block.old]]
        elif self.kind is ChangeKind.TIMES:
            own = pair.own[0].start_ms, pair.own[0].end_ms
        start_ms = (pair.other or pair.own)[0].start_ms
        described = ascii((self.kind.value, start_ms, [cue.text for cue in pair.other], own))
        return hashlib.blake2s(described.encode(), digest_size=8).hexdigest()


def compare(document: Document, version: Version, earlier: Iterable[Pair] = ()) -> list[Pair]:
    """Return all the cues of the version and of its language in the project, paired, in order.

    Pass the result of an `earlier` call with the same version, and what still holds is not worked out again.
    """
    cues = document.cues(version.language)
    known = {_identity(pair): pair for pair in earlier}
    shown = {id(cue): own for pair in known.values() for cue, own in zip(pair.cues, pair.own, strict=True)}
    own = [shown.get(id(cue)) or version_cue(cue) for cue in cues]
    other = sorted(version.cues, key=lambda cue: cue.start_ms)
    rounding_ms = _rounding_ms(document)
    pairs = (
        Pair(
            tuple(cues[at] for at in group.left),
            tuple(own[at] for at in group.left),
            tuple(other[at] for at in group.right),
            version.kind is VersionKind.PROPOSED,
            rounding_ms,
        )
        for group in group_cues(own, other)
    )
    return [known.get(_identity(pair), pair) for pair in pairs]


def open_changes(document: Document, version: Version, pairs: Iterable[Pair]) -> list[Change]:
    """Return the pairs' changes that nobody has yet accepted or rejected, in order."""
    changes = [change for pair in pairs for change in pair.changes]
    decided = {key for decision in decisions_on(document, version) for key in decision.changes}
    return [change for change in changes if change.key not in decided] if decided else changes


def shown_words(cue: VersionCue) -> list[ShownWord]:
    """Return the cue's words, divided as typed text is, so that all sources divide alike."""
    if not cue.styles:
        return [ShownWord(spacing, text, PLAIN) for spacing, text in split_words(cue.text)]
    words, end = [], 0
    for spacing, text in split_words(cue.text):
        start = cue.text.find(text[0], end)
        end = start + len(text)
        style = next((style for first, last, style in cue.styles if first < end and start < last), PLAIN)
        words.append(ShownWord(spacing, text, style))
    return words


def _identity(pair: Pair) -> tuple[int, ...]:
    return pair.rounding_ms, *map(id, pair.cues), *map(id, pair.other)


def _rounding_ms(document: Document) -> int:
    """Return how far an edge may move when it is written to a file, or put on the project's frames."""
    rate = binding_rate(document.settings)
    return max(_ROUNDING_MS, rate.ms_of(1) - 2) if rate else _ROUNDING_MS


def _changes_in(pair: Pair) -> Iterator[Change]:
    if not any(cue.text for cue in (*pair.own, *pair.other)):
        return
    if not (pair.own and pair.other):
        yield Change(pair, ChangeKind.ADDED if pair.new else ChangeKind.REMOVED)
    elif len(pair.own) > 1 or len(pair.other) > 1:
        yield Change(pair, ChangeKind.CUTS)
    else:
        (own,), (other,) = pair.own, pair.other
        if (own.text, own.styles, own.place) != (other.text, other.styles, other.place):
            yield from _changes_in_text(pair)
        if any(pair.moves_ms):
            yield Change(pair, ChangeKind.TIMES)


def _changes_in_text(pair: Pair) -> Iterator[Change]:
    own, other, blocks = pair.words
    yield from (Change(pair, ChangeKind.WORDS, block) for block in blocks if not block.is_equal)
    runs = [list(zip(own[block.old], other[block.new], strict=True)) for block in blocks if block.is_equal]
    if any(word.spacing != counterpart.spacing for run in runs for word, counterpart in run[1:]):
        yield Change(pair, ChangeKind.LINES)
    has_moved = pair.own[0].place != pair.other[0].place
    if has_moved or any(word.emphasis != counterpart.emphasis for run in runs for word, counterpart in run):
        yield Change(pair, ChangeKind.STYLE)


def _blocks(own: Sequence[str], other: Sequence[str]) -> list[DiffBlock]:
    """Return blocks as `diff_words` does, but whole where taking a part would leave nonsense.

    Changes with one word between them are one change. So are all, if words moved or few have stayed.
    """
    blocks: list[DiffBlock] = []
    for block in diff_words(own, other, Matching.MOST_WORDS):
        if not block.is_equal and len(blocks) > 1 and blocks[-1].old_length == 1:
            blocks[-2:] = [replace(blocks[-2], old_end=block.old_end, new_end=block.new_end)]
        else:
            blocks.append(block)
    changed = [block for block in blocks if not block.is_equal]
    if len(changed) < 2:
        return blocks
    has_moved_words = any(
        set(own[first.old]) & set(other[second.new])
        for first in changed
        for second in changed
        if first != second
    )
    is_rewritten = 2 * sum(block.old_length for block in changed) > len(own)
    return [DiffBlock(0, len(own), 0, len(other))] if has_moved_words or is_rewritten else blocks


def _with_words(cue: VersionCue, words: Sequence[ShownWord]) -> VersionCue:
    text, styles = "", []
    for word in words:
        text += word.spacing + word.text if text else word.text
        if word.style != PLAIN:
            styles.append((len(text) - len(word.text), len(text), word.style))
    return replace(cue, text=text, styles=tuple(styles))
