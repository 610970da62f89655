"""Compiles FFmpeg under the LGPL, with dav1d to decode AV1 and OpenH264 to encode H.264 linked into it.

It has every decoder, demuxer and muxer that needs no other library, but only the encoders and filters that
Talkcue uses, and no network.
"""

import os
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from installers.ffmpeg.sources import SOURCES
from installers.release import run

_OPTIONS = (
    *("--enable-shared", "--disable-static", "--disable-programs", "--disable-doc", "--disable-debug"),
    *("--disable-autodetect", "--enable-zlib", "--enable-libdav1d", "--enable-libopenh264"),
    *("--disable-network", "--disable-protocols", "--enable-protocol=file", "--disable-devices"),
    *("--disable-encoders", "--enable-encoder=libopenh264,aac,movtext"),
    *("--disable-filters", "--enable-filter=aformat,aresample,format,scale,hflip,vflip,transpose,lut3d"),
    *("--disable-decoder=libopenh264", "--pkg-config=pkg-config", "--pkg-config-flags=--static"),
    "--optflags=-O2",
)
_MINGW = "x86_64-w64-mingw32-"


@dataclass(frozen=True, slots=True)
class Target:
    """A system to compile for: pip's tag for its wheels, and what each library's build must be told."""

    wheel_tag: str
    dav1d: tuple[str, ...] = ()
    openh264: tuple[str, ...] = ()
    ffmpeg: tuple[str, ...] = ()
    strip: tuple[str, ...] = ("strip",)


TARGETS = {
    "linux": Target(f"manylinux_2_28_{platform.machine()}"),
    "darwin": Target("macosx_14_0_arm64", ffmpeg=("--install-name-dir=@loader_path",), strip=("strip", "-x")),
    "win32": Target(
        "win_amd64",
        dav1d=("--cross-file=package/crossfiles/x86_64-w64-mingw32.meson",),
        openh264=("OS=mingw_nt", "ARCH=x86_64", f"CC={_MINGW}gcc", f"CXX={_MINGW}g++", f"AR={_MINGW}ar"),
        # Linked statically, the libraries need no DLL of MinGW's.
        ffmpeg=(
            f"--cross-prefix={_MINGW}",
            "--target-os=mingw32",
            "--arch=x86_64",
            "--extra-ldflags=-static",
        ),
        strip=(f"{_MINGW}strip",),
    ),
}


def compile_ffmpeg(target: Target, file_names: Mapping[str, str], work: Path) -> list[Path]:
    """Compile in `work`, and return FFmpeg's libraries. `file_names` gives the file of each, such as avutil.

    The names are set when linking, because the libraries find each other by them.
    """
    prefix = work / "prefix"
    make = ("make", "--silent", f"--jobs={os.cpu_count()}")
    os.environ |= {
        "PKG_CONFIG_LIBDIR": str(prefix / "lib" / "pkgconfig"),
        "LD_RUN_PATH": "$ORIGIN",
        "MACOSX_DEPLOYMENT_TARGET": "14.0",
    }

    dav1d = SOURCES["dav1d"].unpacked(work)
    only_library = ("--default-library=static", "-Denable_tools=false", "-Denable_tests=false")
    run(
        "meson",
        "setup",
        "build",
        f"--prefix={prefix}",
        "--libdir=lib",
        *only_library,
        *target.dav1d,
        cwd=dav1d,
    )
    run("meson", "install", "--quiet", "-C", "build", cwd=dav1d)

    openh264 = SOURCES["OpenH264"].unpacked(work)
    _enlarge_frame_buffer(openh264)
    run(*make, "install-static", f"PREFIX={prefix}", "V=No", "CFLAGS_OPT=-O2", *target.openh264, cwd=openh264)

    ffmpeg = SOURCES["FFmpeg"].unpacked(work)
    _configure(ffmpeg, (*_OPTIONS, *target.ffmpeg))
    names = (f"FILE_{library}={name}" for library, name in file_names.items())
    libraries = [ffmpeg / f"lib{library}" / name for library, name in file_names.items()]
    for library in libraries:  # make does not see that dav1d or OpenH264 has changed
        library.unlink(missing_ok=True)
    run(*make, "SLIBNAME_WITH_MAJOR=$(FILE_$(NAME))", *names, cwd=ffmpeg)
    run(*target.strip, *libraries)
    return libraries


def _configure(ffmpeg: Path, options: Sequence[str]) -> None:
    """Configure FFmpeg, unless it has these options already: everything would be compiled again."""
    record = ffmpeg / "options.txt"
    if not record.exists() or record.read_text("utf-8") != " ".join(options):
        run("./configure", "--quiet", *options, cwd=ffmpeg)
        record.write_text(" ".join(options), "utf-8")


def _enlarge_frame_buffer(openh264: Path) -> None:
    """Give an encoded frame twice a raw one's room. With less, one frame of coloured noise stops a video."""
    header = openh264 / "codec" / "encoder" / "core" / "inc" / "wels_const.h"
    text = header.read_bytes()
    if b"COMPRESS_RATIO_THR (1.0f)" in text:
        header.write_bytes(text.replace(b"COMPRESS_RATIO_THR (1.0f)", b"COMPRESS_RATIO_THR (2.0f)"))
