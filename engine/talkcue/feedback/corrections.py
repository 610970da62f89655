"""Brings a client's corrections and comments back from a feedback sheet.

A correction is made only if its cue still says what the sheet showed. Any other becomes a comment that
proposes it, so that neither the client's work nor an edit made since is lost.
"""

import io
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from talkcue import languages
from talkcue.document.markup import checksum_of
from talkcue.document.model import Comment, Cue, Document, TimeSpan, VersionKind
from talkcue.document.patch import Patch
from talkcue.editing.comments import comment_on, comments_by_cue, nearest_cue
from talkcue.editing.consequences.translation_records import patch_for_rewrite
from talkcue.editing.versions import add_version, version_of
from talkcue.editing.words import with_typed_text
from talkcue.errors import TalkcueError
from talkcue.feedback.sheet import (
    COMMENTS,
    CORRECTION,
    ID,
    KIND,
    MARKED,
    NO_CUE,
    REPLY,
    SOURCE,
    RowId,
    text_checksum,
)
from talkcue.files.io import read_bytes
from talkcue.i18n import _, ngettext
from talkcue.limits import LATEST_MS, MAX_CUE_CHARS, MAX_TEXT_BYTES
from talkcue.subtitles.formats.timed_text import format_timestamp
from talkcue.subtitles.formats.xlsx import END, NUMBER, START, TEXT, CueSheet, read_sheets
from talkcue.subtitles.line_breaks import rebreak
from talkcue.subtitles.rules import Rules, line_length
from talkcue.tables.table import Row

_LEAST_SHARE = 0.4  # of the cue's length; less under Correction is more likely "OK", or just the right word


@dataclass(frozen=True, slots=True)
class SheetRow:
    """What a client did in one row."""

    id: RowId | None  # None for a row that they added
    at_ms: int
    texts: tuple[str, ...]  # what they want the cue to say; several if Text and Correction disagree
    span: TimeSpan | None  # the times, if they changed them
    remarks: tuple[str, ...]
    is_doubtful: bool = False  # the text may not be meant to replace the whole cue


@dataclass(frozen=True, slots=True)
class Corrections:
    name: str  # the file's
    language: str
    rows: Sequence[SheetRow]


@dataclass(frozen=True, slots=True)
class ImportedCorrections:
    patch: Patch
    corrected: int  # cues
    held: int  # corrections that were not made, and are comments
    comments: int  # the client's own

    @property
    def summary(self) -> str:
        if not self.patch:
            return _("The sheet has no corrections or comments that are new.")
        parts = (
            (
                ngettext("{count} cue was corrected.", "{count} cues were corrected.", self.corrected),
                self.corrected,
            ),
            (
                ngettext("{count} comment was added.", "{count} comments were added.", self.comments),
                self.comments,
            ),
            (
                ngettext(
                    "{count} correction was not made, and waits for you as a comment.",
                    "{count} corrections were not made, and wait for you as comments.",
                    self.held,
                ),
                self.held,
            ),
        )
        return " ".join(message.format(count=count) for message, count in parts if count)


def read_corrections(path: Path, on_notice: Callable[[str], None]) -> Corrections:
    """Read a feedback sheet. Raises TalkcueError, naming the line, for anything that cannot be understood."""
    content = read_bytes(path, MAX_TEXT_BYTES)
    optional = (NUMBER, START, END, TEXT, SOURCE, MARKED, KIND, COMMENTS, CORRECTION, REPLY)
    rows: list[SheetRow] = []
    for sheet in read_sheets(content, path, [ID], optional):
        sheet.report_other_columns(on_notice)
        ids = [_row_id(sheet, row) for row in sheet.rows]
        _refuse_if_shuffled(sheet, ids)
        rows += (_read_row(sheet, row, row_id) for row, row_id in zip(sheet.rows, ids, strict=True))
    found = {row.id.language for row in rows if row.id}
    if not found:
        message = _("{path} is not a feedback sheet, or has lost its ID column. Compare with it instead.")
        raise TalkcueError(message.format(path=path))
    if len(found) > 1:
        raise TalkcueError(_("{path} has rows in several languages: import one at a time.").format(path=path))
    if _has_notes(content):
        message = _("{path} has notes attached to cells, which are not read: look at them in a spreadsheet.")
        on_notice(message.format(path=path))
    return Corrections(path.name, found.pop(), rows)


