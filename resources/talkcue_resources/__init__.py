"""What ships with Talkcue: the model catalogue, language data, rule profiles, icons and a sample talk."""

import tomllib
from pathlib import Path
from typing import Any


def resource_path(*parts: str) -> Path:
    """Return the path of a file or folder in this package, such as `resource_path("page", "index.html")`."""
    return Path(__file__).parent.joinpath(*parts)


def read_toml(*parts: str) -> dict[str, Any]:
    """Parse one of this package's TOML files. Each call reads it afresh."""
    return tomllib.loads(resource_path(*parts).read_text("utf-8"))


def sample_talk() -> Path:
    """Return a one-minute talk in English. Its words are beside it, with the suffix `.txt`."""
    return resource_path("sample", "sample-talk.mp4")


def sample_project() -> Path:
    """Return the sample talk's project, as Talkcue recognised it and translated it into French."""
    return sample_talk().with_suffix(".talkcue")


def manual_folder() -> Path:
    """Return the folder of the manual. A wheel holds it in this package, and a checkout in `docs/`."""
    packaged = resource_path("manual")
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "docs"
