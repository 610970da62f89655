"""Finds the stretches that are in another language than the project's, or that the model wrote as if so.

| Parakeet's words                  | Whisper hears        | result                                  |
|-----------------------------------|----------------------|-----------------------------------------|
| sure, in a language but English   | (not asked)          | flagged                                 |
| in another language               | another language     | flagged                                 |
| in another language               | the project's        | the model drifted: it is decoded again  |
| nonsense, or none for long        | another language     | left out, and flagged                   |
| nonsense                          | the project's        | left as they are, for the review        |

English is always checked because, when Parakeet drifts and yet is sure, it is translating into English.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from talkcue import languages
from talkcue.acoustic.vocabulary import SCRIPTS
from talkcue.document.model import Gap
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.media.windows import Window
from talkcue.recognition.detection import NONSENSE, SURE, mean_confidence, written_in
from talkcue.recognition.heard import Heard
from talkcue.recognition.recogniser import Passage
from talkcue.recognition.seams import in_order
from talkcue.recognition.sound import Tape
from talkcue.recognition.whisper.model import Whisper
from talkcue.recognition.whisper.recogniser import MOST_STEPS, heard_by, holds_speech, likely_language
from talkcue.recognition.whisper.words import WhisperWord
from talkcue.text.sentences import STOPS

_PHRASE_PAUSE_MS = 500
_FAIR = 0.7  # mean confidence under which a phrase may be a chance likeness to the project's language
_APART_MS = 3000  # a silence that ends a stretch
_MOST_SEARCHED_STEPS = 1200
_FEWEST_WORDS = 6  # a shorter stretch is a name or a saying
_LEAST_NONSENSE_MS = 3000  # English with a strong accent has runs of nonsense of up to 1.7 s
_LEAST_WORDLESS_MS = 5000  # shorter gaps are flagged in any case


@dataclass(frozen=True, slots=True)
class _Stretch:
    start_ms: int
    end_ms: int
    words: tuple[Heard, ...] = ()

    def within(self, words: Sequence[Heard]) -> list[Heard]:
        """Those of a second hearing that belong to it, since its window has margins."""
        spans = ((w, max(w.start_ms, self.start_ms), min(w.end_ms, self.end_ms)) for w in words)
        return [
            replace(word, start_ms=start_ms, end_ms=end_ms)
            for word, start_ms, end_ms in spans
            if 3 * (end_ms - start_ms) > word.end_ms - word.start_ms
        ]


class Watch:
    """Checks the passages of one recognition, in order. `search` is Parakeet's; it and `whisper` are called only in doubt."""

    def __init__(
        self,
        language: str,
        tape: Tape,
        search: Callable[[Window], Sequence[Heard]],
        whisper: Callable[[], Whisper],
        job: Job,
    ) -> None:
        self._language, self._tape, self._search, self._job = language, tape, search, job
        self._open_whisper: Callable[[], Whisper] | None = whisper
        self._by_parakeet = language in SCRIPTS

    def checked(self, passage: Passage) -> tuple[Passage, list[Gap]]:
        """The passage as it should be written, and a flag for each foreign stretch."""
        flags = []
        for stretch in list(self._suspects(passage)):
            words, spoken = self._judged(stretch)
            if spoken:
                flags.append(Gap(stretch.start_ms, stretch.end_ms, language=spoken, worded=bool(words)))
            if spoken or words is not stretch.words:
                gone = set(map(id, stretch.words))
                kept = [word for word in passage.words if id(word) not in gone]
                passage = replace(
                    passage,
                    words=in_order(sorted([*kept, *words], key=lambda word: word.start_ms)),
                    gaps=[gap for gap in passage.gaps if not stretch.start_ms <= gap[0] < stretch.end_ms],
                )
        return passage, flags

    def _suspects(self, passage: Passage) -> Iterator[_Stretch]:
        """Runs of odd phrases and gaps, with those between them of which nothing can be told."""
        pieces = [*_phrases(passage.words), *(_Stretch(*gap) for gap in passage.gaps)]
        runs: list[list[tuple[_Stretch, bool | None]]] = [[]]
        for piece in sorted(pieces, key=lambda piece: piece.start_ms):
            odd = self._is_odd(piece.words)
            if odd is False or (runs[-1] and piece.start_ms - runs[-1][-1][0].end_ms > _APART_MS):
                runs.append([])
            if odd or (odd is None and runs[-1]):
                runs[-1].append((piece, odd))
        for run in filter(None, runs):
            while not run[-1][1]:
                run.pop()
            words = tuple(word for piece, _odd in run for word in piece.words)
            yield _Stretch(run[0][0].start_ms, max(piece.end_ms for piece, _odd in run), words)

    def _is_odd(self, words: Sequence[Heard]) -> bool | None:
        if not words or (self._by_parakeet and mean_confidence(words) < NONSENSE) or self._heard_in(words):
            return True
        written = written_in(words, guess=True)
        if written is None or len(words) < 3:
            return None
        if not languages.alike(written, self._language):
            return True
        return None if self._by_parakeet and mean_confidence(words) < _FAIR else False

    def _heard_in(self, words: Sequence[Heard]) -> str:
        """The other language, if any, that Whisper heard where it wrote these words."""
        heard = Counter(word.language if isinstance(word, WhisperWord) else "" for word in words)
        code = heard.most_common(1)[0][0] if words else ""
        return "" if languages.alike(code, self._language) else code

    def _written_in(self, words: Sequence[Heard]) -> str:
        """The other language, if any, that the text is clearly in."""
        written = (written_in(words) if len(words) >= _FEWEST_WORDS else None) or ""
        return "" if languages.alike(written, self._language) else written

    def _is_plainly_foreign(self, words: Sequence[Heard]) -> bool:
        return self._written_in(words) not in ("", "en") and mean_confidence(words) >= SURE

    def _judged(self, stretch: _Stretch) -> tuple[Sequence[Heard], str]:
        """The words to write, and the language to flag, if any."""
        words, written = stretch.words, self._written_in(stretch.words)
        if not self._by_parakeet:
            # Whisper writes the language that it is given, or English. Any other is a misreading of the text.
            return words, self._heard_in(words) or (written if written == "en" else "")
        if self._is_plainly_foreign(words):
            return words, written
        nonsense = mean_confidence(words) < NONSENSE
        least_ms = _LEAST_NONSENSE_MS if len(words) > 2 else _LEAST_WORDLESS_MS
        if not (stretch.end_ms - stretch.start_ms >= least_ms if nonsense else written):
            return words, ""
        window = self._tape.window(stretch.start_ms, stretch.end_ms)
        if not holds_speech(window):
            return words, ""
        # Among words of another language Parakeet mixes the two, and on the stretch alone it does not.
        alone = stretch.within(self._search(window)) if len(window.kept) <= _MOST_SEARCHED_STEPS else []
        if self._is_plainly_foreign(alone):
            return alone, self._written_in(alone)
        if whisper := self._whisper():
            self._job.check()
            sound = whisper.encode(replace(window, kept=window.kept[:MOST_STEPS]).samples(1))
            spoken = likely_language(whisper.languages(sound))
            if spoken and not languages.alike(spoken, self._language):
                best = max(words, alone, key=mean_confidence)
                return best if mean_confidence(best) >= (SURE if nonsense else 0) else (), spoken
            if spoken and written:
                own = mean_confidence(alone) >= SURE and written_in(alone, guess=True) == self._language
                if again := alone if own else stretch.within(heard_by(whisper, window, self._language)):
                    return again, ""
        return words, "" if nonsense else written

    def _whisper(self) -> Whisper | None:
        """Recognition is worth having without it, as when there is no network."""
        try:
            return self._open_whisper() if self._open_whisper else None
        except TalkcueError as error:
            self._open_whisper = None
            message = _("{cause} Doubtful passages are not checked for being in another language.")
            self._job.notice(message.format(cause=error))
            return None


def _phrases(words: Sequence[Heard]) -> Iterator[_Stretch]:
    edges = [
        at
        for at in range(1, len(words))
        if words[at].start_ms - words[at - 1].end_ms > _PHRASE_PAUSE_MS
        or words[at - 1].marks[0][0].endswith(STOPS)
    ]
    for low, high in itertools.pairwise([0, *edges, len(words)] if words else []):
        yield _Stretch(words[low].start_ms, words[high - 1].end_ms, tuple(words[low:high]))
