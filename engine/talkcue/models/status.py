"""What this computer has of each model: its download, its converted copies, or both.

Nothing here reads a model's weights or asks a server.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.models.catalogue import (
    CatalogueEntry,
    entries,
    language_models,
    translated_pairs,
    translators_for,
)
from talkcue.models.checksums import ModelFiles, files_under
from talkcue.models.disk_space import free_bytes, size_text
from talkcue.models.folders import converted_copies, folder_name, prepared_dir
from talkcue.models.hub.cache import CachedRepository, hub_folder, matching
from talkcue.models.hub.refusals import was_refused
from talkcue.models.language_models import running_costs_of
from talkcue.models.prepare import prepared_files


class InstallState(Enum):
    """How far a model is from being usable on this computer."""

    ABSENT = auto()
    REFUSED = auto()
    PARTIAL = auto()
    DOWNLOADED = auto()  # and converted when it is first used
    READY = auto()
    DAMAGED = auto()


HEADINGS: tuple[str, ...] = (_("Purpose"), _("Model"), _("Licence"), _("Size"), _("On disk"), _("State"))
_STATE_TEXTS = {
    InstallState.ABSENT: _("Not downloaded"),
    InstallState.REFUSED: _("Refused last time"),
    InstallState.PARTIAL: _("Partly downloaded"),
    InstallState.DOWNLOADED: _("Downloaded"),
    InstallState.READY: _("Ready"),
    InstallState.DAMAGED: _("Damaged"),
}


@dataclass(frozen=True, slots=True)
class InstallStatus:
    """What this computer has of one model."""

    entry: CatalogueEntry
    state: InstallState
    used_bytes: int
    whole_download: bool
    missing_bytes: int  # to download before it can be used

    @property
    def state_text(self) -> str:
        return _STATE_TEXTS[self.state]

    @property
    def cells(self) -> tuple[str, ...]:
        """The model's row in a table under `HEADINGS`."""
        entry = self.entry
        download = size_text(entry.megabytes * 10**6) if entry.megabytes else ""
        if self.state in (InstallState.READY, InstallState.DAMAGED):
            disk = size_text(self.used_bytes)
        else:
            full_size = size_text((entry.megabytes + entry.prepared_megabytes) * 10**6)
            disk = _("needs {size}").format(size=full_size)
        purpose = f"{entry.purpose}. {running_costs_of(entry)}" if entry.is_language_model else entry.purpose
        return purpose, entry.id, entry.licence, download, disk, self.state_text

    @property
    def is_here(self) -> bool:
        """Whether any part of the model is on this computer."""
        return self.state not in (InstallState.ABSENT, InstallState.REFUSED)

    @property
    def is_freed(self) -> bool:
        """Whether the model runs from a converted copy whose original has gone."""
        return self.state is InstallState.READY and bool(self.entry.files) and not self.whole_download


def status_of(entry: CatalogueEntry) -> InstallStatus:
    """Return what this computer has of the model."""
    download = downloaded_files(entry)
    copies = [prepared_files(folder) for folder in converted_copies(entry)]
    received_bytes = _total_bytes([*download.paths, *repository_of(entry).partial_paths()])
    converted_bytes = _total_bytes(path for copy in copies for path in copy.folder.rglob("*"))
    is_whole = _is_whole_download(entry)
    is_usable = is_whole or bool(copies)
    is_damaged = not download.look_intact() or not all(copy.names and copy.look_intact() for copy in copies)
    if is_damaged:
        state = InstallState.DAMAGED
    elif is_usable:
        state = InstallState.READY if copies or not entry.prepare else InstallState.DOWNLOADED
    elif received_bytes:
        state = InstallState.PARTIAL
    else:
        state = InstallState.REFUSED if was_refused(entry.id, entry.revision) else InstallState.ABSENT
    missing_bytes = 0 if is_usable else max(entry.megabytes * 10**6 - received_bytes, 0)
    return InstallStatus(entry, state, received_bytes + converted_bytes, is_whole, missing_bytes)


def is_at_hand(entry: CatalogueEntry) -> bool:
    """Tell whether the model can be used without a download."""
    return bool(converted_copies(entry)) or _is_whole_download(entry)


def listed_statuses() -> list[InstallStatus]:
    """Return the status of every model worth listing: all but the fallback translators not yet needed."""
    wanted = _wanted_translators()
    statuses = map(status_of, [*entries().values(), *_leftovers()])
    return [
        status
        for status in statuses
        if status.is_here or status.entry in wanted or (status.entry.files and not status.entry.is_translator)
    ]


def disk_summary(statuses: Iterable[InstallStatus]) -> str:
    """Return a sentence on how much room these models take, and how much is left."""
    used = sum(status.used_bytes for status in statuses)
    free = min(free_bytes(hub_folder()), free_bytes(prepared_dir()))
    message = _("Models take {used} of disk space, and {free} is free.")
    return message.format(used=size_text(used), free=size_text(free))


def find_model(name: str) -> CatalogueEntry:
    """Return the model or leftover folder with this id, whose maker may be left out."""
    for entry in (*entries().values(), *_leftovers()):
        if name.casefold() in (entry.id.casefold(), entry.short_name.casefold()):
            return entry
    raise TalkcueError(_("There is no model {model}: `talkcue models --all` lists them.").format(model=name))


def repository_of(entry: CatalogueEntry) -> CachedRepository:
    return CachedRepository(entry.id, entry.revision, entry.title)


def downloaded_files(entry: CatalogueEntry) -> ModelFiles:
    """Return those of the model's files that are in the hub's cache, intact or not."""
    repository = repository_of(entry)
    checksums = repository.checksums(repository.commit())
    return ModelFiles(checksums, matching(files_under(checksums.folder), (*entry.files, *entry.weights)))


def freeable_bytes(entry: CatalogueEntry) -> int:
    """Return the size of the original that Talkcue itself downloaded, if it has a converted copy."""
    if not (entry.prepare and converted_copies(entry)):
        return 0
    repository = repository_of(entry)
    return _total_bytes(repository.snapshot(repository.commit()) / name for name in repository.own_files())


def _is_whole_download(entry: CatalogueEntry) -> bool:
    return any(map(repository_of(entry).looks_whole, entry.pattern_sets))


def _wanted_translators() -> set[CatalogueEntry]:
    """Return each pair's best translator, those that follow a refused one, and the language models."""
    wanted = set(language_models())
    for pair in translated_pairs():
        for entry in translators_for(*pair):
            wanted.add(entry)
            if not was_refused(entry.id, entry.revision):
                break
    return wanted


def _leftovers() -> list[CatalogueEntry]:
    """Return an entry for each converted folder that belongs to no model in the catalogue."""
    accounted_for = (".", *map(folder_name, entries().values()))
    names = sorted(path.name for path in prepared_dir().glob("*") if path.is_dir())
    purpose = _("Converted from a model outside the catalogue")
    return [
        CatalogueEntry(name, purpose, folder=name) for name in names if not name.startswith(accounted_for)
    ]


def _total_bytes(paths: Iterable[Path]) -> int:
    total = 0
    for path in paths:
        with suppress(OSError):  # a download may be renaming it
            if path.is_file():
                total += path.stat().st_size
    return total
