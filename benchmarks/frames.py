"""How many rules are broken by moving cues onto frames, against rounding each edge by itself.

    python benchmarks/frames.py PROJECT...

The projects are as `talkcue transcribe` saves them. Only the spoken language is counted.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from talkcue.document.model import Cue, Document
from talkcue.document.storage import load
from talkcue.editing.history import History
from talkcue.editing.settings import change_settings
from talkcue.frame_rate import FrameRate, parse_frame_rate
from talkcue.subtitles.breaches import unaccepted_breaches
from talkcue.subtitles.rules import project_rules


def count_breaches(document: Document, cues: Sequence[Cue]) -> int:
    rules = project_rules(document, document.settings.language)
    return sum(map(len, unaccepted_breaches(cues, rules).values()))


def measure(document: Document, rate: FrameRate) -> Counter[str]:
    language, history = document.settings.language, History(document)
    history.edit("Frame rate", partial(change_settings, settings=replace(document.settings, frame_rate=rate)))
    cues, in_frames = document.cues(language), history.document
    rounded = [replace(cue, start_ms=rate.snap(cue.start_ms), end_ms=rate.snap(cue.end_ms)) for cue in cues]
    return Counter(
        cues=len(cues),
        before=count_breaches(document, cues),
        nearest=count_breaches(in_frames, rounded),
        chosen=count_breaches(in_frames, in_frames.cues(language)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path)
    documents = list(map(load, parser.parse_args().projects))
    for rate in map(parse_frame_rate, ("23.976", "25", "29.97")):
        print(rate, dict(sum((measure(document, rate) for document in documents), Counter())))


if __name__ == "__main__":
    main()
