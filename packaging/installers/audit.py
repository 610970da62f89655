"""Lists a bundle's native code with its licences, and stops the build if the bundle may not be handed out."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib.metadata import Distribution
from pathlib import Path
from textwrap import fill

from installers.licensing import licence_of, objection_to
from installers.release import HERE

_MAGIC_NUMBERS = (b"\x7fELF", b"MZ\x90\x00", b"MZx\x00", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_NATIVE_SUFFIXES = (".dll", ".exe", ".pyd", ".dylib")
_EXTENSION_MODULE = re.compile(r"\.(pyd|abi3\.so|cpython-[^.]+\.so)$")
_FFMPEG_FILE = re.compile(r"(^|/)(lib)?(av(codec|device|filter|format|util)|sw(resample|scale))[-.][^/]*$")
_FFMPEG_LICENCE = re.compile(rb"lib(?:av|sw)[a-z]+ license: ([ -~]+)")
# The FFmpeg in PyAV's own wheels says that it is LGPL although it has x264, so its options are read too.
_FFMPEG_BARRED_OPTION = re.compile(rb"--enable-(?:gpl|nonfree|libx264|libx265)\b")
_CUDA_PACKAGE = re.compile(r"nvidia[-_]|cuda[-_]|triton$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Component:
    """Native code from one maker. components.toml explains the fields."""

    name: str
    licence: str
    source: str = "not published"
    files: tuple[str, ...] = ()
    inside: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    archive: str = ""
    version_pattern: str = ""
    is_cuda: bool = False


COMPONENTS = [
    Component(name, **{key: tuple(fact) if isinstance(fact, list) else fact for key, fact in facts.items()})
    for name, facts in tomllib.loads((HERE / "components.toml").read_text("utf-8")).items()
]


@dataclass(frozen=True, slots=True)
class Inventory:
    """What a bundle holds."""

    files: dict[Component, dict[str, Path]]  # each file's place in the bundle, and where it is now
    libraries: list[Distribution]

    def listing(self) -> str:
        """Return each component's licence, source and files, as text."""
        paragraphs = []
        for component, files in self.files.items():
            lines = [f"{component.name}: {component.licence}", f"    Source: {component.source}"]
            if component.archive:
                lines.append(f"    This version: {self._archive_of(component)}")
            names = "In: " + " ".join(sorted({place.rpartition("/")[2] for place in files}))
            lines.append(
                fill(names, 110, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False)
            )
            paragraphs.append("\n".join(lines))
        return "\n\n".join(paragraphs)

    def archives(self) -> list[str]:
        """Return the addresses of the source code that must be offered with this bundle."""
        return [self._archive_of(component) for component in self.files if component.archive]

    def _archive_of(self, component: Component) -> str:
        for path in self.files[component].values():
            if match := re.search(component.version_pattern.encode(), path.read_bytes()):
                version = match[1].decode()
                return component.archive.format(version=version, series=version.rpartition(".")[0])
        raise SystemExit(f"No file of {component.name} tells its version, so its source cannot be named.")


def checked_inventory(
    files: Mapping[str, Path], libraries: Iterable[Distribution], *, is_cuda: bool
) -> Inventory:
    """Return what the files and the Python libraries hold, or stop the build with every objection.

    `files` gives each file's place in the bundle, with slashes, and where it is now.
    """
    libraries = [library for library in libraries if not _is_empty(library)]
    native = {place: path for place, path in sorted(files.items()) if _is_native(path)}
    owners = {file.as_posix(): library for library in libraries for file in library.files or ()}
    found: dict[Component, dict[str, Path]] = {}
    objections = [each for library in libraries for each in _objections_to_library(library, is_cuda)]
    for place, path in native.items():
        components = [each for each in COMPONENTS if _matches(place, each.files)]
        if not components and place in owners and _EXTENSION_MODULE.search(place):
            library = owners[place]
            components = [
                Component(f"{library.name}'s modules", licence_of(library), "with the Python library")
            ]
        elif not components:
            objections.append(f"{place} is not in components.toml, so its licence is not known")
        else:
            objections += _objections_to_file(place, path, components, is_cuda)
        for component in [*components, *(each for each in COMPONENTS if _matches(place, each.inside))]:
            found.setdefault(component, {})[place] = path
    if objections:
        raise SystemExit("\n  ".join(["This bundle may not be handed out:", *objections]))
    return Inventory(dict(sorted(found.items(), key=lambda item: item[0].name.casefold())), libraries)


def is_for_cuda(library: Distribution) -> bool:
    return bool(_CUDA_PACKAGE.match(library.name))


def _objections_to_library(library: Distribution, is_cuda: bool) -> Iterator[str]:
    if is_for_cuda(library):  # they name NVIDIA's licence in many ways
        if not is_cuda:
            yield f"{library.name} belongs to CUDA, and this is the CPU variant"
    elif objection := objection_to(licence_of(library)):
        yield f"{library.name} {objection}"


def _objections_to_file(place: str, path: Path, components: list[Component], is_cuda: bool) -> Iterator[str]:
    for component in components:
        if objection := objection_to(component.licence):
            yield f"{place} is {component.name}, which {objection}"
        if component.is_cuda and not is_cuda:
            yield f"{place} belongs to CUDA, and this is the CPU variant"
    if _FFMPEG_FILE.search(place):
        code = path.read_bytes()
        licence = match[1].decode() if (match := _FFMPEG_LICENCE.search(code)) else "nothing"
        if not licence.startswith("LGPL"):
            yield f"{place} gives its licence as {licence}"
        if option := _FFMPEG_BARRED_OPTION.search(code):
            yield f"{place} was built with {option[0].decode()}"


def _matches(place: str, patterns: Iterable[str]) -> bool:
    """Tell whether a pattern fits the end of the path, from the start of one of its names."""
    return any(fnmatchcase(f"/{place.lower()}", f"*/{pattern.lower()}") for pattern in patterns)


def _is_native(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _MAGIC_NUMBERS or path.suffix.lower() in _NATIVE_SUFFIXES


def _is_empty(library: Distribution) -> bool:
    """Tell whether it only requires other libraries, as cuda-toolkit does, and so has nothing to license."""
    return library.files is not None and all(file.parts[0].endswith(".dist-info") for file in library.files)
