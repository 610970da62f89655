"""Replaces the libraries in PyAV's wheel. Ours take their file names, so PyAV's modules need no change."""

import base64
import hashlib
import re
import shutil
import sys
from pathlib import Path

from installers.ffmpeg.compile import TARGETS, compile_ffmpeg
from installers.ffmpeg.sources import PYAV_VERSION, SOURCES
from installers.release import ROOT, run

FOLDER = ROOT / "build" / "wheels"
VERSION = f"{PYAV_VERSION}+lgpl"
_FFMPEG_LIBRARY = re.compile(r"(?:lib)?(av(?:codec|device|filter|format|util)|sw(?:resample|scale))\b")


def is_built(system: str) -> bool:
    return any(FOLDER.glob(f"av-{VERSION}-*{TARGETS[system].wheel_tag}*.whl"))


def build(system: str) -> Path:
    """Write the wheel for a system, named as by `sys.platform`, into `FOLDER`, and return its path."""
    target, work = TARGETS[system], ROOT / "build" / "ffmpeg" / system
    original = _download_original(target.wheel_tag, work / "wheel")
    tree = work / "wheel" / "unpacked"
    shutil.unpack_archive(original, tree, "zip")
    libraries = compile_ffmpeg(target, ffmpeg_file_names(tree), work)
    notices = {
        f"{source.name}/{Path(notice).name}": source.unpacked(work) / notice
        for source in SOURCES.values()
        for notice in source.notices
    }
    replace_libraries(tree, libraries, notices)
    FOLDER.mkdir(exist_ok=True)
    path = FOLDER / original.name.replace(PYAV_VERSION, VERSION, 1)
    pack(tree, path)
    return path


def _download_original(wheel_tag: str, folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    download = ("download", "--quiet", "--no-deps", "--only-binary=:all:", f"--platform={wheel_tag}")
    run(sys.executable, "-m", "pip", *download, "--dest", folder, f"av=={PYAV_VERSION}")
    return next(folder.glob("*.whl"))


def _library_folder(tree: Path) -> Path:
    return next(folder for folder in (tree / "av.libs", tree / "av" / ".dylibs") if folder.exists())


def ffmpeg_file_names(tree: Path) -> dict[str, str]:
    """Return the file name of each of FFmpeg's libraries in an unpacked wheel.

    Stops the build if they come from another branch of FFmpeg than our source does.
    """
    folder = _library_folder(tree)
    matches = (_FFMPEG_LIBRARY.match(path.name) for path in sorted(folder.iterdir()))
    names = {match[1]: match.string for match in matches if match}
    branch = ".".join(SOURCES["FFmpeg"].version.split(".")[:2])
    if not re.search(
        rf"FFmpeg version n?{re.escape(branch)}\b".encode(), (folder / names["avutil"]).read_bytes()
    ):
        raise SystemExit(f"PyAV {PYAV_VERSION} was not made for FFmpeg {branch}: change sources.toml.")
    return names


def replace_libraries(tree: Path, libraries: list[Path], notices: dict[str, Path]) -> None:
    """Make an unpacked wheel hold no library but these, add their notices, and give it our version."""
    folder = _library_folder(tree)
    shutil.rmtree(folder)
    folder.mkdir()
    for library in libraries:
        shutil.copy(library, folder)
    about = (tree / f"av-{PYAV_VERSION}.dist-info").rename(tree / f"av-{VERSION}.dist-info")
    shutil.rmtree(about / "sboms", ignore_errors=True)  # which lists the libraries that are gone
    for name, notice in notices.items():
        (about / "licenses" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(notice, about / "licenses" / name)
    metadata = (about / "METADATA").read_text("utf-8")
    metadata = metadata.replace(f"\nVersion: {PYAV_VERSION}\n", f"\nVersion: {VERSION}\n", 1)
    (about / "METADATA").write_text(metadata, "utf-8")


def pack(tree: Path, path: Path) -> None:
    """Write an unpacked wheel to `path`, with a new record of its files. It appears only once it is whole."""
    record = next(tree.glob("*.dist-info/RECORD"))
    rows = [f"{record.relative_to(tree).as_posix()},,\n"]
    for file in sorted(file for file in tree.rglob("*") if file.is_file() and file != record):
        digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_bytes()).digest()).decode().rstrip("=")
        rows.append(f"{file.relative_to(tree).as_posix()},sha256={digest},{file.stat().st_size}\n")
    record.write_text("".join(rows), "utf-8")
    Path(shutil.make_archive(str(path), "zip", tree)).replace(path)
