"""Freeing a prepared model's original download."""

import os

import pytest

from installed_models import FIRST, SMALL, state, weights
from mock_hub import WEIGHTS, altered
from talkcue.acoustic.parakeet import loading
from talkcue.job import Job
from talkcue.models.catalogue import ModelTask, entries, models_for
from talkcue.models.download import fetch_model
from talkcue.models.folders import converted_copies
from talkcue.models.status import InstallState, freeable_bytes, repository_of

SPEECH = models_for(ModelTask.RECOGNITION)[0]


def copy_weights(source, out):
    (out / "weights.bin").write_bytes((source / "model.safetensors").read_bytes()[:1000])


@pytest.fixture
def prepared(models, monkeypatch):
    """Download and prepare the speech model, with a stand-in for the conversion. Give what was printed."""
    monkeypatch.setattr(
        "talkcue.models.prepare._run_child", lambda build, source, out, job, stage: copy_weights(source, out)
    )
    return models("download", SPEECH.id)


def test_the_offer_comes_once_the_model_is_prepared_and_it_then_works_offline(prepared, models, hub):
    assert "can free 3 MB" in prepared and f"talkcue models free {SPEECH.short_name}" in prepared
    assert "frees 3 MB" in models("free", SPEECH.short_name)
    assert not repository_of(SPEECH).folder.exists()
    hub.requests.clear()
    assert (loading.prepare(SPEECH, Job()) / "weights.bin").read_bytes() == WEIGHTS[:1000]
    assert state(SPEECH.id) is InstallState.READY and "is intact" in models("verify", SPEECH.id)
    assert not hub.requests and "nothing to free" in models("free")


def test_work_that_needs_the_original_fetches_it_again_with_a_notice(prepared, models):
    models("free")
    notices = []
    folder = fetch_model(SPEECH, Job(on_notice=notices.append))
    assert (folder / "model.safetensors").read_bytes() == WEIGHTS
    assert "needs the original of the speech model again" in notices[0]


def test_a_job_leaves_a_freed_model_so_and_export_says_how_to_get_it_back(prepared, models, tmp_path):
    models("free")
    models("download", "--to", "fr")
    assert not weights(SPEECH.id).exists() and state(FIRST) is InstallState.READY
    assert f"`talkcue models download {SPEECH.short_name}`" in models("export", tmp_path / "stick")
    models("download", SPEECH.short_name)
    assert "left out" not in models("export", tmp_path / "stick")
    assert list((tmp_path / "stick").glob("*parakeet*/model.safetensors"))


def test_offline_a_gpu_gives_way_to_the_prepared_copy(prepared, models, hub):
    models("free")
    hub.status = 503
    notices = []
    assert loading._original_for_gpu(SPEECH, Job(on_notice=notices.append)) is None
    assert "the CPU does" in notices[-1]


def replace_by_link(path):
    blob = path.parents[2] / "blobs" / "theirs"
    path.rename(blob)
    path.symlink_to(blob)


def replace_by_copy(path):
    altered(path)
    path.write_bytes(WEIGHTS)


@pytest.mark.parametrize("replace", [replace_by_link, replace_by_copy])
def test_a_file_that_another_program_has_put_there_stays(prepared, models, replace):
    replace(weights(SPEECH.id))
    assert freeable_bytes(SPEECH) < 100
    models("free")
    assert weights(SPEECH.id).read_bytes() == WEIGHTS


def test_an_imported_model_stays(prepared, models, go_offline, tmp_path):
    models("export", tmp_path / "stick")
    go_offline()
    models("import", tmp_path / "stick")
    loading.prepare(SPEECH, Job())
    assert "nothing to free" in models("free", SPEECH.id, status=1)
    assert weights(SPEECH.id).exists()


def test_a_download_that_is_used_as_it_is_or_is_not_yet_prepared_stays(models):
    models("download", SMALL)
    fetch_model(entries()[FIRST], Job())
    assert "nothing to free" in models("free")
    assert weights(SMALL).exists() and weights(FIRST).exists()


def test_the_original_stays_if_the_prepared_copy_is_silently_corrupt(prepared, models):
    path = converted_copies(SPEECH)[0] / "weights.bin"
    before = path.stat()
    altered(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "is damaged" in models("free", status=1)
    assert weights(SPEECH.id).exists()
