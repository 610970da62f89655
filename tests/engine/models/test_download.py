"""Downloads from a mock of the hub on loopback."""

import hashlib
import os
import shutil
import socket
import ssl
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
from huggingface_hub import close_session, constants, hf_hub_download

from mock_hub import COMMIT, DAMAGES, MODEL, WANTED, WEIGHTS, transfers_of_weights
from talkcue.errors import Cancelled, TalkcueError
from talkcue.job import Job
from talkcue.models.download import ModelRefused, fetch

WEIGHTS_PART = f"{hashlib.sha256(WEIGHTS).hexdigest()}*.incomplete"


def interrupt(hub):
    """Cancel a download while the hub holds back all but the first 100 kB of the weights."""

    def cancel_once_held(progress):
        if (progress.fraction or 0) > 0.03:
            job.cancel()

    job = Job(cancel_once_held)
    hub.flowing.clear()
    with pytest.raises(Cancelled):
        fetch(MODEL, WANTED, job)
    hub.flowing.set()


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
@pytest.mark.slow
def test_resumes_after_a_cancel(hub, server_resumes):
    interrupt(hub)
    hub.resumes, notices = server_resumes, []
    assert (fetch(MODEL, WANTED, Job(on_notice=notices.append)) / "model.bin").read_bytes() == WEIGHTS
    assert int(transfers_of_weights(hub)[1].removeprefix("bytes=").rstrip("-")) > 80_000
    assert "resuming" in notices[0]


def test_outlasts_a_connection_that_keeps_dropping(hub):
    hub.drops_after = 400_000
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").read_bytes() == WEIGHTS
    assert len(transfers_of_weights(hub)) == 8


def test_two_callers_download_once(hub):
    def release_the_first(progress):
        if progress.stage.startswith("Waiting for"):
            hub.flowing.set()

    hub.flowing.clear()
    with ThreadPoolExecutor() as pool:
        folders = pool.map(
            lambda job: fetch(MODEL, WANTED, job), [Job(release_the_first), Job(release_the_first)]
        )
        assert len(set(folders)) == 1
    assert len(transfers_of_weights(hub)) == 1


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"status": 503}, "error 503"),
        ({"drops_after": 0}, "connection failed"),
        ({"damages": "model.bin"}, "arrived damaged"),
        ({"damages": "config.json"}, "arrived damaged"),
        ({"status": 429}, "too many requests"),
        ({"next_answers": [(429, {"Retry-After": "3600"})]}, "too many requests"),
        ({"page": b"<html>Sign in</html>"}, "sign-in page"),
    ],
)
def test_a_failure_is_one_sentence_and_never_a_refusal(hub, fault, words):
    working = vars(hub).copy()
    vars(hub).update(fault)
    with pytest.raises(TalkcueError, match=f"^Cannot download {MODEL}: .*{words}.*\\.$") as caught:
        fetch(MODEL, WANTED, Job())
    assert not isinstance(caught.value, ModelRefused)
    vars(hub).update(working)
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").read_bytes() == WEIGHTS


@pytest.mark.parametrize("status", [401, 403, 404])
def test_one_refusal_by_a_proxy_costs_nothing(hub, status):
    hub.next_answers = [(status, {})]
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").read_bytes() == WEIGHTS


def test_a_refusal_stands_offline_but_never_keeps_the_hub_from_being_asked(hub):
    hub.status = 403
    with pytest.raises(ModelRefused, match=r"proxy blocks it \(error 403\)"):
        fetch(MODEL, WANTED, Job())
    hub.status = 503
    with pytest.raises(ModelRefused, match="error 503"):
        fetch(MODEL, WANTED, Job())
    hub.status = 200
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").exists()


def test_the_hubs_own_refusal_is_believed_at_once(hub):
    hub.next_answers = [(404, {"X-Error-Code": "RepoNotFound"})]
    with pytest.raises(ModelRefused, match=f"does not offer {MODEL}\\.$"):
        fetch(MODEL, WANTED, Job())
    assert len(hub.requests) == 1


@pytest.mark.parametrize("accepted", [None, "Bearer hf_mine"], ids=["stale token", "private model"])
def test_a_token_is_sent_only_while_it_helps(hub, monkeypatch, accepted):
    monkeypatch.setenv("HF_TOKEN", "hf_mine")
    hub.tokens = [accepted]
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").read_bytes() == WEIGHTS
    assert {headers["Authorization"] for *_, headers in hub.requests[1:]} == {accepted}


def test_a_token_that_cannot_be_sent_does_not_stop_a_download(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "“hf_mine”")
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").read_bytes() == WEIGHTS


@pytest.mark.parametrize("headers", [{"Retry-After": "56"}, {"RateLimit": '"api";r=0;t=55'}])
def test_a_busy_hub_is_given_the_time_that_it_asks_for(hub, monkeypatch, headers):
    hub.next_answers, waits, notices = [(429, headers)], [], []
    monkeypatch.setattr(Job, "sleep", lambda job, seconds: waits.append(seconds))
    assert (fetch(MODEL, WANTED, Job(on_notice=notices.append)) / "model.bin").exists()
    assert waits == [56] and "56 s" in notices[0]