def import_corrections(document: Document, corrections: Corrections, rules: Rules) -> ImportedCorrections:
    """Make the corrections. The cues as they were become a version, so each change can still be rejected."""
    language = corrections.language
    if not document.cues(language):
        message = _("{path} is in {language}, in which there are no cues here.")
        raise TalkcueError(message.format(path=corrections.name, language=languages.name(language)))
    cues = [_find_cue(document, language, row) for row in corrections.rows]
    if not any(row.id and _is_same_cue(cue, row.id) for row, cue in zip(corrections.rows, cues, strict=True)):
        message = _("{path} was made from other subtitles: none of its rows matches a cue.")
        raise TalkcueError(message.format(path=corrections.name))

    importer = _Importer(document, corrections.name, rules, comments_by_cue(document))
    wishes = {(row.id, row.texts, row.span) for row in corrections.rows if row.texts or row.span}
    wish_counts = Counter(row_id for row_id, _texts, _span in wishes)
    for row, cue in zip(corrections.rows, cues, strict=True):
        importer.take(row, cue, is_contested=wish_counts[row.id] > 1)

    patch = Patch.of(document, [*importer.held, *importer.remarks])
    if importer.corrected:
        before = version_of(document.cues(language), language, corrections.name, VersionKind.EARLIER)
        patch = patch.then(patch_for_rewrite(document, importer.corrected.values()))
        patch = patch.then(add_version(document, before))
    return ImportedCorrections(patch, len(importer.corrected), len(importer.held), len(importer.remarks))


@dataclass
class _Importer:
    document: Document
    author: str
    rules: Rules
    comments: dict[int, list[Comment]]  # by cue, so that importing a sheet twice adds none twice
    corrected: dict[int, Cue] = field(default_factory=dict)
    held: list[Comment] = field(default_factory=list)
    remarks: list[Comment] = field(default_factory=list)

    def take(self, row: SheetRow, cue: Cue, *, is_contested: bool) -> None:
        for remark in row.remarks:
            self.remarks += self._new_comment(cue, remark)
        corrected = cue
        for text in row.texts:
            typed = self._typed(cue, text)
            if text_checksum(typed.text) == text_checksum(cue.text):
                continue
            if objection := self._objection_to_text(row, cue, text, is_contested=is_contested):
                is_for_cue = row.id is not None and row.id.cue != NO_CUE
                proposal = typed.text if is_for_cue else ""
                self.held += self._new_comment(
                    cue, objection if is_for_cue else f"{objection}\n{text}", proposal
                )
            else:
                corrected = typed
        if row.id and row.span and row.span != (cue.start_ms, cue.end_ms):
            is_as_sent = _is_same_cue(cue, row.id) and (cue.start_ms, cue.end_ms) == (
                row.id.start_ms,
                row.id.end_ms,
            )
            if is_as_sent and not is_contested and not self.document.settings.template:
                corrected = replace(corrected, start_ms=row.span[0], end_ms=row.span[1], accepted=())
            else:
                start, end = map(format_timestamp, row.span)
                message = _("The sheet has the times {start} to {end}, which were not applied.")
                self.held += self._new_comment(cue, message.format(start=start, end=end))
        if corrected is not cue:
            self.corrected[cue.id] = corrected

    def _typed(self, cue: Cue, text: str) -> Cue:
        """Return the cue with this text. Few people know how to break a line in a cell, so that is done."""
        typed = with_typed_text(self.document, cue, text)
        if "\n" not in text and line_length(text, self.rules) > self.rules.line_chars:
            return replace(typed, words=rebreak(typed.words, cue.language, self.rules))
        return typed

    def _objection_to_text(self, row: SheetRow, cue: Cue, text: str, *, is_contested: bool) -> str:
        """Return why the cue is not simply given the text, or nothing if it can be."""
        if row.id is None or row.id.cue == NO_CUE:
            message = _("The sheet has this text for {time}, in a row that is of no cue:")
            return message.format(time=format_timestamp(row.at_ms))
        if text_checksum(cue.text) != row.id.text_checksum:
            return _("Not applied, because the cue was edited after the sheet was made.")
        if is_contested or len(row.texts) > 1:
            return _("Not applied, because the sheet has more than one correction for this cue.")
        if not text:
            return _("The cue's text was deleted in the sheet. Delete the cue if you agree.")
        if row.is_doubtful and len(text) < _LEAST_SHARE * len(cue.text):
            return _("Not applied, because it may be a remark, or only a part of the cue.")
        return ""

    def _new_comment(self, cue: Cue, text: str, proposal: str = "") -> Iterator[Comment]:
        known = self.comments.setdefault(cue.id, [])
        if not any((each.text, each.proposal) == (text, proposal) for each in known):
            known.append(replace(comment_on(self.document, cue, text, self.author), proposal=proposal))
            yield known[-1]


