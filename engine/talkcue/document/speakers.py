"""What a project says about its speakers, and what the recogniser proposes."""

import itertools
import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from talkcue import i18n
from talkcue.document.model import Document, Sentence, Settings, SpeakerCount, Word, visible_words
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.language_tags import nearest
from talkcue.limits import MAX_SPEAKERS
from talkcue_resources import read_toml

_STAND_IN = re.compile(r"Speaker (\d+)")  # untranslated


class FoundSpeaker(NamedTuple):
    """Whose voice a word is in."""

    number: int  # counts from 0
    confidence: float


FoundSpeakers = Mapping[int, FoundSpeaker]  # by the word's id


@dataclass(frozen=True, slots=True)
class Speaker:
    """One of the people who speak in a project."""

    name: str
    word_count: int
    longest_sentence: Sentence  # by which to tell who it is


def parse_speaker_count(value: object) -> SpeakerCount:
    """Return "auto", "off" or a number, given as such or as text. Raise TalkcueError for anything else."""
    choices: tuple[SpeakerCount, ...] = ("auto", "off", *range(1, MAX_SPEAKERS + 1))
    for choice in choices:
        if str(choice) == str(value).strip().lower():
            return choice
    message = _("The speakers must be auto, off or a number from 1 to {limit}, not “{value}”.")
    raise TalkcueError(message.format(limit=MAX_SPEAKERS, value=value))


def wants_speakers(settings: Settings) -> bool:
    """Return whether voices are to be told apart."""
    return settings.speakers not in ("off", 1)


def speakers_of(document: Document) -> list[Speaker]:
    """Return the speakers in the order in which they first speak."""
    sentences: dict[str, list[Sentence]] = {}
    for sentence in document.source_sentences.values():
        for name in dict.fromkeys(word.speaker for word in visible_words(sentence.words) if word.speaker):
            sentences.setdefault(name, []).append(sentence)
    return [
        Speaker(
            name,
            sum(word.speaker == name for sentence in own for word in visible_words(sentence.words)),
            max(own, key=lambda sentence: len(sentence.words)),
        )
        for name, own in sentences.items()
    ]


def unused_name(taken: Container[str]) -> str:
    """Return a name for a speaker whom nobody has named. It is stored, and so the same in every language."""
    names = (f"Speaker {number}" for number in itertools.count(1))  # untranslated
    return next(name for name in names if name not in taken)


def is_stand_in(name: str) -> bool:
    """Return whether the name is one that `unused_name` gives."""
    return bool(_STAND_IN.fullmatch(name))


def shown_name(name: str, language: str) -> str:
    """Return the name as a viewer reads it: a stand-in is put into the subtitles' language."""
    stand_in, pattern = _STAND_IN.fullmatch(name), nearest(_stand_in_patterns(), language)
    return pattern.format(number=stand_in[1]) if stand_in and pattern else name


def interface_name(name: str) -> str:
    """Return the name as the editor shows it: a stand-in is put into the interface's language."""
    return shown_name(name, i18n.language())


@cache
def _stand_in_patterns() -> Mapping[str, str]:
    return read_toml("speaker_names.toml")


def has_found_speaker(word: Word) -> bool:
    """Return whether Talkcue chose the word's speaker."""
    return bool(word.speaker) and word.speaker_confidence is not None


def has_settled_speaker(word: Word) -> bool:
    """Return whether a person or a subtitle file has said whose the word is.

    A word with a confidence and no speaker is one that a person gave to nobody in particular.
    """
    return word.speaker_confidence is None if word.speaker else word.speaker_confidence is not None
