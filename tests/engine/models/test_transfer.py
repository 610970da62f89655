"""Exporting models, and importing them on a computer that is never online."""

import hashlib
import json
import os
import pickle
import shutil
from types import SimpleNamespace

import pytest

from installed_models import FIRST, SECOND, SMALL, state, weights
from mock_hub import WEIGHTS, altered, cut_short
from talkcue.job import Job
from talkcue.models import needs
from talkcue.models.download import fetch_model
from talkcue.models.status import InstallState, find_model
from talkcue.models.transfer import MANIFEST

pytestmark = pytest.mark.slow


def test_the_translator_that_took_over_works_offline(models, hub, tmp_path, go_offline, monkeypatch):
    monkeypatch.setattr(needs, "needed_to_recognise", lambda language, quality: [])
    hub.refuses.append(FIRST)
    assert f"{SECOND} is ready" in models("download", "--to", "fr")
    models("download", SMALL)
    models("export", tmp_path / "clé USB")
    go_offline()
    models("import", tmp_path / "clé USB")
    assert state(SECOND) is InstallState.DOWNLOADED
    models("download", "--to", "fr")
    assert (fetch_model(find_model(SMALL), Job()) / "model.safetensors").read_bytes() == WEIGHTS
    assert "is intact" in models("verify") and not hub.requests


def rewrite(folder, **fields):
    (folder / MANIFEST).write_text(json.dumps(json.loads((folder / MANIFEST).read_text()) | fields))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda folder: cut_short(folder / "model.safetensors"), "model.safetensors is damaged"),
        (lambda folder: (folder / "config.json").unlink(), "config.json is missing"),
        (lambda folder: cut_short(folder / MANIFEST), f"{MANIFEST} is damaged"),
        (lambda folder: rewrite(folder, commit="../.."), f"{MANIFEST} is damaged"),
        (lambda folder: rewrite(folder, version=2, files=None), "later version"),
        (lambda folder: rewrite(folder, model="some/other"), "does not use"),
    ],
)
def test_a_faulty_export_is_named_and_the_rest_is_imported(models, tmp_path, go_offline, spoil, words):
    models("download", SMALL, FIRST)
    models("export", tmp_path / "stick")
    spoil(tmp_path / "stick" / FIRST.replace("/", "--"))
    go_offline()
    assert words in models("import", tmp_path / "stick", status=1)
    assert state(SMALL) is InstallState.READY and not weights(FIRST).exists()


def test_importing_runs_nothing_and_writes_only_the_models_files(models, tmp_path, go_offline):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    models("download", FIRST)
    models("export", tmp_path / "stick")
    (folder,) = (tmp_path / "stick").iterdir()
    added = {
        "modeling.py": b"raise SystemExit",
        "../config.json": b"{}",
        "pytorch_model.bin": pickle.dumps(Trap()),
    }
    for name, content in added.items():
        (folder / name).write_bytes(content)
    files = json.loads((folder / MANIFEST).read_text())["files"]
    rewrite(
        folder, files=files | {name: hashlib.sha256(content).hexdigest() for name, content in added.items()}
    )
    go_offline()
    models("import", folder)
    snapshots = weights(FIRST).parents[1]
    assert {path.name for path in snapshots.rglob("*.*")} == {*files, "pytorch_model.bin"}
    assert not (snapshots / "config.json").exists() and not (tmp_path / "ran").exists()


def test_exporting_refuses_what_is_absent_damaged_or_too_large(models, tmp_path, monkeypatch):
    assert "until it is downloaded" in models("export", tmp_path / "stick", SMALL, status=1)
    assert "holds no models" in models("import", tmp_path / "stick", status=1)
    models("download", SMALL)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
        assert "too full" in models("export", tmp_path / "stick", status=1)
    altered(weights(SMALL))
    assert "is damaged" in models("export", tmp_path / "stick", status=1)
    assert not (tmp_path / "stick").exists()
