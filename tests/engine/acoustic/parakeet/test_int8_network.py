"""The CPU's network, with every kernel that this processor can run, against the same network in torch."""

import numpy as np
import pytest

from talkcue.acoustic.parakeet.frames import FRAME_SAMPLES, MAX_FRAMES
from talkcue.acoustic.parakeet.unquantised import load_unquantised
from talkcue.compute.int8 import usable_kernels
from talkcue.errors import Cancelled
from talkcue.job import Job
from talkcue.media.decode import speech_channel
from talkcue_resources import sample_talk
from tiny_parakeet import tiny_int8_model, tiny_parakeet

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=usable_kernels())
def kernel(request):
    return usable_kernels()[request.param]


@pytest.fixture(scope="module")
def reference():
    return load_unquantised(tiny_parakeet()[1], "cpu")


@pytest.fixture(scope="module")
def speech():
    return np.concatenate(list(speech_channel(sample_talk())))[40000:]


def error(result, expected):
    return np.std(result - np.asarray(expected)) / np.std(np.asarray(expected))


def best_scores(scorer):
    frames = np.arange(scorer.lengths[0])
    return scorer.score(frames, 0 * frames)[1]


@pytest.mark.parametrize("frames", [1, 17, 100, MAX_FRAMES])
def test_the_encoder_is_close_and_the_same_on_any_number_of_cores(kernel, reference, speech, frames):
    windows = [speech[: frames * FRAME_SAMPLES]]
    [one], [four] = (tiny_int8_model(kernel, cores).encoder_output(windows) for cores in (1, 4))
    assert error(one, reference.encoder_output(windows)[0]) < 0.08
    np.testing.assert_array_equal(one, four)


def test_scores_after_a_history_are_close(kernel, reference, speech):
    def scores(model):
        scorer = model.encode([speech[: 20 * FRAME_SAMPLES]])
        for slot, token in enumerate([7, 3, 29]):
            scorer.extend(np.array([slot]), np.array([token]), np.array([slot + 1]))
        _tokens, token_scores, duration_scores = scorer.score(np.arange(20), np.arange(20) % 4)
        return token_scores, duration_scores

    for ours, expected in zip(scores(tiny_int8_model(kernel)), scores(reference), strict=True):
        assert error(ours, expected) < 0.08


def test_a_stream_is_close_while_its_window_grows_and_moves(kernel, reference, speech):
    ours, theirs = tiny_int8_model(kernel).stream(), reference.stream()
    for first, end, frozen, dropped in [(0, 30, 20, 0), (0, 60, 45, 10), (10, 90, 70, 5), (15, 100, 0, 0)]:
        window = speech[first * FRAME_SAMPLES : end * FRAME_SAMPLES]
        assert error(best_scores(ours.encode(window, 0)), best_scores(theirs.encode(window, 0))) < 0.08
        for stream in (ours, theirs):
            stream.move(frozen, dropped)


def test_a_window_that_is_longer_than_the_positions_reach_is_refused(kernel):
    with pytest.raises(ValueError, match=f"more than {MAX_FRAMES} frames"):
        tiny_int8_model(kernel).encode([np.zeros((MAX_FRAMES + 1) * FRAME_SAMPLES, np.float32)])


def test_digital_silence_is_close(kernel, reference):
    windows = [np.zeros(300 * FRAME_SAMPLES, np.float32)]
    [ours], [expected] = (model.encoder_output(windows) for model in (tiny_int8_model(kernel), reference))
    assert error(ours, expected) < 0.08


def test_a_cancel_waits_for_one_window_and_not_for_its_whole_batch(kernel, speech, monkeypatch):
    job, encoded = Job(), []
    model = tiny_int8_model(kernel).with_job(job)

    def encode_and_cancel(windows, encode=model.network.encode_windows):
        encoded.extend(windows)
        job.cancel()
        return encode(windows)

    monkeypatch.setattr(model.network, "encode_windows", encode_and_cancel)
    with pytest.raises(Cancelled):
        model.encode([speech[: 10 * FRAME_SAMPLES]] * 3)
    assert len(encoded) == 1
