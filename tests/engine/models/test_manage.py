"""`talkcue models`, on the catalogue's names and a mock hub's files."""

import os

import pytest
from huggingface_hub import constants, hf_hub_download

from installed_models import FIRST, SECOND, SMALL, state, weights
from mock_hub import WEIGHTS, altered, cut_short
from talkcue.models import needs
from talkcue.models.folders import prepared_dir
from talkcue.models.status import InstallState


def test_a_job_lists_its_models_with_size_and_licence_and_asks_no_server(models, hub):
    listed = models("--to", "fr")
    (line,) = (line for line in listed.splitlines() if "parakeet" in line)
    assert all(fact in line for fact in ("CC-BY-4.0", "2.5 GB", "needs 3.3 GB", "Not downloaded"))
    assert SMALL in listed and FIRST in listed and SECOND not in listed and "whisper-large" not in listed
    assert "SmolLM2-135M" in models("--quality", "best")
    arabic = models("--language", "ar", "--to", "fr")
    assert (
        "whisper-large" in arabic
        and "tc-big-ar-en" in arabic
        and FIRST in arabic
        and "parakeet" not in arabic
    )
    assert not hub.requests


@pytest.mark.slow
def test_verifying_finds_silent_damage_and_downloading_repairs_it(models):
    models("download", "e5-small-v2")
    assert "is intact" in models("verify")
    before = weights(SMALL).stat()
    altered(weights(SMALL))
    os.utime(weights(SMALL), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "damaged (model.safetensors)" in models("verify", status=1)
    assert state(SMALL) is InstallState.DAMAGED
    models("download", SMALL)
    assert weights(SMALL).read_bytes() == WEIGHTS and state(SMALL) is InstallState.READY


@pytest.mark.slow
def test_removing_frees_everything_but_other_programs_files(models, tmp_path):
    constants.HF_HUB_DISABLE_TELEMETRY = True
    theirs = [hf_hub_download(FIRST, "other.txt"), hf_hub_download(FIRST, "config.json", revision="ab" * 20)]
    hf_hub_download(FIRST, "config.json")
    models("download", FIRST, SMALL)
    assert "frees 3 MB" in models("remove", FIRST, SMALL)
    assert state(FIRST) is state(SMALL) is InstallState.ABSENT
    assert all(map(os.path.isfile, theirs))
    assert sum(path.stat().st_size for path in tmp_path.rglob("*") if path.is_file()) < 10_000
    assert "Name each model" in models("remove", status=1)


def test_an_option_that_the_action_would_ignore_is_refused(models, tmp_path):
    for action in (["download", FIRST], ["verify"], ["remove", FIRST], ["export", str(tmp_path)]):
        assert "--all lists" in models(*action, "--all", status=1)
    assert "--all lists" in models("list", "--to", "fr", "--all", status=1)
    for option in (["--language", "en"], ["--to", "fr"], ["--quality", "best"]):
        assert "every model in the folder" in models("import", str(tmp_path), *option, status=1)


def test_a_folder_converted_from_elsewhere_can_be_found_and_removed(models):
    for name in ("mine-1", "mine-10"):
        (prepared_dir() / name).mkdir(parents=True)
        (prepared_dir() / name / "model.bin").write_bytes(b"x")
    assert "mine-1 " in models()
    models("remove", "mine-1")
    assert [path.name for path in prepared_dir().iterdir()] == ["mine-10"]


@pytest.mark.slow
def test_the_better_translator_is_named_and_can_be_had_later(models, hub, monkeypatch):
    monkeypatch.setattr(needs, "needed_to_recognise", lambda language, quality: [])
    hub.status = 403
    models("download", "--to", "fr", status=1)
    hub.status, hub.refuses = 200, [FIRST]
    advice = "`talkcue models download opus-mt-tc-big-en-fr`"
    assert advice in models("download", "--to", "fr")
    assert state(SECOND) is InstallState.READY
    assert advice in models() and advice in models("--to", "fr") and advice not in models("--to", "de")
    hub.refuses.clear()
    models("download", "opus-mt-tc-big-en-fr")
    assert advice not in models() and SECOND not in models("--to", "fr")


def test_a_refusal_with_no_fallback_model_is_an_error(models, hub):
    hub.refuses.append(SMALL)
    assert "does not offer" in models("download", SMALL, status=1)
    hub.refuses.clear()
    assert "is ready" in models("download", SMALL)


@pytest.mark.slow
def test_each_refused_translator_is_named_once(models, hub, monkeypatch):
    monkeypatch.setattr(needs, "needed_to_recognise", lambda language, quality: [])
    hub.status = 403
    printed = models("download", "--to", "fr", status=1)
    assert printed.count("does not offer the English to French translator,") == 2
    assert printed.count("does not offer") == 3 and printed.count("Another is tried in its place") == 2


@pytest.mark.slow
def test_a_download_that_the_network_stops_fails_even_with_a_fallback_at_hand(models, hub, monkeypatch):
    monkeypatch.setattr(needs, "needed_to_recognise", lambda language, quality: [])
    models("download", FIRST, SECOND)
    cut_short(weights(FIRST))
    hub.status = 503
    assert "Cannot download the English to French translator" in models("download", "--to", "fr", status=1)
