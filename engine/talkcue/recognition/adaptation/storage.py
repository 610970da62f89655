"""An adaptation's file, as docs/reference/data-files.md describes it.

It is a safetensors file, so it holds only arrays and text. Since it may come from anyone, every value is
checked on reading.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta
from safetensors import SafetensorError
from safetensors.numpy import load, save

from talkcue.errors import TalkcueError
from talkcue.files.io import cause
from talkcue.i18n import _
from talkcue.recognition.adaptation.model import Adaptation
from talkcue.recognition.terms.expected import ExpectedTerm

MAX_TERMS = 5000  # of each kind
MAX_TERM_LENGTH = 100  # characters
_VERSION = 1
_DESCRIPTION = "adaptation"  # names the array that holds the JSON

_Name = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f]{1,500}\Z")]
_LogOdds = Annotated[float, Meta(ge=-10, le=10)]
_Text = Annotated[str, Meta(pattern=r"\A[^\s\x00-\x1f]+( [^\s\x00-\x1f]+)*\Z", max_length=MAX_TERM_LENGTH)]


@dataclass(frozen=True, slots=True)
class _Heading:
    """What every version of the file has."""

    format: int


@dataclass(frozen=True, slots=True)
class _Term:
    text: _Text
    prior: _LogOdds
    sounds_like: Annotated[tuple[_Text, ...], Meta(max_length=100)]
    reliability: Annotated[float, Meta(ge=0, le=1)]


@dataclass(frozen=True, slots=True)
class _Description:
    format: int
    model: _Name
    language: _Name
    terms: Annotated[list[_Term], Meta(max_length=MAX_TERMS)]
    corrections: Annotated[list[_Term], Meta(max_length=MAX_TERMS)]
    records: dict[str, _LogOdds]


def to_bytes(adaptation: Adaptation) -> bytes:
    """Return the content of the adaptation's file."""
    terms, corrections = (
        [_Term(term.text, term.prior, term.sounds_like, term.reliability) for term in kind]
        for kind in (adaptation.terms, adaptation.corrections)
    )
    description = _Description(
        _VERSION, adaptation.model, adaptation.language, terms, corrections, dict(adaptation.records)
    )
    return save({_DESCRIPTION: np.frombuffer(msgspec.json.encode(description), np.uint8)})


def from_bytes(data: bytes, path: Path) -> Adaptation:
    """Return the adaptation that was read from `path`. Raise TalkcueError if the data is none."""
    try:
        text = load(data)[_DESCRIPTION].tobytes()
    except (SafetensorError, LookupError, TypeError, ValueError) as error:
        message = _("{path} is not an adaptation, or is incomplete. Make one with talkcue train speech.")
        raise TalkcueError(message.format(path=path)) from error
    try:
        if msgspec.json.decode(text, type=_Heading).format > _VERSION:
            message = _("{path} was written by a later Talkcue: update to use it.")
            raise TalkcueError(message.format(path=path))
        stored = msgspec.json.decode(text, type=_Description)
    except (ValueError, RecursionError) as error:
        raise TalkcueError(_("{path} is damaged: {cause}.").format(path=path, cause=cause(error))) from error
    terms, corrections = (
        tuple(ExpectedTerm(term.text, term.prior, term.sounds_like, term.reliability) for term in kind)
        for kind in (stored.terms, stored.corrections)
    )
    return Adaptation(stored.model, stored.language, terms, corrections, stored.records)
