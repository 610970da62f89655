"""The share of a recognition's processor time in which the running thread holds the GIL, on Linux.

    python benchmarks/gil.py RECORDING...

Its inverse is the most cores that recognition could keep busy. The model is loaded and has run beforehand.
`py-spy record --gil` shows which functions hold the lock. Its total is higher where there are more threads
than cores, since it also counts a thread that has the lock and waits for a core.
"""

import ctypes
import signal
import subprocess
import tempfile
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from yardstick import print_machine

from talkcue.document.model import Settings
from talkcue.job import Job
from talkcue.pipeline import Engine
from talkcue_resources import sample_talk

TICK_S = 0.001  # or the kernel's own tick, if that is longer


def load_sampler() -> ctypes.CDLL:
    source = Path(__file__).with_name("gil_sampler.c")
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "gil_sampler.so")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", library, source], check=True)
        sampler = ctypes.CDLL(str(library))
    sampler.count_ticks()
    return sampler


def report(name: str, work: Callable[[], object], sampler: ctypes.CDLL) -> None:
    ticks, ticks_with_gil = (ctypes.c_long.in_dll(sampler, count) for count in ("ticks", "ticks_with_gil"))
    ticks.value = ticks_with_gil.value = 0
    signal.setitimer(signal.ITIMER_PROF, TICK_S, TICK_S)
    try:
        work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{ticks_with_gil.value / ticks.value:7.1%} of {ticks.value:6} ticks  {name}")


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("recordings", type=Path, nargs="+", help="in English, and some minutes long")
    args = parser.parse_args()
    print_machine()
    sampler = load_sampler()
    report("plain Python, as a control", partial(sum, range(20_000_000)), sampler)
    engine = Engine("cpu")
    engine.subtitle(Settings("en", media=str(sample_talk())), Job())
    for recording in args.recordings:
        report(recording.name, partial(engine.subtitle, Settings("en", media=str(recording)), Job()), sampler)


if __name__ == "__main__":
    main()
