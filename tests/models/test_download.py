"""Downloads from a mock of the hub on loopback."""

import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import constants, hf_hub_download

from talkcue.errors import Cancelled, TalkcueError
from talkcue.job import Job
from talkcue.models import download
from talkcue.models import hub as transfers
from talkcue.models.download import ModelRefused, fetch

MODEL, COMMIT = "maker/model", "c0" * 20
WEIGHTS = random.Random(0).randbytes(3_000_000)
FILES = {"config.json": b"{}", "model.bin": WEIGHTS, "README.md": b"unwanted"}
WANTED = ["*.json", "model.bin", "absent.txt"]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server.state
        hub.requests.append((self.command, self.path, self.headers))
        if hub.status != 200:
            return self.answer(hub.status, b"")
        if self.path.startswith("/api/"):
            info = {"id": MODEL, "sha": COMMIT, "siblings": [{"rfilename": name} for name in FILES]}
            return self.answer(200, hub.page or json.dumps(info).encode())
        body = FILES[self.path.rpartition("/")[2]]
        headers = {"X-Repo-Commit": COMMIT, "ETag": f'"{hashlib.sha256(body).hexdigest()}"'}
        if hub.damages:
            body = body[::-1]
        if hub.resumes and (wanted := self.headers["Range"]):
            return self.answer(206, body[int(wanted.removeprefix("bytes=").rstrip("-")) :], headers)
        return self.answer(200, body, headers)

    do_HEAD = do_GET

    def answer(self, status, body, headers=None):
        hub = self.server.state
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        body = b"" if self.command == "HEAD" else body[: hub.drops_after]
        for start in range(0, len(body), 100_000):
            time.sleep(hub.delay_s)
            self.wfile.write(body[start : start + 100_000])

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *args: None
    server.state = SimpleNamespace(
        requests=[], status=200, page=None, resumes=True, damages=False, drops_after=None, delay_s=0
    )
    address = f"http://127.0.0.1:{server.server_port}"
    for name, value in {"ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path / "hub")}.items():
        monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv(name.replace("END", "HF_END"), value)
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setattr(transfers, "RETRY_AFTER_S", (0, 0))
    monkeypatch.setenv("TALKCUE_CACHE", str(tmp_path / "cache"))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server.state
    server.shutdown()
    server.server_close()


def transfers_of_weights(hub):
    return [h.get("Range") for method, path, h in hub.requests if method == "GET" and path.endswith(".bin")]


def interrupt(hub):
    def stop_midway(progress):
        if (progress.fraction or 0) > 0.2:
            job.cancel()

    job, hub.delay_s = Job(stop_midway), 0.02
    with pytest.raises(Cancelled):
        fetch(MODEL, WANTED, job)
    hub.delay_s = 0


def test_states_the_size_first_and_takes_only_the_wanted_files(hub):
    notices, progress = [], []
    job = Job(progress.append, lambda text: notices.append((text, transfers_of_weights(hub))))
    folder = fetch(MODEL, WANTED, job)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {
        "config.json": b"{}",
        "model.bin": WEIGHTS,
    }
    assert notices == [("Downloading maker/model (3 MB); this is needed only once.", [])]
    fractions = [step.fraction for step in progress if step.fraction is not None]
    assert fractions == sorted(fractions) and fractions[-1] == 1


def test_requests_say_nothing_of_other_software(hub):
    fetch(MODEL, WANTED, Job())
    parts = {part.split("/")[0] for *_, headers in hub.requests for part in headers["User-Agent"].split("; ")}
    assert parts <= {"unknown", "hf_hub", "python"}
    assert all(MODEL in path for _, path, _ in hub.requests)


def test_a_model_at_hand_needs_neither_the_network_nor_its_client(hub):
    folder = fetch(MODEL, WANTED, Job())
    hub.requests.clear()
    script = (
        "import sys; from talkcue.models.download import fetch, Job;"
        f"print(fetch({MODEL!r}, {WANTED}, Job()), 'httpx2' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == f"{folder} False\n"
    assert not hub.requests


def test_the_cache_is_shared_with_the_hubs_client_both_ways(hub):
    constants.HF_HUB_DISABLE_TELEMETRY = True
    hf_hub_download(MODEL, "model.bin")
    folder = fetch(MODEL, WANTED, Job())
    assert len(transfers_of_weights(hub)) == 1
    assert hf_hub_download(MODEL, "config.json", local_files_only=True) == str(folder / "config.json")


@pytest.mark.parametrize("server_resumes", [True, False])
def test_resumes_after_a_cancel(hub, server_resumes):
    interrupt(hub)
    hub.resumes, notices = server_resumes, []
    assert (fetch(MODEL, WANTED, Job(on_notice=notices.append)) / "model.bin").read_bytes() == WEIGHTS
    assert int(transfers_of_weights(hub)[1].removeprefix("bytes=").rstrip("-")) > 500_000
    assert "resuming" in notices[0]


def test_outlasts_a_connection_that_keeps_dropping(hub):
    hub.drops_after = 400_000
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").read_bytes() == WEIGHTS
    assert len(transfers_of_weights(hub)) == 8


def test_two_callers_download_once(hub):
    hub.delay_s = 0.005
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(lambda _: fetch(MODEL, WANTED, Job()), range(2)))) == 1
    assert len(transfers_of_weights(hub)) == 1


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"status": 503}, "error 503"),
        ({"drops_after": 0}, "connection failed"),
        ({"damages": True}, "arrived damaged"),
        ({"page": b"<html>Sign in</html>"}, "sign-in page"),
    ],
)
def test_a_failure_is_one_sentence_and_never_a_refusal(hub, fault, words):
    sound = vars(hub).copy()
    vars(hub).update(fault)
    with pytest.raises(TalkcueError, match=f"^Cannot download {MODEL}: .*{words}.*\\.$") as caught:
        fetch(MODEL, WANTED, Job())
    assert not isinstance(caught.value, ModelRefused)
    vars(hub).update(sound)
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").read_bytes() == WEIGHTS


def test_a_refusal_holds_offline_until_the_hub_relents(hub, monkeypatch):
    hub.status = 403
    for _ in range(2):
        with pytest.raises(ModelRefused):
            fetch(MODEL, WANTED, Job())
    assert len(hub.requests) == 1
    monkeypatch.setattr(download, "REFUSAL_HOLDS_S", -1)
    hub.status = 503
    with pytest.raises(ModelRefused):
        fetch(MODEL, WANTED, Job())
    hub.status = 200
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").exists()


def test_a_full_disk_is_named_before_the_transfer(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1_000_000))
    with pytest.raises(TalkcueError, match=r"too full .* needs 3 MB .* 1 MB is free"):
        fetch(MODEL, WANTED, Job())
    assert not transfers_of_weights(hub)


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_disk_that_fills_meanwhile_is_one_sentence(hub):
    script = (
        "import resource; from talkcue.models.download import fetch, Job, TalkcueError\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))\n"
        f"try: fetch({MODEL!r}, {WANTED}, Job())\n"
        "except TalkcueError as error: print(error)"
    )
    said = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert said == f"Cannot store {MODEL} in {constants.HF_HUB_CACHE}: file too large.\n"


def test_a_folder_is_used_as_it_is_and_a_missing_one_is_not_sent_to_the_hub(hub, tmp_path):
    assert fetch(str(tmp_path), WANTED, Job()) == tmp_path
    with pytest.raises(TalkcueError, match="neither a folder nor"):
        fetch(str(tmp_path / "absent"), WANTED, Job())
    assert not hub.requests
