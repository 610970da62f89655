"""Times comparing two versions of a long file, and writing the reports, in processor seconds.

python benchmarks/comparing.py DATA/ted-subtitles [--cues 3000]

The German subtitles are joined and repeated to that length. Each repeat has its letters rotated, so that no
passage occurs twice.
"""

import argparse
import itertools
import random
import string
import time
from pathlib import Path

from talkcue.document.model import Cue, Document, Settings
from talkcue.document.versions import VersionCue, VersionKind
from talkcue.editing.versions import version_of
from talkcue.feedback.changes import compare, open_changes
from talkcue.feedback.decisions import decide
from talkcue.feedback.page import write_page
from talkcue.feedback.report import make_report
from talkcue.feedback.sheet import write_sheet
from talkcue.subtitles.reading import read_subtitle_file
from talkcue.text.words import words_from

CUE_MS = 3000


def texts_of(folder: Path, language: str, count: int) -> list[str]:
    paths = sorted(folder.glob(f"*.{language}.srt"))
    texts = [entry.text for path in paths for entry in read_subtitle_file(path).entries]
    letters = string.ascii_lowercase
    rotations = (
        str.maketrans(letters, letters[turn % 26 :] + letters[: turn % 26]) for turn in itertools.count()
    )
    return list(itertools.islice((text.translate(table) for table in rotations for text in texts), count))


def timed(texts: list[str], shift_ms: int = 0) -> list[VersionCue]:
    return [
        VersionCue(at * CUE_MS + shift_ms, at * CUE_MS + shift_ms + 2800, text)
        for at, text in enumerate(texts)
    ]


def corrected(texts: list[str], share: float) -> list[str]:
    rng = random.Random(0)
    return [
        text.replace(rng.choice(text.split()), "anders", 1) if rng.random() < share else text
        for text in texts
    ]


def cut_again(texts: list[str]) -> list[str]:
    """Move the last word of two cues in three to the next cue."""
    cues = [text.split(" ") for text in texts]
    for at in range(len(cues) - 1):
        if at % 3 and len(cues[at]) > 1:
            cues[at + 1].insert(0, cues[at].pop())
    return [" ".join(words) for words in cues]


def cues_of(shown: list[VersionCue]) -> list[Cue]:
    return [Cue("de", cue.start_ms, cue.end_ms, words_from(cue.text, "de")) for cue in shown]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cues", type=int, default=3000)
    args = parser.parse_args()
    texts = texts_of(args.folder, "de", args.cues)
    version = version_of(cues_of(timed(texts)), "de", "old", VersionKind.RECEIVED)
    cases = {
        "a fifth corrected": timed(corrected(texts, 0.2)),
        "all corrected and shifted": timed(corrected(texts, 1), 4500),
        "cut differently": timed(cut_again(corrected(texts, 0.2)), 300),
        "no word in common": timed(texts_of(args.folder, "fr", args.cues), 300),
    }
    print("case\tchanges\tcompare\tagain\treject all\tHTML\tXLSX")
    for name, shown in cases.items():
        document = Document.of(Settings("de"), cues_of(shown))
        marks = [time.process_time()]
        pairs = compare(document, version)
        changes = open_changes(document, version, pairs)
        marks.append(time.process_time())
        open_changes(document, version, compare(document, version, pairs))  # as the editor does after an edit
        marks.append(time.process_time())
        decide(document, version, changes, accept=False)
        marks.append(time.process_time())
        for write in (write_page, write_sheet):
            write(make_report(document, "de", version, "talk"))
            marks.append(time.process_time())
        print(
            name, len(changes), *(f"{end - start:.2f}" for start, end in itertools.pairwise(marks)), sep="\t"
        )


if __name__ == "__main__":
    main()
