"""House rules: the profiles that state them, and the cues that break them."""

import json
import math
import tomllib
import unicodedata
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

import talkcue_resources
from talkcue.document.model import Cue
from talkcue.errors import TalkcueError
from talkcue.files import read_text, replacing
from talkcue.paths import config_dir
from talkcue.text.words import DASH

_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Rules:
    """One profile, for one language."""

    line_chars: int = 42
    lines: int = 2
    chars_per_second: float = 21
    min_ms: int = 1000
    max_ms: int = 7000
    gap_ms: int = 0  # least time between cues
    lead_ms: int = 100  # how long before its speech a new cue may start
    balance: float = 0.5  # least length of the shorter line, as a share of the longer
    sentences_apart: bool = True  # no cue joins the end of one sentence to the start of the next
    half_width: bool = False  # half-width characters count half

    def __post_init__(self) -> None:
        if self.line_chars < 1 or self.lines < 1 or self.chars_per_second <= 0:
            raise TalkcueError("Line length, number of lines and reading speed must be above zero.")
        if not 0 <= self.min_ms < self.max_ms:
            raise TalkcueError("The shortest duration must be below the longest, and not negative.")
        if self.gap_ms < 0 or self.lead_ms < 0 or not 0 <= self.balance <= 1:
            raise TalkcueError("Gap and lead cannot be negative, and balance lies between 0 and 1.")


class Kind(StrEnum):
    EMPTY = "empty"
    LINE_LENGTH = "line length"
    LINES = "lines"
    BALANCE = "balance"
    READING_SPEED = "reading speed"
    DURATION = "duration"
    OVERLAP = "overlap"
    GAP = "gap"
    SENTENCES = "sentences"


@dataclass(frozen=True, slots=True)
class Breach:
    kind: Kind
    message: str


def profile_names() -> tuple[str, ...]:
    """The built-in profiles, then the user's own."""
    return tuple({**_built_in(), **_own()})


def is_built_in(profile: str) -> bool:
    return profile in _built_in()


def rules_for(profile: str, language: str) -> Rules:
    values = dict(_profile(profile))
    by_language = values.pop("languages", {})
    try:
        return Rules(**values | by_language.get(language, {}))
    except TypeError as error:
        raise TalkcueError(f"The profile “{profile}” in {_own_path()} has a wrong entry: {error}.") from error


def save_profile(name: str, rules: Rules, language: str | None = None, *, based_on: str = "ted") -> None:
    """Keep `rules` as the user's profile `name`.

    With a language, they hold for it alone, and a new profile takes the others from `based_on`.
    """
    if not name.strip() or is_built_in(name.lower()):
        raise TalkcueError(f"“{name}” cannot name a profile of your own: choose another name.")
    profile = _own().get(name) or _profile(based_on)
    if language:
        profile = profile | {"languages": profile.get("languages", {}) | {language: asdict(rules)}}
    else:
        profile = asdict(rules)
    _save_own(_own() | {name: profile})


def delete_profile(name: str) -> None:
    _save_own({other: profile for other, profile in _own().items() if other != name})


def line_length(text: str, rules: Rules) -> float:
    """In characters as a reader counts them: direction marks and combining accents take no room."""
    if text.isascii():
        return len(text) / 2 if rules.half_width else len(text)
    shown = [c for c in unicodedata.normalize("NFC", text) if unicodedata.category(c) not in ("Cf", "Mn")]
    if rules.half_width:
        return sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.5 for c in shown)
    return len(shown)


def reading_speed(cue: Cue, rules: Rules) -> float:
    """Characters a second, line breaks left out. Infinite for text that is never shown."""
    length = line_length(cue.text.replace("\n", ""), rules)
    duration_ms = cue.end_ms - cue.start_ms
    return 1000 * length / duration_ms if duration_ms else math.inf if length else 0.0


def breaches(cue: Cue, next_cue: Cue | None, rules: Rules) -> tuple[Breach, ...]:
    return (*_text_breaches(cue, next_cue, rules), *_timing_breaches(cue, next_cue, rules))


def _text_breaches(cue: Cue, next_cue: Cue | None, rules: Rules) -> list[Breach]:
    text = cue.text
    if not text.strip():
        return [Breach(Kind.EMPTY, "The cue is empty.")]
    found = []
    lines = text.split("\n")
    lengths = [line_length(line, rules) for line in lines]
    for number, length in enumerate(lengths, 1):
        if length > rules.line_chars:
            message = f"Line {number} has {length:g} characters; the limit is {rules.line_chars}."
            found.append(Breach(Kind.LINE_LENGTH, message))
    if len(lines) > rules.lines:
        found.append(Breach(Kind.LINES, f"The cue has {len(lines)} lines; the limit is {rules.lines}."))
    elif min(lengths) < rules.balance * max(lengths) and not DASH.match(lines[-1]):
        message = f"The lines are unbalanced: {min(lengths):g} characters against {max(lengths):g}."
        found.append(Breach(Kind.BALANCE, message))
    if rules.sentences_apart and next_cue and next_cue.words:
        shown = [word for word in cue.words if not word.hidden]
        if shown[0].sentence != shown[-1].sentence == next_cue.words[0].sentence:
            found.append(
                Breach(Kind.SENTENCES, "The cue joins the end of a sentence to the start of the next.")
            )
    return found


def _timing_breaches(cue: Cue, next_cue: Cue | None, rules: Rules) -> list[Breach]:
    found = []
    duration_ms = cue.end_ms - cue.start_ms
    if duration_ms < rules.min_ms:
        message = f"The cue lasts {duration_ms / 1000:g} s; the least is {rules.min_ms / 1000:g} s."
        found.append(Breach(Kind.DURATION, message))
    elif duration_ms > rules.max_ms:
        message = f"The cue lasts {duration_ms / 1000:g} s; the most is {rules.max_ms / 1000:g} s."
        found.append(Breach(Kind.DURATION, message))
    if duration_ms and (speed := reading_speed(cue, rules)) > rules.chars_per_second:
        shown = math.ceil(speed * 10) / 10
        message = f"The cue reads at {shown:g} characters a second; the limit is {rules.chars_per_second:g}."
        found.append(Breach(Kind.READING_SPEED, message))
    if next_cue:
        gap_ms = next_cue.start_ms - cue.end_ms
        if gap_ms < 0:
            found.append(Breach(Kind.OVERLAP, f"The cue overlaps the next by {-gap_ms} ms."))
        elif gap_ms < rules.gap_ms:
            found.append(
                Breach(Kind.GAP, f"The next cue follows after {gap_ms} ms; the least is {rules.gap_ms}.")
            )
    return found


def _profile(name: str) -> dict[str, Any]:
    profile = _built_in().get(name.lower()) or _own().get(name)
    if profile is None:
        raise TalkcueError(f"There is no rule profile “{name}”: choose from {', '.join(profile_names())}.")
    return profile


@cache
def _built_in() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(talkcue_resources.__file__).with_name("profiles.toml").read_text("utf-8"))


def _own_path() -> Path:
    return config_dir() / "profiles.json"


def _own() -> dict[str, dict[str, Any]]:
    path = _own_path()
    if not path.exists():
        return {}
    try:
        return {
            name: dict(values) for name, values in json.loads(read_text(path, "utf-8"))["profiles"].items()
        }
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise TalkcueError(f"{path} does not hold rule profiles: {error}.") from error


def _save_own(profiles: dict[str, dict[str, Any]]) -> None:
    with replacing(_own_path()) as aside:
        aside.write_text(json.dumps({"format": _FORMAT, "profiles": profiles}, indent=2), "utf-8")
