"""Lists the words that the subtitles leave out, so that a person can bring them back."""

import textwrap
from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from talkcue.editing.recognition.hidden_words import HiddenRun
from talkcue.i18n import _
from talkcue.subtitles.time_notation import clock_time
from talkcue_app.ui.tick_list import TickListDialog, TickRow

_LINE_CHARS = 90  # an unsaid passage may be a whole paragraph, and the list does not wrap text


class HiddenWordsDialog(TickListDialog[HiddenRun]):
    def __init__(self, parent: QWidget, runs: Sequence[HiddenRun]) -> None:
        super().__init__(
            parent,
            _("Words that were left out"),
            _("Show the ticked ones"),
            [_row(run) for run in runs],
            hint=_(
                "In brackets: fillers, stutters, restarts, and a script's unsaid passages. "
                "Space ticks a line."
            ),
        )


def _row(run: HiddenRun) -> TickRow[HiddenRun]:
    return TickRow(run, (clock_time(run.start_ms), textwrap.fill(run.context, _LINE_CHARS)), ticked=False)
