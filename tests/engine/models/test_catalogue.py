"""What the catalogue says of its models, and which of them it offers for each task."""

import pkgutil

import pytest

from talkcue import languages
from talkcue.language_tags import serves
from talkcue.models import catalogue
from talkcue.models.catalogue import CatalogueEntry, ModelTask, entries, models_for, with_override

PARAKEET = "nvidia/parakeet-tdt-0.6b-v3"
TURBO, SMALL, BASE = (f"openai/whisper-{size}" for size in ("large-v3-turbo", "small", "base"))


def ids(ranking):
    return [entry.id for entry in ranking]


def test_every_entry_is_complete():
    for entry in entries().values():
        assert entry.licence and entry.megabytes and entry.purpose and entry.tasks and entry.files
        assert entry.languages <= set(languages.codes())


@pytest.mark.slow
def test_the_code_that_an_entry_names_exists():
    names = {name for entry in entries().values() for name in (entry.prepare, entry.backend) if name}
    assert all(callable(pkgutil.resolve_name(name)) for name in names)


def test_each_task_has_its_best_model_and_fallbacks_of_the_same_family():
    assert ids(models_for(ModelTask.RECOGNITION)) == [PARAKEET]
    assert ids(models_for(ModelTask.RECOGNITION, "uk")) == [PARAKEET]
    assert ids(models_for(ModelTask.RECOGNITION, "ar")) == [TURBO, SMALL, BASE]
    assert ids(models_for(ModelTask.LANGUAGE_ID)) == [SMALL, BASE]
    assert ids(models_for(ModelTask.SPEECH_TRANSLATION, "de")) == [SMALL, BASE]
    assert not models_for(ModelTask.RECOGNITION, "zu")


def test_the_languages_of_a_task_are_those_of_its_models():
    assert len(catalogue.languages_for(ModelTask.LIVE_CAPTIONS)) == 25
    assert set(languages.codes()) - set(catalogue.recognised_languages()) == {"eo", "ga", "ku", "zu"}


def test_one_more_entry_gives_a_language_its_model(monkeypatch):
    irish = CatalogueEntry(
        "maker/irish", tasks=frozenset({ModelTask.RECOGNITION}), languages=frozenset({"ga"})
    )
    extended = {**entries(), irish.id: irish}
    monkeypatch.setattr(catalogue, "entries", lambda: extended)
    assert "ga" in catalogue.recognised_languages()
    assert models_for(ModelTask.RECOGNITION, "ga") == (irish,)


def test_a_first_choice_is_the_best_for_some_task_or_pair():
    first_choices = {entry.id for entry in entries().values() if catalogue.is_first_choice(entry)}
    assert {PARAKEET, TURBO, SMALL, "Helsinki-NLP/opus-mt-en-de"} <= first_choices
    assert first_choices.isdisjoint({BASE, "Helsinki-NLP/opus-mt-en-fr", "google-t5/t5-small"})


def test_a_variable_puts_the_users_model_in_place_of_a_whole_ranking(monkeypatch):
    ranking = models_for(ModelTask.RECOGNITION, "ar")
    monkeypatch.delenv("TALKCUE_WHISPER")
    assert with_override(ranking) == ranking
    monkeypatch.setenv("TALKCUE_WHISPER", BASE)
    assert with_override(ranking) == (entries()[BASE],)
    monkeypatch.setenv("TALKCUE_WHISPER", "maker/tuned")
    (custom,) = with_override(ranking)
    assert (custom.id, custom.revision, custom.is_custom) == ("maker/tuned", "main", True)
    assert (custom.files, custom.backend) == (ranking[0].files, ranking[0].backend)
    assert with_override([custom]) == (custom,)


def test_a_model_that_is_named_for_another_task_than_its_own_gets_that_tasks_back_end(monkeypatch):
    monkeypatch.setenv("TALKCUE_RECOGNISER", SMALL)
    (named,) = with_override(models_for(ModelTask.RECOGNITION))
    assert (named.id, named.backend) == (SMALL, entries()[PARAKEET].backend)


def test_the_larger_t5_is_for_files_and_the_smaller_for_what_cannot_wait(monkeypatch):
    def names(ranking):
        return [entry.short_name for entry in ranking]

    monkeypatch.delenv("TALKCUE_T5")
    ranking = catalogue.translators_for("en", "de")
    assert names(ranking) == ["opus-mt-en-de", "t5-base", "t5-small"]
    assert names(catalogue.quicker_first(ranking)) == ["opus-mt-en-de", "t5-small", "t5-base"]
    monkeypatch.setenv("TALKCUE_T5", "google-t5/t5-small")
    assert names(catalogue.translators_for("en", "de")) == ["opus-mt-en-de", "t5-small"]


def test_every_translated_language_has_the_right_target_token():
    for pair in catalogue.translated_pairs():
        for entry in catalogue.translators_for(*pair):
            token = catalogue.target_token(entry.id, *pair)
            assert not token or serves(languages.find(token), pair[1])
    assert catalogue.target_token("Helsinki-NLP/opus-mt-en-zlw", "en", "pl") == "pol"


def test_a_translator_outside_the_catalogue_has_what_its_family_shares():
    entry = catalogue.translator("Helsinki-NLP/opus-mt-tc-big-xx-yy")
    assert entry.is_translator and entry.is_custom and entry.weights
    assert (entry.licence, entry.megabytes) == ("CC-BY-4.0", 470)
