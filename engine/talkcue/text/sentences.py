"""Where sentences end, going by punctuation and capitals. `cue_sentences` also weighs layout and times."""

import re
from collections.abc import Sequence

from talkcue.document.model import Word
from talkcue.language_tags import base_language
from talkcue.text.grammar import grammar_of
from talkcue.text.normalise import lookup_form, strip_punctuation
from talkcue.writing_systems import has_han_or_kana

STOPS = tuple(".!?…。！？؟۔।።։")  # the marks that end a sentence
CLOSERS = "\"'”’“»«›)]」』）》 \u00a0\u202f\u200e\u200f"  # what may follow such a mark
OPENERS = "\"'“‘„«»‹([¿¡「『（ \u00a0\u202f"  # what may come before a sentence's first letter

_ELLIPSES = ("..", "…")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)+")
_LABEL = re.compile(r"(?:[-–—]\s*)?(?:\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）|[♪♫].*[♪♫]|[♪♫])")
_GREEK_QUESTION = re.compile(r"[ά-ώΆ-Ϋ][»”)]?[;\u037e]$")
# Japanese and Korean have no capitals to show that a sentence goes on after a quotation, but these particles.
_QUOTATION_ENDS = tuple("」』”’\"'")
_AFTER_QUOTATION = re.compile(r"[とのをがは]|(?:이?라고|이?라는|이?라며|하고|하는|하며|하면서)\b")
_LONGEST_OPENING_PHRASE = 4  # words, as in "At about 9 a.m."
# The languages that write an ordinal with a full stop: "3. Oktober".
_DOTTED_ORDINAL_LANGUAGES = {"cs", "da", "de", "et", "fi", "hr", "hu", "lv", "no", "sk", "sl", "sr", "tr"}


def ends_with_stop(text: str) -> bool:
    """Return whether the text ends in one of `STOPS`, perhaps within quotes or brackets.

    An abbreviation does too: `ends_sentence` tells those apart.
    """
    return _has_stop(text.rstrip(CLOSERS))


def _has_stop(text: str) -> bool:
    return text.endswith(STOPS) or (text.endswith((";", "\u037e")) and bool(_GREEK_QUESTION.search(text)))


def ends_sentence(text: str, next_text: str, language: str) -> bool:
    """Return whether a sentence ends between two written words. `next_text` is empty after the last word."""
    word = text.rstrip(CLOSERS).lstrip(OPENERS)
    if not _has_stop(word):
        return False
    following = next_text.lstrip(OPENERS)
    if not following:
        return True
    if text.endswith(_QUOTATION_ENDS) and _AFTER_QUOTATION.match(next_text):
        return False
    if word.endswith(_ELLIPSES):
        if following.lstrip("-–—‐ ").startswith(_ELLIPSES):
            return False
    elif word.endswith("."):
        grammar = grammar_of(language)
        stem = word[:-1].rsplit(" ", 1)[-1].lower()
        if stem in grammar.titles or (stem in grammar.numbering and following[0].isdecimal()):
            return False
        if stem in grammar.abbreviations or _is_dotted_ordinal(stem, language) or is_initials(word):
            return opens_sentence(following, language)
    is_lower_case = following[0].islower() and following == following.lower()  # unlike "iPhone"
    return not is_lower_case


def _is_dotted_ordinal(stem: str, language: str) -> bool:
    return base_language(language) in _DOTTED_ORDINAL_LANGUAGES and stem.isdigit() and len(stem) <= 2


def is_initials(word: str) -> bool:
    """Return whether the word is like "F." or "U.S.", and is neither "I." nor in a script without case."""
    has_case = word.lower() != word.upper()
    return bool(_INITIALS.fullmatch(word)) and has_case and word.lower() != "i."


def may_end_sentence(text: str, next_text: str, language: str) -> bool:
    """Return whether a sentence may end between two words, even in a doubtful case: "the U.S. Doctors"."""
    word, following = text.rstrip(CLOSERS).lstrip(OPENERS), next_text.lstrip(OPENERS)
    if not _has_stop(word) or word.endswith(_ELLIPSES) or _INITIALS.fullmatch(following):
        return False
    grammar, stem = grammar_of(language), word[:-1].lower()
    if stem in grammar.titles - grammar.abbreviations:
        return opens_sentence(following, language)
    if stem in grammar.numbering and following[:1].isdecimal():
        return False
    # An abbreviation may end one only before a capital. Any other word would end one before a name.
    return following[:1].isupper() or ends_sentence(text, "Name", language)  # untranslated


def opens_sentence(word: str, language: str) -> bool:
    """Return whether the word has a capital that only the start of a sentence would give it."""
    if not word[:1].isupper() or _INITIALS.fullmatch(word):
        return False
    first_words = grammar_of(language).first_words
    form = lookup_form(word).rstrip(CLOSERS + ",.!?")
    stem, apostrophe, _rest = form.partition("'")
    return form in first_words or stem + apostrophe in first_words  # "C'est" starts with "c'"


def is_label(text: str) -> bool:
    """Return whether the text stands apart from speech, like "(Applause)", "[music]" or a sung line."""
    return bool(_LABEL.fullmatch(text.strip()))


def split_sentences(words: Sequence[Word], language: str) -> list[Sequence[Word]]:
    """Divide running text into sentences, going by its punctuation alone."""
    sentences: list[list[Word]] = []
    for word in words:
        if not sentences or punctuation_ends(sentences[-1], word, language):
            sentences.append([])
        sentences[-1].append(word)
    return list(sentences)


def punctuation_ends(sentence: Sequence[Word], next_word: Word, language: str) -> bool:
    """Return whether punctuation ends the sentence so far before `next_word`.

    Unlike `ends_sentence` it sees how the sentence began, which matters after "a.m." and "etc.".
    """
    last = sentence[-1].text
    if not (ends_with_stop(last) and (next_word.spacing or has_han_or_kana(last + next_word.text))):
        return False
    grammar = grammar_of(language)
    following = strip_punctuation(next_word.text)
    if last.endswith(".") and last[:-1].lower() in grammar.closing and following[:1].isupper():
        # "At 9 a.m. I got up" and "at 9 a.m. Monday" go on. "We meet at 9 a.m. John will come" does not.
        starts_with_preposition = sentence[0].text.lower() in grammar.prepositions
        is_opening_phrase = starts_with_preposition and len(sentence) <= _LONGEST_OPENING_PHRASE
        is_time_zone = following.isupper() and following.endswith("T")
        return not (is_opening_phrase or is_time_zone or following.lower() in grammar.dates)
    return ends_sentence(last, next_word.text, language)
