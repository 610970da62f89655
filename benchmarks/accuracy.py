"""Runs `talkcue transcribe --to fr` on the talks, and scores its words and cues."""

import json
import tempfile
from pathlib import Path

from yardstick import TALKCUE, measure_command, parser_for, print_machine, recordings_in, scorer_of, talks_of

from talkcue.media.decode import probe


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the results here")
    args = parser.parse_args()
    scorer, talks = scorer_of(args), talks_of(args)
    without_speech = recordings_in(args.data / "no-speech")
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        out = args.keep or Path(scratch)
        options = ["--to", "fr", "--format", "srt,json,talkcue", "--force", "-o", out]
        _, seconds, peak_gb, _ = measure_command([*TALKCUE, "transcribe", *talks, *options])
        measure_command([*TALKCUE, "transcribe", *without_speech, "--force", "-o", out / "no-speech"])
        audio_s = sum(probe(talk).duration_ms for talk in talks) / 1000
        cost = {"times_real_time": round(audio_s / seconds, 1), "peak_gb": round(peak_gb, 2)}
        results = {
            "words": scorer.score_words(args.data / "talks", out),
            "English cues": scorer.score_cues(*out.glob("*.en.srt")),
            "French cues": scorer.score_cues(*out.glob("*.fr.srt")),
            "without speech": scorer.score_cues(*out.glob("no-speech/*.srt")),
            "the whole command": cost,
        }
    for name, result in results.items():
        print(f"{name}: {json.dumps(result)}")


if __name__ == "__main__":
    main()
