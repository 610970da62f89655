"""What is being built, and where."""

import platform
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
NOTICES = "THIRD-PARTY.txt"
SOURCE_LIST = "sources.txt"  # the address of each archive of LGPL source code


@dataclass(frozen=True, slots=True)
class Release:
    """One build of Talkcue for one system."""

    version: str
    summary: str
    work: Path  # the folder for what is made on the way
    out: Path  # the folder for the installers
    is_cuda: bool = False
    is_quick: bool = False  # compressed little, for trying out

    @property
    def name(self) -> str:
        return "talkcue-cuda" if self.is_cuda else "talkcue"

    @property
    def bundle(self) -> Path:
        """The frozen program's folder."""
        return self.work / "bundle" / "talkcue"

    def download(self, system: str, ending: str) -> Path:
        """Return the path of a file that people download, such as talkcue-0.1.0-linux-x86_64.tar.zst."""
        return self.out / f"{self.name}-{self.version}-{system}-{platform.machine().lower()}{ending}"


def run(*command: str | Path, cwd: Path | None = None) -> None:
    """Run a program. Stop the build if it fails, without showing the arguments, which may hold a password."""
    try:
        status = subprocess.run(command, cwd=cwd).returncode
    except FileNotFoundError:
        raise SystemExit(f"Building the installer needs {command[0]}, which was not found.") from None
    if status:
        raise SystemExit(f"{command[0]} failed with status {status}.")
