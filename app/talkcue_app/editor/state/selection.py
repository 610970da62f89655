"""Where the person is in the project: the translation shown, the current cell and the selected rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from talkcue.document.model import Cue, Document
from talkcue.document.patch import Patch
from talkcue.editing.find_replace import TextMatch
from talkcue.editing.history import Edit
from talkcue.editing.source_lock import is_source_locked
from talkcue.editing.typed_lines import TypedText, after_key
from talkcue.editing.words import retype
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue_app.editor.state.caret import Caret
from talkcue_app.editor.state.grid import SOURCE_COLUMN, Cell, Grid, Place
from talkcue_app.editor.state.session import ProjectSession
from talkcue_app.signals import Signal


class Selection:
    """Stays with its cell as the document changes, and makes the edits that undo should return to."""

    def __init__(self, session: ProjectSession) -> None:
        source = session.document.settings.language
        self.grid = Grid(session.document)
        self.caret = Caret(source)
        self.target: str | None = None  # the language of the translation that is shown
        self.row = self.column = 0
        self.place = Place(source, 0)
        self.changed = Signal[()]()  # the grid, the current cell or the selected rows
        self.moved = Signal[()]()  # to another cell
        self.typed = Signal[()]()
        self.row_wanted = Signal[int]()  # a row that should be scrolled into view
        self.keyboard_wanted = Signal[()]()
        self._session = session
        self._anchor_row: int | None = None  # the far end of the selected rows
        self._identity: int | Cell | None = None  # the current cue's id or, with no cue, the cell
        self._cue_before_typing: Cue | None = None
        session.changed.connect(self._refresh)
        self._refresh()

    @property
    def language(self) -> str:
        """The language of the current column."""
        return self.grid.languages[self.column]

    @property
    def is_in_source(self) -> bool:
        return self.column == SOURCE_COLUMN

    @property
    def cell(self) -> Cell | None:
        return self.grid.cell(self.row, self.column) if self.grid.rows else None

    @property
    def cue(self) -> Cue | None:
        return self.grid.cue(self.row, self.column) if self.grid.rows else None

    @property
    def can_type(self) -> bool:
        """Whether there is a cell, and typing in it would neither change nor add to a locked template."""
        document = self._session.document
        is_locked = is_source_locked(document) if self.cue else document.settings.template
        return self.cell is not None and not (self.is_in_source and is_locked)

    @property
    def selected_rows(self) -> range:
        anchor = self.row if self._anchor_row is None else min(self._anchor_row, len(self.grid.rows) - 1)
        return range(min(anchor, self.row), max(anchor, self.row) + 1)

    def selected_cues(self) -> list[Cue]:
        """Return the cues that the selected rows have in the current column."""
        rows = self.selected_rows if self.grid.rows else ()
        return list(filter(None, (self.grid.cue(row, self.column) for row in rows)))

    def cues_in_row(self) -> list[Cue]:
        """Return the current row's cues, in both columns."""
        columns = range(len(self.grid.languages)) if self.grid.rows else ()
        return list(filter(None, (self.grid.cue(self.row, column) for column in columns)))

    def require_cue(self) -> Cue:
        """Return the current cue. Raise TalkcueError if the cell has none."""
        if self.cue is None:
            raise TalkcueError(_("There is no cue here yet: type to make one."))
        return self.cue

    def require_cues(self) -> list[Cue]:
        """Return the selected cues. Raise TalkcueError if there are none."""
        return self.selected_cues() or [self.require_cue()]

    def go_to(self, place: Place) -> None:
        """Make the place's cell the current one, showing its language if that is another translation."""
        self._session.commit_typing()
        if place.language in self._session.document.settings.targets:
            self.target = place.language
        self.place, self._anchor_row, self._cue_before_typing = place, None, None
        self._refresh()
        self.row_wanted.emit(self.row)

    def go_to_cue(self, cue: Cue) -> None:
        self.go_to(Place(cue.language, cue.start_ms, cue.id))

    def go_to_time(self, ms: int) -> None:
        """Go to the current column's cue that is shown at that time or, if none is, to the row's cell."""
        shown = next(iter(self._session.document.cues_between(self.language, ms, ms + 1)), None)
        self.go_to(Place(self.language, ms, shown.id if shown else None))

    def go_to_cell(self, row: int, column: int, *, extend: bool = False) -> None:
        """Go to a cell. With `extend`, the rows on the way are selected too."""
        anchor_row = self.row if self._anchor_row is None else self._anchor_row
        row = self.grid.nearest_row(row, column)
        cue = self.grid.cue(row, column)
        at_ms = self.grid.leading_cue(row).start_ms
        self.go_to(Place(self.grid.languages[column], at_ms, cue.id if cue else None))
        if extend:
            self._anchor_row = anchor_row
            self.changed.emit()

    def select_match(self, match: TextMatch) -> None:
        """Go to the match's cue, and select the matching text."""
        self.go_to_cue(match.cue)
        self.caret.select(match.start, match.end)

    def step(self, cells: int, *, extend: bool = False) -> None:
        """Go so many cells down the column, or up it."""
        if self.grid.rows:
            row = self.grid.row_after(self.row, self.column, cells)
            self.row_wanted.emit(row)  # first, because a view scrolls cheaply only until it must repaint
            self.go_to_cell(row, self.column, extend=extend)

    def switch_column(self) -> None:
        if self.grid.rows:
            self.go_to_cell(self.row, (self.column + 1) % len(self.grid.languages))

    def show_language(self, language: str) -> None:
        """Go to the language's cell at the current time."""
        self.go_to(Place(language, self.place.at_ms))

    def take_keyboard(self) -> None:
        """Have the keys that follow go to the current cell's text."""
        self.keyboard_wanted.emit()

    def edit(self, title: str, make: Edit) -> None:
        """Make an edit whose undo and redo return to the current cell."""
        self._session.edit(title, make, self.place)

    def edit_cue(self, title: str, make: Callable[[Document, Cue], Patch]) -> None:
        """Edit the current cue. Raise TalkcueError if the cell has none."""
        self.edit(title, lambda document: make(document, self.require_cue()))

    def type_text(self, text: str, start: int, end: int, *, is_composing: bool = False) -> None:
        """Take the cell's text, and the caret in it, as they are after a key. An empty cell gains a cue.

        No line is broken while an input method `is_composing`, since it would lose what it has so far.
        """
        self.caret.report(text, start, end)
        if cell := self.cell:
            cue, former_text = self._cue_being_typed(cell), cell.cue.text if cell.cue else ""
            typed = TypedText(text, end, (cell.cue or cue).broken_by_hand)
            rules = self._session.rules[cell.language]
            broken = after_key(self._session.document, cue, former_text, typed, rules)
            typed = replace(typed, broken_by_hand=broken.broken_by_hand) if is_composing else broken
            if typed.text != text:
                self.caret.show_text(typed.text, typed.caret)
            edit = partial(retype, cue=cue, text=typed.text, broken_by_hand=typed.broken_by_hand)
            self.place, self._anchor_row = Place(cell.language, self.place.at_ms, cue.id), None
            self._session.edit(_("Typing"), edit, self.place, cue.id)
        self.typed.emit()

    def _cue_being_typed(self, cell: Cell) -> Cue:
        """Return the cue as it was before the pending typing, so that retyping a word loses no timing."""
        before = self._cue_before_typing
        if before and cell.cue and before.id == cell.cue.id and self._session.history.is_doing(before.id):
            return before
        self._session.commit_typing()
        self._cue_before_typing = self.cue or Cue(cell.language, cell.start_ms, cell.end_ms)
        return self._cue_before_typing

    def _refresh(self) -> None:
        """Find `place` in the document as it now is, and tell the listeners."""
        document = self._session.document
        if self.target not in document.settings.targets:
            self.target = next(iter(document.settings.targets), None)
        self.grid.update(document, self.target)
        self._find_place(document)
        has_moved = self._note_identity()
        if has_moved:
            self.caret.enter(self.language, self.cue)
        else:
            self.caret.follow(self.language, self.cue)
        self.changed.emit()
        if has_moved:
            self.moved.emit()

    def _find_place(self, document: Document) -> None:
        grid, place = self.grid, self.place
        is_shown = place.language in grid.languages
        self.column = grid.languages.index(place.language) if is_shown else SOURCE_COLUMN
        cue = document.cue(place.cue)
        if cue and cue.language == self.language:
            self.row = grid.row_of(cue)
        elif grid.rows:
            self.row = grid.nearest_row(grid.row_at(place.at_ms), self.column)
        else:
            self.row = 0
        if self.cue:
            at_ms = max(self.cue.start_ms, grid.leading_cue(self.row).start_ms)
            self.place = Place(self.language, at_ms, self.cue.id)
        elif self.cell:
            self.place = Place(self.language, grid.leading_cue(self.row).start_ms)

    def _note_identity(self) -> bool:
        """Return whether this is another cell than before. One that gains a cue by typing is the same."""
        cue, typed_into = self.cue, self._cue_before_typing
        before, self._identity = self._identity, cue.id if cue else self.cell
        was_made_by_typing = self.caret.cue is None and cue and typed_into and cue.id == typed_into.id
        return self._identity != before and not was_made_by_typing
