"""Other states of a language's cues, and what a person decided about their differences."""

from dataclasses import dataclass, field
from enum import StrEnum

from talkcue.document.ids import new_id
from talkcue.document.markup import NO_ATTRIBUTES, Attributes, Style


@dataclass(frozen=True, slots=True)
class VersionCue:
    """What a viewer sees of a cue, in a form that is compared by value."""

    start_ms: int
    end_ms: int
    text: str
    styles: tuple[tuple[int, int, Style], ...] = ()  # the start and end in `text` of each styled word
    place: int = 2
    attributes: Attributes = NO_ATTRIBUTES
    sign: bool = False


class VersionKind(StrEnum):
    """How a version stands to the project. The values are stored in projects, so they never change."""

    RECEIVED = "received"  # as the project had it when a person began to review it
    EARLIER = "earlier"  # the project's cues are changes to it
    PROPOSED = "proposed"  # its cues are changes to the project's


@dataclass(frozen=True, slots=True)
class Version:
    """Another state of one language's cues, with which the project's are compared."""

    language: str
    name: str  # of the file that it came from
    kind: VersionKind
    cues: tuple[VersionCue, ...]
    id: int = field(default_factory=new_id)


@dataclass(frozen=True, slots=True)
class Decision:
    """Records that a person chose the project's side of some differences from a version."""

    version: int
    changes: tuple[str, ...]  # their keys
    id: int = field(default_factory=new_id)
