import numpy as np
import pytest
import torch
from transformers import ParakeetFeatureExtractor, ParakeetForTDT

from lattices import best_labels, total_score
from talkcue.acoustic.parakeet.checkpoint import ModelCheckpoint
from talkcue.acoustic.parakeet.features import log_mel
from talkcue.acoustic.parakeet.frames import FRAME_SAMPLES, MAX_FRAMES
from talkcue.acoustic.parakeet.loading import open_model
from talkcue.acoustic.parakeet.torch_network import TorchNetwork
from talkcue.acoustic.parakeet.transducer import Transducer
from talkcue.acoustic.parakeet.unquantised import load_unquantised
from talkcue.job import Job
from talkcue.media.decode import speech_channel
from talkcue.models.catalogue import ModelTask, models_for, with_override
from talkcue.models.download import fetch_model
from talkcue.search.decoder import SearchOptions, decode_lattices
from talkcue.search.graph import flatten
from talkcue_resources import sample_talk
from tiny_parakeet import tiny_parakeet


@pytest.fixture(scope="module")
def speech():
    return np.concatenate(list(speech_channel(sample_talk())))


@pytest.fixture(autouse=True)
def _no_gradients():
    with torch.no_grad():
        yield


def encode(network, samples):
    return torch.as_tensor(network.encode_windows([samples])[0][:, : network.scored_width])


def reference_features(samples):
    return ParakeetFeatureExtractor(feature_size=128)(samples, sampling_rate=16000, return_tensors="pt")


def reference_encoding(model, samples):
    return model.get_audio_features(**reference_features(samples)).pooler_output[0, :-1]


def error(result, expected):
    return float((result - expected).std() / expected.std())


@pytest.mark.parametrize("xp", [np, torch])
def test_features_equal_transformers(speech, xp):
    samples = speech[: 50 * FRAME_SAMPLES]
    ours = torch.as_tensor(log_mel(xp, xp.asarray(samples)[None], xp.asarray([len(samples)]), 128))
    torch.testing.assert_close(ours, reference_features(samples).input_features[:, :-1], atol=2e-3, rtol=0)


@pytest.mark.parametrize("xp", [np, torch])
def test_bins_that_hold_nearly_nothing_are_still_centred(xp):
    hum = np.sin(np.arange(400 * FRAME_SAMPLES) / 20) * np.hanning(400 * FRAME_SAMPLES) / 10
    features = log_mel(xp, xp.asarray(hum, dtype=xp.float32)[None], xp.asarray([len(hum)]), 128)
    np.testing.assert_allclose(features.mean(1), 0, atol=0.01)


@pytest.mark.parametrize(
    ("frames", "tile_frames"), [(1, MAX_FRAMES), (37, MAX_FRAMES), (37, 10), (MAX_FRAMES, 96)]
)
@pytest.mark.slow
def test_encoder_equals_transformers(speech, frames, tile_frames):
    model, checkpoint = tiny_parakeet()
    network = load_unquantised(checkpoint, "cpu").network
    samples = speech[-frames * FRAME_SAMPLES - 40000 : -40000]
    network.subsampling_frames = network.attention_frames = tile_frames
    assert error(encode(network, samples), reference_encoding(model, samples)) < 1e-3


@pytest.mark.models
def test_the_real_model_equals_transformers_and_int8_is_close(speech):
    [entry] = with_override(models_for(ModelTask.RECOGNITION))
    folder, samples = fetch_model(entry, Job()), speech[: 50 * FRAME_SAMPLES]
    expected = reference_encoding(ParakeetForTDT.from_pretrained(folder), samples)
    unquantised = load_unquantised(ModelCheckpoint.in_folder(folder), "cpu")
    assert error(encode(unquantised.network, samples), expected) < 1e-3
    assert error(encode(open_model(entry, "cpu", Job()).model.network, samples), expected) < 0.1


