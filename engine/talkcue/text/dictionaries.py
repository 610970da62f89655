"""The Hunspell dictionaries that spelling is checked against: the user's, the system's, or Talkcue's own."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from hunspell import Hunspell  # type: ignore[import-untyped]
from hunspell.hunspell import valid_encoding  # type: ignore[import-untyped]
from platformdirs import site_data_dir, user_data_path
from rapidfuzz.distance import OSA

from talkcue.files.io import unreadable
from talkcue.language_tags import base_language, best_fit, home_variant, is_readable_as
from talkcue.languages import language_of_tag
from talkcue_resources import resource_path

BUNDLED_FOLDER = resource_path("dictionaries")  # has an archive for each, with its .dic and .aff files

# Languages in which one region's dictionary would object to another's everyday words, and those regions.
_FAR_APART = {"en": ("en-US", "en-GB"), "pt": ("pt-PT", "pt-BR")}
_ENCODING = re.compile(r"^SET\s+(?:microsoft-)?(\S+?)(?:-2533)?\s*$", re.MULTILINE)  # as Python names it


class Dictionary:
    """Accepts the words of any of its Hunspell dictionaries. Any thread may use it, as they hold the GIL."""

    def __init__(self, language: str, paths: Sequence[Path]) -> None:
        self.language = language  # the variant that it is for
        self._parts = [_load(path) for path in paths]

    def contains(self, word: str) -> bool:
        """Return whether the word is spelt correctly."""
        return any(part.spell(word) for part in self._able_to_write(word))

    def suggest(self, word: str) -> list[str]:
        """Return the words that may have been meant, likeliest first.

        Each dictionary takes a tenth of a second, so the next is asked only if none is one slip away yet.
        """
        found: list[str] = []
        for part in self._able_to_write(word):
            own = list(part.suggest(word))
            if any(OSA.distance(word, other) == 1 for other in own):
                return own + found
            found += own
        return found

    def _able_to_write(self, word: str) -> Iterator[Hunspell]:
        for part in self._parts:
            if word.encode(part._dic_encoding, "ignore").decode(part._dic_encoding) == word:
                yield part


def open_dictionary(language: str, user_folder: Path) -> Dictionary | None:
    """Load the language's dictionary, if it has one. Those in `user_folder` come first, and Talkcue's last.

    If there is none for the variant, that of another region in the same script stands in.
    Raise TalkcueError if it cannot be read.
    """
    folders = [*_installed(user_folder), {path.stem: path for path in BUNDLED_FOLDER.glob("*.zip")}]
    if regions := _FAR_APART.get(language):  # the text may be from either
        found = (next(_candidates(folders, region)) for region in regions)
        return Dictionary(language, list(dict.fromkeys(path for _tag, path in found)))
    for tag, path in _candidates(folders, language):
        return Dictionary(tag, [path])
    return None


def _candidates(folders: list[dict[str, Path]], language: str) -> Iterator[tuple[str, Path]]:
    """Yield the dictionaries that could check the language, each after its tag, best first."""
    for files in folders:
        if tag := best_fit(files, language):
            yield tag, files[tag]
    for tag in _FAR_APART.get(base_language(language), ()):
        yield from ((tag, files[tag]) for files in folders if tag in files)
    for files in folders:
        for tag in sorted(files, key=lambda tag: (tag != home_variant(language), tag)):
            if is_readable_as(tag, language):
                yield tag, files[tag]


def _system_folders() -> list[Path]:
    shared = site_data_dir("hunspell", multipath=True).split(os.pathsep)
    return [user_data_path("hunspell"), Path.home() / "Library" / "Spelling", *map(Path, shared)]


def _installed(user_folder: Path) -> Iterator[dict[str, Path]]:
    """Yield each folder's .dic files that have an .aff file beside them, by their languages."""
    for folder in (user_folder, *_system_folders()):
        files: dict[str, Path] = {}
        for path in sorted(folder.glob("*.dic"), key=lambda path: path.stem):
            if (tag := language_of_tag(path.stem)) and path.with_suffix(".aff").is_file():
                files.setdefault(tag, path)
        yield files


@cache  # since one may serve several variants
def _load(path: Path) -> Hunspell:
    """Load a .dic file or an archive. Hunspell reads its files whole, so an archive's are not kept."""
    try:
        if path.suffix == ".dic":
            return _read(path)
        with TemporaryDirectory(prefix="talkcue-", ignore_cleanup_errors=True) as folder:
            with ZipFile(path) as archive:
                archive.extractall(folder)
            return _read(Path(folder, path.name).with_suffix(".dic"))
    except OSError as error:
        raise unreadable(path, error) from error


def _read(dic_path: Path) -> Hunspell:
    # For UTF-8, the binding gives a Windows path the prefix for long paths, in the form that suits a drive.
    is_on_share = dic_path.drive.startswith("\\\\")
    path_encoding = "mbcs" if is_on_share else sys.getfilesystemencoding()
    hunspell = Hunspell(dic_path.stem, str(dic_path.parent), path_encoding)
    # The binding takes an encoding for ASCII if Python knows it by another name.
    if hunspell._dic_encoding == "ascii":
        named = _ENCODING.search(dic_path.with_suffix(".aff").read_text("ascii", "ignore"))
        hunspell._dic_encoding = valid_encoding(named[1]) if named else "ascii"
    return hunspell
