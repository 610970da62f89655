"""What the recognition benchmarks share: the talks, the independent scorer, and measured child processes."""

import importlib.util
import os
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

# A timing must include the encoder, however often the same recording has been heard.
os.environ.setdefault("TALKCUE_SPEECH_CACHE_MB", "0")

TALKCUE = [sys.executable, "-m", "talkcue_app.cli"]


def parser_for(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the evaluation data, with a folder `talks`")
    parser.add_argument("--scorer", type=Path, help="score.py (default: in `tools`, beside the data)")
    parser.add_argument("--talks", nargs="+", metavar="NAME", help="only these")
    return parser


def talks_of(args: Namespace) -> list[Path]:
    return [
        path for path in sorted(args.data.glob("talks/*.mp3")) if path.stem in (args.talks or [path.stem])
    ]


def scorer_of(args: Namespace) -> Any:
    path = args.scorer or args.data.resolve().parent / "tools" / "score.py"
    spec = importlib.util.spec_from_file_location("score", path)
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def word_errors(scorer: Any, reference: str, hypothesis: str) -> tuple[int, int]:
    """Errors and reference words, as the scorer counts them."""
    counts = scorer.word_errors([(reference, [{"text": hypothesis}], None)])
    return counts["sub"] + counts["del"] + counts["ins"], len(scorer.fluent(scorer.tokens(reference)))


def measured(command: Sequence[str | Path]) -> tuple[str, float, float]:
    """A command's output, its seconds, and the peak gigabytes of the largest of its processes."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return (
        output,
        time.perf_counter() - started,
        usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9,
    )
