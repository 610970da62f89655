"""Knows which cues have comments, and takes the person from one to the next."""

import bisect
from collections.abc import Sequence

from talkcue.document.model import Comment, Cue
from talkcue.editing.comments import comments_by_cue
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue_app.editor.state.selection import Selection
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.signals import Signal


class CueComments:
    """It follows every edit, once the typing has paused."""

    def __init__(self, session: ProjectSession, selection: Selection) -> None:
        self.changed = Signal[()]()  # a comment, or the cue that shows one
        self._session, self._selection = session, selection
        self._by_cue = comments_by_cue(session.document)
        session.settled.connect(self._follow_document)

    def on(self, cue: Cue | None) -> Sequence[Comment]:
        return self._by_cue.get(cue.id, ()) if cue else ()

    def in_row(self) -> list[Comment]:
        """Return the comments on the current row's cues, in both columns."""
        return [comment for cue in self._selection.cues_in_row() for comment in self.on(cue)]

    def step(self, step: int) -> None:
        """Go to the next cue with a comment (1) or the previous (-1), round at the ends."""
        selection = self._selection
        elsewhere = self._by_cue.keys() - {cue.id for cue in selection.cues_in_row()}
        cues = sorted(filter(None, map(self._session.document.cue, elsewhere)), key=lambda cue: cue.start_ms)
        if not cues:
            raise TalkcueError(_("No other cue has a comment."))
        later = bisect.bisect_left(cues, selection.place.at_ms, key=lambda cue: cue.start_ms)
        selection.go_to_cue(cues[(later if step > 0 else later - 1) % len(cues)])
        selection.take_keyboard()

    def _follow_document(self) -> None:
        by_cue = comments_by_cue(self._session.document)
        if by_cue != self._by_cue:
            self._by_cue = by_cue
            self.changed.emit()
