"""Runs `talkcue transcribe --to fr` on the talks, and scores its words and cues."""

import json
import tempfile
from pathlib import Path

from yardstick import TALKCUE, measured, parser_for, scorer_of, talks_of

from talkcue.media.decode import probe


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the results here")
    args = parser.parse_args()
    scorer, talks = scorer_of(args), talks_of(args)
    silent = [path for path in sorted(args.data.glob("no-speech/*")) if path.suffix != ".txt"]
    with tempfile.TemporaryDirectory() as scratch:
        out = args.keep or Path(scratch)
        options = ["--to", "fr", "--format", "srt,json,talkcue", "--force", "-o", out]
        _, seconds, peak = measured([*TALKCUE, "transcribe", *talks, *options])
        measured([*TALKCUE, "transcribe", *silent, "--force", "-o", out / "no-speech"])
        audio_s = sum(probe(talk).duration_ms for talk in talks) / 1000
        results = {
            "words": scorer.score_words(args.data / "talks", out),
            "English cues": scorer.score_cues(*out.glob("*.en.srt")),
            "French cues": scorer.score_cues(*out.glob("*.fr.srt")),
            "without speech": scorer.score_cues(*out.glob("no-speech/*.srt")),
            "the whole command": {"times_real_time": round(audio_s / seconds, 1), "peak_gb": round(peak, 2)},
        }
    for name, result in results.items():
        print(f"{name}: {json.dumps(result)}")


if __name__ == "__main__":
    main()
