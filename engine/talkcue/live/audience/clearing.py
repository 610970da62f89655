"""Keeps words off a screen that was cleared after they were said, and with them a masked phrase's rest."""

from collections.abc import Sequence

from talkcue.document.model import Word
from talkcue.live.audience.mask import Mask
from talkcue.live.audience.transcript import with_spacing

_WORDS_KEPT = 100  # more than a masked phrase has


class ClearingFilter:
    """Is given every word of a session, also those of a talk that has left the screen.

    A cleared screen forgets its words, so it cannot tell that the next ones complete a masked phrase.
    """

    def __init__(self) -> None:
        self.last_words: list[Word] = []  # that were committed
        self._has_resumed = True  # a word has been committed to the screen since it was cleared

    def note_clearing(self) -> None:
        self._has_resumed = False

    def shown(
        self, mask: Mask, committed: Sequence[Word], tentative: Sequence[Word], from_ms: float
    ) -> tuple[list[Word], list[Word]]:
        """Return the committed and the tentative words for the screen. None starts before `from_ms`."""
        shown = []
        for word in committed:
            if (word.start_ms or 0) >= from_ms and not self._goes_on_with_entry(mask, word):
                self._has_resumed = True
                shown.append(word)
            self.last_words = [*self.last_words[-_WORDS_KEPT:], word]
        cleared = [word for word in tentative if (word.start_ms or 0) < from_ms]
        return shown, [] if self._may_be_in_entry(mask, cleared) else list(tentative[len(cleared) :])

    def _goes_on_with_entry(self, mask: Mask, word: Word) -> bool:
        if self._has_resumed:
            return False
        before, text = _joined(self.last_words), _joined([word])
        return mask(text, before) != mask(text) or mask.settled_length(before + text) < len(before)

    def _may_be_in_entry(self, mask: Mask, tentative: Sequence[Word]) -> bool:
        """Return whether an entry may go on after the last words and these."""
        if self._has_resumed:
            return False
        before, text = _joined(self.last_words), _joined(tentative)
        return mask.settled_length(before, text) < len(before + text)


def _joined(words: Sequence[Word]) -> str:
    return "".join(with_spacing(words))
