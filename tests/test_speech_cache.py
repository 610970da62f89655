import os
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from talkcue.acoustic.cache import cached
from talkcue.acoustic.network import Network
from talkcue.acoustic.transducer import on_device
from talkcue.errors import TalkcueError
from talkcue.speech_cache import VARIABLE, SpeechCache
from tiny_parakeet import tiny_parakeet


def test_it_stays_within_its_limit_and_keeps_what_is_used(monkeypatch):
    monkeypatch.setenv(VARIABLE, "1")
    cache = SpeechCache()
    for number in range(40):
        cache.put(str(number), bytes(90_000))
        os.utime(cache.folder / str(number), (number, number))
        assert cache.get("0")
        assert sum(path.stat().st_size for path in cache.folder.iterdir()) <= 10**6
    assert cache.get("39") and not cache.get("1")
    assert cache.clear() > 0 and not list(cache.folder.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="the user's folder is private there already")
def test_only_its_owner_can_read_it():
    cache = SpeechCache()
    cache.put("a", b"said")
    assert [path.stat().st_mode & 0o077 for path in (cache.folder, cache.folder / "a")] == [0, 0]


def test_it_can_be_switched_off_and_bears_a_folder_that_cannot_be_made(home, monkeypatch):
    monkeypatch.setenv(VARIABLE, "0")
    SpeechCache().put("a", b"said")
    assert not list(home.iterdir())
    monkeypatch.setenv(VARIABLE, "lots")
    with pytest.raises(TalkcueError, match=VARIABLE):
        SpeechCache()
    monkeypatch.delenv(VARIABLE)
    SpeechCache().folder.write_text("in the way")
    SpeechCache().put("a", b"said")
    assert SpeechCache().get("a") is None


def test_frames_come_back_exactly_unless_they_are_damaged_or_another_models(monkeypatch):
    model, calls, encode = on_device(tiny_parakeet()[1], "cpu"), [], Network.encode
    windows = list(np.random.default_rng(0).normal(size=(3, 12_800)).astype(np.float32))
    expected = model.encoded(windows)
    monkeypatch.setattr(Network, "encode", lambda *args: calls.append(1) or encode(*args))

    def encodings(model):
        calls.clear()
        return all(map(torch.equal, cached(model).encoded(windows), expected)), len(calls)

    assert [encodings(model), encodings(model)] == [(True, 3), (True, 0)]
    cut, changed, _ = SpeechCache().folder.iterdir()
    cut.write_bytes(cut.read_bytes()[:100])
    changed.write_bytes(changed.read_bytes()[:-4] + b"oops")
    assert [encodings(model), encodings(model)] == [(True, 2), (True, 0)]
    tensors = {**model.network.tensors, "encoded.bias": model.network.tensors["encoded.bias"] + 1}
    assert encodings(replace(model, network=Network(tensors))) == (False, 3)
