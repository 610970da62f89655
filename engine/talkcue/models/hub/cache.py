"""The layout of the Hugging Face cache, which Talkcue shares with other programs."""

import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from talkcue.files.io import replacing
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.checksums import Checksums
from talkcue.models.locks import exclusively


def hub_folder() -> Path:
    """Return the folder of the Hugging Face cache, which the `HF_*` variables may move."""
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def stays_inside(name: str) -> bool:
    """Tell whether a file's name, which somebody else chose, is safe to put after a folder's."""
    return ".." not in PurePosixPath(name).parts and not re.search(r"^/|[\\:\0]", name)


def matching(names: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """Return the names that match any of the glob patterns."""
    return [name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)]


class CachedRepository:
    """One revision of one model, whether or not anything of it is on disk. Messages call it by `title`."""

    def __init__(self, model: str, revision: str, title: str = "") -> None:
        self.model = model
        self.title = title or model
        self.revision = revision
        cache = hub_folder()
        name = "models--" + model.replace("/", "--")
        self.folder = cache / name
        self._lock = cache / ".locks" / name / "talkcue.lock"
        self._ref = self.folder / "refs" / revision

    def locked(self, job: Job) -> AbstractContextManager[None]:
        """Return a context in which no other thread or process of Talkcue changes the model's files."""
        return exclusively(self._lock, job, _("Waiting for {model} to download").format(model=self.title))

    def snapshot(self, commit: str) -> Path:
        return self.folder / "snapshots" / commit

    def partial_path(self, etag: str) -> Path:
        """Return the path at which a file with this content grows until it is whole."""
        return self.folder / "blobs" / f"{etag}.talkcue.incomplete"

    def partial_paths(self) -> list[Path]:
        return list((self.folder / "blobs").glob(self.partial_path("*").name))

    def commit(self) -> str:
        """Return the commit that the revision was last seen to be, or else the revision itself."""
        commit = "".join(_lines(self._ref)[:1]).strip()
        return commit if re.fullmatch(r"[0-9a-f]{40}", commit) else self.revision

    def checksums(self, commit: str) -> Checksums:
        return Checksums(self.snapshot(commit), self._listing(commit).with_suffix(".json"))

    def receipts(self, commit: str) -> Checksums:
        """Return the record of the files that Talkcue itself downloaded, as they were when they came."""
        return Checksums(self.snapshot(commit), self._listing(commit).with_suffix(".downloaded.json"))

    def own_files(self) -> list[str]:
        """Return the names of the files that Talkcue downloaded, and that no program has replaced since."""
        receipts = self.receipts(self.commit())
        return [name for name in receipts.read() if receipts.is_untouched(name)]

    def listed_files(self) -> list[str]:
        """Return the names of the files that the hub has, or none if Talkcue has never asked."""
        return _lines(self._listing(self.commit()))

    def wanted_files(self, patterns: Sequence[str]) -> Sequence[str]:
        """Return the names of the files that match the patterns.

        Without a listing, as when another program filled the cache, the patterns are taken for plain names.
        """
        return matching(self.listed_files(), patterns) or patterns

    def snapshot_with(self, patterns: Sequence[str], job: Job) -> Path | None:
        """Return the revision's folder if it is known to hold every matching file undamaged, or else None."""
        checksums = self.checksums(self.commit())
        is_whole = all(checksums.is_intact(name, job) for name in self.wanted_files(patterns))
        return checksums.folder if is_whole else None

    def looks_whole(self, patterns: Sequence[str]) -> bool:
        """Tell at a glance whether every matching file is here, and the last pattern matches one of them."""
        wanted = self.wanted_files(patterns)
        checksums = self.checksums(self.commit())
        return bool(matching(wanted, patterns[-1:])) and all(map(checksums.looks_intact, wanted))

    def discard(self, commit: str, name: str) -> None:
        """Remove a file, and the content that it links to unless another revision links to that too."""
        path = self.snapshot(commit) / name
        content = path.resolve()
        path.unlink(missing_ok=True)
        others = (self.folder / "snapshots").rglob("*")
        if content.parent == (self.folder / "blobs").resolve() and content not in map(Path.resolve, others):
            content.unlink(missing_ok=True)

    def tidy(self) -> None:
        """Remove unfinished downloads, and the whole folder if no program has anything left in it."""
        for path in self.partial_paths():
            path.unlink()
        remaining = (path for part in ("snapshots", "blobs") for path in (self.folder / part).rglob("*"))
        if not any(path.is_file() for path in remaining):
            shutil.rmtree(self.folder, ignore_errors=True)

    def record(self, commit: str, names: Sequence[str]) -> None:
        """Note which commit the revision is, and which files the hub lists in it."""
        with replacing(self._listing(commit)) as aside:
            aside.write_text("\n".join(names), "utf-8")
        if commit != self.revision:
            with replacing(self._ref) as aside:
                aside.write_text(commit, "utf-8")

    def _listing(self, commit: str) -> Path:
        return self.folder / "talkcue" / f"{commit}.txt"


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8").splitlines()
    except (OSError, ValueError):
        return []