def _find_cue(document: Document, language: str, row: SheetRow) -> Cue:
    """Return the row's cue. If that is gone, or the sheet is from a copy, go by the text and the time."""
    if row.id:
        own = document.cue(row.id.cue)
        if own and own.language == language:
            return own
        around = document.cues_between(language, row.id.start_ms, row.id.end_ms + 1)
        if alike := [cue for cue in around if _is_same_cue(cue, row.id)]:
            return min(alike, key=lambda cue: abs(cue.middle_ms - row.at_ms))
    nearest = nearest_cue(document.cues(language), row.at_ms)
    assert nearest
    return nearest


def _is_same_cue(cue: Cue, row_id: RowId) -> bool:
    is_there = cue.start_ms <= row_id.end_ms and row_id.start_ms <= cue.end_ms
    return cue.id == row_id.cue or (is_there and text_checksum(cue.text) == row_id.text_checksum)


def _row_id(sheet: CueSheet, row: Row) -> RowId | None:
    text = sheet.cell(row, ID)
    row_id = RowId.parse(text)
    if text and not row_id:
        raise sheet.table.error(row, _("the ID “{text}” has been altered").format(text=text[:70]))
    return row_id


def _refuse_if_shuffled(sheet: CueSheet, ids: Sequence[RowId | None]) -> None:
    """Refuse a sheet of which only some columns were sorted, so that cells are in the wrong rows."""
    texts_at = {(format_timestamp(each.start_ms), each.text_checksum) for each in ids if each}
    for row, row_id in zip(sheet.rows, ids, strict=True):
        if row_id is None:
            continue
        start, checksum = sheet.cell(row, START), text_checksum(sheet.cell(row, TEXT))
        is_foreign = start != format_timestamp(row_id.start_ms) and checksum != row_id.text_checksum
        if is_foreign and (start, checksum) in texts_at:
            cause = _("its ID is that of another row, as happens when only some of the columns are sorted")
            raise sheet.table.error(row, cause)


def _read_row(sheet: CueSheet, row: Row, row_id: RowId | None) -> SheetRow:
    text, correction, comments, reply = (
        unicodedata.normalize("NFC", sheet.cell(row, column))
        for column in (TEXT, CORRECTION, COMMENTS, REPLY)
    )
    if max(map(len, (text, correction, reply))) > MAX_CUE_CHARS:
        cause = _("a cell is longer than the limit of {limit} characters")
        raise sheet.table.error(row, cause.format(limit=MAX_CUE_CHARS))
    if row_id is None:
        has_work = text or correction or comments or reply
        at_ms = sheet.time(row, START) if has_work and sheet.cell(row, START) else 0
        return SheetRow(
            None, at_ms, tuple(filter(None, (text, correction))), None, tuple(filter(None, (comments, reply)))
        )

    is_text_changed = TEXT in sheet.places and text_checksum(text) != row_id.text_checksum
    texts = [text] if is_text_changed and (text or not correction) else []
    if correction and correction not in texts:
        texts.append(correction)
    # People also answer in the cell of the comment, or correct where the changes are marked.
    written = ((COMMENTS, row_id.comments_checksum), (MARKED, row_id.marked_checksum))
    remarks = [
        sheet.cell(row, column)
        for column, checksum in written
        if checksum_of(sheet.cell(row, column)) != checksum
    ]
    at_ms = (row_id.start_ms + row_id.end_ms) // 2
    return SheetRow(
        row_id,
        at_ms,
        tuple(texts),
        _changed_span(sheet, row, row_id),
        tuple(filter(None, (*remarks, reply))),
        is_doubtful=not is_text_changed,
    )


def _changed_span(sheet: CueSheet, row: Row, row_id: RowId) -> TimeSpan | None:
    start_ms = sheet.time(row, START) if sheet.cell(row, START) else row_id.start_ms
    end_ms = sheet.time(row, END) if sheet.cell(row, END) else row_id.end_ms
    if (start_ms, end_ms) == (row_id.start_ms, row_id.end_ms):
        return None
    if not start_ms < end_ms <= LATEST_MS:
        raise sheet.table.error(row, _("the cue's end is not after its start, or is past the limit"))
    return start_ms, end_ms


def _has_notes(content: bytes) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return any(name.startswith(("xl/comments", "xl/threadedComments")) for name in archive.namelist())
    return False
