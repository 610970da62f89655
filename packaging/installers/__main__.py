"""`python -m installers BUILD [--quick]`, where Talkcue and PyInstaller are installed."""

import importlib
import sys
from importlib.metadata import metadata

from installers import icons, notices
from installers.release import HERE, NOTICES, ROOT, Release, run

build, about = sys.argv[1], metadata("talkcue")
work = ROOT / "build" / build
release = Release(
    about["Version"], about["Summary"], work, ROOT / "dist", build != "cpu", "--quick" in sys.argv
)
release.out.mkdir(exist_ok=True)

icons.write(work)
(work / NOTICES).write_text(notices.text(), "utf-8")
folders = ("--workpath", work, "--distpath", release.bundle.parent)
run(sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *folders, HERE / "talkcue.spec")
run(release.bundle / "talkcue", "--help")

system = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
for path in importlib.import_module(f"installers.{system}").package(release):
    print(f"Wrote {path} ({path.stat().st_size / 1e6:.0f} MB)")
