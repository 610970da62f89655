"""Fetches, converts and opens a Whisper model."""

from pathlib import Path

import ctranslate2
import numpy as np

from talkcue.acoustic.device import CPU
from talkcue.acoustic.whisper.model import Whisper
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.download import fetch_model
from talkcue.models.folders import folder_name
from talkcue.models.prepare import prepare_once

_COPIED_FILES = ("preprocessor_config.json", "tokenizer.json")
_LAYOUT = "ct2-1"  # ends the name of a converted model's folder


def choose_device(wanted: str) -> str:
    """Return the device to use. `wanted` is auto, cpu, cuda or mps, which CTranslate2 cannot use."""
    return "cuda" if wanted in ("auto", "cuda") and ctranslate2.get_cuda_device_count() else CPU


def open_model(entry: CatalogueEntry, device: str, job: Job) -> Whisper:
    """Return the model on that device. Raise RuntimeError if that is a GPU which cannot run it."""
    model = Whisper(prepare(entry, job), entry.title, device)
    if device != CPU:
        model.encode(np.zeros(0, np.float32))  # cuBLAS is looked for only at the first product
    return model


def prepare(entry: CatalogueEntry, job: Job) -> Path:
    """Return the folder of the converted model, which is downloaded and converted if need be."""
    return prepare_once(
        folder_name(entry, _LAYOUT),
        f"{__name__}:convert",
        lambda: fetch_model(entry, job),
        job,
        stage=_("Preparing {model}").format(model=entry.title),
    )


def convert(checkpoint: Path, folder: Path) -> None:
    """Write a transformers checkpoint into `folder` in int8. A child process runs this, for its memory."""
    for name in ("config.json", *_COPIED_FILES):
        if not (checkpoint / name).is_file():
            message = _("{folder} is not a Whisper model: it lacks {name}.")
            raise TalkcueError(message.format(folder=checkpoint, name=name))
    from ctranslate2.converters import TransformersConverter  # imports torch, which takes seconds

    converter = TransformersConverter(str(checkpoint), copy_files=list(_COPIED_FILES), load_as_float16=True)
    converter.convert(str(folder), quantization="int8", force=True)
