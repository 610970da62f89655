"""Times saving, opening and autosaving a 3-hour project in two languages."""

import argparse
import os
import tempfile
import time
from pathlib import Path

from talkcue.document.autosave import Autosave, recoverable
from talkcue.document.model import Alternative, Cue, Document, Settings, Translation, Word
from talkcue.document.storage import load, save


def project(cues: int) -> Document:
    items: list[Cue | Translation] = []
    alternatives = (Alternative("other", 0.04), Alternative("another", 0.01))
    for n in range(cues):
        start = 3600 * n
        times = range(start, start + 3000, 300)
        heard = tuple(Word("spoken", n, " ", at, at + 250, 0.93, alternatives) for at in times)
        items += [
            Cue("en", start, start + 3400, heard),
            Cue("fr", start, start + 3400, tuple(Word("traduit", n) for _ in times)),
            Translation("fr", n, "spoken " * 10, "a model"),
        ]
    return Document.of(Settings(targets=("fr",)), items)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cues", type=int, default=3000, help="in each language")
    document = project(parser.parse_args().cues)
    with tempfile.TemporaryDirectory() as home:
        os.environ["TALKCUE_HOME"], path = home, Path(home) / "talk.talkcue"
        for name, action in (("save", lambda: save(document, path)), ("open", lambda: load(path))):
            start = time.perf_counter()
            action()
            print(f"{name}: {time.perf_counter() - start:.2f} s for {path.stat().st_size / 1e6:.0f} MB")
        autosave, longest, start = Autosave(), 0.0, time.perf_counter()
        autosave.changed(document, None)
        while not any(Path(home).rglob("[!.]*.journal")):
            before = time.perf_counter()
            time.sleep(0.001)
            longest = max(longest, time.perf_counter() - before)
        print(f"first autosave: on disk after {time.perf_counter() - start:.2f} s")
        print(f"longest wait of the main thread meanwhile: {longest * 1000:.0f} ms")
        autosave.close()
        assert recoverable()


if __name__ == "__main__":
    main()
