"""Writes heard words out as sentences: one case and one mark each, with alternatives dressed to match."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from talkcue.document.model import Alternative, Origin, Word, new_id
from talkcue.recognition.heard import Heard, without_marks
from talkcue.search.confusion import spelling
from talkcue.text.sentences import ends_sentence

_FILLERS = {
    "en": re.compile(r"u+h+m*|u+m+|e+rm?|e+h+m*|a+h+|h+m+|m+h*m+")
}  # "um" and "er" are words elsewhere
_STOPS = (".", "?", "!")
_MOST_ALTERNATIVES = 8
_LONGEST_SENTENCE = 60  # words; translators lose their way in longer ones
_LAST_WORD_MS = 4000  # a silence after which a sentence is not waited for
_LEAD_IN_MS = 100
MARK = 0.5


@dataclass(slots=True)
class Writer:
    """Takes words as they come, and gives each sentence once the word after it is known."""

    language: str
    _waiting: list[Heard] = field(default_factory=list)
    _after_stop: bool = True
    _written_ms: int = 0

    def written_until_ms(self, heard_until_ms: int) -> int:
        """A time just before the first word that is still to be written, and after the last that was."""
        waiting_ms = self._waiting[0].start_ms if self._waiting else heard_until_ms
        return max(self._written_ms, waiting_ms - _LEAD_IN_MS)

    def sentences(self, heard: Sequence[Heard], until_ms: int | None) -> list[list[Word]]:
        """All sound up to `until_ms` has been heard; None is the end of the recording."""
        self._waiting += heard
        if not self._waiting:
            return []
        words = self._written(self._waiting)
        shown = [i for i, word in enumerate(words) if not word.hidden]
        ends, start = [], 0
        for n, i in enumerate(shown):
            following = shown[n + 1] if n + 1 < len(shown) else None
            if following is None:
                ended = until_ms is None or until_ms - self._waiting[-1].end_ms >= _LAST_WORD_MS
            else:
                silent = self._pause_after(i) >= _LAST_WORD_MS
                ended = silent or ends_sentence(words[i].text, words[following].text, self.language)
            if ended:
                ends.append(following or len(words))
                start = n + 1
            elif n - start >= _LONGEST_SENTENCE:
                middle = range(start + _LONGEST_SENTENCE // 4, n - _LONGEST_SENTENCE // 6)
                best = max(
                    middle,
                    key=lambda k: self._pause_after(shown[k]) + 500 * words[shown[k]].text.endswith(","),
                )
                ends.append(shown[best + 1])
                start = best + 1
        sentences = []
        for low, high in zip([0, *ends], ends, strict=False):
            sentence = new_id()
            sentences.append(
                [
                    replace(words[i], sentence=sentence, alternatives=self._alternatives(words, i, high))
                    for i in range(low, high)
                ]
            )
            self._written_ms = self._waiting[high - 1].end_ms
            self._after_stop = next(w.text for w in words[high - 1 :: -1] if not w.hidden).endswith(_STOPS)
        self._waiting = self._waiting[ends[-1] if ends else 0 :] if shown else []
        return sentences

    def _pause_after(self, at: int) -> int:
        return self._waiting[at + 1].start_ms - self._waiting[at].end_ms

    def _is_filler(self, text: str) -> bool:
        pattern = _FILLERS.get(self.language)
        return bool(pattern and pattern.fullmatch(spelling(text)) and not text[:2].isupper())

    def _written(self, heard: Sequence[Heard]) -> list[Word]:
        hidden = [self._is_filler(word.cases[0][0]) for word in heard]
        words, after_stop, stop_share = [], self._after_stop, 0.0
        for at, word in enumerate(heard):
            text = word.cases[0][0]
            if not hidden[at]:
                mark = _mark(word)
                for later in range(at + 1, len(heard)):
                    if not hidden[later]:
                        break
                    if not mark.endswith(_STOPS) and _mark(heard[later]).endswith(_STOPS):
                        mark = _mark(heard[later])  # a filler's full stop must not be hidden with it
                text = _cased(word, after_stop, stop_share) + mark
                after_stop = mark.endswith(_STOPS) and ends_sentence(text, "The", self.language)
                stop_share = sum(share for mark, share in word.marks if mark.endswith(_STOPS))
            words.append(
                Word(
                    text,
                    start_ms=word.start_ms,
                    end_ms=word.end_ms,
                    confidence=round(word.confidence, 4),
                    origin=Origin.RECOGNISED,
                    hidden=hidden[at],
                )
            )
        return words

    def _alternatives(self, words: Sequence[Word], at: int, end: int) -> tuple[Alternative, ...]:
        """They share out the word's doubt, in the lattice's proportions."""
        word, pooled = words[at], dict[tuple[int, tuple[str, ...]], Alternative]()
        opens = all(other.hidden for other in words[:at]) and self._after_stop
        opens |= next((other.text for other in reversed(words[:at]) if not other.hidden), "").endswith(_STOPS)
        for reading in () if word.hidden else self._waiting[at].readings:
            covered = words[at : min(at + len(reading.instead_of), end)]
            if tuple(spelling(other.text) for other in covered) != reading.instead_of:
                continue  # it runs over a seam or into the next sentence
            shown = [other.text for other in covered if not other.hidden]
            parts = [part for part in reading.words if not self._is_filler(part)]
            key = (len(covered), tuple(map(spelling, parts)))
            if key[1] == tuple(map(spelling, shown)):
                continue
            text = without_marks(" ".join(parts))[0]
            text = (text[:1].upper() + text[1:] if opens else text) + (text and without_marks(shown[-1])[1])
            known = pooled.get(key, Alternative(text, 0.0, len(covered)))
            pooled[key] = replace(known, probability=known.probability + reading.probability)
        ranked = sorted(pooled.values(), key=lambda alternative: -alternative.probability)[
            :_MOST_ALTERNATIVES
        ]
        total = sum(alternative.probability for alternative in ranked)
        share = min(1.0, (1 - (word.confidence or 0)) / total) if ranked else 0
        return tuple(replace(other, probability=round(other.probability * share, 5)) for other in ranked)


def _mark(word: Heard) -> str:
    marked = [(mark, share) for mark, share in word.marks if mark]
    return marked[0][0] if sum(share for _, share in marked) > MARK else ""


def _cased(word: Heard, after_stop: bool, stop_share: float) -> str:
    """`stop_share` of the lattice put a full stop before the word, which explains that share of its capitals."""
    text = word.cases[0][0]
    if after_stop:
        return text[:1].upper() + text[1:] if text.islower() else text
    lower = [(form, share) for form, share in word.cases if form[:1].islower()]
    return lower[0][0] if lower and sum(share for _, share in lower) > (1 - stop_share) / 2 else text