def test_an_untrusted_certificate_is_named(hub, monkeypatch):
    def connect(*arguments):
        raise httpx2.ConnectError("failed") from ssl.SSLCertVerificationError()

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", connect)
    with pytest.raises(TalkcueError, match="certificate is not trusted"):
        fetch(MODEL, WANTED, Job())


@pytest.mark.parametrize(
    ("scheme", "words"), [("socks", "ALL_PROXY is not"), ("socks5", "connection failed|proxy refuses")]
)
def test_a_proxy_that_cannot_be_used_is_one_sentence_without_its_password(hub, monkeypatch, scheme, words):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socket.socket() as deaf:  # it holds a port, and does not listen
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:secret@127.0.0.1:{deaf.getsockname()[1]}")
        close_session()
        try:
            with pytest.raises(TalkcueError, match=words) as caught:
                fetch(MODEL, WANTED, Job())
        finally:
            close_session()
    assert "secret" not in str(caught.value) and not hub.requests


@pytest.mark.parametrize("algorithm", ["sha1", "md5"])
def test_a_mirror_may_tag_files_in_its_own_way(hub, monkeypatch, algorithm):
    monkeypatch.setattr("mock_hub.tag_of", lambda content: hashlib.new(algorithm, content).hexdigest())
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").read_bytes() == WEIGHTS


def test_a_full_disk_is_named_before_the_transfer(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1_000_000))
    with pytest.raises(TalkcueError, match=r"too full .* needs 3 MB .* 1 MB is free"):
        fetch(MODEL, WANTED, Job())
    assert not transfers_of_weights(hub)


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
@pytest.mark.slow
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


@pytest.mark.slow
def test_a_cancel_does_not_wait_for_a_silent_connection(hub):
    interrupt(hub)
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").read_bytes() == WEIGHTS


@pytest.mark.slow
def test_resumes_after_a_kill_even_if_that_spoilt_the_part(hub, tmp_path):
    hub.flowing.clear()
    script = f"from talkcue.models.download import fetch, Job; fetch({MODEL!r}, {WANTED}, Job())"
    with subprocess.Popen([sys.executable, "-c", script]) as child:
        while not (parts := [p for p in tmp_path.rglob(WEIGHTS_PART) if p.stat().st_size]):
            assert child.poll() is None
            time.sleep(0.02)
        child.kill()
    hub.flowing.set()
    parts[0].write_bytes(bytes(1000))
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").read_bytes() == WEIGHTS
    assert transfers_of_weights(hub) == [None, "bytes=1000-", None]


@pytest.mark.parametrize("by_the_hubs_client", [False, True])
@pytest.mark.parametrize("name", ["model.bin", "config.json"])
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_file_is_downloaded_again(hub, damage, name, by_the_hubs_client):
    if by_the_hubs_client:
        constants.HF_HUB_DISABLE_TELEMETRY = True
        path = Path(hf_hub_download(MODEL, name)).resolve()
    else:
        path = fetch(MODEL, WANTED, Job()) / name
    damage(path)
    folder = fetch(MODEL, WANTED, Job())
    assert (folder / name).read_bytes() == hub.files[name]
    hub.requests.clear()
    assert fetch(MODEL, WANTED, Job()) == folder and not hub.requests


@pytest.mark.parametrize("name", ["main", f"{COMMIT}.txt", f"{COMMIT}.json"])
@pytest.mark.parametrize("content", [b"", bytes(300), b"\xff" * 300, b"[1]"])
def test_damaged_bookkeeping_costs_no_second_download(hub, tmp_path, name, content):
    folder = fetch(MODEL, WANTED, Job())
    (path,) = (tmp_path / "hub").rglob(name)
    path.write_bytes(content)
    assert fetch(MODEL, WANTED, Job()) == folder
    assert len(transfers_of_weights(hub)) == 1


def test_a_cache_that_was_copied_is_not_taken_for_damaged(hub):
    folder = fetch(MODEL, WANTED, Job())
    os.utime(folder / "model.bin", (0, 0))
    hub.requests.clear()
    assert fetch(MODEL, WANTED, Job()) == folder and not hub.requests


def test_a_download_that_stays_forbidden_asks_the_hub_only_once(hub):
    def forbid(download):
        raise TalkcueError(f"Not {download.size_bytes} bytes.")

    for _ in range(2):
        hub.requests.clear()
        with pytest.raises(TalkcueError, match=f"Not {len(WEIGHTS) + 2} bytes"):
            fetch(MODEL, WANTED, Job(before_download=forbid))
    assert not hub.requests
    assert (fetch(MODEL, WANTED, Job()) / "model.bin").read_bytes() == WEIGHTS
