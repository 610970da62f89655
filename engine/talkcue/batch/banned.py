"""Finds the files that an earlier run filled with machine translation which is now forbidden."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from talkcue.batch.outputs import OutputKind, Outputs
from talkcue.batch.projects import ProjectFile
from talkcue.batch.receipts import receipt_for
from talkcue.document import storage
from talkcue.document.model import Settings
from talkcue.editing.translation.machine import machine_translated_languages
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.subtitles.formats.registry import PROJECT, recording_format


def banned_among(outputs: Outputs, settings: Settings, edited: ProjectFile | None) -> list[Path]:
    """Return the files that break a ban, and can be made again with nothing lost.

    `edited` is the person's project that they would be made from. Raises TalkcueError if a file breaks
    the ban but may hold somebody's work.
    """
    banned = [path for path, kind in outputs.items() if _breaks_ban(path, kind, settings)]
    for path in banned:
        receipt = receipt_for(path)
        is_untouched = receipt is not None and receipt.matches(path)
        loses_edits = receipt and receipt.has_edits and not (edited and receipt.is_from(edited.document))
        if loses_edits or not is_untouched:
            message = _(
                "{path} was made with machine translation, which is forbidden, but may also hold edits. "
                "Move it away to have it made again."
            )
            raise TalkcueError(message.format(path=path))
    return banned


def remarks_on_unknown(kept: Outputs, settings: Settings) -> Iterator[str]:
    """Yield a sentence for each file that is kept under a ban, though nothing says how it was made."""
    for path, kind in kept.items():
        if _breaks_ban(path, kind, settings) is None:
            message = _("Nothing says how {path} was made: check that it holds no machine translation.")
            yield message.format(path=path)


def _breaks_ban(path: Path, kind: OutputKind, settings: Settings) -> bool | None:
    """Return whether the file was made with machine translation that is forbidden, or None if unknown."""
    has_all_languages = recording_format(kind.format).has_all_languages
    is_banned = kind.language in settings.targets and not settings.allows_machine_translation(kind.language)
    if not (settings.without_machine_translation if has_all_languages else is_banned):
        return False
    by_model = _machine_translated(path, kind)
    if by_model is None:
        return None
    if has_all_languages:
        return not all(map(settings.allows_machine_translation, by_model))
    return kind.language in by_model


def _machine_translated(path: Path, kind: OutputKind) -> tuple[str, ...] | None:
    if kind.format == PROJECT.name:  # which says so itself, whatever has been done to it since
        with suppress(TalkcueError):
            return machine_translated_languages(storage.load(path))
    receipt = receipt_for(path)
    return receipt.machine_translated if receipt else None
