"""The layout of the Hugging Face cache, which Talkcue shares with other programs."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from talkcue.files import replacing


def matching(names: Iterable[str], patterns: Sequence[str]) -> list[str]:
    return [name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)]


class CachedRepository:
    """One revision of one model, whether or not anything of it is on disk."""

    def __init__(self, model: str, revision: str) -> None:
        from huggingface_hub import constants

        self.model, self.revision = model, revision
        cache, name = Path(constants.HF_HUB_CACHE), "models--" + model.replace("/", "--")
        self.folder = cache / name
        self.lock = cache / ".locks" / name / "talkcue.lock"
        self._ref = self.folder / "refs" / revision

    def snapshot(self, commit: str) -> Path:
        return self.folder / "snapshots" / commit

    def partial(self, etag: str) -> Path:
        """Where a file with this content grows until it is whole."""
        return self.folder / "blobs" / f"{etag}.talkcue.incomplete"

    def snapshot_with(self, patterns: Sequence[str]) -> Path | None:
        """The revision's folder, if it is known to hold every file that matches.

        Without a listing, as when another program filled the cache, that is known only of plain names.
        """
        commit = self._ref.read_text("utf-8").strip() if self._ref.is_file() else self.revision
        snapshot, listing = self.snapshot(commit), self._listing(commit)
        wanted = matching(listing.read_text("utf-8").split("\n"), patterns) if listing.exists() else patterns
        return snapshot if wanted and all((snapshot / name).is_file() for name in wanted) else None

    def record(self, commit: str, names: Sequence[str]) -> None:
        """Note which commit the revision is, and which files the hub lists in it."""
        with replacing(self._listing(commit)) as aside:
            aside.write_text("\n".join(names), "utf-8")
        if commit != self.revision:
            with replacing(self._ref) as aside:
                aside.write_text(commit, "utf-8")

    def _listing(self, commit: str) -> Path:
        return self.folder / "talkcue" / f"{commit}.txt"
