import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

import scripted
from mock_hub import hub  # noqa: F401
from scripted import Scripted, knowing_the_answers
from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.models import catalogue, fallback, translation_routes
from talkcue.models.download import ModelRefused, fetch_model
from talkcue.models.folders import prepared_dir
from talkcue.pipeline import Engine
from talkcue.translate import loading
from talkcue.translate.backends.local.conversion import prepare
from talkcue.translate.backends.server.config import Server


@pytest.fixture
def t5_at_hand(french, request):
    """Return the mock hub, with a cache that holds t5-small and nothing else."""
    converted = prepare(catalogue.translator(french.name), Job())
    mock = request.getfixturevalue("hub")
    shutil.copytree(converted, prepared_dir() / converted.name)
    return mock


@pytest.mark.models
def test_a_stand_in_at_hand_asks_no_server_and_names_the_better_model(t5_at_hand):
    notices = []
    assert loading.open_translator("en", "de", Job(on_notice=notices.append)).name == "google-t5/t5-small"
    assert "a weaker translator" in notices[0] and "talkcue models download opus-mt-en-de" in notices[0]
    assert not t5_at_hand.requests


def test_files_get_the_larger_t5_and_live_captions_and_suggestions_the_smaller(monkeypatch):
    def open_entry(entry, source, target, job, threads, is_named):
        return Scripted({}, source, target, entry.short_name)

    monkeypatch.delenv("TALKCUE_T5")
    monkeypatch.setattr(fallback, "is_at_hand", lambda entry: "t5" in entry.id or "en-es" in entry.id)
    monkeypatch.setattr(loading, "_open", open_entry)
    engine = Engine()
    assert engine.translator("en", "fr", Job()).name == "t5-base"
    assert not engine.has_local_translator("en", "fr")
    assert engine.translator("en", "fr", Job(), local=True).name == "t5-small"
    assert Engine(quick=True).translator("en", "fr", Job()).name == "t5-small"
    assert engine.translator("en", "es", Job()) is engine.translator("en", "es", Job(), local=True)


def test_a_pinned_commit_that_the_hub_lacks_gives_way_to_a_model_without_a_pin(request):
    mock = request.getfixturevalue("hub")
    rankings = {catalogue.translators_for(*pair) for pair in catalogue.translated_pairs()}
    pinned = [each for each in rankings if each[0].revision != "main"]
    assert pinned and all(ranking[1].revision == "main" for ranking in pinned)

    mock.next_answers = [(404, {"X-Error-Code": "RevisionNotFound"})]
    opened = fallback.open_best(
        catalogue.translators_for("fr", "en"), lambda entry: fetch_model(entry, Job())
    )
    assert opened.entry.short_name == "opus-mt-fr-en"


def test_portuguese_has_a_last_resort_that_is_announced_as_rough(tmp_path, monkeypatch):
    def prepare_unless_opus_mt(entry, job):
        if "opus-mt" in entry.id:
            raise ModelRefused("Refused.")
        return tmp_path

    def open_model(entry, folder, source, target, threads):
        return Scripted({None: ["My dog is black."]}, source, target, entry.short_name)

    monkeypatch.setattr(f"{prepare.__module__}.prepare", prepare_unless_opus_mt)
    monkeypatch.setattr("talkcue.translate.backends.converted.open_model", open_model)
    translator = loading.open_translator("pt-BR", "en", Job())
    assert translator.name == "flan-t5-base" and "mistakes even everyday words" in translator.notices[0]
    with pytest.raises(translation_routes.NoModel):
        loading.open_translator("es", "en", Job())


def test_each_job_is_told_once_that_its_text_leaves_the_machine():
    server = Server("https://translator.invalid/v1", "model")  # opening it sends nothing
    engine = Engine(server=lambda: server)
    for _job_number in range(2):
        notices = []
        job = Job(on_notice=notices.append)
        assert engine.translator("en", "fr", job) is engine.translator("en", "fr", job)
        assert notices == [server.privacy_notice]


def test_a_pair_whose_models_are_all_refused_has_none(hub):  # noqa: F811
    hub.status = 403
    with pytest.raises(
        translation_routes.NoModel, match=r"English into French\. .* not offer the English to French"
    ):
        loading.open_translator("en", "fr", Job())
    assert any("t5-small" in path for _, path, _ in hub.requests)


def test_a_network_failure_selects_nothing(hub):  # noqa: F811
    hub.status = 503
    with pytest.raises(TalkcueError, match="Cannot download"):
        loading.open_translator("en", "fr", Job())
    assert all("tc-big-en-fr" in path for _, path, _ in hub.requests)


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(TalkcueError, match="not a transformers model"):
        loading.open_translator("en", "fr", Job(), str(tmp_path))


@pytest.mark.models
def test_translating_imports_neither_torch_nor_transformers(french):
    script = f"""
import sys
from talkcue.job import Job
from talkcue.translate.loading import open_translator
print(open_translator("en", "fr", Job(), {french.name!r}).translate(["Yes."], Job())[0].text)
print({{"torch", "transformers"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["Oui.", "set()"]


def test_another_kind_of_model_needs_only_a_catalogue_entry(tmp_path, monkeypatch):
    def open_model(entry, folder, source, target, threads):
        return knowing_the_answers(source, target, entry.id)

    monkeypatch.setattr(scripted, "prepare", lambda entry, job: tmp_path, raising=False)
    monkeypatch.setattr(scripted, "open_model", open_model, raising=False)
    entry = replace(catalogue.translator("a/new"), prepare="scripted:prepare", backend="scripted:open_model")
    monkeypatch.setattr(catalogue, "translators_for", lambda source, target: (entry,))
    translator = loading.open_translator("en", "fr", Job())
    assert translator.name == "a/new"
    assert translator.translate(["My cat is white."], Job())[0].text == "Mon chat est blanc."


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        (MemoryError(), "not enough memory for a/first"),
        (RuntimeError("Bad shape."), "Cannot run a/first: Bad shape."),
    ],
)
def test_a_model_that_cannot_be_loaded_gives_way(tmp_path, monkeypatch, failure, said):
    def open_model(entry, folder, source, target, threads):
        if entry.id == "a/first":
            raise failure
        return knowing_the_answers(source, target, entry.id)

    monkeypatch.setattr(scripted, "prepare", lambda entry, job: tmp_path, raising=False)
    monkeypatch.setattr(scripted, "open_model", open_model, raising=False)
    first = replace(
        catalogue.translator("a/first"), prepare="scripted:prepare", backend="scripted:open_model"
    )
    monkeypatch.setattr(catalogue, "translators_for", lambda *pair: (first, replace(first, id="a/second")))
    translator = loading.open_translator("en", "fr", Job())
    assert translator.name == "a/second" and said in translator.notices[0]


def test_a_named_model_may_translate_into_a_language_with_a_region(tmp_path, monkeypatch):
    def open_model(entry, folder, source, target, threads):
        return Scripted({None: ["Sim."]}, source, target, entry.id)

    monkeypatch.setattr(scripted, "prepare", lambda entry, job: tmp_path, raising=False)
    monkeypatch.setattr(scripted, "open_model", open_model, raising=False)
    entry = replace(catalogue.translator("a/new"), prepare="scripted:prepare", backend="scripted:open_model")
    monkeypatch.setattr(catalogue, "translator", lambda model: entry)
    assert loading.open_translator("en", "pt-BR", Job(), "a/new").target == "pt-BR"
