"""One language's SRT file during a talk, which keeps up with the screen in case Talkcue is killed."""

import math
import os
import re
import time
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from talkcue.document.model import Cue, Document, Recognised, Settings, Word, visible_words
from talkcue.files.io import unwritable
from talkcue.live.stability import count_until
from talkcue.subtitles.cutting import cut_cues
from talkcue.subtitles.export import render_subrip
from talkcue.subtitles.rules import rules_for
from talkcue.system.privacy import mode_like

_RECUT_MS = 2000  # after the final cues; a provisional cue that starts later stays as it is
_SYNC_EVERY_S = 1  # against a power cut; a slow disk could not do it for each word
_CUE_NUMBER = re.compile(r"(?:^|(?<=\n\n))\d+(?=\n)")


class SubtitleFile:
    """Holds the project's cues and, after them, provisional ones for what only the screen has so far.

    A cue reaches the project once its whole sentence has settled, which is many seconds after the screen.
    """

    def __init__(self, recording: Path, settings: Settings, language: str) -> None:
        self._path = recording.with_suffix(f".{language}.srt")
        self._recording = recording
        self._settings = settings
        self._language = language
        self._cue_count = 0
        self._cued_until_ms = 0
        self._spoken_until_ms: float = 0  # the end of the speech that has final cues
        self._unwritten = b""  # final cues, which stay here for as long as the disk refuses them
        self._final_size = 0  # in bytes
        self._provisional: list[Cue] = []
        self._synced_at = -math.inf

    @property
    def provisional_words(self) -> list[Word]:
        return [word for cue in self._provisional for word in cue.words]

    def add_provisional(self, words: Sequence[Word]) -> None:
        """Add timed words that the screen has committed."""
        words = [word for word in words if (word.end_ms or 0) > self._spoken_until_ms]
        if not words:  # the project was there first
            return
        last_cue_words = self._provisional.pop().words if self._provisional else ()
        self._provisional += self._cut([*last_cue_words, *words], self._provisional)
        self._write()

    def add_final(self, part: Document) -> None:
        """Add the cues of a project that has only the next few, in place of the screen's words for them."""
        text = self._numbered(part)
        self._unwritten += text.encode()
        self._cue_count += len(_CUE_NUMBER.findall(text))
        ends_ms = (cue.end_ms for cue in part.cues(self._language))
        self._cued_until_ms = max(ends_ms, default=self._cued_until_ms)
        spoken = [word for cue in part.cues(self._settings.language) for word in visible_words(cue.words)]
        if spoken:
            self._spoken_until_ms = spoken[-1].end_ms or 0
            self._drop_provisional_until(spoken)
        self._write()

    def rewrite(self, document: Document) -> None:
        """Put the whole project's cues in place of the final ones, as after a correction."""
        self._cue_count = self._final_size = 0
        text = self._numbered(document)
        self._unwritten, self._cue_count = text.encode(), len(_CUE_NUMBER.findall(text))
        self._write()

    def revise_provisional(self, revised: Callable[[Sequence[Word]], Sequence[Word]]) -> None:
        """Put the provisional words through a correction."""
        words = self.provisional_words
        if (new := list(revised(words))) != words:
            self._provisional = self._cut(new, []) if new else []
            self._write()

    def finish(self) -> None:
        """Leave only the project's cues, from now on."""
        self._spoken_until_ms = math.inf
        if self._provisional or self._unwritten:
            self._provisional = []
            self._write()

    def _drop_provisional_until(self, spoken: Sequence[Word]) -> None:
        """Drop the provisional words up to the last of these, and cut the next few again."""
        reached = sum(cue.start_ms <= self._cued_until_ms + _RECUT_MS for cue in self._provisional)
        words = [word for cue in self._provisional[:reached] for word in cue.words]
        later = self._provisional[reached:]
        until_ms = later[0].start_ms if later else None
        self._provisional = [*self._cut(words[count_until(spoken, words) :], [], until_ms), *later]

    def _cut(self, words: Sequence[Word], earlier: Sequence[Cue], until_ms: int | None = None) -> list[Cue]:
        after_ms = earlier[-1].end_ms if earlier else self._cued_until_ms
        rules = rules_for(self._settings.profile, self._language)
        return cut_cues([words], self._language, rules, after_ms=after_ms, until_ms=until_ms)

    def _numbered(self, part: Document) -> str:
        """Return the part's cues as SRT, numbered on from the final ones."""
        numbers = count(self._cue_count + 1)
        return _CUE_NUMBER.sub(lambda match: str(next(numbers)), render_subrip(part, self._language))

    def _provisional_text(self) -> str:
        cues = self._provisional
        return self._numbered(project_of(cues, Settings(self._language))) if cues else ""

    def _write(self) -> None:
        """Replace the file's provisional end. One write covers all of it, so a kill leaves no torn cue."""
        ending = self._unwritten + self._provisional_text().encode()
        try:
            self._path.touch(mode_like(self._recording))
            old_size = self._path.stat().st_size
            with self._path.open("r+b") as file:
                file.seek(self._final_size)
                file.write(ending.ljust(old_size - self._final_size, b"\n"))
                file.truncate(self._final_size + len(ending))
                if time.monotonic() - self._synced_at > _SYNC_EVERY_S:
                    os.fsync(file.fileno())
                    self._synced_at = time.monotonic()
        except OSError as error:
            raise unwritable(self._path, error) from error
        self._final_size += len(self._unwritten)
        self._unwritten = b""


def project_of(cues: Sequence[Cue], settings: Settings) -> Document:
    """Return a project of only these cues, so that work on it does not grow with the talk."""
    return Document.of(settings, [*cues, Recognised(cues[-1].end_ms if cues else 0)])
