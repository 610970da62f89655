"""Shows people how cues have changed: their words with what went and what came, and their times."""

from collections.abc import Sequence

from talkcue.document.markup import PLAIN
from talkcue.document.model import VersionCue
from talkcue.feedback.changes import Change, ChangeKind, Pair, ShownWord, shown_words
from talkcue.i18n import _, number
from talkcue.subtitles.formats.timed_text import format_timestamp
from talkcue.text.diff import DiffRun, Matching, RunKind, diff_words

LINE_MARK, CUE_MARK = "↵", "│"
_CUE_BREAK = ShownWord(" ", CUE_MARK, PLAIN)


def marked_text(old: Sequence[VersionCue], new: Sequence[VersionCue]) -> list[DiffRun]:
    """Return both texts in one. `CUE_MARK` stands between cues, and `LINE_MARK` for a changed line break."""
    old_words, new_words = _words_with_cue_breaks(old), _words_with_cue_breaks(new)
    runs: list[DiffRun] = []

    def add(kind: RunKind, spacing: str, text: str) -> None:
        if runs and runs[-1].kind == kind:
            runs[-1] = runs[-1]._replace(text=runs[-1].text + spacing + text)
        else:
            runs.append(DiffRun(kind, spacing if runs else "", text))

    keys = ([f"{word.text}{word.emphasis}" for word in words] for words in (old_words, new_words))
    blocks = diff_words(next(keys), next(keys), Matching.MOST_WORDS)
    marks_lines = len(old) == len(new) == 1  # cutting cues anew moves every line break
    for block in blocks:
        if not block.is_equal:
            for word in old_words[block.old]:
                add("gone", word.spacing.replace("\n", " "), word.text)
            for word in new_words[block.new]:
                add("new", word.spacing, word.text)
            continue
        for at, (was, word) in enumerate(zip(old_words[block.old], new_words[block.new], strict=True)):
            if marks_lines and at > 0 and (was.spacing == "\n") != (word.spacing == "\n"):
                add("new" if word.spacing == "\n" else "gone", " ", LINE_MARK)
            add("same", word.spacing, word.text)
    return runs


def span_text(cues: Sequence[VersionCue]) -> str:
    """Return when the cues are shown, a line for each."""
    return "\n".join(f"{format_timestamp(cue.start_ms)} – {format_timestamp(cue.end_ms)}" for cue in cues)


def describe_timing(pair: Pair) -> str:
    """Say how the start and the end have moved, as in "start +0.120 s". It is empty if neither has."""
    moves = zip((_("start {seconds} s"), _("end {seconds} s")), pair.moves_ms, strict=True)
    return ", ".join(message.format(seconds=_signed_seconds(ms)) for message, ms in moves if ms)


def describe_change(change: Change) -> str:
    """Name the change's kind, and say how its times have moved if that is part of it."""
    timing = describe_timing(change.pair) if change.kind in (ChangeKind.TIMES, ChangeKind.CUTS) else ""
    return f"{change.kind.label} ({timing})" if timing else change.kind.label


def _signed_seconds(ms: int) -> str:
    return ("+" if ms > 0 else "−") + number(abs(ms) / 1000, 3)


def _words_with_cue_breaks(cues: Sequence[VersionCue]) -> list[ShownWord]:
    return [word for cue in cues for word in (_CUE_BREAK, *shown_words(cue))][1:]
