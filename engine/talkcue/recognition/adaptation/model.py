"""An adaptation: what a person's corrected talks teach about the next ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from talkcue.lm.model import NgramModel
from talkcue.recognition.terms.expected import ExpectedTerm

SUFFIX = ".safetensors"


@dataclass(frozen=True, slots=True)
class Wording:
    """What chooses among a doubtful word's alternatives."""

    ngrams: NgramModel  # of the person's text, in lower case
    changes: Mapping[tuple[str, str], int]  # how often they made some words into others; either may be none


@dataclass(frozen=True, slots=True)
class Adaptation:
    """A part that did not help on held-out talks is empty, or None."""

    model: str  # the name of the speech model whose mistakes it knows
    language: str
    terms: tuple[ExpectedTerm, ...] = ()  # names and jargon
    corrections: tuple[ExpectedTerm, ...] = ()  # each sounds like what the person keeps changing into it
    wording: Wording | None = None
    # What each word's record adds to the log odds that it is right. The words are in lower case.
    records: Mapping[str, float] = field(default_factory=dict)
