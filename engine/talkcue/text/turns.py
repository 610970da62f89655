"""Where another speaker's turn begins, and the marks that carry one speaker's sentence on to the next cue."""

import re
from collections.abc import Sequence
from itertools import pairwise

from talkcue.document.model import Word, text_of
from talkcue.text.grammar import grammar_of
from talkcue.text.normalise import lookup_form, strip_punctuation
from talkcue.text.words import TURN_DASH

# A name of up to four words, perhaps a direction, and a colon: "MAN #2 (on radio): ".
_NAME_AND_COLON = re.compile(
    r"(?P<name>[^\W\d_][\w.'’/-]{0,30}(?: [\w#&][\w.'’/-]{0,30}){0,3})"
    r"(?P<direction> ?[(\[][^()\[\]]{1,60}[)\]])?"
    r"(?:[ \u00a0\u202f]?:(?:\s+|$)|：\s*)"
)
_OPENING_WORDS = 12  # enough to hold a speaker's label and the start of what follows it
_SURNAME_PREFIX = re.compile(r"\b(?:Ma?c|De|Di|La|Le)(?=[A-Z])")  # "McCOY:" counts as capitals
_LEADING_MARKS_AND_BRACKETS = re.compile(r"^(?:[-–—‐.… ]|\([^()]*\)|\[[^\[\]]*\])*")
# An ellipsis or a dash with which a sentence trails off, or is carried on to the next cue.
TRAILING_MARK = re.compile(r"\s?(?:\.{2,9}|…|[-–—‐]{1,3})$")


def lead_in(text: str) -> str:
    """Return the few words and the colon that open the text, as in "Chris Anderson: " or "Remember: "."""
    match = _NAME_AND_COLON.match(text)
    return match[0] if match and not text[0].islower() else ""


def speaker_label(text: str, language: str) -> str:
    """Return the name in capitals and the colon that open the text, or nothing if they name no speaker."""
    match = _NAME_AND_COLON.match(text)
    if not match or not in_capitals(_SURNAME_PREFIX.sub("", match["name"])):
        return ""
    grammar = grammar_of(language)
    words = set(lookup_form(match["name"]).split())
    # Where all is in capitals, they do not set a name apart from "HERE'S THE THING:".
    is_speech = in_capitals(text[match.end() :]) and len(words) > 1 and bool(words & grammar.small_words)
    return "" if is_speech or words & grammar.headings else match[0]


def in_capitals(text: str) -> bool:
    """Return whether all of the text's letters are capitals, unlike those of Chinese with an acronym."""
    return text.isupper() and all(character.isupper() for character in text if character.isalpha())


def starts_in_lower_case(text: str) -> bool:
    """Return whether the first word is in lower case throughout: "iPhone" may start a sentence."""
    word = strip_punctuation(_LEADING_MARKS_AND_BRACKETS.sub("", text).partition(" ")[0])
    return word[:1].islower() and word.islower()


def continues_sentence(text: str) -> bool:
    """Return whether the text starts as the rest of a sentence does."""
    return text.lstrip("-–—‐ ").startswith(("..", "…")) or starts_in_lower_case(text)


def ends_unfinished(text: str, language: str) -> bool:
    """Return whether the text ends as no sentence does: in a comma, a dash or a word such as "the"."""
    last_word = text.rpartition(" ")[2]
    grammar = grammar_of(language)
    needs_more = last_word in grammar.small_words and last_word not in grammar.subjects
    return needs_more or last_word.endswith(tuple(",，、،;")) or bool(TRAILING_MARK.search(last_word))


def ends_mid_phrase(text: str, language: str) -> bool:
    """Return whether more must follow the text: it is unfinished, and does not merely trail off."""
    return ends_unfinished(text, language) and not TRAILING_MARK.search(text)


def opening_text(words: Sequence[Word], at: int = 0) -> str:
    """Return enough of the text from `words[at]` on to hold a speaker's label."""
    return text_of(words[at : at + _OPENING_WORDS])


def starts_turn(last: Word, word: Word) -> bool:
    """Return whether another speaker takes over with `word`.

    Words without a speaker are a turn only as a sentence of their own, and not if that is a sound's label.
    """
    if last.speaker == word.speaker:
        return False
    if last.speaker and word.speaker:
        return True
    return last.sentence != word.sentence and not _is_beside_label(last, word)


def turn_openers(words: Sequence[Word]) -> list[Word]:
    """Return each of the words with which another speaker takes over from the one before."""
    return [word for last, word in pairwise(words) if starts_turn(last, word)]


def _is_beside_label(last: Word, word: Word) -> bool:
    return word.text.startswith(tuple("[(（♪♫")) or last.text.endswith(tuple("])）♪♫"))


def needs_own_line(words: Sequence[Word], at: int, language: str) -> bool:
    """Return whether `words[at]` opens a turn, which starts a line however the cue is laid out."""
    last, word = words[at - 1], words[at]
    starts_line = word.spacing == "\n"
    if starts_turn(last, word):
        return True
    if last.sentence == word.sentence:
        return starts_line and bool(TURN_DASH.match(word.text))
    text = opening_text(words, at)
    if TURN_DASH.match(text) or speaker_label(text, language):
        return True
    is_under_caption = last.text[-1].isalnum() and last.text == last.text.upper() and not in_capitals(text)
    is_set_apart = _is_beside_label(last, word) or is_under_caption or last.style.colour != word.style.colour
    return starts_line and (is_set_apart or bool(lead_in(text)))
