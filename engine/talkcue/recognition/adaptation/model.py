"""An adaptation: what a person's corrected talks teach about the next ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from talkcue.recognition.terms.expected import ExpectedTerm

SUFFIX = ".safetensors"


@dataclass(frozen=True, slots=True)
class Adaptation:
    """A part that did not help on held-out talks is empty."""

    model: str  # the name of the speech model whose mistakes it knows
    language: str
    terms: tuple[ExpectedTerm, ...] = ()  # names and jargon
    corrections: tuple[ExpectedTerm, ...] = ()  # each sounds like what the person keeps changing into it
    # What each word's record adds to the log odds that it is right.
    # Capitals count, since "US" is not "us", and "And" starts a sentence.
    records: Mapping[str, float] = field(default_factory=dict)
