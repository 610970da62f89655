"""What had to change for subtitles to fit a strict format, and which cues it cannot hold at all."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from talkcue.errors import TalkcueError
from talkcue.i18n import _, ngettext
from talkcue.subtitles.formats.model import SubtitleEntry
from talkcue.subtitles.formats.timed_text import format_timestamp

_MOST_OBSTACLES_NAMED = 50  # a file in the wrong script has one in every cue


class Unwritable(TalkcueError):
    """A format cannot hold some cues. The message has a line for each."""


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Why a cue cannot be written."""

    number: int  # the cue's, counting from 1
    start_ms: int
    cause: str  # a whole sentence

    def __str__(self) -> str:
        message = _("Cue {number}, at {time}: {cause}")
        return message.format(number=self.number, time=format_timestamp(self.start_ms), cause=self.cause)


@dataclass(slots=True)
class FitReport:
    """Collects what a writer's `fit` finds."""

    title: str  # the format's
    obstacles: list[Obstacle] = field(default_factory=list)
    _changes: dict[str, set[int]] = field(default_factory=dict)  # the numbers of the cues that each touches

    def note(self, change: str, *entries: SubtitleEntry) -> None:
        """Record a change to these entries, or else to the whole file. It is a sentence with no full stop."""
        self._changes.setdefault(change, set()).update(entry.number for entry in entries)

    def refuse(self, entry: SubtitleEntry, cause: str) -> None:
        """Record that the entry cannot be written, and why."""
        self.obstacles.append(Obstacle(entry.number, entry.start_ms, cause))

    def notices(self, most_cues: int | None = None) -> list[str]:
        """Return a sentence for each change, which names all its cues or the first so many."""
        notices = []
        for change, numbers in self._changes.items():
            if numbers:
                message = ngettext(
                    "{format}: {change} (cue {cues}).", "{format}: {change} (cues {cues}).", len(numbers)
                )
            else:
                message = _("{format}: {change}.")
            cues = _listed(sorted(numbers), most_cues)
            notices.append(message.format(format=self.title, change=change, cues=cues))
        return notices

    def raise_if_unwritable(self) -> None:
        """Raise Unwritable if there is any obstacle."""
        if not self.obstacles:
            return
        obstacles = sorted(self.obstacles, key=lambda obstacle: obstacle.number)
        lines = [_("{format} cannot hold these cues, so it was not written:").format(format=self.title)]
        lines += map(str, obstacles[:_MOST_OBSTACLES_NAMED])
        if others := sorted({obstacle.number for obstacle in obstacles[_MOST_OBSTACLES_NAMED:]}):
            lines.append(_("Other such cues: {cues}.").format(cues=_listed(others)))
        raise Unwritable("\n".join(lines))


def _listed(numbers: Sequence[int], most: int | None = None) -> str:
    """Return rising numbers as "1, 4–7, 9", with an ellipsis after the `most` items."""
    ranges: list[list[int]] = []
    for number in numbers:
        if ranges and number == ranges[-1][1] + 1:
            ranges[-1][1] = number
        else:
            ranges.append([number, number])
    items = [str(first) if first == last else f"{first}–{last}" for first, last in ranges]
    return ", ".join(items if most is None or len(items) <= most else [*items[:most], "…"])
