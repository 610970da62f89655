"""Regular expressions that a person types. None can hang the program, and each fault gets a clear error."""

import math
import re
import time
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import regex

from talkcue.errors import TalkcueError
from talkcue.i18n import _

_MOST_SECONDS = 1.0  # for one search; a sound pattern takes a hundredth of this for 3,000 cues
_SECONDS_FOR_EACH_TEXT = 0.0002  # on top of that
_LARGEST_SIZE = 100_000  # of a pattern once its repeats are written out, as compiling does
_PART = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|\{\s*(?P<least>\d+)[\s\d,]*\}|.", re.DOTALL)
_DOLLAR_GROUP = re.compile(r"\\.|\$(?P<number>\d)|\$\{(?P<name>\w+)\}", re.DOTALL)

Found: TypeAlias = regex.Match


class Pattern:
    """A compiled expression, in which ^ and $ match at each line. Raises TalkcueError if it is not valid."""

    def __init__(self, source: str, *, match_case: bool, whole_words: bool) -> None:
        if _written_out_size(source) > _LARGEST_SIZE:
            raise TalkcueError(_("The regular expression repeats too much: lower its counts."))
        flags = regex.MULTILINE | (0 if match_case else regex.IGNORECASE)
        try:
            self._compiled = regex.compile(source, flags)  # first, so that an error's position is right
            if whole_words:
                self._compiled = regex.compile(rf"(?<!\w)(?:{source})(?!\w)", flags)
        except (regex.error, ValueError, LookupError, OverflowError, RecursionError) as error:
            raise TalkcueError(
                _("The regular expression is not valid: {cause}.").format(cause=error)
            ) from error

    def search_each(self, texts: Iterable[str]) -> Iterator[list[Found]]:
        """Yield each text's matches, from left to right. Raises TalkcueError if that takes too long."""
        seconds_left = _MOST_SECONDS
        for text in texts:
            started = time.thread_time()
            try:
                found = list(self._compiled.finditer(text, timeout=min(seconds_left, _MOST_SECONDS)))
            except (TimeoutError, MemoryError) as error:
                raise _too_slow() from error
            seconds_left += _SECONDS_FOR_EACH_TEXT - (time.thread_time() - started)
            if seconds_left <= 0:
                raise _too_slow()
            yield sorted(found, key=lambda each: each.span())


def expand(found: Found, template: str) -> str:
    """Return the replacement for a match. A group is \\1 or $1, \\g<name> or ${name}; \\$ is a dollar sign.

    $5 is plain text unless the pattern has five groups. Raises TalkcueError if the template is not valid.
    """

    def with_backslash(part: re.Match[str]) -> str:
        if part["name"] or (part["number"] and int(part["number"]) <= found.re.groups):
            return rf"\g<{part['name'] or part['number']}>"
        return "$" if part[0] == r"\$" else part[0]

    try:
        return str(found.expand(_DOLLAR_GROUP.sub(with_backslash, template)))
    except (regex.error, IndexError, ValueError) as error:
        raise TalkcueError(_("The replacement is not valid: {cause}.").format(cause=error)) from error


def _too_slow() -> TalkcueError:
    return TalkcueError(
        _("The regular expression takes too long. Avoid a repeat within a repeat, such as (a+)+.")
    )


def _written_out_size(source: str) -> float:
    """Return about how many parts the pattern has once each repeat is copied its least number of times."""
    sizes: list[list[float]] = [[]]  # of the parts so far in each open group
    for part in _PART.finditer(source):
        if part[0] == "(":
            sizes.append([])
        elif part[0] == ")" and len(sizes) > 1:
            closed = sizes.pop()
            sizes[-1].append(sum(closed))
        elif sizes[-1] and (part["least"] or part[0] == "+"):
            sizes[-1][-1] *= float(part["least"] or 1) + 1
        elif not part[0].isspace():
            sizes[-1].append(1)
    return math.fsum(map(sum, sizes))
