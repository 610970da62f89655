"""An installer for one user, which needs no administrator, signed when the means are given."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from installers.release import Release, run

_HERE = Path(__file__).parent
_TIMESTAMPS = "http://timestamp.digicert.com"
_AZURE_TIMESTAMPS = "http://timestamp.acs.microsoft.com"


def package(release: Release) -> Iterator[Path]:
    """Make the installer, or a zip file of a CUDA build, and yield its path."""
    signing = signing_command()
    if signing:
        run(*signing, *sorted(release.bundle.glob("*.exe")))
    if release.is_cuda:  # NSIS cannot hold more than 2 GB
        path = release.download("windows", ".zip")
        shutil.make_archive(str(path.with_suffix("")), "zip", release.bundle.parent, release.bundle.name)
    else:
        path = installer(release, signing)
    yield path


def installer(release: Release, signing: list[str]) -> Path:
    """Compile the NSIS installer and return its path. `signing` is the command to sign it with, or empty."""
    path = release.download("windows", "-setup.exe")
    values = {
        "VERSION": release.version,
        "SUMMARY": release.summary,
        "BUNDLE": release.bundle,
        "ICON": release.work / "talkcue.ico",
        "OUT": path,
        "COMPRESSOR": "zlib" if release.is_quick else "lzma",
    }
    if signing:
        values["SIGN"] = " ".join(f'"{part}"' for part in signing)
    makensis = shutil.which("makensis") or Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis")
    defined = (f"-D{name}={value}" for name, value in values.items())
    run(makensis, "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defined, _HERE / "talkcue.nsi")
    return path


def signing_command() -> list[str]:
    """Return the command that signs files, or an empty one if no means of signing is given.

    A certificate's key can no longer be had as a file. It is with Azure Artifact Signing, or else on a token
    or in a service that Windows' store of certificates reaches.
    """
    if account := os.environ.get("TALKCUE_AZURE_ACCOUNT"):
        signer = ["/dlib", os.environ["TALKCUE_AZURE_CLIENT"], "/dmdf", account, "/tr", _AZURE_TIMESTAMPS]
    elif thumbprint := os.environ.get("TALKCUE_SIGNING_IDENTITY"):
        signer = ["/sha1", thumbprint, "/tr", _TIMESTAMPS]
    else:
        return []
    kits = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Windows Kits").glob("10/bin/*/x64/signtool.exe")
    tool = shutil.which("signtool") or str(max(kits, default="signtool"))
    return [tool, "sign", "/fd", "SHA256", *signer, "/td", "SHA256"]
