"""Burns subtitles into a video, drawn by Qt as the editor's preview draws them. It needs no window."""

import sys
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QFontDatabase

from talkcue.document.burn_style import DEFAULT_BURN_STYLE, BurnStyle
from talkcue.document.model import Cue
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.subtitles.time_notation import clock_time
from talkcue.video.burn import burn_in
from talkcue_app.ui.application import Application
from talkcue_app.ui.subtitle_drawing import subtitle_font, subtitle_image
from talkcue_app.ui.typesetting import text_option, typeset

_MISSING_GLYPH = 0


def burn_subtitles(
    video: Path,
    cues: Sequence[Cue],
    output: Path,
    job: Job,
    style: BurnStyle = DEFAULT_BURN_STYLE,
    *,
    made_from: Path | None = None,
    final_path: Callable[[], Path] | None = None,
) -> None:
    """Write a copy of the video with the cues drawn into its picture. `replacing` explains the keywords.

    Raises TalkcueError, before any work, if the font is not installed or no font has one of the characters.
    """

    def draw(shown: Sequence[Cue], width: int, height: int) -> NDArray[np.uint8]:
        image = subtitle_image(shown, width, height, style)
        return np.frombuffer(image.constBits(), np.uint8).reshape(height, width, 4).copy()

    if Application.instance() is None:  # Qt has no fonts without one; on Linux, it needs no screen for them
        Application(["talkcue", "-platform", "offscreen"] if sys.platform == "linux" else ["talkcue"])
    _require_font(style.font)
    _require_glyphs(cues, style)
    burn_in(video, cues, draw, output, job, made_from, final_path)


def _require_font(family: str) -> None:
    # Where two makers supply a family, Qt lists it as "Family [Maker]".
    names = [name for each in QFontDatabase.families() for name in (each, each.partition(" [")[0])]
    installed = {name.casefold(): name for name in names}
    if family and family.casefold() not in installed:
        sentences = [_("The font “{font}” is not installed.").format(font=family)]
        if similar := get_close_matches(family.casefold(), installed):
            fonts = ", ".join(installed[name] for name in similar)
            sentences.append(_("These have similar names: {fonts}.").format(fonts=fonts))
        raise TalkcueError(" ".join(sentences))


def _require_glyphs(cues: Sequence[Cue], style: BurnStyle) -> None:
    """Refuse a character that would be burnt in as an empty box."""
    font, checked = subtitle_font(style), set[str]()
    for cue in cues:
        for character in sorted(set(cue.text) - checked):
            checked.add(character)
            layout = typeset(character, (), font, text_option(cue.language), width=1000)
            if any(_MISSING_GLYPH in run.glyphIndexes() for run in layout.glyphRuns()):
                message = _(
                    "No installed font has “{character}” (U+{code}), in the cue at {time}: "
                    "install one that has, or change the text."
                )
                code, time = f"{ord(character):04X}", clock_time(cue.start_ms, 2)
                raise TalkcueError(message.format(character=character, code=code, time=time))
