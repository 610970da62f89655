"""Freezes and packages Talkcue: `python -m installers BUILD [--quick]`.

It runs in the environment that `make_installer.py` sets up, which has Talkcue and PyInstaller.
"""

import shutil
import sys
from importlib.metadata import metadata

from installers import icons, linux, macos, windows
from installers.release import HERE, ROOT, SOURCE_LIST, Release, run

_PACKAGERS = {"linux": linux.package, "win32": windows.package, "darwin": macos.package}
_MAX_MB = 400


def main(build: str, *, is_quick: bool) -> None:
    about = metadata("talkcue")
    release = Release(
        about["Version"],
        about["Summary"],
        work=ROOT / "build" / build,
        out=ROOT / "dist",
        is_cuda=build != "cpu",
        is_quick=is_quick,
    )
    release.out.mkdir(exist_ok=True)
    _freeze(release)
    shutil.copyfile(release.work / SOURCE_LIST, release.out / f"{release.name}-{sys.platform}-{SOURCE_LIST}")
    for path in _PACKAGERS[sys.platform](release):
        print(f"Wrote {path} ({path.stat().st_size / 1e6:.0f} MB)")
        if path.stat().st_size >= _MAX_MB * 1e6 and not (release.is_quick or release.is_cuda):
            raise SystemExit(f"{path.name} is not under {_MAX_MB} MB.")


def _freeze(release: Release) -> None:
    """Have PyInstaller make the program's folder, and check that the program starts."""
    icons.write(release.work)
    pyinstaller = (sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN")
    run(*pyinstaller, "--workpath", release.work, "--distpath", release.bundle.parent, HERE / "talkcue.spec")
    run(release.bundle / "talkcue", "--help")


if __name__ == "__main__":
    main(sys.argv[1], is_quick="--quick" in sys.argv)
