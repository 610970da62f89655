"""Two lines under the cues, each shown only when needed: the current change, and the current comments."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from talkcue.feedback.marking import describe_change, marked_text
from talkcue.feedback.page import language_attributes, marked_html
from talkcue.feedback.report import comment_text
from talkcue.i18n import _, ngettext
from talkcue.text.diff import abridge
from talkcue_app.editor.state.comments import CueComments
from talkcue_app.editor.state.comparison import Comparison
from talkcue_app.editor.state.selection import Selection
from talkcue_app.ui import theme
from talkcue_app.ui.registry import Registry
from talkcue_app.ui.widgets import button, column, icon_button, label, row, without_keyboard

_CONTEXT_WORDS = 12
_BUTTON_TEXT_TOP = 6  # pixels, so that a comment's first line is level with the buttons' titles
_MOST_LINES = 4  # of text in a bar, so that it leaves room for the cues


class _Bar(QFrame):
    """Text with buttons for commands beside it. It never takes the keyboard."""

    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self._registry = registry
        self._titles: dict[QPushButton, tuple[str, str]] = {}
        self.text = label(wrap=True)
        self.text.setMinimumWidth(1)
        self.text.setAlignment(Qt.AlignmentFlag.AlignLeading | Qt.AlignmentFlag.AlignTop)
        self.text.setMaximumHeight(_MOST_LINES * self.fontMetrics().lineSpacing() + _BUTTON_TEXT_TOP)
        self.setProperty("card", True)
        self.setContentsMargins(8, 0, 4, 0)
        self.hide()

    def _button(self, title: str, command: str) -> QPushButton:
        result = button(title, self._registry[command].trigger)
        without_keyboard(result)
        self._titles[result] = (title, command)
        return result

    def _show_keys(self) -> None:
        for each, (title, command) in self._titles.items():
            each.setText(f"{title}   {self._registry.keys(command)}".strip())


class ChangeBar(_Bar):
    def __init__(self, comparison: Comparison, registry: Registry) -> None:
        super().__init__(registry)
        self._comparison = comparison
        self.text.setTextFormat(Qt.TextFormat.RichText)
        self.heading = label(tone="muted", wrap=True)
        self._deciding = (
            self._button(_("Accept"), "changes.accept"),
            self._button(_("Reject"), "changes.reject"),
        )
        self._next = self._button(_("Next"), "changes.next")
        close = icon_button("close", _("Stop comparing"), lambda: comparison.start(None))
        without_keyboard(close)
        top = row(self.heading, *self._deciding, self._next, close)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.text, margin=4, spacing=2))
        comparison.changed.connect(self._refresh)

    def _refresh(self) -> None:
        comparison = self._comparison
        version, changes, change = comparison.version, comparison.changes, comparison.current
        self.setVisible(version is not None)
        if version is None:
            return
        self._show_keys()
        for each in self._deciding:
            each.setVisible(change is not None)
        self._next.setVisible(bool(changes))
        self.text.setVisible(change is not None)
        if change is None:
            message = ngettext(
                "Compared with {name}: {count} change to decide on",
                "Compared with {name}: {count} changes to decide on",
                len(changes),
            )
            self.heading.setText(message.format(name=version.name, count=len(changes)))
            return
        place = _("{number} of {count}").format(number=changes.index(change) + 1, count=len(changes))
        self.heading.setText(f"{place} · {describe_change(change)}")
        colours = theme.current()
        runs = abridge(marked_text(*change.sides), _CONTEXT_WORDS)
        gone = f"color: {colours.breach}; background: {colours.breach_fill}; text-decoration: line-through"
        new = f"color: {colours.accent}; background: {colours.selected}; text-decoration: underline"
        text = marked_html(runs, {"same": "", "gone": gone, "new": new})
        self.text.setText(f"<div {language_attributes(version.language)}>{text}</div>")


class CommentBar(_Bar):
    def __init__(self, comments: CueComments, selection: Selection, registry: Registry) -> None:
        super().__init__(registry)
        self._comments = comments
        self._take = self._button(_("Use it"), "comments.take")
        line = row(self.text, self._take, self._button(_("Edit…"), "comments.edit"), margin=4)
        line.setStretch(0, 1)
        self.text.setContentsMargins(0, _BUTTON_TEXT_TOP, 0, 0)
        self.setLayout(line)
        comments.changed.connect(self._refresh)
        selection.moved.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        comments = self._comments.in_row()
        self.setVisible(bool(comments))
        if comments:
            self._show_keys()
            self.text.setText("\n".join(comment_text(each).replace("\n", " ") for each in comments))
            self._take.setVisible(any(each.proposal for each in comments))
