"""What a subtitle file says about its words and cues besides their text and times.

The readers, the document and the writers share these values. They are msgspec structs because a project
then stores only the fields that are set, and most words and cues have none.
"""

import re
import zlib
from collections.abc import Iterable

import msgspec

_INVISIBLE = re.compile(r"[\s\u200e\u200f\u202a-\u202e\ufeff]+")  # spaces, and marks of direction


class Style(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """How a word or a run of text looks, and who says it."""

    italic: bool = False
    bold: bool = False
    underline: bool = False
    strike: bool = False
    colour: str = ""  # "#rrggbb" or a name
    voice: str = ""  # the speaker's name
    tags: tuple[str, ...] = ()  # opening tags that only their own format can write, such as <c.loud>

    def changed(self, **fields: object) -> "Style":
        """Return a copy with these fields replaced."""
        return msgspec.structs.replace(self, **fields)

    def over(self, base: "Style") -> "Style":
        """Return this style with what it leaves unset taken from `base`."""
        return base.changed(**{name: value for name, value in msgspec.structs.asdict(self).items() if value})


class Attributes(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """What a cue had in the file that it was read from. Only a writer of the same format uses it."""

    format: str = ""
    number: int = 0  # counts the file's cues from 1; the parts of a split cue share it
    identifier: str = ""  # WebVTT
    settings: str = ""  # what follows the times: WebVTT's cue settings, or SubRip's coordinates
    style_name: str = ""  # SubStation's style, or TTML's region
    layer: int = 0  # SubStation, as are the next four
    actor: str = ""
    margins: tuple[int, int, int] = (0, 0, 0)  # left, right and vertical
    effect: str = ""
    overrides: str = ""  # what holds for the whole cue, such as {\pos(320,50)}; SubRip has these too
    markup: str | None = None  # the text as the file has it, written again while the words match it
    checksum: int = 0  # of the text that `markup` shows
    has_word_times: bool = False  # or karaoke, which only `markup` holds
    has_ruby: bool = False  # which words hold in brackets
    has_voices: bool = False  # the file names its speakers, and so needs no dashes to tell them apart

    def changed(self, **fields: object) -> "Attributes":
        """Return a copy with these fields replaced."""
        return msgspec.structs.replace(self, **fields)

    def without_markup(self) -> "Attributes":
        """Return a copy without the file's own text, which no longer fits once the words change."""
        return self.changed(markup=None, checksum=0)


class Note(msgspec.Struct, frozen=True, gc=False):
    """Something between the cues of a file: a WebVTT note, or a SubStation comment or drawing."""

    text: str  # as the file has it
    after: int  # how many of the file's cues come before it


PLAIN = Style()
NO_ATTRIBUTES = Attributes()


def checksum_of(text: str) -> int:
    """Return a number that tells whether a cue's text has changed, other than in its spacing."""
    return zlib.crc32(_INVISIBLE.sub("", text).encode(errors="replace"))


def shared_style(styles: Iterable[Style]) -> Style:
    """Return the style that has what all of these have in common."""
    first, *others = set(styles) or [PLAIN]
    differing = (
        name
        for name in Style.__struct_fields__
        if any(getattr(other, name) != getattr(first, name) for other in others)
    )
    return first.changed(**{name: getattr(PLAIN, name) for name in differing})
