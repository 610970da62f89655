"""The most that Talkcue takes on, as the manual lists it. More is refused before any time is spent."""

from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.i18n import _

MAX_HOURS = 24
LATEST_MS = 100 * 3_600_000  # the latest time of a cue; broadcasters' clocks may start at 10 hours
MAX_CUE_CHARS = 5000
MAX_CUES = 100_000  # in one language; an hour of speech makes about 1,000
MAX_TEXT_BYTES = 50_000_000
MAX_PROJECT_BYTES = 1_000_000_000  # an hour takes about 3 MB a language
MAX_DOCUMENT_BYTES = 500_000_000  # of slides or a paper, pictures included
MAX_CONTEXT_CHARACTERS = 3_000_000  # in one project: about 1,000 pages
MAX_TRAINING_CHARACTERS = 30_000_000  # for one n-gram model: about 5 million words
MAX_LEARNING_WORDS = 1_000_000  # for one adaptation: about 110 hours of speech
MAX_ADAPTATION_BYTES = 100_000_000
MAX_SPEAKERS = 50  # that can be asked for
MAX_SPEAKER_NAME_CHARS = 200
MAX_RECORDINGS = 10_000  # in one batch


def too_long(path: Path | str) -> TalkcueError:
    """Return the error for a recording that is longer than `MAX_HOURS`."""
    message = _("{path} is longer than the limit of {limit} hours.")
    return TalkcueError(message.format(path=path, limit=MAX_HOURS))


def too_many_cues(path: Path | str) -> TalkcueError:
    """Return the error for a file with more than `MAX_CUES`."""
    message = _("{path} has more than the limit of {limit} cues.")
    return TalkcueError(message.format(path=path, limit=MAX_CUES))


def too_large(path: Path | str, max_bytes: int) -> TalkcueError:
    """Return the error for a file that is larger than `max_bytes`."""
    message = _("{path} is larger than the limit of {limit} MB.")
    return TalkcueError(message.format(path=path, limit=max_bytes // 10**6))


def too_many_recordings(path: Path | str, limit: int) -> TalkcueError:
    """Return the error for a file or folder that takes a batch past the limit."""
    message = _("With {path}, the batch would pass its limit of {limit} recordings.")
    return TalkcueError(message.format(path=path, limit=limit))
