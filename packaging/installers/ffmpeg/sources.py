"""The archives of source code, which are known by their digests."""

import hashlib
import tarfile
import tomllib
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from installers.release import ROOT

FOLDER = ROOT / "build" / "sources"
_PINS = tomllib.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))
PYAV_VERSION: str = _PINS["pyav"]


@dataclass(frozen=True, slots=True)
class Source:
    """One release of one library."""

    name: str
    version: str
    url: str
    sha256: list[str]  # of each archive that is accepted
    notices: list[str]  # the paths of its licence files

    def archive(self, folder: Path = FOLDER) -> Path:
        """Return the archive in the folder, whatever its name, or else download it there."""
        folder.mkdir(parents=True, exist_ok=True)
        if found := next(filter(self._is_archive, sorted(folder.iterdir())), None):
            return found
        path = folder / self.url.rpartition("/")[2]
        try:
            urllib.request.urlretrieve(self.url, path)
        except OSError as error:
            raise SystemExit(f"Cannot download {self.url} ({error}). Put a copy in {folder}.") from None
        if not self._is_archive(path):
            path.unlink()
            raise SystemExit(f"{self.url} does not have the digest that sources.toml gives.")
        return path

    def unpacked(self, work: Path) -> Path:
        """Return the source's tree in `work`. One that is there is kept, with what has been compiled."""
        tree = work / f"{self.name.lower()}-{self.version}"
        if not tree.exists():
            with tarfile.open(self.archive()) as archive:
                archive.extractall(work, filter="data")
        return tree

    def _is_archive(self, path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() in self.sha256


SOURCES = {name: Source(name, **facts) for name, facts in _PINS["sources"].items()}
