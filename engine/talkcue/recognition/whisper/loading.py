"""Choosing, fetching and converting a Whisper model."""

import hashlib
import os
import threading
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.catalogue import entries
from talkcue.models.download import ModelRefused
from talkcue.models.prepare import prepared
from talkcue.recognition.whisper.model import Whisper

TURBO, SMALL, BASE = "openai/whisper-large-v3-turbo", "openai/whisper-small", "openai/whisper-base"
# For each job, the best first. Turbo was not trained to translate, and is too slow for a passing question.
RECOGNISING = (TURBO, SMALL, BASE)
TRANSLATING = (SMALL, BASE)
DETECTING = (SMALL, BASE)
VARIABLE = "TALKCUE_WHISPER"
_KEPT = ("preprocessor_config.json", "tokenizer.json")
_LAYOUT = "ct2-1"


class Whispers:
    """Opens each model when it is first needed. `device` is auto, cpu, cuda or mps, which means cpu here."""

    def __init__(self, device: str = "cpu") -> None:
        self._device = device
        self._opened: dict[str, Whisper] = {}
        self._lock = threading.Lock()

    def best(self, choices: tuple[str, ...], job: Job) -> Whisper:
        """The one that TALKCUE_WHISPER names, or else the first of `choices` that the hub does not refuse."""
        choices = (own,) if (own := os.environ.get(VARIABLE)) else choices
        with self._lock:
            for model in choices:
                if model not in self._opened:
                    try:
                        folder = prepare(model, job)
                    except ModelRefused:
                        if model == choices[-1]:
                            raise
                        continue
                    if model != choices[0]:
                        message = _("Listening with {model}: Hugging Face does not offer {preferred}.")
                        job.notice(message.format(model=model, preferred=choices[0]))
                    self._opened[model] = self._open(folder, model, job)
                break
            return self._opened[model]

    def _open(self, folder: Path, model: str, job: Job) -> Whisper:
        import ctranslate2
        import numpy as np

        if self._device in ("auto", "cuda") and ctranslate2.get_cuda_device_count():
            try:
                whisper = Whisper(folder, model, "cuda")
                whisper.encode(np.zeros(0, np.float32))  # cuBLAS is looked for only at the first product
                return whisper
            except RuntimeError:
                job.notice(_("The GPU cannot run {model}, so the CPU does.").format(model=model))
        return Whisper(folder, model)


def prepare(model: str, job: Job) -> Path:
    """The folder of the converted model. `model` is a hub id or a transformers checkpoint's folder."""
    if entry := entries().get(model):
        prefix = entry.prefix
    else:
        folder = Path(model).expanduser().resolve()
        changed = [path.stat().st_mtime_ns for path in sorted(folder.glob("*.safetensors"))]
        digest = hashlib.sha256(repr((folder, changed) if changed else model).encode()).hexdigest()
        prefix = f"whisper-{digest[:8]}-"
    return prepared(
        prefix + _LAYOUT,
        f"{__name__}:convert",
        lambda: (entry or entries()[SMALL]).fetch(job, instead=model),
        job,
        stage=_("Preparing {model}").format(model=model),
    )


def convert(checkpoint: Path, folder: Path) -> None:
    """Imports torch and transformers: run it in a child."""
    for name in ("config.json", *_KEPT):
        if not (checkpoint / name).is_file():
            message = _("{folder} is not a Whisper model: it lacks {name}.")
            raise TalkcueError(message.format(folder=checkpoint, name=name))
    from ctranslate2.converters import TransformersConverter

    converter = TransformersConverter(str(checkpoint), copy_files=list(_KEPT), load_as_float16=True)
    converter.convert(str(folder), quantization="int8", force=True)
