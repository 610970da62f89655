"""A project's choices among equally right ways to write English."""

from dataclasses import dataclass
from typing import Literal

# For each, an empty string leaves the words as the models wrote them.
Spelling = Literal["", "american", "british"]
SmallNumbers = Literal["", "words", "digits"]  # from two to ten
Percent = Literal["", "sign", "word"]


@dataclass(frozen=True, slots=True)
class HouseStyle:
    """How Talkcue writes English. The speech models mix both spellings, so one is chosen by default."""

    spelling: Spelling = "american"
    numbers: SmallNumbers = ""
    percent: Percent = ""


DEFAULT_STYLE = HouseStyle()
