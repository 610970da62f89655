"""Finds what subtitles for the deaf and hard of hearing (SDH) add to speech: sound labels and names.

Brackets and colons also occur within speech, as in "augmented reality (AR)" and "Remember: it works". To
take those for labels would lose words unseen, so whatever is in doubt counts as speech.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from talkcue.text.grammar import grammar_of
from talkcue.text.normalise import lookup_form
from talkcue.text.sentences import ends_with_stop
from talkcue.text.sound_labels import is_usual_label
from talkcue.text.turns import in_capitals, lead_in, speaker_label, starts_in_lower_case
from talkcue.text.words import TURN_DASH

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）|【[^【】]*】")
_ONLY_NOTES = re.compile(r"^[(\[]? ?[♪♫][♪♫ ]*[)\]]?$", re.MULTILINE)
_QUOTED_OR_SPOKEN = re.compile(r"""["“„«=]|[.!?…]$""")  # text on screen, or words in a whisper
_WORD_START = re.compile(r"(?<![^\s）。！？])\S")
_FIRST_MARKS = "-–—‐> \n"
_FEWEST_TURNS = 2  # of somebody whose name, being in ordinary case, might also be the start of a sentence


class Label(NamedTuple):
    """A sound's label or a speaker's name with its colon, as [start, end) in a cue's text."""

    start: int
    end: int
    is_name: bool


class LabelFinder:
    """Finds the labels in the cues of one language."""

    def __init__(self, texts: Sequence[str], language: str, speakers: Iterable[str] = ()) -> None:
        """`texts` are those of all the cues, from which it learns how they write labels and names."""
        self._language = language
        # A file that has "(Applause)" keeps its square brackets for something else, such as text on screen.
        bracketed = (match[0] for text in texts for match in _BRACKETED.finditer(text))
        self._brackets = {each[0] for each in bracketed if is_usual_label(each[1:-1], language)}
        # What is a label in a cue of its own is one within a sentence too, whether or not it is listed.
        self._own_labels = {text for text in texts if _BRACKETED.fullmatch(text) and self._may_be_sound(text)}
        lead_ins = Counter(
            _name_in(lead_in(line.lstrip(_FIRST_MARKS))) for text in texts for line in _bare_lines(text)
        )
        self._names = set(speakers) | {
            name
            for name, count in lead_ins.items()
            if self._is_full_name(name) and (count >= _FEWEST_TURNS or _initials(name) in lead_ins)
        }

    def labels(self, text: str, previous_text: str) -> list[Label]:
        """Return the labels in a cue's text, in order. `previous_text` is the speech in the cue before."""
        found = list(self._sounds(text, previous_text))
        if found and _ONLY_NOTES.fullmatch(_without(found, text).strip()):  # as in "♪ (Music) ♪"
            return [Label(0, len(text), is_name=False)]
        found += (Label(*match.span(), is_name=False) for match in _ONLY_NOTES.finditer(text))
        names = list(self._speakers(text, previous_text, found))
        # A direction belongs to its name, as in "MAN (on radio):".
        found = [each for each in found if not any(name.start < each.start < name.end for name in names)]
        return sorted([*found, *names])

    def _sounds(self, text: str, previous_text: str) -> Iterator[Label]:
        spoken = ""  # so far
        position = 0
        for match in _BRACKETED.finditer(text):
            spoken += text[position : match.start()]
            position = match.end()
            if self._is_sound(match[0], spoken, text[position:], previous_text):
                yield Label(match.start(), position + text.startswith(":", position), is_name=False)
            else:
                spoken += match[0]

    def _is_sound(self, bracketed: str, before: str, after: str, previous_text: str) -> bool:
        inside = bracketed[1:-1].strip()
        heading = inside.partition(":")[0]
        is_usual = is_usual_label(heading.rstrip(".! \u00a0\u202f"), self._language)
        is_usual = is_usual or (bracketed in self._own_labels and not inside.isupper())  # not "(AR)"
        line_before = before.rpartition("\n")[2].strip(_FIRST_MARKS)
        after = _BRACKETED.sub("", after).lstrip(":")
        has_own_line = not line_before and not after.partition("\n")[0].strip()
        if is_usual and (has_own_line or not inside.islower()):
            return True
        if not self._may_be_sound(bracketed):
            return False
        if not (before.strip(_FIRST_MARKS) or after.strip()):
            return True
        is_between_sentences = self._may_start_sentence(before, previous_text) and not (
            starts_in_lower_case(after.lstrip()) or after.startswith(tuple(".,;!?"))
        )
        return is_between_sentences or (not line_before and is_usual)

    def _may_be_sound(self, bracketed: str) -> bool:
        """Return whether it has the looks of a label, and not those of speech or a translator's note."""
        inside = bracketed[1:-1].strip()
        if ":" in inside or _QUOTED_OR_SPOKEN.search(inside) or sum(map(str.isalpha, inside)) < 2:
            return False
        return not self._brackets or bracketed[0] in self._brackets

    def _speakers(self, text: str, previous_text: str, sounds: list[Label]) -> Iterator[Label]:
        if ":" not in text and "：" not in text:
            return
        end = 0
        for word in _WORD_START.finditer(text):
            start = word.end() if TURN_DASH.fullmatch(word[0]) else word.start()
            opening = lead_in(text[start:])
            if start < end or not opening:
                continue
            before = _BRACKETED.sub("", text[:start])
            follows_sound = any(not text[each.end : start].strip() for each in sounds if each.end <= start)
            if self._is_speaker(opening, text[start:], before, previous_text, follows_sound=follows_sound):
                end = start + len(opening.rstrip())
                yield Label(start, end, is_name=True)

    def _is_speaker(
        self, opening: str, text: str, before: str, previous_text: str, *, follows_sound: bool
    ) -> bool:
        name = _name_in(opening)
        starts_line = not before.rpartition("\n")[2].strip(_FIRST_MARKS)
        if name in self._names:
            return starts_line or ends_with_stop(before)
        if not self._may_start_sentence(before, previous_text) or starts_in_lower_case(text[len(opening) :]):
            return False
        return bool(speaker_label(text, self._language)) or (follows_sound and self._is_name(name))

    def _may_start_sentence(self, before: str, previous_text: str) -> bool:
        """Return whether what precedes a place, in its cue or else in the one before, has come to an end."""
        line = before.rpartition("\n")[2].strip()
        if TURN_DASH.fullmatch(line) or (line and speaker_label(line, self._language).strip() == line):
            return True
        last = before.strip() or previous_text
        return not last or ends_with_stop(last) or last.endswith(tuple("-–—♪♫"))

    def _is_name(self, text: str) -> bool:
        grammar = grammar_of(self._language)
        words = text.split()
        has_common_word = set(lookup_form(text).split()) & (grammar.first_words | grammar.headings)
        return bool(words) and not has_common_word and all(not word[0].islower() for word in words)

    def _is_full_name(self, text: str) -> bool:
        return " " in text and not in_capitals(text) and self._is_name(text)


def _without(labels: Sequence[Label], text: str) -> str:
    for label in reversed(labels):
        text = text[: label.start] + text[label.end :]
    return text


def _bare_lines(text: str) -> list[str]:
    return _BRACKETED.sub("", text).splitlines() if ":" in text else []


def _name_in(opening: str) -> str:
    """Return the name alone of an opening such as "Man (on radio): "."""
    return _BRACKETED.sub("", opening).strip().rstrip(":：").strip()


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split())
