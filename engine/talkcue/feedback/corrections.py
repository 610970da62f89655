"""Brings a client's corrections and comments back from a feedback sheet.

A correction is made only if its cue still says what the sheet showed. Any other becomes a comment that
proposes it, so that neither the client's work nor an edit made since is lost.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from talkcue import languages
from talkcue.document.model import Comment, Cue, Document, TimeSpan
from talkcue.document.patch import Patch
from talkcue.document.versions import VersionKind
from talkcue.editing.comments import comment_on, comments_by_cue, nearest_cue
from talkcue.editing.consequences.translation_records import patch_for_rewrite
from talkcue.editing.versions import add_version, version_of
from talkcue.editing.words import with_typed_text
from talkcue.errors import TalkcueError
from talkcue.feedback.returned_sheet import Corrections, SheetRow
from talkcue.feedback.sheet import (
    NO_CUE,
    RowId,
    text_checksum,
)
from talkcue.i18n import _, ngettext
from talkcue.subtitles.formats.timed_text import format_timestamp
from talkcue.subtitles.line_breaks import rebreak
from talkcue.subtitles.rules import Rules, line_length

_LEAST_SHARE = 0.4  # of the cue's length; less under Correction is more likely "OK", or just the right word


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
        corrected = ngettext("{count} cue was corrected.", "{count} cues were corrected.", self.corrected)
        comments = ngettext("{count} comment was added.", "{count} comments were added.", self.comments)
        held = ngettext(
            "{count} correction was not made, and waits for you as a comment.",
            "{count} corrections were not made, and wait for you as comments.",
            self.held,
        )
        parts = ((corrected, self.corrected), (comments, self.comments), (held, self.held))
        return " ".join(message.format(count=count) for message, count in parts if count)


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
    requests = {(row.id, row.texts, row.span) for row in corrections.rows if row.texts or row.span}
    request_counts = Counter(row_id for row_id, _texts, _span in requests)
    for row, cue in zip(corrections.rows, cues, strict=True):
        importer.take(row, cue, is_contested=request_counts[row.id] > 1)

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
        corrected = self._with_text(row, cue, is_contested=is_contested)
        if span := self._new_span(row, cue, is_contested=is_contested):
            corrected = replace(corrected, start_ms=span[0], end_ms=span[1], accepted=())
        if corrected is not cue:
            self.corrected[cue.id] = corrected

    def _with_text(self, row: SheetRow, cue: Cue, *, is_contested: bool) -> Cue:
        """Return the cue with the row's text or, after holding that back as a comment, as it is."""
        for text in row.texts:
            typed = self._typed(cue, text)
            if text_checksum(typed.text) == text_checksum(cue.text):
                continue
            if row.id is None or row.id.cue == NO_CUE:
                message = _("The sheet has this text for {time}, in a row that is of no cue:")
                heading = message.format(time=format_timestamp(row.at_ms))
                self.held += self._new_comment(cue, f"{heading}\n{text}")
            elif objection := _objection_to_text(row, row.id, cue, text, is_contested=is_contested):
                self.held += self._new_comment(cue, objection, typed.text)
            else:
                return typed
        return cue

    def _new_span(self, row: SheetRow, cue: Cue, *, is_contested: bool) -> TimeSpan | None:
        """Return the times that the row gives the cue, unless they are held back as a comment."""
        span = cue.start_ms, cue.end_ms
        if row.id is None or row.span is None or row.span == span:
            return None
        is_as_sent = _is_same_cue(cue, row.id) and span == (row.id.start_ms, row.id.end_ms)
        if is_as_sent and not is_contested and not self.document.settings.template:
            return row.span
        start, end = map(format_timestamp, row.span)
        message = _("The sheet has the times {start} to {end}, which were not applied.")
        self.held += self._new_comment(cue, message.format(start=start, end=end))
        return None

    def _typed(self, cue: Cue, text: str) -> Cue:
        """Return the cue with this text. Few people know how to break a line in a cell, so that is done."""
        typed = with_typed_text(self.document, cue, text)
        if "\n" not in text and line_length(text, self.rules) > self.rules.line_chars:
            return replace(typed, words=rebreak(typed.words, cue.language, self.rules))
        return typed

    def _new_comment(self, cue: Cue, text: str, proposal: str = "") -> Iterator[Comment]:
        known = self.comments.setdefault(cue.id, [])
        if not any((each.text, each.proposal) == (text, proposal) for each in known):
            known.append(replace(comment_on(self.document, cue, text, self.author), proposal=proposal))
            yield known[-1]


def _objection_to_text(row: SheetRow, row_id: RowId, cue: Cue, text: str, *, is_contested: bool) -> str:
    """Return why the cue is not simply given the text, or nothing if it can be."""
    if text_checksum(cue.text) != row_id.text_checksum:
        return _("Not applied, because the cue was edited after the sheet was made.")
    if is_contested or len(row.texts) > 1:
        return _("Not applied, because the sheet has more than one correction for this cue.")
    if not text:
        return _("The cue's text was deleted in the sheet. Delete the cue if you agree.")
    if row.is_doubtful and len(text) < _LEAST_SHARE * len(cue.text):
        return _("Not applied, because it may be a remark, or only a part of the cue.")
    return ""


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
