"""What people are told of a download before it starts."""

import re

import pytest

from installed_models import SMALL
from mock_hub import WEIGHTS
from talkcue.errors import TalkcueError
from talkcue.job import Download, Job
from talkcue.models import needs
from talkcue.models.catalogue import ModelTask, entries, translated_pairs, translators_for
from talkcue.models.download import fetch_model
from talkcue.models.plan import plan_to_caption, plan_to_recognise, plan_to_translate
from talkcue_app.cli import main
from talkcue_resources import sample_talk


@pytest.fixture(autouse=True)
def _real_catalogue(models, monkeypatch):
    for variable in ("TALKCUE_T5", "TALKCUE_WHISPER"):
        monkeypatch.delenv(variable, raising=False)


def test_every_model_has_a_name_in_plain_words():
    ranked = [entry for pair in translated_pairs() for entry in translators_for(*pair)]
    for entry in (*entries().values(), *ranked):
        assert re.fullmatch(r"the [^/\d]+", entry.title), entry.id
    assert {entry.title for entry in translators_for("en", "de")} == {"the English to German translator"}


def test_a_translation_by_way_of_english_names_both_translators():
    text = plan_to_translate("de", ["fr"]).text
    assert "the German to English translator (310 MB) and the English to French translator (470 MB)" in text
    assert "That is 780 MB" in text


@pytest.mark.parametrize("quality", ["fast", "best"])
def test_the_plan_names_what_the_engine_needs_for_the_quality(quality):
    plan = plan_to_recognise("en", quality)
    for entry in needs.needed_to_recognise("en", quality):
        is_used = ModelTask.PUNCTUATION not in entry.tasks
        assert (entry.title in plan.text, entry.id in plan.models) == (is_used, is_used)


def test_a_model_that_is_here_is_not_mentioned_and_its_fallbacks_are_not_agreed_to(models):
    models("download", "opus-mt-tc-big-en-fr")
    plan = plan_to_translate("en", ["fr"])
    assert (plan.text, plan.models, plan.lacking) == ("", set(), [])


def test_live_captions_do_without_the_slow_translator():
    models = plan_to_caption("en", ["de"]).models
    assert "google-t5/t5-small" in models and "google-t5/t5-base" not in models


def test_a_job_is_told_the_true_size_first_and_may_forbid_the_download(hub):
    told = []

    def forbid(download):
        told.append(download)
        raise TalkcueError("No.")

    with pytest.raises(TalkcueError, match="No"):
        fetch_model(entries()[SMALL], Job(before_download=forbid))
    assert told == [Download(SMALL, "the punctuation model", len(WEIGHTS) + 4)]
    assert not [path for method, path, _ in hub.requests if method == "GET" and "/resolve/" in path]


@pytest.mark.slow
def test_the_command_line_states_all_the_downloads_before_the_first(hub, tmp_path, capsys):
    hub.damages = True
    assert main(["transcribe", str(sample_talk()), "--to", "fr", "--device", "cpu", "-o", str(tmp_path)]) == 1
    said = capsys.readouterr().err
    assert said.index("English to French translator (470 MB)") < said.index("Downloading the speech model")
    assert "nvidia" not in said and "Helsinki" not in said
