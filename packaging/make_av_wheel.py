"""Builds the wheel of PyAV that the installers take, whose FFmpeg has no GPL code, in build/wheels/.

It runs on Linux or macOS. It needs a C++ compiler, make, nasm, meson, pkg-config and zlib's headers.
"""

import sys
from argparse import ArgumentParser

from installers.ffmpeg import wheel


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--windows", action="store_true", help="build for Windows, on Linux with MinGW-w64")
    args = parser.parse_args()
    if sys.platform == "win32":
        parser.error("The wheel for Windows is built on Linux, with --windows.")
    print(f"Wrote {wheel.build('win32' if args.windows else sys.platform)}")


if __name__ == "__main__":
    main()
