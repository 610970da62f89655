"""The installers, around a stand-in for the frozen program. packaging/prove_deb.sh tries the real one."""

import plistlib
import shutil
import subprocess
from importlib.metadata import distribution
from pathlib import Path

import pytest
from installers import audit, contents, linux, macos, notices, windows
from installers.release import NOTICES, Release

from talkcue.models.catalogue import entries
from talkcue_resources import read_toml

CHECKOUT = Path(__file__).parents[2]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture
def release(tmp_path):
    release = Release("1.2.3", "Subtitles", tmp_path / "wörk space", tmp_path)
    (release.bundle / "_internal").mkdir(parents=True)
    (release.bundle / "talkcue").write_text("#!/bin/sh\necho running\n")
    (release.bundle / "talkcue").chmod(0o700)
    for path in (release.bundle / "_internal" / NOTICES, release.work / "talkcue.svg"):
        path.write_text("text")
    return release


@needs("dpkg-deb")
def test_the_debian_package_gives_every_user_the_command_and_the_menu_entry(release):
    deb = linux.deb(release)
    assert output("dpkg-deb", "--field", deb, "Version") == "1.2.3\n"
    listing = {line.split()[5]: line.split()[:2] for line in output("dpkg-deb", "-c", deb).splitlines()}
    assert listing["./opt/talkcue/talkcue"] == ["-rwxr-xr-x", "root/root"]
    assert {"./usr/bin/talkcue", "./usr/share/applications/talkcue.desktop"} < listing.keys()


@needs("zstd")
def test_the_portable_archive_adds_its_menu_entry_and_takes_it_away(release, tmp_path):
    (home := tmp_path / "my home").mkdir()
    output("tar", "-xf", linux.archive(release), "-C", home)
    environment, entry = {"HOME": str(home)}, home / ".local/share/applications/talkcue.desktop"
    output(home / "talkcue/menu-entry", "add", env=environment)
    assert output(home / ".local/bin/talkcue") == "running\n"
    assert f'Exec="{home}/.local/bin/talkcue" %f' in entry.read_text("utf-8")
    output(home / "talkcue/menu-entry", "remove", env=environment)
    assert not entry.exists() and not list((home / ".local/bin").iterdir())


@needs("makensis")
@pytest.mark.slow
def test_the_windows_installer_compiles_and_asks_for_no_administrator(release, monkeypatch):
    from PySide6.QtGui import QImage

    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    assert QImage(32, 32, QImage.Format.Format_ARGB32).save(str(release.work / "talkcue.ico"))
    assert b'level="asInvoker"' in windows.installer(release, []).read_bytes()


def test_the_macos_bundle_may_use_the_microphone():
    assert plistlib.loads(plistlib.dumps(macos.INFO))["NSMicrophoneUsageDescription"]
    assert plistlib.loads(macos.ENTITLEMENTS.read_bytes())["com.apple.security.device.audio-input"]


@pytest.mark.slow
def test_what_libraries_require_is_bundled_with_its_licence_and_development_tools_are_not():
    libraries = {each.name.lower(): each for each in contents.required()}
    assert {"torch", "llvmlite"} < libraries.keys() and not {"pytest", "mypy"} & libraries.keys()
    assert "Redistribution and use" in notices.terms(libraries["av"])


def test_the_notices_hold_the_terms_of_the_native_code_that_is_there(tmp_path, monkeypatch):
    (library := tmp_path / "library").write_bytes(b"\x7fELF")
    monkeypatch.setattr(notices, "distribution", lambda name: distribution("pytest"))  # for PyInstaller
    text = notices.text(audit.checked_inventory({"torch/lib/libtorch_cpu.so": library}, [], is_cuda=False))
    assert "Intel oneMKL: LicenseRef-Intel" in text and "No reverse engineering" in text
    assert "LICENSE AGREEMENT FOR NVIDIA" not in text


def test_windows_is_signed_by_the_cloud_service_or_else_from_the_store(monkeypatch):
    monkeypatch.setattr("os.environ", {})
    assert windows.signing_command() == []
    monkeypatch.setenv("TALKCUE_SIGNING_IDENTITY", "abc")
    assert "/sha1 abc /tr" in " ".join(windows.signing_command())
    monkeypatch.setenv("TALKCUE_AZURE_ACCOUNT", "account.json")
    monkeypatch.setenv("TALKCUE_AZURE_CLIENT", "client.dll")
    assert "/dlib client.dll /dmdf account.json /tr" in " ".join(windows.signing_command())


def test_every_model_is_credited():
    credits = (CHECKOUT / "docs/licences.md").read_text("utf-8")
    models = [entry.id for entry in entries().values() if not entry.is_translator]
    families = read_toml("translators.toml")["families"]
    pins = [family for family in families if family.keys() == {"starts", "revision"}]
    named = [*models, *(family["starts"] for family in families if family not in pins)]
    assert all(any(name and pin["starts"].startswith(name) for name in named) for pin in pins)
    assert [name for name in named if name not in credits] == []
