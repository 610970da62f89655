"""The text of the current cell as it is being typed, and the caret in it."""

from talkcue.document.model import Cue, Word
from talkcue.editing.words import word_offsets
from talkcue.text.words import locate_words, split_words
from talkcue_app.signals import Signal


class Caret:
    """The text field shows this, and reports here what the person does in it.

    `text` may have spaces that the cue lacks, such as one that was just typed before the next word.
    `text[start:end]` is selected. With nothing selected, both are the caret's offset.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        self.cue: Cue | None = None
        self.text = ""
        self.start = self.end = 0
        self.rewritten = Signal[()]()  # the text was replaced, other than by the person
        self.selected = Signal[()]()  # a part of it was selected, other than by the person
        self.revised = Signal[()]()  # the cue changed, but `text` stays
        self.moved = Signal[()]()  # by the person

    @property
    def is_at_end(self) -> bool:
        return self.start == self.end == len(self.text)

    @property
    def word(self) -> Word | None:
        """The word that the caret is in or touches. Of two, it is the later."""
        located = locate_words(self.cue.words if self.cue else (), self.text)
        touching = [word for start, end, word in located if start <= self.start <= end]
        return touching[-1] if touching else None

    @property
    def span(self) -> tuple[int, int]:
        """`start` and `end` as offsets in the cue's own text."""
        return self._offset_in_cue(self.start), self._offset_in_cue(self.end)

    def report(self, text: str, start: int, end: int) -> None:
        """Note what the text field now holds."""
        self.text, self.start, self.end = text, start, end

    def report_move(self, text: str, start: int, end: int) -> None:
        """Do as `report`, when the person has moved the caret."""
        self.report(text, start, end)
        self.moved.emit()

    def show_text(self, text: str, offset: int) -> None:
        """Have the field hold this text, with the caret at the offset."""
        self._rewrite(text, offset, offset)

    def select(self, start: int, end: int) -> None:
        """Select `cue.text[start:end]`."""
        if self.cue and self.text != self.cue.text:
            self._rewrite(self.cue.text, start, end)
        else:
            self._place(start, end)
            self.selected.emit()

    def enter(self, language: str, cue: Cue | None) -> None:
        """Start at the end of another cell's text."""
        self.language, self.cue = language, cue
        text = cue.text if cue else ""
        self._rewrite(text, len(text), len(text))

    def follow(self, language: str, cue: Cue | None) -> None:
        """Take a later revision of the cell's cue. Spaces that are being typed are left as they are."""
        if cue is self.cue:
            return
        self.language, self.cue = language, cue
        text = cue.text if cue else ""
        if _without_spare_spaces(self.text) == text:
            self.revised.emit()
        else:
            offset = self.end if text == self.text else _end_of_change(self.text, text)
            self._rewrite(text, offset, offset)

    def _rewrite(self, text: str, start: int, end: int) -> None:
        self.text = text
        self._place(start, end)
        self.rewritten.emit()

    def _place(self, start: int, end: int) -> None:
        self.start, self.end = min(start, len(self.text)), min(end, len(self.text))

    def _offset_in_cue(self, offset: int) -> int:
        if not self.cue or self.text == self.cue.text:
            return offset
        begun = [each for each in locate_words(self.cue.words, self.text) if each[0] <= offset]
        if not begun:
            return 0
        typed_start, typed_end, word = begun[-1]
        start_in_cue = next(start for start, _end, each in word_offsets(self.cue) if each.id == word.id)
        return start_in_cue + min(offset, typed_end) - typed_start


def _without_spare_spaces(text: str) -> str:
    return "".join(spacing + word for spacing, word in split_words(text)).lstrip()


def _end_of_change(old: str, new: str) -> int:
    """Return where the texts last differ, in the new one. The caret belongs there after an undo."""
    offset = len(new)
    for old_character, new_character in zip(reversed(old), reversed(new), strict=False):
        if old_character != new_character:
            break
        offset -= 1
    return offset
