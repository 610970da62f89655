import itertools
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from heard_words import heard
from talkcue.media.audio import STEP_MS
from talkcue.recognition.ensemble.run import decode_with_ensemble
from talkcue.recognition.hypothesis import RecognisedChunk

UNSURE = 0.37


class ScriptedDecoder:
    """Gives its words in windows of one length, and notes which of those it was asked to decode."""

    def __init__(self, words, window_ms):
        self.words, self.window_ms, self.decoded_ms = words, window_ms, []

    def chunks(self, is_wanted):
        for start in range(0, 64_000, self.window_ms):
            end = start + self.window_ms
            words = []
            if is_wanted(SimpleNamespace(start=start // STEP_MS, end=end // STEP_MS)):
                self.decoded_ms.append(start)
                words = [word for word in self.words if start <= word.start_ms < end]
            yield RecognisedChunk(words, (), end)


def combined(*decoders):
    return list(decode_with_ensemble(decoders, ScriptedDecoder.chunks, 0, "en"))


@pytest.mark.parametrize("seed", range(10))
def test_no_word_is_lost_or_doubled_at_the_edges_of_chunks(seed):
    chance, spoken = random.Random(seed), [f"w{n}x" for n in range(150)]

    def decoder(number, window_ms):
        """Return one that drops or mistakes every ninth word, in places of its own."""
        texts = [chance.choice(["none", "z"]) if n % 9 == 3 * number + 1 else w for n, w in enumerate(spoken)]
        words = [word for word in heard(" ".join(texts), confidence=UNSURE) if word.spelling != "none"]
        return ScriptedDecoder(
            [replace(w, start_ms=w.start_ms + chance.randrange(20)) for w in words], window_ms
        )

    chunks = combined(decoder(0, 3200), decoder(1, 6400), decoder(2, 8000))
    words = [word for chunk in chunks for word in chunk.words]
    assert [word.spelling for word in words] == spoken
    assert all(a.start_ms < a.end_ms <= b.start_ms for a, b in itertools.pairwise(words))
    assert all(word.start_ms < chunk.until_ms for chunk in chunks for word in chunk.words)


def test_only_unsure_windows_are_decoded_again():
    words = [
        replace(w, confidence=UNSURE) if 8000 <= w.start_ms < 16_000 else w for w in heard("word " * 150)
    ]
    other = ScriptedDecoder(words, 8000)
    assert sum(len(chunk.words) for chunk in combined(ScriptedDecoder(words, 6400), other)) == 150
    assert other.decoded_ms == [8000]
