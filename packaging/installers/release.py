"""What is being built, and where."""

import platform
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
NOTICES = "THIRD-PARTY.txt"


@dataclass(frozen=True, slots=True)
class Release:
    version: str
    summary: str
    work: Path
    out: Path
    is_cuda: bool = False
    is_quick: bool = False

    @property
    def name(self) -> str:
        return "talkcue-cuda" if self.is_cuda else "talkcue"

    @property
    def bundle(self) -> Path:
        """The frozen program's folder."""
        return self.work / "bundle" / "talkcue"

    def download(self, system: str, ending: str) -> Path:
        return self.out / f"{self.name}-{self.version}-{system}-{platform.machine().lower()}{ending}"


def run(*command: str | Path) -> None:
    """Stops the build on failure, without showing the arguments, which may hold a password."""
    try:
        status = subprocess.run(command).returncode
    except FileNotFoundError:
        raise SystemExit(f"Building the installer needs {command[0]}, which was not found.") from None
    if status:
        raise SystemExit(f"{command[0]} failed with status {status}.")
