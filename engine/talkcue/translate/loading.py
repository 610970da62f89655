"""Choosing, fetching, converting and checking the models for a pair of languages."""

import hashlib
import re
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

from talkcue import languages
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.download import ModelRefused, fetch
from talkcue.models.prepare import prepared
from talkcue.translate import catalogue
from talkcue.translate.catalogue import Listing
from talkcue.translate.conversion import family_of
from talkcue.translate.model import ConvertedModel, Search
from talkcue.translate.server import Server
from talkcue.translate.translator import Translator

_LAYOUT = 1  # of a converted folder
# Likeness to the known answer. Sound models score 0.5 to 1, since wording varies; garbage scores under 0.3.
_LEAST_LIKENESS = 0.35


class Unsound(TalkcueError):
    """The model converts, but does not translate."""


def open_translator(
    source: str, target: str, job: Job, model: str | Server | None = None, threads: int = 0
) -> Translator:
    """The catalogue's best that can be had, or `model`, a hub id, a folder or a server.

    A model gives way to the next only if the hub refuses it for good or it fails the known-answer
    check. Both are remembered, so the choice is quick and works offline afterwards. `threads` is how
    many cores to use; 0 chooses.
    """
    if model is None or source == target:
        return Translator(tuple(_best(*pair, job, threads) for pair in catalogue.route(source, target)))
    if isinstance(model, Server):
        from talkcue.translate.server_model import ServerModel

        return Translator((ServerModel(model, source, target, job),))
    token = next(
        (listing.token for listing in catalogue.models_for(source, target) if listing.id == model), ""
    )
    return Translator((_open(catalogue.listing(model, token), source, target, job, threads, chosen=True),))


def prepare(model: str, job: Job) -> Path:
    """The folder of the converted model, which is downloaded and converted if need be."""
    listing = catalogue.listing(model)
    return prepared(
        _folder_name(listing),
        "talkcue.translate.conversion:convert",
        lambda: _checkpoint(listing, job),
        job,
        stage=_("Preparing {model}").format(model=model),
    )


def _best(source: str, target: str, job: Job, threads: int) -> ConvertedModel:
    pair = {"source": languages.name(source), "target": languages.name(target)}
    passed_over = []
    for listing in catalogue.models_for(source, target):
        try:
            model = _open(listing, source, target, job, threads, chosen=False)
        except ModelRefused:
            passed_over.append(_("Hugging Face does not offer {model}").format(model=listing.id))
        except Unsound:
            passed_over.append(_("{model} fails a known-answer check").format(model=listing.id))
        else:
            if passed_over:
                notice = _("Translating {source} into {target} with {model}, a weaker model: {cause}.")
                job.notice(notice.format(**pair, model=listing.id, cause=passed_over[0]))
            return model
    message = _("No model can be had to translate {source} into {target}: {cause}.")
    raise catalogue.NoModel(message.format(**pair, cause="; ".join(passed_over)))


def _open(
    listing: Listing, source: str, target: str, job: Job, threads: int, *, chosen: bool
) -> ConvertedModel:
    folder = prepare(listing.id, job)
    verdict = folder / f"check-{source}-{target}"
    names = {"model": listing.id, "language": languages.name(target)}
    complaint = _("{model} fails a known-answer check into {language}.").format(**names)
    sound = (
        {"sound": True, "unsound": False}.get(verdict.read_text("utf-8", "replace"))
        if verdict.exists()
        else None
    )
    if sound is False and not chosen:
        raise Unsound(complaint)
    try:
        model = ConvertedModel(folder, listing.id, source, target, listing.token, threads)
    except LookupError as error:
        raise Unsound(_("{model} does not translate into {language}.").format(**names)) from error
    if sound is None:
        sound = _gives_known_answer(model)
        with suppress(OSError):  # a cache that cannot be written to only means checking again
            verdict.write_text("sound" if sound else "unsound", "utf-8")
    if not sound and not chosen:
        raise Unsound(complaint)
    if not sound:
        job.notice(complaint)
    return model


def _gives_known_answer(model: ConvertedModel) -> bool:
    question, answer = catalogue.known_answer(model.source), catalogue.known_answer(model.target)
    if not question or not answer:
        return True
    [[hypothesis]] = model([question], Search())
    return SequenceMatcher(None, hypothesis.text.lower(), answer.lower()).ratio() >= _LEAST_LIKENESS


def _folder_name(listing: Listing) -> str:
    """It changes with the revision, or with any file of a user's folder."""
    name, version = listing.id, listing.revision or "main"
    if (folder := Path(listing.id).expanduser()).is_dir():
        files = sorted(
            (path.name, path.stat().st_size, path.stat().st_mtime_ns)
            for path in folder.iterdir()
            if path.is_file()
        )
        name, version = (
            folder.resolve().name,
            hashlib.sha256(repr((folder.resolve(), files)).encode()).hexdigest(),
        )
    return re.sub(r"[^\w.-]", "--", f"{name}-{version[:8]}-ct2-{_LAYOUT}")


def _checkpoint(listing: Listing, job: Job) -> Path:
    """Older repositories have their weights only in torch's format, and newer ones in both."""
    for weights in catalogue.WEIGHTS:
        folder = fetch(
            listing.id,
            (*catalogue.SMALL_FILES, weights),
            job,
            revision=listing.revision,
            size_bytes=listing.size_bytes,
        )
        family_of(folder)
        if any(folder.glob(weights)):
            return folder
    raise TalkcueError(
        _("{model} holds no weights: neither model.safetensors nor pytorch_model.bin.").format(
            model=listing.id
        )
    )
