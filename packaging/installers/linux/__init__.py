"""A Debian package, and an archive that runs from any folder."""

import os
import platform
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from installers.release import NOTICES, Release, run

_HERE = Path(__file__).parent
_MOST_MB = 450
_LEVEL = 10  # of zstd: 16 saves 4 % and takes ten times as long
# Those whose versions differ between systems, and X helpers that desktops often lack. Graphics, sound and
# the C++ library must be the system's own.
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
    os.umask(0o022)
    for pattern in _STRIPPED:
        for library in (release.bundle / "_internal").glob(pattern):
            run("strip", "--strip-unneeded", library)
    for make in [deb] if release.is_quick else [deb, archive]:
        yield (path := make(release))
        if path.stat().st_size > _MOST_MB * 1e6 and not (release.is_quick or release.is_cuda):
            raise SystemExit(f"{path.name} is larger than {_MOST_MB} MB.")


def deb(release: Release) -> Path:
    root = _fresh(release.work / "deb")
    program = _linked_copy(release, root / "opt" / "talkcue")
    _share(release, root / "usr" / "share")
    for link, target in (
        ("usr/bin/talkcue", "talkcue"),
        (f"usr/share/doc/{release.name}/{NOTICES}", f"_internal/{NOTICES}"),
        (f"usr/share/doc/{release.name}/copyright", "_internal/LICENSE.txt"),
    ):
        (root / link).parent.mkdir(parents=True, exist_ok=True)
        (root / link).symlink_to(f"/opt/talkcue/{target}")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = (_HERE / "control").read_text("utf-8")
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN" / "control").write_text(
        control.format(
            release=release,
            architecture=architecture,
            rival="talkcue" if release.is_cuda else "talkcue-cuda",
            glibc=platform.libc_ver()[1],
            kilobytes=sum(path.lstat().st_size for path in program.rglob("*")) // 1024,
        ),
        "utf-8",
    )
    path = release.out / f"{release.name}_{release.version}_{architecture}.deb"
    level = 1 if release.is_quick else _LEVEL
    run("dpkg-deb", "--root-owner-group", "-Zzstd", f"-z{level}", "--build", root, path)
    return path


def archive(release: Release) -> Path:
    folder = _linked_copy(release, _fresh(release.work / "archive") / "talkcue")
    _share(release, folder / "share")
    shutil.copy(_HERE / "menu-entry", folder)
    for name in ("LICENSE.txt", NOTICES):
        (folder / name).symlink_to(f"_internal/{name}")
    path = release.download("linux", ".tar.zst")
    owner = ("--owner=0", "--group=0", "--numeric-owner")
    run(
        "tar",
        "-cf",
        path,
        "-I",
        f"zstd -{_LEVEL} --long -T0",
        "--sort=name",
        *owner,
        "-C",
        folder.parent,
        folder.name,
    )
    return path


def _fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def _linked_copy(release: Release, folder: Path) -> Path:
    shutil.copytree(release.bundle, folder, symlinks=True, copy_function=os.link)
    run("chmod", "-R", "u=rwX,go=rX", folder)
    return folder


def _share(release: Release, share: Path) -> None:
    for source, folder in (
        (_HERE / "talkcue.desktop", "applications"),
        (_HERE / "talkcue.xml", "mime/packages"),
        (release.work / "talkcue.svg", "icons/hicolor/scalable/apps"),
    ):
        (share / folder).mkdir(parents=True)
        shutil.copyfile(source, share / folder / source.name)
