"""Builds Talkcue's installers for the system that this runs on, in dist/.

It works in an environment of its own under build/, so that no development tool is bundled.
"""

import os
import subprocess
import sys
import venv
from argparse import ArgumentParser
from pathlib import Path

from installers.ffmpeg import wheel

HERE = Path(__file__).resolve().parent
CUDA = "cu126"  # CTranslate2 loads cuBLAS 12, which only PyTorch's CUDA 12 builds bring


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cuda", nargs="?", const=CUDA, metavar="BUILD", help=f"bundle PyTorch for NVIDIA GPUs ({CUDA})"
    )
    parser.add_argument("--quick", action="store_true", help="compress little, and make no portable archive")
    args = parser.parse_args()
    if args.cuda and sys.platform == "darwin":
        parser.error("macOS has no CUDA.")
    has_av = wheel.is_built(sys.platform)
    if sys.platform == "win32" and not has_av:
        parser.error(f"Run `make_av_wheel.py --windows` on Linux, and put its wheel in {wheel.FOLDER}.")
    build = args.cuda or "cpu"
    environment = HERE.parent / "build" / build / "venv"
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(environment, with_pip=True, symlinks=os.name != "nt")
    pins = HERE.parent / "constraints.txt"
    options = ["--quick"] if args.quick else []
    install = ["-m", "pip", "install", "-q", "--no-compile"]
    steps = [
        [HERE / "install_torch.py", build],
        [*install, "--constraint", pins, f"{HERE.parent}[installer]"],
        *([] if has_av else [[HERE / "make_av_wheel.py"]]),
        [*install, "--force-reinstall", "--no-index", "--find-links", wheel.FOLDER, f"av=={wheel.VERSION}"],
        ["-m", "installers", build, *options],
    ]
    for step in steps:
        if status := subprocess.run([python, *step], cwd=HERE).returncode:
            sys.exit(status)


if __name__ == "__main__":
    main()