def test_scores_equal_transformers(speech):
    model, checkpoint = tiny_parakeet()
    samples, history = speech[: 20 * FRAME_SAMPLES], [7, 3, 29]
    scorer = load_unquantised(checkpoint, "cpu").encode([samples])
    for slot, token in enumerate(history):
        scorer.extend(np.array([slot]), np.array([token]), np.array([slot + 1]))
    tokens, scores, durations = scorer.score(np.array([11]), np.array([len(history)]))
    predicted = model.decoder(torch.tensor([[scorer.blank, *history]]))[0, -1]
    logits = model.joint(predicted, reference_encoding(model, samples)[11])
    np.testing.assert_allclose(scores[0], logits[:41].log_softmax(0)[tokens[0]], atol=1e-3)
    np.testing.assert_allclose(durations[0], logits[41:].log_softmax(0), atol=1e-3)
    assert tokens[0, 0] == logits[:41].argmax()


@pytest.mark.slow
def test_batched_windows_give_the_lattices_of_single_ones(speech):
    single = load_unquantised(tiny_parakeet()[1], "cpu")
    windows = [speech[n * 9000 :][: n * FRAME_SAMPLES] for n in (31, 5, 18, 40, 18)]

    def lattices(model, windows):
        return decode_lattices(model.encode(windows), flatten([]), SearchOptions(beam=4))

    together = lattices(Transducer(single.network, encoder_batch_size=3), windows)
    for window, batched in zip(windows, together, strict=True):
        (alone,) = lattices(single, [window])
        assert total_score(batched) == pytest.approx(total_score(alone), abs=0.01)
        assert best_labels(batched) == best_labels(alone)


def test_half_precision_is_close(speech):
    network, samples = load_unquantised(tiny_parakeet()[1], "cpu").network, speech[: 30 * FRAME_SAMPLES]
    half = type(network)({name: tensor.bfloat16() for name, tensor in network.tensors.items()})
    assert error(encode(half, samples).float(), encode(network, samples)) < 0.05


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_a_batch_in_half_precision_gives_each_windows_voices_and_the_same_frames_to_search(speech, dtype):
    exact = load_unquantised(tiny_parakeet()[1], "cpu").network
    half = TorchNetwork({name: tensor.to(dtype) for name, tensor in exact.tensors.items()})
    weights = {0: np.random.default_rng(0).standard_normal((64, 8), np.float32)}
    windows = [speech[: frames * FRAME_SAMPLES] for frames in (30, 12)]
    model = Transducer(half.with_voices(weights), encoder_batch_size=2)
    scorer, voices = model.encode_with_voices(windows)
    assert torch.equal(scorer._frames, Transducer(half, encoder_batch_size=2).encode(windows)._frames)
    expected = Transducer(exact.with_voices(weights, only=True)).voices(windows)
    for own, alone in zip(voices, expected, strict=True):
        assert own.dtype == np.float32 and error(torch.from_numpy(own), torch.from_numpy(alone)) < 0.05


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_a_padded_batch_and_a_step_of_the_search_stay_on_the_device_and_in_its_precision(dtype):
    """The device "meta" has no numbers, so anything that would wait for a GPU's result fails too."""
    tensors = dict(tiny_parakeet()[1].network_tensors())
    moved = {name: tensor.to("meta", dtype) for name, tensor in tensors.items()}
    network = TorchNetwork(moved | {"bins": tensors["bins"]}).with_voices({0: np.ones((64, 8), np.float32)})
    encoded = network.encode_windows([np.zeros(frames * FRAME_SAMPLES, np.float32) for frames in (1, 9)])
    scorer = Transducer(network).scorer(encoded)
    indices = torch.zeros(3, dtype=torch.int64, device="meta")
    scorer._extend(indices, indices, indices)
    results = [*encoded, *scorer._score(indices, indices)]
    assert all(result.is_meta for result in results)
    assert [result.dtype for result in results] == [dtype, dtype, torch.int64, torch.float32, torch.float32]
