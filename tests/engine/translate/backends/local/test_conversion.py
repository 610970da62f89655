"""The forms in which OPUS-MT's checkpoints are published, sound and unsound."""

import json
import os
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import sentencepiece

from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.models import catalogue, fallback, prepare
from talkcue.models.folders import converted_copies
from talkcue.translate import loading
from talkcue.translate.backends.local import conversion
from talkcue.translate.backends.local.conversion import convert
from talkcue.translate.backends.local.model import LocalModel
from talkcue.translate.model import Search
from tiny_marian import ENGLISH

TINY = catalogue.translator("tiny")
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Recommended")]


@pytest.fixture
def copy(checkpoint, tmp_path):
    return Path(shutil.copytree(checkpoint, tmp_path / "модель 模型"))


def translations(checkpoint, folder):
    convert(checkpoint, folder)
    return LocalModel(TINY, folder, "en", "pl", threads=1)(ENGLISH, Search(beam=1))


def update_json(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_a_random_output_layer_beside_the_embeddings_is_ignored(checkpoint, copy, tmp_path):
    import torch
    import transformers

    weights = transformers.MarianMTModel.from_pretrained(checkpoint).state_dict()
    weights["lm_head.weight"] = torch.randn_like(weights["lm_head.weight"])
    (copy / "model.safetensors").unlink()
    torch.save(weights, copy / "pytorch_model.bin")
    assert translations(copy, tmp_path / "mended") == translations(checkpoint, tmp_path / "sound")


def test_a_16_bit_checkpoint_loads_without_a_warning(checkpoint, copy, tmp_path, capfd):
    import transformers

    transformers.MarianMTModel.from_pretrained(checkpoint).half().save_pretrained(copy)
    assert translations(copy, tmp_path / "model")
    assert "compute type" not in capfd.readouterr().err


def test_separate_vocabularies_are_refused(copy, tmp_path):
    update_json(copy / "config.json", share_encoder_decoder_embeddings=False)
    with pytest.raises(TalkcueError, match="separate vocabularies"):
        convert(copy, tmp_path / "model")


def test_a_vocabulary_of_other_pieces_is_refused(copy, tmp_path):
    ids = json.loads((copy / "vocab.json").read_text())
    (copy / "vocab.json").write_text(json.dumps({f"{piece}가": id for piece, id in ids.items()}))
    with pytest.raises(TalkcueError, match=r"does not belong to its tokeniser, source\.spm"):
        convert(copy, tmp_path / "model")


def test_a_model_that_cannot_be_converted_gives_way_and_is_not_converted_at_each_use(
    checkpoint, copy, tmp_path, monkeypatch
):
    def run_in_this_process(build, original, result, job, stage):
        converted.append(original)
        if original == copy and is_memory_short:
            raise prepare.ConversionFailed("Out of memory.")
        convert(original, result)

    converted, is_memory_short = [], True
    best, second = (replace(TINY, id=str(folder)) for folder in (copy, checkpoint))
    monkeypatch.setenv("TALKCUE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(prepare, "_run_child", run_in_this_process)
    monkeypatch.setattr(catalogue, "translators_for", lambda *pair: (best, second))
    monkeypatch.setattr(fallback, "is_at_hand", lambda entry: True)
    monkeypatch.setattr(loading, "gives_known_answers", lambda model, job: True)
    assert "Out of memory." in loading.open_translator("en", "pl", Job()).notices[0]
    assert loading.open_translator("en", "pl", Job()).name == second.id
    assert converted == [copy, checkpoint]

    is_memory_short = False
    loading.open_translator("en", "pl", Job(), best.id)
    assert loading.open_translator("en", "pl", Job()).name == best.id


def test_a_slow_model_brings_its_quicker_one_along(checkpoint, copy, tmp_path, monkeypatch):
    quicker = replace(TINY, id=str(copy))
    monkeypatch.setenv("TALKCUE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(prepare, "_run_child", lambda build, original, result, *_: convert(original, result))
    monkeypatch.setattr(conversion, "quicker_of", lambda entry: quicker)
    conversion.prepare(replace(TINY, id=str(checkpoint), quicker=quicker.id), Job())
    assert converted_copies(quicker)


class Marker:
    """Unpickling it would make a folder."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_model_in_a_non_latin_folder_converts_and_none_of_its_code_runs(copy, tmp_path, monkeypatch):
    import torch

    def open_as_on_windows(processor, path):
        raise OSError(f"not found: {path}")

    monkeypatch.setattr(sentencepiece.SentencePieceProcessor, "LoadFromFile", open_as_on_windows)
    folder, ran = copy, tmp_path / "ran"
    (folder / "own.py").write_text(f"import os; os.mkdir({str(ran)!r})")
    own = {"AutoConfig": "own.A", "AutoModelForSeq2SeqLM": "own.B", "AutoTokenizer": ["own.C", None]}
    for name in ("config.json", "tokenizer_config.json"):
        update_json(folder / name, auto_map=own)
    assert translations(folder, tmp_path / "готово 完成")
    (folder / "model.safetensors").unlink()
    torch.save({"weight": Marker(ran)}, folder / "pytorch_model.bin")
    with pytest.raises(pickle.UnpicklingError):
        convert(folder, tmp_path / "pickled")
    assert not ran.exists()
