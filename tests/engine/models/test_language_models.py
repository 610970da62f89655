"""Where a language model is the default, where it is an offer, and what is said before its download."""

import pytest

from scripted import Scripted
from talkcue.document.model import Settings
from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.models import catalogue, download
from talkcue.models.language_models import choose_language_model, chosen_language_model, costs_of
from talkcue.models.needs import needed_to_translate
from talkcue.models.translation_routes import NoModel, live_targets_from, route
from talkcue.pipeline import Engine, targets_of
from talkcue.translate.backends import converted
from talkcue.translate.backends.local import conversion
from talkcue.translate.loading import open_translator

EURO, QWEN = catalogue.language_models()


@pytest.fixture
def refusing_hub(tmp_path, monkeypatch):
    """No model is here, and none can be had. The list gets each request, after any notices before it."""
    events = []

    def refuse(model, *arguments, **options):
        events.append(f"download {model}")
        raise download.ModelRefused("Refused.")

    monkeypatch.setenv("TALKCUE_CACHE", str(tmp_path / "converted"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(download, "fetch", refuse)
    return events


def test_a_language_model_is_the_default_only_where_there_is_no_other():
    assert needed_to_translate("en", ["ja", "ko"]) == [EURO]
    assert route("de", "ja") == (("de", "ja"),) and route("vi", "ko") == (("vi", "en"), ("en", "ko"))
    assert route("de", "fr") == (("de", "en"), ("en", "fr"))
    for pair in (("en", "fr"), ("ja", "en"), ("ko", "de")):
        assert EURO not in needed_to_translate(pair[0], pair[1:])
    assert all(QWEN not in catalogue.translators_for(*pair) for pair in catalogue.translated_pairs())


def test_its_costs_are_stated_before_its_download(hub):
    hub.files = {"config.json": b"{}"}
    notices = []
    download.fetch_model(EURO, Job(on_notice=notices.append))
    assert notices[0] == costs_of(EURO) and notices[1].startswith("Downloading the language model EuroLLM")
    assert all(words in costs_of(EURO) for words in ("3.3 GB", "Apache", "of memory", "words a minute"))


def test_where_no_usual_model_can_be_had_it_is_offered_and_not_downloaded(refusing_hub):
    with pytest.raises(NoModel, match=r"--translator EuroLLM-1.7B-Instruct.*3.3 GB"):
        open_translator("en", "es", Job())
    with pytest.raises(NoModel, match="--translator Qwen3-4B-Instruct-2507"):
        open_translator("en", "th", Job())
    assert not any(model.id in event for event in refusing_hub for model in (EURO, QWEN))


def test_live_captions_never_get_one_unasked(refusing_hub):
    assert "ja" not in live_targets_from("en") and "fr" in live_targets_from("en")
    with pytest.raises(NoModel, match="cannot keep up"):
        Engine().check_live(Settings("en", ("ja",)))
    Engine(translator=EURO.id).check_live(Settings("en", ("ja",)))


def test_the_chosen_model_translates_the_pairs_that_it_knows(refusing_hub):
    assert chosen_language_model() is None
    choose_language_model(EURO)
    engine = Engine(language_model=chosen_language_model)
    for target in ("fr", "vi"):
        with pytest.raises((NoModel, download.ModelRefused)):
            engine.translator("en", target, Job())
    assert refusing_hub[0] == f"download {EURO.id}" and "en-vi" in refusing_hub[1]
    choose_language_model(None)
    assert chosen_language_model() is None


def test_one_that_mistranslates_is_used_only_if_it_is_named(refusing_hub, tmp_path, monkeypatch):
    monkeypatch.setattr(conversion, "prepare", lambda entry, job: tmp_path)
    monkeypatch.setattr(converted, "open_model", lambda *arguments: Scripted({None: ["はい。"]}, "en", "ja"))
    for engine in (Engine(), Engine(language_model=lambda: EURO)):
        with pytest.raises(TalkcueError, match="mistranslates simple sentences into Japanese"):
            engine.translator("en", "ja", Job())
    notices = []
    Engine(translator=EURO.id).translator("en", "ja", Job(on_notice=notices.append))
    assert "mistranslates" in notices[0]


def test_a_chosen_model_adds_its_languages():
    assert "th" not in targets_of("en", recorded=False)
    assert "th" in targets_of("en", recorded=False, language_model=QWEN)
    assert "th" not in targets_of("zu", recorded=False, language_model=QWEN)
