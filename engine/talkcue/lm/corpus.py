"""Reads the text that models are made from, out of slides, papers, transcripts and subtitles."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.files.office import OFFICE_SUFFIXES, paragraphs, pdf_lines
from talkcue.i18n import _, number
from talkcue.job import Job
from talkcue.lm.model import words_in
from talkcue.subtitles.formats.registry import subtitle_suffixes
from talkcue.subtitles.transcripts import read_lines
from talkcue.text.sentences import ends_sentence

_UNSUPPORTED_SUFFIXES = (".doc", ".ppt", ".pps", ".key", ".pages", ".rtf", ".xls", ".xlsx", ".html", ".htm")
_ADDRESS = re.compile(r"(?<!\S)\S{0,200}(?:://|@|www\.)\S+")
_MAX_SENTENCE_WORDS = 120  # at which text without stops is cut
_MAX_REJOINED_WORDS = 60  # after which no more lines are joined on


def read_sentences(
    path: Path, language: str, job: Job, encoding: str | None, max_characters: int, characters_read: int = 0
) -> list[str]:
    """Return a file's sentences, without web and e-mail addresses.

    Raise TalkcueError if it has none, or if it passes `max_characters` together with the `characters_read`
    from other files.
    """
    job.progress(_("Reading {name}").format(name=path.name))
    sentences: list[str] = []
    for line in _read_lines(path, language, job, encoding):
        job.check()
        characters_read += len(line)
        if characters_read > max_characters:
            raise too_long(path, max_characters)
        sentences += filter(words_in, _split_sentences(_ADDRESS.sub("", line).split(), language))
    if not sentences:
        if path.suffix.lower() == ".pdf":
            raise TalkcueError(_("{path} holds no text: its pages may be pictures.").format(path=path))
        raise TalkcueError(_("{path} holds no text.").format(path=path))
    return sentences


def too_long(path: Path | str, max_characters: int) -> TalkcueError:
    """Return the error for the file with which a text passes its limit."""
    message = _("With {path}, the text would pass its limit of {limit} characters.")
    return TalkcueError(message.format(path=path, limit=number(max_characters)))


def _read_lines(path: Path, language: str, job: Job, encoding: str | None) -> Iterable[str]:
    """Return the file's text in pieces that no sentence runs across."""
    suffix = path.suffix.lower()
    if suffix in _UNSUPPORTED_SUFFIXES:
        raise TalkcueError(_("{path} cannot be read: save it as PDF, DOCX, PPTX or text.").format(path=path))
    if suffix == ".pdf":
        return _rejoin(pdf_lines(path))
    if suffix in OFFICE_SUFFIXES:
        return paragraphs(path)
    lines = read_lines(path, language or None, encoding, job.notice)
    return _rejoin(lines) if suffix in subtitle_suffixes() else lines


def _rejoin(lines: Iterable[str]) -> Iterator[str]:
    """Yield the lines, with each that begins in lower case joined to the one before."""
    joined = ""
    for line in map(str.strip, lines):
        if line[:1].islower() and joined.count(" ") < _MAX_REJOINED_WORDS:
            joined += " " + line
        else:
            yield joined
            joined = line
    yield joined


def _split_sentences(words: Sequence[str], language: str) -> Iterator[str]:
    start = 0
    for end, word in enumerate(words, 1):
        must_end = end == len(words) or end - start == _MAX_SENTENCE_WORDS
        if must_end or ends_sentence(word, words[end], language):
            yield " ".join(words[start:end])
            start = end
