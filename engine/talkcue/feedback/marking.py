"""Shows people how cues have changed: their words with what went and what came, and their times."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from talkcue.document.versions import VersionCue
from talkcue.feedback.changes import Change, ChangeKind, Pair, shown_words
from talkcue.frame_rate import FrameRate
from talkcue.i18n import _, number
from talkcue.subtitles.formats.timed_text import format_timestamp
from talkcue.text.diff import DiffRun, Matching, RunKind, diff_words

LINE_MARK, CUE_MARK = "↵", "│"
_EMPHASIS_TAGS = ("i", "b", "u")  # in the order of `ShownWord.emphasis`


class _Token(NamedTuple):
    spacing: str
    text: str
    is_tag: bool = False


def marked_text(old: Sequence[VersionCue], new: Sequence[VersionCue]) -> list[DiffRun]:
    """Return both texts in one.

    `CUE_MARK` stands between cues, `LINE_MARK` for a changed line break, and a tag where emphasis changed.
    """
    old_words, new_words = _words_and_marks(old), _words_and_marks(new)
    runs: list[DiffRun] = []

    def add(kind: RunKind, spacing: str, text: str) -> None:
        if runs and runs[-1].kind == kind:
            runs[-1] = runs[-1]._replace(text=runs[-1].text + spacing + text)
        else:
            runs.append(DiffRun(kind, spacing if runs else "", text))

    old_texts, new_texts = [word.text for word in old_words], [word.text for word in new_words]
    marks_lines = len(old) == len(new) == 1  # cutting cues anew moves every line break
    for block in diff_words(old_texts, new_texts, Matching.MOST_WORDS):
        if not block.is_equal:
            for word in old_words[block.old]:
                add("gone", word.spacing.replace("\n", " "), word.text)
            for word in new_words[block.new]:
                add("new", word.spacing, word.text)
            continue
        for at, (was, word) in enumerate(zip(old_words[block.old], new_words[block.new], strict=True)):
            if marks_lines and at > 0 and (was.spacing == "\n") != (word.spacing == "\n"):
                add("new" if word.spacing == "\n" else "gone", " ", LINE_MARK)
            if not word.is_tag:
                add("same", word.spacing, word.text)
    return runs


def span_text(cues: Sequence[VersionCue], rate: FrameRate | None = None) -> str:
    """Return when the cues are shown, a line for each, in time codes if there is a frame rate."""
    write = rate.format_timecode if rate else format_timestamp
    return "\n".join(f"{write(cue.start_ms)} – {write(cue.end_ms)}" for cue in cues)


def describe_change(change: Change) -> str:
    """Name the change's kind, and say how the cue has moved if it has, as in "Timing (end +0.120 s)"."""
    pair = change.pair
    if change.kind in (ChangeKind.TIMES, ChangeKind.CUTS):
        detail = _describe_timing(pair)
    else:
        detail = _describe_place(pair) if change.kind is ChangeKind.STYLE else ""
    return f"{change.kind.label} ({detail})" if detail else change.kind.label


def _describe_timing(pair: Pair) -> str:
    moves = zip((_("start {seconds} s"), _("end {seconds} s")), pair.moves_ms, strict=True)
    return ", ".join(message.format(seconds=_signed_seconds(ms)) for message, ms in moves if ms)


def _describe_place(pair: Pair) -> str:
    """Places are numbered as on a number pad, in three rows from the bottom."""
    old, new = pair.old[0].place, pair.new[0].place
    old_row, new_row = (old - 1) // 3, (new - 1) // 3
    if old_row != new_row:
        return (_("moved to the bottom"), _("moved to the middle"), _("moved to the top"))[new_row]
    return _("moved sideways") if old != new else ""


def _signed_seconds(ms: int) -> str:
    return ("+" if ms > 0 else "−") + number(abs(ms) / 1000, 3)


def _words_and_marks(cues: Sequence[VersionCue]) -> list[_Token]:
    return [token for cue in cues for token in (_Token(" ", CUE_MARK), *_words_and_tags(cue))][1:]


def _words_and_tags(cue: VersionCue) -> Iterator[_Token]:
    """Yield the cue's words, with tags such as <i> and </i> where emphasis starts and ends."""
    opened: list[str] = []
    for word in shown_words(cue):
        wanted = list(compress(_EMPHASIS_TAGS, word.emphasis))
        yield from (_Token(" ", f"</{tag}>", is_tag=True) for tag in reversed(opened) if tag not in wanted)
        yield from (_Token(" ", f"<{tag}>", is_tag=True) for tag in wanted if tag not in opened)
        yield _Token(word.spacing, word.text)
        opened = wanted
    yield from (_Token(" ", f"</{tag}>", is_tag=True) for tag in reversed(opened))
