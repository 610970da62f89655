"""The end of the Review menu: comments, changes, and feedback reports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from talkcue.document.model import Comment, Cue
from talkcue.document.patch import Patch
from talkcue.document.storage import SUFFIX
from talkcue.document.versions import VersionKind
from talkcue.editing.comments import comment_on, put_comments, take_proposal
from talkcue.editing.versions import remove_versions, start_review
from talkcue.editing.words import words_touching
from talkcue.errors import TalkcueError
from talkcue.feedback.corrections import import_corrections
from talkcue.feedback.files import read_version
from talkcue.feedback.report import language_to_report, version_to_report
from talkcue.feedback.returned_sheet import read_corrections
from talkcue.files.sniffing import WORKBOOKS
from talkcue.i18n import _
from talkcue.subtitles.formats.registry import subtitle_suffixes
from talkcue.subtitles.rules import project_rules
from talkcue_app.editor.dialogs.comments import CommentsDialog
from talkcue_app.editor.dialogs.feedback import CompareDialog, ReportDialog
from talkcue_app.editor.state.comments import CueComments
from talkcue_app.editor.state.comparison import Comparison
from talkcue_app.editor.state.messages import Messages
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.ui.choosers import file_filter, file_to_open
from talkcue_app.ui.registry import Commands

commands: Commands["FeedbackMenu"] = Commands(_("&Review"))
_SHEETS = file_filter(_("Spreadsheets"), *WORKBOOKS)
_VERSIONS = file_filter(_("Subtitles and projects"), SUFFIX, *subtitle_suffixes(), *WORKBOOKS)
_COMMENTS, _CHANGES = _("Comments"), _("Changes")


@dataclass(frozen=True)
class FeedbackMenu:
    parent: QWidget
    messages: Messages
    session: ProjectSession
    selection: Selection
    comments: CueComments
    comparison: Comparison

    def _has_comments(self) -> bool:
        return bool(self.session.document.comments)

    def _has_versions(self) -> bool:
        return bool(self.session.document.versions)

    def _is_comparing(self) -> bool:
        return self.comparison.version is not None

    @commands.add("comments.edit", _("Comment on this cue…"), "Ctrl+M", submenu=_COMMENTS, starts_group=True)
    def comment(self) -> None:
        """Comment on the selected words, the whole cue, or a translation that is missing."""
        document, cell, (start, end) = self.session.document, self.selection.cell, self.selection.caret.span
        if cell and not cell.cue and document.cues(cell.language):
            blank = comment_on(document, Cue(cell.language, cell.start_ms, cell.end_ms), "")
            subject = quoted = self.selection.grid.leading_cue(self.selection.row).text
        else:
            cue = self.selection.require_cue()
            about = words_touching(cue, start, end) if start < end else []
            blank = comment_on(document, cue, "", about=about)
            subject, quoted = cue.text, cue.text[start:end]
        if quoted.strip():  # in the text, so that it outlasts the words
            blank = replace(blank, text=_("“{words}”:").format(words=" ".join(quoted.split())) + " ")

        def save(comments: Sequence[Comment]) -> None:
            self.selection.edit(_("Comment"), partial(put_comments, comments=comments))

        CommentsDialog(self.parent, subject, blank, self.comments.in_row(), save).run()

    @commands.add("comments.next", _("Next comment"), "Alt+M", submenu=_COMMENTS, enabled=_has_comments)
    def go_to_next_comment(self) -> None:
        self.comments.step(1)

    @commands.add(
        "comments.previous", _("Previous comment"), "Alt+Shift+M", submenu=_COMMENTS, enabled=_has_comments
    )
    def go_to_previous_comment(self) -> None:
        self.comments.step(-1)

    @commands.add(
        "comments.take",
        _("Use the proposed text"),
        "Alt+Shift+Return",
        submenu=_COMMENTS,
        enabled=_has_comments,
    )
    def take_proposal(self) -> None:
        proposing = [each for each in self.comments.in_row() if each.proposal]
        if not proposing:
            raise TalkcueError(_("No comment proposes a text for this cue."))
        self.selection.edit(
            _("Use the proposed text"), lambda document: take_proposal(document, proposing[0])
        )

    @commands.add(
        "comments.delete",
        _("Delete this cue's comments"),
        "Alt+Shift+Del",
        submenu=_COMMENTS,
        enabled=_has_comments,
    )
    def delete_comments(self) -> None:
        comments = self.comments.in_row()
        self.selection.edit(_("Delete comments"), lambda document: Patch.of(document, remove=comments))

    @commands.add("changes.start", _("Start a review"), submenu=_CHANGES)
    def start_review(self) -> None:
        name = self.session.path.name if self.session.path else self.session.name
        self.selection.edit(_("Start a review"), partial(start_review, name=name))
        self.messages.tell(_("The project keeps the subtitles as they are now, to report your changes."))

    @commands.add(
        "changes.show",
        _("Show my changes"),
        submenu=_CHANGES,
        enabled=_has_versions,
        checked=_is_comparing,
    )
    def toggle_changes(self) -> None:
        """Compare with what was received, or stop comparing."""
        if self._is_comparing():
            self.comparison.start(None)
        else:
            self._resume(from_top=True)

    @commands.add("changes.file", _("Compare with a file…"), submenu=_CHANGES)
    def compare_with_file(self) -> None:
        path = file_to_open(self.parent, _("Compare with a file"), _VERSIONS)
        if path is None:
            return
        dialog = CompareDialog(self.parent, self.session.document, path, self.selection.language)
        if dialog.run():
            language, kind = dialog.language.currentData(), VersionKind(dialog.kind.currentData())
            self.comparison.add(read_version(path, language, kind, None, self.messages.warn))
            self.session.sources.append(path)

    @commands.add(
        "changes.saved",
        _("Compare with the saved project"),
        submenu=_CHANGES,
        enabled=lambda menu: menu.session.path,
    )
    def compare_with_saved(self) -> None:
        if path := self.session.path:
            language = self.selection.language
            self.comparison.add(read_version(path, language, VersionKind.EARLIER, None, self.messages.warn))

    @commands.add("changes.next", _("Next change"), "Alt+PgDown", submenu=_CHANGES, enabled=_has_versions)
    def go_to_next_change(self) -> None:
        self._resume()
        self.comparison.step(1)

    @commands.add(
        "changes.previous", _("Previous change"), "Alt+PgUp", submenu=_CHANGES, enabled=_has_versions
    )
    def go_to_previous_change(self) -> None:
        self._resume()
        self.comparison.step(-1)

    @commands.add(
        "changes.accept", _("Accept this change"), "Alt+Return", submenu=_CHANGES, enabled=_is_comparing
    )
    def accept(self) -> None:
        self.comparison.decide(accept=True)

    @commands.add(
        "changes.reject", _("Reject this change"), "Alt+Del", submenu=_CHANGES, enabled=_is_comparing
    )
    def reject(self) -> None:
        self.comparison.decide(accept=False)

    @commands.add(
        "changes.accept_all", _("Accept all that are left"), submenu=_CHANGES, enabled=_is_comparing
    )
    def accept_all(self) -> None:
        self.comparison.decide_all(accept=True)

    @commands.add(
        "changes.reject_all", _("Reject all that are left"), submenu=_CHANGES, enabled=_is_comparing
    )
    def reject_all(self) -> None:
        self.comparison.decide_all(accept=False)

    @commands.add("changes.forget", _("Forget the other versions"), submenu=_CHANGES, enabled=_has_versions)
    def forget_versions(self) -> None:
        self.selection.edit(
            _("Forget versions"), lambda document: remove_versions(document, document.versions)
        )
        self.messages.tell(_("The project no longer holds its other versions."))

    @commands.add("feedback.export", _("Export feedback report…"), "Ctrl+Shift+B")
    def export_report(self) -> None:
        session, version = self.session, self.comparison.version
        language = (
            version.language if version else language_to_report(session.document, self._shown_languages)
        )
        project = (session.export_folder or session.folder) / session.name
        dialog = ReportDialog(
            self.parent, session.document, language, version, project, session.most_private_source
        )
        if dialog.run():
            self.messages.tell(_("Wrote {path}").format(path=", ".join(map(str, dialog.written))))

    @commands.add("feedback.import", _("Import corrections from a sheet…"))
    def import_corrections(self) -> None:
        path = file_to_open(self.parent, _("Import corrections"), _SHEETS)
        if path is None:
            return
        corrections, document = read_corrections(path, self.messages.warn), self.session.document
        imported = import_corrections(document, corrections, project_rules(document, corrections.language))
        self.selection.edit(_("Import corrections"), lambda document: imported.patch)
        if imported.corrected:
            self.comparison.start(self.session.document.versions[-1])
        if imported.held:
            self.messages.offer(imported.summary, "comments.next")
        else:
            self.messages.tell(imported.summary)

    @property
    def _shown_languages(self) -> list[str]:
        return list(reversed(self.selection.grid.languages))

    def _resume(self, *, from_top: bool = False) -> None:
        """Unless a comparison is going on, take up the last that was asked for, or compare with what came."""
        if self._is_comparing():
            return
        document = self.session.document
        version = document.versions[-1]
        if version.kind is VersionKind.RECEIVED:
            version = (
                version_to_report(document, language_to_report(document, self._shown_languages)) or version
            )
        self.comparison.start(version, from_top=from_top)
