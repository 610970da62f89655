"""An adaptation's file, as docs/reference/data-files.md describes it.

It is a safetensors file, so it holds only arrays and text. Since it may come from anyone, every value is
checked on reading.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from talkcue.errors import TalkcueError
from talkcue.files.io import cause
from talkcue.i18n import _
from talkcue.lm.model import LOG_ZERO, Ngram, NgramModel
from talkcue.recognition.adaptation.model import Adaptation, Wording
from talkcue.recognition.adaptation.rescoring import ORDER
from talkcue.recognition.terms.expected import ExpectedTerm

MAX_TERMS = 5000  # of each kind
MAX_TERM_LENGTH = 100  # characters
_VERSION = 1
_DESCRIPTION = "adaptation"  # names the array that holds the JSON
_NO_WORD = -1  # pads an n-gram that is shorter than the longest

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
class _Wording:
    words: list[str]  # which the n-grams give by number
    changes: list[tuple[str, str, Annotated[int, Meta(ge=1, le=10**9)]]]


@dataclass(frozen=True, slots=True)
class _Description:
    format: int
    model: _Name
    language: _Name
    terms: Annotated[list[_Term], Meta(max_length=MAX_TERMS)]
    corrections: Annotated[list[_Term], Meta(max_length=MAX_TERMS)]
    wording: _Wording | None
    records: dict[str, _LogOdds]


def to_bytes(adaptation: Adaptation) -> bytes:
    """Return the content of the adaptation's file."""
    arrays: dict[str, NDArray[Any]] = {}
    wording = None
    if adaptation.wording:
        ngrams = adaptation.wording.ngrams
        changes = sorted((*change, count) for change, count in adaptation.wording.changes.items())
        wording = _Wording(sorted(ngrams.vocabulary()), changes)
        arrays = _ngram_arrays(ngrams, wording.words)
    terms, corrections = (
        [_Term(term.text, term.prior, term.sounds_like, term.reliability) for term in kind]
        for kind in (adaptation.terms, adaptation.corrections)
    )
    description = _Description(
        _VERSION, adaptation.model, adaptation.language, terms, corrections, wording, dict(adaptation.records)
    )
    return save({_DESCRIPTION: np.frombuffer(msgspec.json.encode(description), np.uint8), **arrays})


def from_bytes(data: bytes, path: Path) -> Adaptation:
    """Return the adaptation that was read from `path`. Raise TalkcueError if the data is none."""
    try:
        arrays = load(data)
        text = arrays[_DESCRIPTION].tobytes()
    except (SafetensorError, LookupError, TypeError, ValueError) as error:
        message = _("{path} is not an adaptation, or is incomplete. Make one with talkcue train speech.")
        raise TalkcueError(message.format(path=path)) from error
    try:
        if msgspec.json.decode(text, type=_Heading).format > _VERSION:
            message = _("{path} was written by a later Talkcue: update to use it.")
            raise TalkcueError(message.format(path=path))
        stored = msgspec.json.decode(text, type=_Description)
        wording = _read_wording(stored.wording, arrays) if stored.wording else None
    except (LookupError, ValueError, RecursionError) as error:
        raise TalkcueError(_("{path} is damaged: {cause}.").format(path=path, cause=cause(error))) from error
    terms, corrections = (
        tuple(ExpectedTerm(term.text, term.prior, term.sounds_like, term.reliability) for term in kind)
        for kind in (stored.terms, stored.corrections)
    )
    return Adaptation(stored.model, stored.language, terms, corrections, wording, stored.records)


def _ngram_arrays(model: NgramModel, words: list[str]) -> dict[str, NDArray[Any]]:
    """Return the model as arrays. They are sorted, so that they do not show the order of the text."""
    numbers = {word: number for number, word in enumerate(words)}
    ngrams = sorted(model.probabilities)
    rows = [[*(numbers[word] for word in ngram), *[_NO_WORD] * (ORDER - len(ngram))] for ngram in ngrams]
    scores = [(model.probabilities[ngram], model.backoffs.get(ngram, 0.0)) for ngram in ngrams]
    return {"ngrams": np.array(rows, np.int32), "scores": np.array(scores, np.float32)}


def _read_wording(stored: _Wording, arrays: dict[str, NDArray[Any]]) -> Wording:
    """Raise ValueError unless the arrays are an n-gram model of the stored words."""
    rows, scores = arrays["ngrams"], arrays["scores"]
    has_types = rows.dtype == np.int32 and scores.dtype == np.float32
    has_shapes = rows.shape[1:] == (ORDER,) and scores.shape == (len(rows), 2)
    if not (has_types and has_shapes):
        raise ValueError(_("its parts do not fit together"))
    has_known_words = ((rows >= _NO_WORD) & (rows < len(stored.words))).all()
    if not (has_known_words and ((scores >= LOG_ZERO) & (scores <= 0)).all()):
        raise ValueError(_("a number is out of range"))
    probabilities: dict[Ngram, float] = {}
    backoffs: dict[Ngram, float] = {}
    for row, (probability, backoff) in zip(rows.tolist(), scores.tolist(), strict=True):
        ngram = tuple(stored.words[number] for number in row if number != _NO_WORD)
        probabilities[ngram] = probability
        if backoff:
            backoffs[ngram] = backoff
    changes = {(old, new): count for old, new, count in stored.changes}
    return Wording(NgramModel(ORDER, probabilities, backoffs), changes)
