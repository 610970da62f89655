"""What goes into the bundle.

Talkcue and the libraries that it requires are copied whole, with their byte code, and PyInstaller traces
only Qt and the standard library. Tracing would miss what is imported by name, and numba, torch and
transformers read their own source files anyway.
"""

import pkgutil
import py_compile
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from importlib.metadata import Distribution, distribution
from importlib.util import cache_from_source
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_LEFT_OUT = (
    *("../*", "*.pyc", "*.pth", "*.a", "*.lib", "*.h", "*.hpp", "*.cuh", "*/tests/*"),
    "*.dist-info/direct_url.json",  # names the folder that Talkcue was built in
    *("torch/include/*", "torch/share/*", "torch/test/*", "torch/lib/*test*", "torch/bin/*[Tt]est*"),
    *("torch/bin/protoc*", "onnx/backend/test/*", "onnxruntime/capi/libonnxruntime.so*", "silero_vad/*.jit"),
    *("torch/lib/libaoti_custom_ops.*", "torch/lib/libbackend_with_compiler.*"),  # parts of PyTorch's tests
    *("numba/np/ufunc/tbbpool*", "onnxruntime/capi/libonnxruntime.*.dylib", "opencc/clib/bin/*"),
    *("setuptools/*.exe", "hunspell/dictionaries/*", "hunspell/*.cpp"),
    "ctranslate2/cudnn*.dll",  # NVIDIA's, and CTranslate2 never calls it
    "_sounddevice_data/*-asio.dll",  # made with Steinberg's ASIO, which is GPL or not free
    "lxml/isoschematron/*",  # unused, and two of its files have no licence
)
_UNUSED_STANDARD = {
    *("antigravity", "curses", "_curses", "_curses_panel", "_dbm", "_gdbm", "distutils", "ensurepip"),
    *("idlelib", "lib2to3", "nis", "pydoc_data", "readline", "this", "tkinter", "_tkinter", "turtle"),
    *("turtledemo", "_crypt", "crypt", "venv"),
}


def required() -> list[Distribution]:
    """Return Talkcue, and all that it needs on this system."""
    return needed_for(["talkcue"])


def needed_for(requirements: Iterable[str]) -> list[Distribution]:
    """Return the installed libraries that meet the requirements, and all that they need on this system."""
    seen: set[tuple[str, str]] = set()
    waiting = list(_wanted(requirements, ""))
    while waiting:
        library, extra = waiting.pop()
        if (library, extra) in seen:
            continue
        seen.add((library, extra))
        waiting += _wanted(distribution(library).requires or (), extra)
    return [distribution(library) for library in sorted({library for library, _extra in seen})]


def _wanted(requirements: Iterable[str], extra: str) -> Iterator[tuple[str, str]]:
    """Yield each library that is required here, with each of its extras and with none."""
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": extra}):
            for its_extra in ("", *requirement.extras):
                yield canonicalize_name(requirement.name), its_extra


def copied_libraries() -> list[Distribution]:
    """Return the libraries that are copied whole, which are all but Qt and Talkcue itself."""
    return [each for each in required() if not re.match("talkcue|pyside6|shiboken6", each.name.lower())]


def files_of(library: Distribution, compiled: Path) -> Iterator[tuple[Path, Path]]:
    """Yield each file's place in the bundle, and where it is now. Byte code is made in `compiled`."""
    for file in library.files or ():
        if any(fnmatch(file.as_posix(), pattern) for pattern in _LEFT_OUT):
            continue
        source = Path(file.locate())
        yield Path(file), source
        if file.suffix == ".py":
            place = Path(cache_from_source(file))
            code = compiled / place
            if not code.exists() or code.stat().st_mtime < source.stat().st_mtime:
                unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH  # installing changes files' times
                py_compile.compile(str(source), str(code), str(file), invalidation_mode=unchecked, quiet=2)
            if code.exists():  # some are templates, or for a later Python
                yield place, code


def untraced() -> list[str]:
    """Return the modules that PyInstaller must not follow, because they are copied whole or left out."""
    libraries = [distribution("talkcue"), *copied_libraries()]
    names = {file.parts[0].partition(".")[0] for library in libraries for file in library.files or ()}
    return sorted(filter(str.isidentifier, (names - {"__pycache__"}) | _UNUSED_STANDARD))


def traced() -> list[str]:
    """Return the modules for PyInstaller to collect: the standard library, and the parts of Qt in use."""
    sources = (
        file.read_text("utf-8") for file in distribution("talkcue").files or () if file.suffix == ".py"
    )
    qt = {name for text in sources for name in re.findall(r"PySide6\.Qt\w+", text)}
    library = Path(sysconfig.get_path("stdlib"))
    present = {*sys.builtin_module_names, *(each.name for each in pkgutil.iter_modules())}
    standard = (present & sys.stdlib_module_names) - _UNUSED_STANDARD
    files = (file.relative_to(library) for name in standard for file in (library / name).rglob("*.py"))
    inner = {
        ".".join(file.with_suffix("").parts).removesuffix(".__init__")
        for file in files
        if not {"test", "tests", "__main__.py"} & set(file.parts)
    }
    return sorted(qt | standard | inner)
