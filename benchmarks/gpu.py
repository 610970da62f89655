"""Talkcue's batched path beside transformers' batched bf16, and beside its own CPU results.

It needs only torch, transformers, numpy and numba, and no network: without --model it uses random
weights of the real shape, biased so that tokens come about as often and as surely as in speech.
"""

import argparse
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "engine"))

import numpy as np
import torch
from transformers import ParakeetForTDT, ParakeetTDTConfig

from talkcue.acoustic.checkpoint import Checkpoint
from talkcue.acoustic.features import HOP, log_mel, within
from talkcue.acoustic.scorer import FRAME_SAMPLES, Floats
from talkcue.acoustic.transducer import Transducer, on_device
from talkcue.search.confusion import confusion_network
from talkcue.search.decoder import Decoder, SearchOptions
from talkcue.search.graph import flatten, only


def random_model(layers: int) -> Any:
    torch.manual_seed(0)
    encoder = {"num_hidden_layers": layers, "num_mel_bins": 128, "scale_input": False}
    encoder |= {"attention_bias": False, "convolution_bias": False}
    model = ParakeetForTDT(ParakeetTDTConfig(encoder_config=encoder))
    blank = model.config.blank_token_id
    model.joint.head.weight.data *= 60
    model.joint.head.bias.data[blank] = 35
    model.joint.head.bias.data[blank + 1] = -1000  # time always moves on
    model.generation_config.decoder_start_token_id = blank
    model.generation_config.suppress_tokens = list(range(blank + 1, blank + 6))
    return model


def ours(model: Transducer, windows: list[Floats]) -> list[list[str]]:
    size = len(model.network.embedding) - 1
    pieces, graphs = [f" {token}" for token in range(size)], flatten([only(range(size))])

    def batch(first: int) -> list[list[str]]:
        lattices = Decoder(
            model.encode(windows[first : first + model.batch_size]), graphs, SearchOptions()
        ).finish()
        return [[slot.word.text for slot in confusion_network(lattice, pieces, 1.0)] for lattice in lattices]

    with ThreadPoolExecutor(model.workers) as pool:
        return [words for some in pool.map(batch, range(0, len(windows), model.batch_size)) for words in some]


@torch.inference_mode()
def theirs(model: Any, windows: list[Floats], size: int) -> None:
    """With length-sorted batches and features on the device, like ours."""
    windows = sorted(windows, key=len)
    for first in range(0, len(windows), size):
        some = [torch.from_numpy(window) for window in windows[first : first + size]]
        lengths = torch.tensor([len(window) for window in some], device=model.device)
        features = log_mel(
            torch.nn.utils.rnn.pad_sequence(some, batch_first=True).to(model.device), lengths, 128
        )
        mask = within(lengths // HOP, features.shape[1])
        model.generate(input_features=features.to(model.dtype), attention_mask=mask).sequences.cpu()


def seconds(run: Callable[[], object]) -> float:
    run()
    started = time.perf_counter()
    run()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--model", type=Path, help="a folder with the real checkpoint")
    parser.add_argument("--windows", type=int, default=256)
    parser.add_argument("--layers", type=int, default=24, help="of the random model")
    args = parser.parse_args()
    reference = (
        ParakeetForTDT.from_pretrained(args.model) if args.model else random_model(args.layers)
    ).eval()
    checkpoint = Checkpoint(reference.config.to_dict(), reference.state_dict().__getitem__)
    random = np.random.default_rng(0)
    windows = [
        (random.normal(size=(frames, FRAME_SAMPLES)) * random.random((frames, 1))).astype(np.float32).ravel()
        for frames in random.integers(280, 400, args.windows)
    ]
    model = on_device(checkpoint, args.device)
    on_cpu = on_device(checkpoint, "cpu")
    frames, slots = np.arange(280), np.zeros(280, np.int64)
    a, b = (some.encode(windows[:4]).score(frames, slots)[0][:, 0] for some in (model, on_cpu))
    print(f"likeliest token agrees with the CPU's in {100 * np.mean(a == b):.1f} % of frames")
    audio_s, took = sum(map(len, windows)) / 16000, seconds(lambda: ours(model, windows))
    reference.to(args.device, torch.float32 if args.device == "cpu" else torch.bfloat16)
    other = seconds(lambda: theirs(reference, windows, max(model.together, 4)))
    print(f"× real time: Talkcue {audio_s / took:.0f}, transformers {audio_s / other:.0f}")


if __name__ == "__main__":
    main()
