"""Opens Parakeet on the best device there is. Only a GPU needs torch, so it is imported late."""

import ctypes
import runpy
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from talkcue.acoustic.device import CPU
from talkcue.acoustic.parakeet.int8_network import Int8Network
from talkcue.acoustic.parakeet.transducer import Transducer
from talkcue.acoustic.parakeet.vocabulary import Vocabulary
from talkcue.compute.int8 import best_kernel
from talkcue.compute.processor import usable_cores
from talkcue.compute.weights_file import map_weights
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.download import fetch_model
from talkcue.models.folders import converted_copies, folder_name
from talkcue.models.prepare import prepare_once
from talkcue.system.paths import package_dir

FORMAT = 3  # of the prepared files

_EARLIER_FORMATS = tuple(f"-{number}" for number in range(1, FORMAT))  # how their folders' names end
_MOST_WORKERS = 6  # each holds a window's activations
_CPU_BATCH = 3  # windows that are searched together, and so share each reading of the joint network's weights


class Parakeet(NamedTuple):
    """A loaded model and its tokens."""

    model: Transducer
    vocabulary: Vocabulary


def choose_device(wanted: str) -> str:
    """Return the device to use. `wanted` is auto, cpu, cuda or mps.

    `auto` never takes MPS: recognition uses several threads, and two on MPS can kill the process.
    """
    if wanted == CPU or (wanted == "auto" and not _may_have_gpu()):
        return CPU
    import torch

    if wanted == "auto":
        return "cuda" if torch.cuda.is_available() else CPU
    gpus = {"cuda": torch.cuda, "mps": torch.backends.mps}
    if not (wanted in gpus and gpus[wanted].is_available()):
        message = _("There is no {device} device that this build of torch can use.")
        raise TalkcueError(message.format(device=wanted))
    return wanted


def _may_have_gpu() -> bool:
    """Return False if torch is sure to find no GPU: it was built for none, or NVIDIA's driver is missing."""
    build = runpy.run_path(str(package_dir("torch") / "version.py"))
    if not build.get("cuda"):
        return bool(build.get("hip"))  # AMD's GPUs, which torch also calls cuda
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def prepare(entry: CatalogueEntry, job: Job) -> Path:
    """Return the folder of the model in int8 for this processor, which is made if need be."""
    folder = prepare_once(
        folder_name(entry, f"{best_kernel().name}-{FORMAT}"),
        "talkcue.acoustic.parakeet.conversion:build",
        lambda: fetch_model(entry, job),
        job,
        stage=_("Preparing {model}").format(model=entry.title),
    )
    for copy in converted_copies(entry):
        if copy.name.endswith(_EARLIER_FORMATS):  # which nothing reads any more
            shutil.rmtree(copy, ignore_errors=True)
    return folder


def _original_for_gpu(entry: CatalogueEntry, job: Job) -> Path | None:
    """Return the checkpoint's folder, or None if it cannot be had and the CPU's copy has to do."""
    try:
        return fetch_model(entry, job)
    except TalkcueError as error:
        if not converted_copies(entry):
            raise
        job.notice(_("{cause} Meanwhile the CPU does the graphics card's work.").format(cause=error))
        return None


def open_model(entry: CatalogueEntry, device: str, job: Job) -> Parakeet:
    """Return the model in int8 on the CPU, or in half precision on a GPU."""
    if device != CPU and (folder := _original_for_gpu(entry, job)):
        from talkcue.acoustic.parakeet.checkpoint import ModelCheckpoint
        from talkcue.acoustic.parakeet.unquantised import load_unquantised

        job.progress(_("Loading the speech model"))
        model = load_unquantised(ModelCheckpoint.in_folder(folder), device)
    else:
        folder = prepare(entry, job)
        # A window to a core is faster than all cores to a window.
        cores = usable_cores()
        threadpool_limits(1, "blas")
        model = Transducer(
            Int8Network(map_weights(folder), best_kernel(), cores),
            _CPU_BATCH,
            workers=min(cores, _MOST_WORKERS),
        )
    return Parakeet(model.with_voices(), Vocabulary(folder / "tokenizer.json"))
