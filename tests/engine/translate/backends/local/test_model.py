import json

import pytest

from talkcue.job import Job
from talkcue.models import catalogue, fallback
from talkcue.translate import loading
from talkcue.translate.backends.local import conversion
from talkcue.translate.backends.local.conversion import convert
from talkcue.translate.backends.local.model import LocalModel
from talkcue.translate.backends.local.tokeniser import Tokeniser
from talkcue.translate.model import Search
from tiny_marian import ENGLISH

TINY = catalogue.translator("tiny")
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Recommended")]


def test_greedy_output_equals_transformers(checkpoint, tmp_path):
    import transformers

    convert(checkpoint, tmp_path / "model", quantization="float32")
    tokenizer = transformers.MarianTokenizer.from_pretrained(checkpoint)
    reference = transformers.MarianMTModel.from_pretrained(checkpoint)
    outputs = set()
    for language, token in (("pl", ">>pol<<"), ("cs", ">>ces<<")):
        model = LocalModel(TINY, tmp_path / "model", "en", language, threads=1)
        for text, [hypothesis] in zip(ENGLISH, model(ENGLISH, Search(beam=1)), strict=True):
            ids = reference.generate(
                **tokenizer(f"{token} {text}", return_tensors="pt"),
                max_new_tokens=20,
                min_new_tokens=1,
                suppress_tokens=[tokenizer.pad_token_id],
            )[0]
            expected = [t for t in tokenizer.convert_ids_to_tokens(ids) if t not in ("<pad>", "</s>")]
            assert list(hypothesis.tokens[:20]) == expected
            outputs.add(tuple(expected))
    assert len(outputs) > len(ENGLISH), "the output should depend on the text and on the language token"
    with pytest.raises(fallback.InvalidModel, match="translate into French"):
        LocalModel(TINY, tmp_path / "model", "en", "fr")


def test_punctuation_is_read_as_the_publisher_normalises_it(checkpoint, tmp_path):
    convert(checkpoint, tmp_path)
    tokeniser = Tokeniser(tmp_path, "en", "pl", "")
    typeset, plain = "the cat’s “mat”，\u200bday。１２…！", 'the cat\'s "mat", day. 12...!'
    assert tokeniser.source_tokens([typeset]) == tokeniser.source_tokens([plain])


def test_a_piece_is_known_if_the_networks_vocabulary_has_it(checkpoint, tmp_path):
    convert(checkpoint, tmp_path)
    path = tmp_path / "shared_vocabulary.json"
    path.write_text(
        json.dumps(["'", *(piece for piece in json.loads(path.read_bytes()) if "y" not in piece)])
    )
    tokeniser = Tokeniser(tmp_path, "en", "pl", "")
    assert not tokeniser.knows("y") and "<unk>" in tokeniser.scorable_tokens(["pijemy"])[0]
    assert tokeniser.knows("ż"), "the source's tokeniser lacks it, and passes it on as it is"
    assert tokeniser.knows("’")


@pytest.mark.models
def test_garbage_gives_way_to_the_next_model_and_is_remembered(checkpoint, french, tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    garbage, good = catalogue.translator(str(checkpoint)), catalogue.translator(french.name)
    shared = conversion.prepare_once

    def prepared(name, *arguments, **options):
        """Keeps the tiny model out of the shared cache."""
        with monkeypatch.context() as patch:
            if "t5" not in name:
                patch.setenv("TALKCUE_CACHE", str(cache))
            return shared(name, *arguments, **options)

    monkeypatch.setattr(conversion, "prepare_once", prepared)
    monkeypatch.setattr(catalogue, "translators_for", lambda *pair: (garbage, good))
    monkeypatch.setattr(catalogue, "target_token", lambda model, *pair: "pol" if model == garbage.id else "")
    monkeypatch.setattr(fallback, "is_at_hand", lambda entry: True)  # as if both had been downloaded
    notices = []
    job = Job(on_notice=notices.append)
    assert loading.open_translator("en", "fr", job).name == french.name
    assert "known answers" in notices[0]

    monkeypatch.setattr(loading, "gives_known_answers", None)
    assert loading.open_translator("en", "fr", job).name == french.name
    assert loading.open_translator("en", "fr", job, str(checkpoint)).name == str(checkpoint)
    assert "known answers" in notices[-1], "a model that the user chose is used, with a warning"
