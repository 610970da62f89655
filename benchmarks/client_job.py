"""Times what a client's job does to a whole template: filling in the memory's matches, and counting.

    python benchmarks/client_job.py DATA [--cues 3000] [--pairs 100000] [--quick]

The template is TED's subtitle lines, one to a cue. The memory has half of them as units of one cue, and is
filled up with the lines that follow.
"""

import argparse
import tempfile
from pathlib import Path

from ted import ted_training_text
from yardstick import measure_call, print_machine

from talkcue.clients.counts import count_matches
from talkcue.document.model import Cue, Document, Settings
from talkcue.job import Job
from talkcue.memory.store import Pair, TranslationMemory
from talkcue.text.cue_sentences import with_sentences
from talkcue.text.words import words_from
from talkcue.translate.placement.project import fill_from_memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cues", type=int, default=3000)
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--quick", action="store_true")
    args = parser.parse_args()
    cue_count, pair_count = (50, 200) if args.quick else (args.cues, args.pairs)
    print_machine()

    lines = list(filter(None, ted_training_text(args.data).splitlines()))
    cues = (
        Cue("en", 3000 * at, 3000 * at + 2900, words_from(line, "en"))
        for at, line in enumerate(lines[:cue_count])
    )
    document = Document.of(Settings("en", ("fr",), template=True), with_sentences(cues))
    with tempfile.TemporaryDirectory() as folder:
        memory = TranslationMemory(Path(folder, "memory.sqlite"))
        memory.add("en", "fr", (Pair(line, line.upper()) for line in lines[cue_count // 2 :][:pair_count]))
        patch, timing = measure_call(fill_from_memory, document, "fr", document.source_sentences, memory)
        filled = len(patch.applied_to(document).cues("fr"))
        print(
            f"filled {filled} of {cue_count} cues from {pair_count} pairs in {timing.processor_s:.2f} s CPU"
        )
        _, timing = measure_call(count_matches, document, "fr", memory, Job())
        print(f"counted the memory's share in {timing.processor_s:.2f} s CPU")


if __name__ == "__main__":
    main()
