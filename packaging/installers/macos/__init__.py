"""A disk image with Talkcue.app, signed and notarised when the means are given."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from installers.release import NOTICES, ROOT, Release, run

IDENTIFIER = "app.talkcue.Talkcue"
ENTITLEMENTS = Path(__file__).with_name("entitlements.plist")
# INFO's texts in French, by their place in the bundle
TRANSLATIONS = {"fr.lproj/InfoPlist.strings": Path(__file__).with_name("InfoPlist.fr.strings")}
_PROJECT = "app.talkcue.project"
INFO = {
    "LSApplicationCategoryType": "public.app-category.video",
    "LSMinimumSystemVersion": "14.0",  # the oldest that the libraries' wheels run on
    "CFBundleLocalizations": ["en", "fr"],
    "NSMicrophoneUsageDescription": "Talkcue uses the microphone to record and caption a talk.",
    "NSLocalNetworkUsageDescription": "Talkcue sends captions to phones in the room when you ask it to.",
    "CFBundleDocumentTypes": [
        {"CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner", "LSItemContentTypes": [_PROJECT]},
        {
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
            "LSItemContentTypes": ["public.audiovisual-content"],
        },
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _PROJECT,
            "UTTypeDescription": "Talkcue project",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeIconFile": "talkcue.icns",
            "UTTypeTagSpecification": {"public.filename-extension": ["talkcue"]},
        }
    ],
}


def identity() -> str | None:
    """Return the name of the Developer ID certificate in the keychain to sign with, if one is given."""
    return os.environ.get("TALKCUE_SIGNING_IDENTITY") or None


def package(release: Release) -> Iterator[Path]:
    """Make the disk image, and yield its path."""
    disk, path = release.work / "disk", release.download("macos", ".dmg")
    shutil.rmtree(disk, ignore_errors=True)
    disk.mkdir()
    run("ditto", release.bundle.with_name("Talkcue.app"), disk / "Talkcue.app")
    run("codesign", "--verify", "--deep", "--strict", disk / "Talkcue.app")
    (disk / "Applications").symlink_to("/Applications")
    shutil.copyfile(ROOT / "LICENSE", disk / "LICENSE.txt")
    shutil.copyfile(release.work / NOTICES, disk / NOTICES)
    compression = "ULFO" if release.is_quick else "ULMO"
    run("hdiutil", "create", "-ov", "-volname", "Talkcue", "-format", compression, "-srcfolder", disk, path)
    if signer := identity():
        run("codesign", "--timestamp", "--sign", signer, path)
        if profile := os.environ.get("TALKCUE_NOTARY_PROFILE"):
            run("xcrun", "notarytool", "submit", path, "--keychain-profile", profile, "--wait")
            run("xcrun", "stapler", "staple", path)
    yield path
