"""Names and writes the files that are made for a recording."""

import os
import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from talkcue.batch.projects import ProjectFile
from talkcue.batch.receipts import RecordingState, keep_receipt, may_hold_edits
from talkcue.document import storage
from talkcue.document.model import Document
from talkcue.errors import TalkcueError
from talkcue.files.io import cause, replacing, try_writing_in
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.subtitles.export import render, write_files
from talkcue.subtitles.formats.definition import FileContent
from talkcue.subtitles.formats.fit_report import Unwritable
from talkcue.subtitles.formats.registry import PROJECT, recording_format


class OutputKind(NamedTuple):
    """What a file holds. One that holds every language is listed under the spoken one."""

    language: str
    format: str


Outputs = dict[Path, OutputKind]


def formats_in(text: str) -> tuple[str, ...]:
    """Return the names in a list such as "srt, vtt". Raises TalkcueError for one that is no format."""
    names = dict.fromkeys(each.strip(" .") for each in text.lower().split(","))
    return tuple(recording_format(name).name for name in names)


def outputs_for(media: Path, folder: Path, languages: Sequence[str], formats: Sequence[str]) -> Outputs:
    """Return the files that a recording gets in these formats. The spoken language must come first."""
    outputs = {}
    for format in map(recording_format, formats):
        if format.has_all_languages:
            outputs[folder / f"{media.stem}{format.suffix}"] = OutputKind(languages[0], format.name)
        else:
            for code in languages:
                outputs[folder / f"{media.stem}.{code}{format.suffix}"] = OutputKind(code, format.name)
    return outputs


def refuse_unwritable(folder: Path) -> None:
    """Raise TalkcueError if no file could be written in the folder, which need not exist yet."""
    try:
        try_writing_in(folder)
    except OSError as error:
        message = _("Cannot write to {folder}: {cause}.")
        raise TalkcueError(message.format(folder=folder, cause=cause(error))) from error


def write_outputs(
    document: Document,
    outputs: Outputs,
    job: Job,
    recording: RecordingState,
    *,
    bom: bool = False,
    source: ProjectFile | None = None,
    has_persons_text: bool = False,
) -> None:
    """Write the files, and a receipt for each.

    `recording` is how that was before it was read, and `source` the project that the document goes on from.
    Any other project that is in the way, and may hold edits, is kept under another name. A document
    that `has_persons_text`, such as a script's, counts as edited, since recognition could not make it again.

    Raises Unwritable if a format cannot hold the subtitles, but only once the other files are written.
    """
    has_edits = has_persons_text or (source is not None and may_hold_edits(source.path))
    projects = [path for path, kind in outputs.items() if kind.format == PROJECT.name]
    others = {path: kind for path, kind in outputs.items() if path not in projects}
    for path in projects:  # first, since the rest can be made from it
        is_carried_over = source is not None and source.stamp == storage.stamp_of(path)
        if path.is_file() and not is_carried_over and may_hold_edits(path):
            message = _("{path} may hold edits, so it was kept as {copy}.")
            job.notice(message.format(path=path, copy=_keep_copy(path)))
        storage.save(document, path)
        keep_receipt(path, document, recording, has_edits=has_edits)
    contents: dict[Path, FileContent] = {}
    refusals = []
    for path, kind in others.items():
        try:
            contents[path] = _render(document, path, kind, job)
        except Unwritable as error:
            refusals.append(f"{path}: {error}")
    write_files(contents, bom=bom, made_from=document.settings.media_path)
    for path in contents:
        keep_receipt(path, document, recording, has_edits=has_edits)
    if refusals:
        raise Unwritable("\n".join(refusals))


def _render(document: Document, path: Path, kind: OutputKind, job: Job) -> FileContent:
    return render(document, kind.language, kind.format, on_notice=lambda text: job.notice(f"{path}: {text}"))


def _keep_copy(project: Path) -> Path:
    """Copy a project to an unused name beside it, and return that."""
    names = (project.with_stem(f"{project.stem} (edited {number})") for number in count(1))
    copy = next(path for path in names if not os.path.lexists(path))
    with replacing(copy, made_from=project) as aside:
        shutil.copyfile(project, aside)
    return copy
