"""A project's context files, which tell its topic: slides, papers, transcripts and n-gram models."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from talkcue import limits
from talkcue.document.media_link import reachable_path, remember_share
from talkcue.document.model import Settings
from talkcue.document.terms import ContextFile
from talkcue.errors import TalkcueError
from talkcue.files.io import read_bytes
from talkcue.files.office import OFFICE_SUFFIXES
from talkcue.files.text import read_text
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.lm import arpa
from talkcue.lm.corpus import read_sentences, too_long

DOCUMENT_SUFFIXES = (".txt", ".md", ".pdf", *OFFICE_SUFFIXES, arpa.SUFFIX)


def read_context(
    paths: Iterable[Path], language: str, job: Job, encoding: str | None = None
) -> tuple[ContextFile, ...]:
    """Return the files with their text. It is not embedded, so it stays out of whatever is saved.

    Raise TalkcueError if one cannot be read, or if together they are too long.
    """
    context: tuple[ContextFile, ...] = ()
    for path in paths:
        text = _read_text(path, language, job, encoding)
        remember_share(path.absolute())
        file = ContextFile(
            path.name,
            text,
            embedded=False,
            path=str(path.absolute()),
            digest=_digest(path),
            encoding=encoding,
        )
        context = with_context(context, [file])
    return context


def with_context(context: Sequence[ContextFile], added: Sequence[ContextFile]) -> tuple[ContextFile, ...]:
    """Return both lists as one. Raise TalkcueError if that is too long.

    The same file twice counts once, and one that is added again takes the place of one that was lost.
    """
    added_names = {file.name for file in added}
    kept = [file for file in context if file.text or file.name not in added_names]
    together = tuple({(file.name, file.text): file for file in (*kept, *added)}.values())
    if sum(len(file.text) for file in together) > limits.MAX_CONTEXT_CHARACTERS:
        raise too_long(added[-1].name, limits.MAX_CONTEXT_CHARACTERS)
    return together


def with_embedding(context: Sequence[ContextFile], embedded: bool) -> tuple[ContextFile, ...]:
    """Return the files, marked for their text to be saved in the project or not."""
    return tuple(replace(file, embedded=embedded) for file in context)


def with_context_text(settings: Settings, job: Job) -> Settings:
    """Return the settings with each context file's text. One that cannot be had is named and left out."""
    context = [with_text(file, settings.language, settings.media) for file in settings.context]
    for file in context:
        if not file.text:
            message = _("The context file {name} is missing or has changed, so it is not used: add it again.")
            job.notice(message.format(name=file.name))
    return replace(settings, context=tuple(file for file in context if file.text))


def with_text(file: ContextFile, language: str, media: str | None) -> ContextFile:
    """Return the file with its text, read again from where it was or from beside the recording if need be.

    Only the very same content is taken, so that somebody else's project cannot bring in any other file.
    """
    if file.text or not file.digest:
        return file
    folder = Path(media or "").parent
    for path in (reachable_path(file.path, folder), folder / PureWindowsPath(file.name).name):
        with suppress(TalkcueError, OSError, ValueError):
            if _digest(path) == file.digest:
                return replace(file, text=_read_text(path, language, Job(), file.encoding))
    return file


def _read_text(path: Path, language: str, job: Job, encoding: str | None) -> str:
    """Return a document's sentences, one on each line, or the text of a valid ARPA model."""
    if path.suffix.lower() != arpa.SUFFIX:
        return "\n".join(read_sentences(path, language, job, encoding, limits.MAX_CONTEXT_CHARACTERS))
    text = read_text(path, encoding, job.notice)
    if len(text) > limits.MAX_CONTEXT_CHARACTERS:  # refused before it is parsed
        raise too_long(path.name, limits.MAX_CONTEXT_CHARACTERS)
    arpa.parse_arpa(text, str(path))
    return text


def _digest(path: Path) -> str:
    """Return the file's SHA-256, or nothing for a pipe, which cannot be read twice."""
    return hashlib.sha256(read_bytes(path, limits.MAX_DOCUMENT_BYTES)).hexdigest() if path.is_file() else ""
