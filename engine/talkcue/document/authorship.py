"""Whose a word or a translation is: a person's, which no worker may replace or remove, or the machine's."""

from talkcue.document.model import Document, Origin, Word, visible_words


def is_persons_word(word: Word) -> bool:
    """Return whether a person typed, changed or checked the word."""
    return word.edited or word.reviewed


def belongs_to_person(document: Document, language: str, sentence: int) -> bool:
    """Return whether a person wrote, imported, edited or checked any of the sentence's translation."""
    record = document.translation(language, sentence)
    if record and (record.edited or record.proofread):
        return True
    translated = document.sentences(language).get(sentence)
    words = translated.words if translated else ()
    if any(map(is_persons_word, words)):
        return True
    return record is None and any(word.origin is not Origin.TRANSLATED for word in words)


def is_proofread(document: Document, language: str, sentence: int) -> bool:
    """Return whether a person has read the sentence's translation.

    They have if they typed in it, imported it, accepted it or ticked all its words. An edit that needs no
    reading, such as Replace all, makes a translation a person's without making it proofread.
    """
    record = document.translation(language, sentence)
    return bool(record and record.proofread) or is_ticked(document, language, sentence)


def is_ticked(document: Document, language: str, sentence: int) -> bool:
    """Return whether the sentence has a translation, and every word of it is marked as checked."""
    translated = document.sentences(language).get(sentence)
    shown = visible_words(translated.words) if translated else []
    return bool(shown) and all(word.reviewed for word in shown)


def has_persons_text(document: Document, language: str) -> bool:
    """Return whether a person wrote, edited or imported any of the translation into the language."""
    return any(record.edited for record in document.translations(language))
