"""Floors under the accuracy of recognition on the evaluation recordings.

The search and the confidence rest on fitted constants, and a change that spoils them can pass every other
test. Words are compared as `talkcue score` compares them. That counts more errors than the scorer behind
docs/developers/performance.md does, because it evens out neither fillers nor the spelling of numbers. The NCE
is lower too, because a word's confidence covers the other ways to write it, which count as wrong here.
"""

import math

import pytest
from rapidfuzz.distance import Levenshtein

from talkcue.document.model import Settings, visible_words
from talkcue.evaluation.scoring import plain_words
from talkcue.job import Job
from talkcue.pipeline import Engine

pytestmark = pytest.mark.models


def recognise(engine, recording):
    """Return each subtitled word as the scorer writes it, with its confidence."""
    document = engine.subtitle(Settings("en", media=str(recording)), Job())
    words = [word for cue in document.cues("en") for word in visible_words(cue.words)]
    return [(key, word.confidence) for word in words for key in plain_words([word.text])]


def normalised_cross_entropy(judged):
    """Return NIST's NCE: how much better the confidences predict which words are right than chance does."""

    def cross_entropy(pairs):
        return -sum(math.log(max(p if is_right else 1 - p, 1e-6)) for p, is_right in pairs)

    share = sum(is_right for _, is_right in judged) / len(judged)
    return 1 - cross_entropy(judged) / cross_entropy((share, is_right) for _, is_right in judged)


# The WER is about 13.4 and the NCE 0.28 on the talks, and they are 1.6 and 0.38 on TED. The margins allow
# for other processors, which settle near ties differently.
@pytest.mark.parametrize(
    ("recordings", "highest_wer", "lowest_nce"),
    [("talks/*.mp3", 14.2, 0.24), ("ted-audio/*.opus", 2.0, 0.30)],
)
def test_word_errors_and_confidence_keep_their_level(data, recordings, highest_wer, lowest_nce):
    engine = Engine("cpu")
    errors, reference_words, judged = 0, 0, []
    for recording in sorted(data.glob(recordings)):
        reference = plain_words(recording.with_suffix(".en.txt").read_text("utf-8").splitlines())
        recognised = recognise(engine, recording)
        edits = Levenshtein.editops(reference, [key for key, _ in recognised])
        wrong = {edit.dest_pos for edit in edits if edit.tag != "delete"}
        judged += [(confidence, at not in wrong) for at, (_, confidence) in enumerate(recognised)]
        errors += len(edits)
        reference_words += len(reference)
    assert 100 * errors / reference_words < highest_wer
    assert normalised_cross_entropy(judged) > lowest_nce
