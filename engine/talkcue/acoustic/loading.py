"""Opens Parakeet on the best device there is."""

import os
from dataclasses import dataclass
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

from talkcue.acoustic import int8
from talkcue.acoustic.checkpoint import Checkpoint
from talkcue.acoustic.transducer import Transducer, on_device
from talkcue.acoustic.vocabulary import Vocabulary
from talkcue.errors import TalkcueError
from talkcue.job import Job
from talkcue.models.download import fetch
from talkcue.models.prepare import prepared


@dataclass(frozen=True, slots=True)
class Source:
    model: str
    revision: str
    size_bytes: int
    variable: str  # of the environment, which may name a folder that holds a copy of the model


MODEL = "nvidia/parakeet-tdt-0.6b-v3"
DEFAULT = Source(MODEL, "541d1f99c6b0c3cd0b11a95167540bb8edefd82b", 2_509_472_000, "TALKCUE_RECOGNISER")
CTC = Source(
    "nvidia/parakeet-ctc-0.6b", "ad09ba1cc62743fbc9814de5d2016fca9096485a", 2_435_920_000, "TALKCUE_CTC"
)
_MOST_WORKERS = 6  # each holds a window's activations, some 200 MB


def choose_device(wanted: str) -> str:
    """`wanted` is auto, cpu, cuda or mps."""
    gpus = {"cuda": torch.cuda, "mps": torch.backends.mps}
    if wanted == "auto":
        return next((name for name, gpu in gpus.items() if gpu.is_available()), "cpu")
    if wanted != "cpu" and not (wanted in gpus and gpus[wanted].is_available()):
        raise TalkcueError(f"There is no {wanted} device that this build of torch can use.")
    return wanted


def checkpoint_folder(job: Job, source: Source = DEFAULT) -> Path:
    model = os.environ.get(source.variable, source.model)
    files = ("config.json", "tokenizer.json", "model.safetensors")
    return fetch(model, files, job, revision=source.revision, size_bytes=source.size_bytes)


def open_model(device: str, job: Job, source: Source = DEFAULT) -> tuple[Transducer, Vocabulary]:
    if device != "cpu":
        folder = checkpoint_folder(job, source)
        job.progress("Loading the speech model")
        return on_device(Checkpoint.in_folder(folder), device), Vocabulary(folder / "tokenizer.json")
    folder = prepared(
        f"parakeet-{source.revision[:8]}-{int8.best_kernel().name}-{int8.FORMAT}",
        f"{int8.__name__}:build",
        lambda: checkpoint_folder(job, source),
        job,
        stage="Preparing the speech model for this computer",
    )
    # A window to a core is faster than all cores to a window.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    torch.set_num_threads(1)
    threadpool_limits(1, "blas")
    model = Transducer(int8.Int8Network.in_folder(folder, cores), workers=min(cores, _MOST_WORKERS))
    return model, Vocabulary(folder / "tokenizer.json")
