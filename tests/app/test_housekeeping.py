import json
import os
import time
import zlib

from talkcue.batch.saved_work import SavedWork
from talkcue.document.model import Document, Settings
from talkcue_app.housekeeping import tidy_up

DIGEST = "a" * 32


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def write(path, days_ago=0, data=b"what was said"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    os.utime(path, (time.time() - days_ago * 24 * 3600,) * 2)


def test_temporary_copies_expire_and_a_persons_work_does_not(home):
    lasting = {
        f"queue/{'b' * 32}.talkcue": 6,
        "removed/2026-01-02-030405.tmx": 29,
        "clients/acme-0123456789ab/client.json": 999,
        "recordings/a.wav": 999,
        "autosave/a.journal": 999,
        "previous cuts/a.talkcue": 999,
    }
    expired = {
        f"queue/{DIGEST}.talkcue": 8,
        f"queue/{DIGEST}.0-0.language": 61,
        f"replies/{DIGEST}": 8,
        "page/0123456789abcdef.jsonl": 2,
        "page/8642.key": 2,
        "removed/2026-01-02-030405+.tmx": 31,
        "clients/acme-0123456789ab/removed/2026-01-02-030405.tmx": 31,
        "autosave/.talkcue-00000000-77-0.a.journal": 2,
    }
    for name, days in (lasting | expired).items():
        write(home / "data" / name, days)
    tidy_up()
    assert files_in(home / "data") == set(lasting)


def test_a_persons_files_in_folders_of_the_same_names_stay(home, monkeypatch):
    monkeypatch.setenv("TALKCUE_CACHE", str(home))
    names = {
        *("data/queue/interview.talkcue", "data/replies/letter.txt", "data/removed/scene.tmx"),
        *("data/receipts/taxi.pdf", "data/recordings/.2024-10.notes.txt"),
        *(f"speech/{'a' * 64}", "speech/tmp_lecture", f"server/{DIGEST}"),
    }
    for name in names:
        write(home / name, 999)
    tidy_up()
    assert files_in(home) == names


def test_the_caches_of_an_earlier_version_are_removed(home, tmp_path, monkeypatch):
    monkeypatch.setenv("TALKCUE_CACHE", str(tmp_path))
    key = "a" * 64
    write(home / "speech" / key, data=zlib.crc32(key.encode() + b"frames").to_bytes(4) + b"frames")
    write(home / "speech" / "tmpabcd1234")
    write(tmp_path / "server" / DIGEST, data=json.dumps({DIGEST: ["Bonjour", True]}).encode())
    write(tmp_path / "server" / "mine")
    write(tmp_path / "style" / f"{DIGEST[:24]}.json", data=b'{"model": 1.0, "length": -2.1}')
    tidy_up()
    assert not (home / "speech").exists() and files_in(tmp_path) == {"server/mine"}


def test_unfinished_work_goes_with_its_recording(home, tmp_path):
    write(media := tmp_path / "a.wav")
    saved_work = SavedWork(media, Settings(), ())
    saved_work.keep(Document.of(Settings(media=str(media))))
    tidy_up()
    assert saved_work.load()
    media.unlink()
    tidy_up()
    assert not files_in(home)
