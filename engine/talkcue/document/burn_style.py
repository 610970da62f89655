"""How a project's subtitles look when they are burnt into its video."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from talkcue.errors import TalkcueError
from talkcue.i18n import _

Box = Literal["lines", "band", "none"]  # behind each line, across the picture, or an outline instead
Position = Literal["bottom", "top"]

# The least and the most of each number in a style.
RANGES = {"size": (2, 12), "opacity": (0, 100), "margin": (0, 45)}
_OUT_OF_RANGE = {
    "size": _("The size of burnt-in subtitles must be from {least} to {most} per cent."),
    "opacity": _("The opacity of burnt-in subtitles must be from {least} to {most} per cent."),
    "margin": _("The margin of burnt-in subtitles must be from {least} to {most} per cent."),
}


@dataclass(frozen=True, slots=True)
class BurnStyle:
    """The look of burnt-in subtitles. Lengths are percentages of the picture's height.

    Raises TalkcueError for a value that it cannot take.
    """

    font: str = ""  # a family's name; empty for the system's usual sans serif
    size: float = 5.6  # 42 characters then fill two thirds of a 16:9 frame
    bold: bool = False
    colour: str = "#ffffff"  # of words that have none of their own
    box: Box = "lines"
    opacity: float = 75  # of the box, as a percentage
    position: Position = "bottom"  # of cues that have no place of their own
    margin: float = 5  # between those cues and their edge of the picture

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise TalkcueError(_OUT_OF_RANGE[name].format(least=least, most=most))
        for value, choices in ((self.box, get_args(Box)), (self.position, get_args(Position))):
            if value not in choices:
                message = _("“{value}” is not one of {choices}.")
                raise TalkcueError(message.format(value=value, choices=", ".join(choices)))
        if not re.fullmatch("#[0-9a-fA-F]{6}", self.colour):
            raise TalkcueError(_("“{value}” is not a colour such as #ffff00.").format(value=self.colour))


DEFAULT_BURN_STYLE = BurnStyle()
