"""Recognises one English recording with a peer of Talkcue, in a process that loads only what that peer needs.

    python benchmarks/peers.py PEER MODEL_FOLDER RECORDING

It prints JSON: the text, and the seconds from the file to the text once the model was loaded.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from peer_audio import RATE, Samples, read_audio, speech_windows
from stock_onnx import StockParakeet

Recognise = Callable[[Samples], str]


def window_by_window(recognise: Recognise) -> Recognise:
    return lambda samples: " ".join(map(recognise, speech_windows(samples)))


def load_stock_onnx(folder: Path) -> Recognise:
    return window_by_window(StockParakeet(folder))


def load_transformers(folder: Path) -> Recognise:
    import torch
    from transformers import AutoProcessor, ParakeetForTDT, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    processor = AutoProcessor.from_pretrained(folder)
    model = ParakeetForTDT.from_pretrained(folder).eval()

    @torch.inference_mode()
    def recognise(samples: Samples) -> str:
        output = model.generate(**processor(samples, sampling_rate=RATE, return_tensors="pt"))
        return str(processor.batch_decode(output.sequences, skip_special_tokens=True)[0])

    return window_by_window(recognise)


def load_faster_whisper(folder: Path, *, batched: bool, beam: int) -> Recognise:
    """Load it with its own speech detection, and with the word times that subtitles need."""
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=cores)
    pipeline = BatchedInferencePipeline(model) if batched else model

    def recognise(samples: Samples) -> str:
        segments, _ = pipeline.transcribe(
            samples, "en", beam_size=beam, vad_filter=True, word_timestamps=True
        )
        return " ".join(segment.text for segment in segments)

    return recognise


LOADERS: dict[str, Callable[[Path], Recognise]] = {
    "stock-onnx-int8": load_stock_onnx,
    "matmul-onnx-int8": load_stock_onnx,
    "transformers-fp32": load_transformers,
    "faster-whisper-beam5": partial(load_faster_whisper, batched=False, beam=5),
    "faster-whisper-batched": partial(load_faster_whisper, batched=True, beam=1),
}


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    peer, folder, recording = sys.argv[1:]
    recognise = LOADERS[peer](Path(folder))
    started = time.perf_counter()
    text = recognise(read_audio(Path(recording)))
    print(json.dumps({"text": text, "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
