"""A Debian package, and an archive that runs from any folder."""

import os
import platform
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from installers.release import NOTICES, Release, run

_HERE = Path(__file__).parent
_ZSTD_LEVEL = 10  # 16 saves 4 % and takes ten times as long
# The system's libraries that are bundled: those whose versions differ between systems, and X helpers that
# desktops often lack. Graphics, sound and the C++ library must be the system's own.
BUNDLED_LIBRARIES = [
    *("libpython*", "libssl.*", "libcrypto.*", "libffi.*", "libbz2.*", "libsqlite3.*", "libmpdec.*"),
    *(f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util")),
]
# Their symbol tables take 140 MB. Not every library, because `strip` can break one that auditwheel patched.
_STRIPPED = (
    "libpython*",
    "torch/lib/libtorch_cpu.so",
    "torch/lib/libtorch_python.so",
    "llvmlite/binding/*.so",
)


def package(release: Release) -> Iterator[Path]:
    """Make the Debian package and the archive, and yield the path of each."""
    os.umask(0o022)
    for pattern in _STRIPPED:
        for library in (release.bundle / "_internal").glob(pattern):
            run("strip", "--strip-unneeded", library)
    yield deb(release)
    if not release.is_quick:
        yield archive(release)


def deb(release: Release) -> Path:
    """Make a Debian package that installs into /opt/talkcue, and return its path."""
    root = _clear(release.work / "deb")
    program = _linked_copy(release, root / "opt" / "talkcue")
    _add_desktop_files(release, root / "usr" / "share")
    for link, target in (
        ("usr/bin/talkcue", "talkcue"),
        (f"usr/share/doc/{release.name}/{NOTICES}", f"_internal/{NOTICES}"),
        (f"usr/share/doc/{release.name}/copyright", "_internal/LICENSE.txt"),
    ):
        (root / link).parent.mkdir(parents=True, exist_ok=True)
        (root / link).symlink_to(f"/opt/talkcue/{target}")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = (_HERE / "control").read_text("utf-8")
    parts = _clear(release.work / "deb-parts")
    parts.mkdir()
    (parts / "control").write_text(
        control.format(
            release=release,
            architecture=architecture,
            other_package="talkcue" if release.is_cuda else "talkcue-cuda",
            glibc=platform.libc_ver()[1],
            kilobytes=sum(path.lstat().st_size for path in program.rglob("*")) // 1024,
        ),
        "utf-8",
    )
    path = release.out / f"{release.name}_{release.version}_{architecture}.deb"
    # dpkg-deb cannot give zstd a long window, which saves 3 %, so the parts are packed here: see deb(5).
    (parts / "debian-binary").write_text("2.0\n", "utf-8")
    _compress(release, parts, "./control", parts / "control.tar.zst")
    _compress(release, root, ".", parts / "data.tar.zst")
    path.unlink(missing_ok=True)
    run("ar", "rcD", path, *(parts / name for name in ("debian-binary", "control.tar.zst", "data.tar.zst")))
    return path


def archive(release: Release) -> Path:
    """Make an archive that runs from any folder, and return its path."""
    folder = _linked_copy(release, _clear(release.work / "archive") / "talkcue")
    _add_desktop_files(release, folder / "share")
    shutil.copy(_HERE / "menu-entry", folder)
    for name in ("LICENSE.txt", NOTICES):
        (folder / name).symlink_to(f"_internal/{name}")
    path = release.download("linux", ".tar.zst")
    _compress(release, folder.parent, folder.name, path)
    return path


def _compress(release: Release, folder: Path, name: str, path: Path) -> None:
    """Write a .tar.zst of what has this name in the folder, owned by root."""
    compression = ("-I", f"zstd -{1 if release.is_quick else _ZSTD_LEVEL} --long -T0")
    owner = ("--owner=root:0", "--group=root:0")
    run("tar", "-cf", path, *compression, "--sort=name", *owner, "-C", folder, name)


def _clear(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def _linked_copy(release: Release, folder: Path) -> Path:
    """Fill the folder with hard links to the bundle's files, which every user may read."""
    shutil.copytree(release.bundle, folder, symlinks=True, copy_function=os.link)
    run("chmod", "-R", "u=rwX,go=rX", folder)
    return folder


def _add_desktop_files(release: Release, share: Path) -> None:
    for source, folder in (
        (_HERE / "talkcue.desktop", "applications"),
        (_HERE / "talkcue.xml", "mime/packages"),
        (release.work / "talkcue.svg", "icons/hicolor/scalable/apps"),
    ):
        (share / folder).mkdir(parents=True)
        shutil.copyfile(source, share / folder / source.name)
