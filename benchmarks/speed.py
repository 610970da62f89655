"""Talkcue beside its peers on the same talks: time, peak memory and word error rate.

Each runs alone in a process of its own. Time runs from the file to the text, with the model loaded.
"""

import json
import sys
import time
from pathlib import Path

from peers import PEERS
from yardstick import measured, parser_for, scorer_of, talks_of, word_errors

from talkcue.media.decode import probe


def run_one(name: str, talks: list[Path]) -> None:
    recognise = PEERS[name]()
    started = time.perf_counter()
    texts = [recognise(talk) for talk in talks]
    print(json.dumps([time.perf_counter() - started, texts]))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=[*PEERS])
    parser.add_argument("--child", choices=PEERS, help="run one, and print its seconds and texts")
    args = parser.parse_args()
    talks = talks_of(args)
    if args.child:
        run_one(args.child, talks)
        return
    scorer, audio_s = scorer_of(args), sum(probe(talk).duration_ms for talk in talks) / 1000
    print(f"{len(talks)} talks, {audio_s:.0f} s\n{'':24} seconds  × real time  × the first  peak GB   WER")
    first = None
    for name in args.peers:
        output, _, peak = measured([sys.executable, *sys.argv, "--child", name])
        seconds, texts = json.loads(output.splitlines()[-1])
        references = (talk.with_suffix(".en.txt").read_text("utf-8") for talk in talks)
        counts = [word_errors(scorer, *pair) for pair in zip(references, texts, strict=True)]
        wer, first = 100 * sum(c[0] for c in counts) / sum(c[1] for c in counts), first or seconds
        row = f"{seconds:7.1f} {audio_s / seconds:12.1f} {seconds / first:12.2f} {peak:8.2f} {wer:5.1f}"
        print(f"{name:24} {row}", flush=True)


if __name__ == "__main__":
    main()
