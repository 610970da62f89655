"""Downloads a transformers checkpoint and converts it to a CTranslate2 int8 model."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.catalogue import CatalogueEntry, quicker_of
from talkcue.models.download import fetch_model
from talkcue.models.fallback import InvalidModel
from talkcue.models.folders import folder_name
from talkcue.models.prepare import prepare_once

_LAYOUT = "ct2-1"  # of a converted folder
_CHAT = "chat"  # stands for every type of model that only continues a text
# For each other type of model, the files of its source's and its target's tokenisers.
_TOKENISERS = {"marian": ("source.spm", "target.spm"), "t5": ("spiece.model", "spiece.model")}


def prepare(entry: CatalogueEntry, job: Job) -> Path:
    """Return the folder of the converted model, which is downloaded and converted if need be."""
    return prepare_once(
        folder_name(entry, _LAYOUT),
        f"{__name__}:convert",
        lambda: _fetch_checkpoint(entry, job),
        job,
        stage=_("Preparing {model}").format(model=entry.title),
    )


def convert(checkpoint: Path, folder: Path, quantization: str = "int8_float32") -> None:
    """Write the converted model into `folder`. This imports torch, so `prepare` runs it in a child.

    Plain "int8" would leave a 16-bit checkpoint's other weights as they are, which no processor runs.
    """
    from ctranslate2.converters import TransformersConverter

    from talkcue.translate.backends.generator.conversion import convert_chat_model
    from talkcue.translate.backends.local.marian_converter import MarianConverter

    family = _family_of(checkpoint)
    if family == _CHAT:
        convert_chat_model(checkpoint, folder, quantization)
        return
    converter = MarianConverter if family == "marian" else TransformersConverter
    converter(str(checkpoint)).convert(str(folder), quantization=quantization, force=True)
    for name, side in zip(_TOKENISERS[family], ("source", "target"), strict=True):
        shutil.copyfile(checkpoint / name, folder / f"{side}.spm")
    (folder / "family").write_text(family, "utf-8")


def _fetch_checkpoint(entry: CatalogueEntry, job: Job) -> Path:
    """Return the folder of the model as transformers saves it. Raise InvalidModel if it is no translator."""
    folder = fetch_model(entry, job, check=_family_of)
    if not any(path for weights in entry.weights for path in folder.glob(weights)):
        message = _("There are no weights in {model}: neither model.safetensors nor pytorch_model.bin.")
        raise InvalidModel(message.format(model=entry.title))
    if entry.quicker:  # for completions, which neither start a download nor can wait for a conversion
        with suppress(TalkcueError):
            prepare(quicker_of(entry), job)
    return folder


def _family_of(checkpoint: Path) -> str:
    """Return the model's type. Raise InvalidModel unless the folder holds what converting it takes."""
    try:
        config = json.loads((checkpoint / "config.json").read_bytes())
        family = str(config["model_type"])
    except (OSError, ValueError, LookupError, TypeError):
        message = _("{path} is not a transformers model: no config.json names its type.")
        raise InvalidModel(message.format(path=checkpoint)) from None
    if family not in _TOKENISERS:
        if "ForCausalLM" in str(config.get("architectures")):
            return _CHAT
        message = _("{path} holds a {family} model, and only Marian, T5 and chat models translate.")
        raise InvalidModel(message.format(path=checkpoint, family=family))
    for name in _TOKENISERS[family]:
        if not (checkpoint / name).is_file():
            raise InvalidModel(_("{path} lacks its tokeniser, {name}.").format(path=checkpoint, name=name))
    return family
