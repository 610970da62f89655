"""Grouping words by voice."""

import numpy as np
import pytest

from conversations import voices_of
from talkcue.job import Job
from talkcue.recognition.speakers.clustering import Stretches, assign_speakers

WORD_FRAMES = 4
SENTENCE_WORDS = 10


def words_of(sentence_speakers, seed=0):
    """Return the words of sentences by these speakers, and each word's speaker."""
    speakers = np.repeat(sentence_speakers, SENTENCE_WORDS)
    frames = voices_of(np.repeat(speakers, WORD_FRAMES), np.random.default_rng(seed))
    means = frames.reshape(len(speakers), WORD_FRAMES, -1).mean(axis=1)
    costs = np.where(np.arange(len(speakers)) % SENTENCE_WORDS, 16, 1).astype(np.float32)
    return Stretches(means, np.full(len(speakers), WORD_FRAMES, np.float32), costs), speakers


def is_same_grouping(found, speakers):
    return len(set(zip(found, speakers, strict=True))) == len(set(found)) == len(set(speakers))


@pytest.mark.parametrize("count", [1, 2, 3, 6])
@pytest.mark.parametrize("seed", range(3))
def test_the_number_of_speakers_and_every_change_are_found(count, seed):
    turns = np.random.default_rng(seed).permutation(np.arange(8 * count) % count)
    words, speakers = words_of(np.repeat(turns, 2), seed)
    found, confidence = assign_speakers(words, None, Job())
    assert is_same_grouping(found, speakers)
    assert np.median(confidence) > 0.9


def test_a_round_of_many_short_questions_has_as_many_speakers():
    words, speakers = words_of(np.repeat(np.arange(16), 5))
    assert is_same_grouping(assign_speakers(words, None, Job())[0], speakers)


def test_one_question_after_a_long_talk_is_another_speakers():
    words, speakers = words_of([0] * 150 + [1, 1] + [0] * 10)
    assert is_same_grouping(assign_speakers(words, None, Job())[0], speakers)


def test_a_voice_that_somebody_puts_on_now_and_then_in_an_hour_is_not_a_speaker():
    sentences = np.tile([0] * 58 + [1, 1], 20)
    words, _speakers = words_of([0] * len(sentences))
    words.means[np.repeat(sentences, SENTENCE_WORDS) == 1] += 0.45
    assert set(assign_speakers(words, None, Job())[0]) == {0}


def test_odd_sounds_that_are_scattered_over_an_hour_are_not_a_speaker():
    words, _speakers = words_of([0] * 1200)
    for start in range(0, len(words), 600):
        words.means[start : start + 3] += 1.5
        words.change_costs[start + 3] = 1
    assert set(assign_speakers(words, None, Job())[0]) == {0}


def test_a_speaker_who_returns_after_an_hour_is_the_same():
    words, speakers = words_of([0] * 30 + [1, 1, 2, 2] * 200 + [0] * 30)
    assert is_same_grouping(assign_speakers(words, None, Job())[0], speakers)


@pytest.mark.parametrize("count", [2, 3])
def test_a_given_number_of_speakers_is_kept_to(count):
    words, _speakers = words_of([0, 0, 1, 1, 2, 2, 3, 3] * 4)
    assert len(set(assign_speakers(words, count, Job())[0])) == count


def test_more_speakers_than_phrases_can_be_asked_for():
    words, _speakers = words_of([0, 1])
    found, confidence = assign_speakers(words, 50, Job())
    assert found[0] != found[-1] and np.isfinite(confidence).all()


def test_words_that_all_sound_exactly_alike_have_one_speaker():
    words, _speakers = words_of([0, 1, 0])
    words.means[:] = 1
    found, confidence = assign_speakers(words, None, Job())
    assert set(found) == {0} and set(confidence) == {1}


@pytest.mark.parametrize(
    ("sentences", "count"), [([0, 0, 1, 1] * 15, 2), ([0] * 25 + [1] * 10 + [0] * 25, 1)]
)
def test_a_like_voice_is_a_speaker_in_a_dialogue_but_not_in_a_passage_of_a_talk(sentences, count):
    words, _speakers = words_of([0] * len(sentences))
    words.means[np.repeat(sentences, SENTENCE_WORDS) == 1] += 0.36
    assert len(set(assign_speakers(words, None, Job())[0])) == count
