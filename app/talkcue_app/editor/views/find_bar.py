"""Find and replace, in the column that holds the caret."""

import bisect
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from talkcue.editing.find_replace import Query, TextMatch, replace_matches
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.languages import name
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.ui.registry import Registry
from talkcue_app.ui.widgets import (
    button,
    column,
    configured,
    icon_button,
    label,
    panel,
    row,
    set_text_or_hide,
)


class FindBar(QWidget):
    def __init__(self, session: ProjectSession, selection: Selection, registry: Registry) -> None:
        super().__init__()
        self._session, self._selection, self._caret = session, selection, selection.caret
        self._registry = registry
        self.sought = configured(QLineEdit(), placeholderText=_("Find"), accessibleName=_("Find"))
        self.replacement = configured(
            QLineEdit(), placeholderText=_("Replace with"), accessibleName=_("Replace with")
        )
        self.result = label(tone="muted")
        self._match_case = QCheckBox(_("Match case"))
        self._whole_words = QCheckBox(_("Whole words"))
        self.is_regex = QCheckBox(_("Regular e&xpression"))
        self.is_regex.setToolTip(_("In the replacement, \\1 or $1 stands for the first group."))
        self.problem = label(tone="problem", wrap=True)
        self.problem.hide()
        replace_one = button(_("Replace"), lambda: self._perform(self._replace_one))
        replace_all = button(_("Replace all"), registry["edit.replace_all"].trigger)
        self._replacing = panel(row(self.replacement, replace_one, replace_all))
        finding = row(
            self.sought,
            self.result,
            icon_button("previous", _("Find previous"), lambda: self._perform(self.find_previous)),
            icon_button("next", _("Find next"), lambda: self._perform(self.find_next)),
            self._match_case,
            self._whole_words,
            self.is_regex,
            icon_button("close", _("Close"), self._close),
        )
        self.setLayout(column(finding, self._replacing, self.problem, spacing=4))
        QWidget.setTabOrder(self.sought, self.replacement)
        self.is_regex.clicked.connect(lambda: self.sought.setFocus())
        switches = (self._match_case, self._whole_words, self.is_regex)
        for query_changed in (self.sought.textEdited, *(switch.toggled for switch in switches)):
            query_changed.connect(lambda: self._perform(self._find))
        self.hide()

    def open(self, *, replacing: bool) -> None:
        """Show the bar and give it the keyboard. Selected text becomes what is sought."""
        cue, (start, end) = self._selection.cue, self._caret.span
        if cue and start < end:
            self.sought.setText(cue.text[start:end].replace("\n", " "))
        language = name(self._selection.language)
        self.sought.setPlaceholderText(_("Find in {language}").format(language=language))
        self._replacing.setVisible(replacing)
        self.show()
        self.sought.selectAll()
        self.sought.setFocus()

    @property
    def is_replacing(self) -> bool:
        return self._replacing.isVisible()

    def find_next(self) -> None:
        if self.sought.text():
            start, end = self._caret.span
            self._find(skip_match_at_caret=start < end)
        else:
            self.open(replacing=False)

    def find_previous(self) -> None:
        if self.sought.text():
            self._find(backwards=True)
        else:
            self.open(replacing=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.window().focusWidget() is self.replacement:
                self._perform(self._replace_one)
            elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._perform(self.find_previous)
            else:
                self._perform(self.find_next)

    def _perform(self, action: Callable[[], None]) -> None:
        self._registry.perform(_("Find"), action)

    def _find(self, *, backwards: bool = False, skip_match_at_caret: bool = False) -> None:
        """Select the first match from the caret on, or the last before it, going round at the ends."""
        matches = [match for match in self._matches() if match.start < match.end]
        if not matches:
            absent = _("Not in {language}").format(language=name(self._selection.language))
            self.result.setText(absent if self.sought.text() else "")
            return
        cue, (start, _end) = self._selection.cue, self._caret.span
        here = _position(TextMatch(cue, start, start)) if cue else (self._selection.place.at_ms,)
        count_before = bisect.bisect_right if skip_match_at_caret else bisect.bisect_left
        index = count_before(sorted(map(_position, matches)), here)
        index = (index - 1 if backwards else index) % len(matches)
        self._selection.select_match(matches[index])
        self.result.setText(_("{number} of {count}").format(number=index + 1, count=len(matches)))

    def _replace_one(self) -> None:
        """Replace the match that is selected, if one is, and find the next."""
        cue_id, span = self._selection.place.cue, self._caret.span
        for match in self._matches():
            if match.cue.id == cue_id and (match.start, match.end) == span:
                self._replace([match])
                end = match.end + len(self._selection.require_cue().text) - len(match.cue.text)
                self._caret.select(end, end)
                break
        self.find_next()

    def replace_all(self) -> None:
        matches = self._matches()
        self._replace(matches)
        self.result.setText(_("Replaced {count}").format(count=len(matches)))

    def query(self) -> Query:
        match_case, whole_words = self._match_case.isChecked(), self._whole_words.isChecked()
        return Query(self.sought.text(), match_case, whole_words, self.is_regex.isChecked())

    def _matches(self) -> list[TextMatch]:
        """Return the matches. An expression's fault is shown in the bar, since it may be only half typed."""
        try:
            matches = list(self.query().matches(self._session.document.cues(self._selection.language)))
        except TalkcueError as error:
            set_text_or_hide(self.problem, str(error))
            return []
        self.problem.hide()
        return matches

    def _replace(self, matches: list[TextMatch]) -> None:
        text, keep_capital = self.replacement.text(), not self._match_case.isChecked()
        self._selection.edit(
            _("Replace"), lambda document: replace_matches(document, matches, text, keep_capital=keep_capital)
        )

    def _close(self) -> None:
        self.hide()
        self._selection.take_keyboard()


def _position(match: TextMatch) -> tuple[int, ...]:
    """Return a key that sorts matches in the order of the talk."""
    return match.cue.start_ms, match.cue.id, match.start
