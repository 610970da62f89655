from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch

from lattices import total_score
from talkcue.acoustic.parakeet.cuda_graphs import CapturedScorer
from talkcue.acoustic.parakeet.frames import FRAME_SAMPLES
from talkcue.acoustic.parakeet.joint import TransducerScorer
from talkcue.acoustic.parakeet.torch_network import TorchNetwork
from talkcue.acoustic.parakeet.transducer import Transducer
from talkcue.acoustic.parakeet.unquantised import load_unquantised
from talkcue.search.decoder import SearchOptions, decode_lattices
from talkcue.search.graph import flatten
from tiny_parakeet import tiny_parakeet

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")


@pytest.fixture(scope="module")
def models():
    checkpoint = tiny_parakeet()[1]
    load_unquantised(checkpoint, "cuda")  # for its settings; half precision would hide small faults
    exact = TorchNetwork({name: tensor.cuda().contiguous() for name, tensor in checkpoint.network_tensors()})
    return Transducer(exact, encoder_batch_size=3, open_scorer=CapturedScorer), load_unquantised(
        checkpoint, "cpu"
    )


def noise(seed, *frames):
    return [np.random.default_rng(seed).standard_normal(n * FRAME_SAMPLES, np.float32) for n in frames]


def totals(scorer):
    return [total_score(lattice) for lattice in decode_lattices(scorer, flatten([]), SearchOptions())]


def test_threads_search_side_by_side_and_find_what_the_cpu_does(models):
    batches = [noise(seed, 200, 30 + seed, 90, 5) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda windows: totals(models[0].encode(windows)), batches))
    assert np.allclose(found, [totals(models[1].encode(windows)) for windows in batches], rtol=0.01)


def test_voices_are_copied_out_while_other_threads_capture(models):
    weights = {0: np.random.default_rng(0).standard_normal((64, 8), np.float32)}
    gpu, cpu = (replace(model, network=model.network.with_voices(weights)) for model in models)

    def search(model, windows):
        scorer, voices = model.encode_with_voices(windows)
        return [*totals(scorer), *map(np.linalg.norm, voices)]

    batches = [noise(seed, 90, 30 + seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda windows: search(gpu, windows), batches))
    assert np.allclose(found, [search(cpu, windows) for windows in batches], rtol=0.01)


def test_live_audio(models):
    gpu, cpu = (totals(model.stream().encode(noise(0, 40)[0], 10)) for model in models)
    assert gpu == pytest.approx(cpu, rel=0.01)


@pytest.mark.parametrize("elsewhere", [False, True])
def test_any_order_and_size_of_calls(models, elsewhere):
    encoded = models[0].encoder_output(noise(0, 60))
    captured, plain = models[0].scorer(encoded), TransducerScorer(models[0].network, encoded)
    totals(captured)

    def scores(scorer):
        for parent, slot in ((0, 1), (1, 2), (2, 50_000)):
            scorer.extend(*np.array([[parent], [7], [slot]]))
        return scorer.score(np.arange(60), np.full(60, 50_000))[1]

    with ThreadPoolExecutor(1) as pool:
        found = pool.submit(scores, captured).result() if elsewhere else scores(captured)
    assert np.allclose(found, scores(plain), atol=1e-4)
