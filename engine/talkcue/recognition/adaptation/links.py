"""Leads from a project's settings to the adaptation that they name."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from talkcue import languages, limits
from talkcue.document.media_link import reachable_path, remember_share
from talkcue.document.model import Settings
from talkcue.document.terms import AdaptationLink
from talkcue.errors import TalkcueError
from talkcue.files.io import is_reachable_file, read_bytes
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.language_tags import same_language
from talkcue.models.catalogue import ModelTask, models_for, with_override
from talkcue.recognition.adaptation.model import Adaptation


def with_adaptation(settings: Settings, path: Path | None = None) -> Settings:
    """Return the settings for new work with the adaptation at `path`, or else with their own as it is now.

    A client's or an event's file may have been trained again since it was chosen. Raise TalkcueError if the
    file cannot be read, or was made for another language or speech model.
    """
    path = path or (Path(settings.adaptation.path) if settings.adaptation else None)
    if path is None:
        return settings
    data = read_bytes(path, limits.MAX_ADAPTATION_BYTES)
    adaptation = _parse(data, path)
    ranking = models_for(ModelTask.RECOGNITION, adaptation.language)
    known_models = [entry.id for entry in (*ranking, *(with_override(ranking) if ranking else ()))]
    if problem := _mismatch(adaptation, str(path), settings.language, known_models):
        raise TalkcueError(problem)
    remember_share(path.absolute())
    return replace(settings, adaptation=AdaptationLink(str(path.absolute()), _digest(data)))


def adaptation_of(settings: Settings, model: str, job: Job) -> Adaptation | None:
    """Return the adaptation to use with that speech model. If it is lost or does not fit, tell the user."""
    link = settings.adaptation
    if link is None:
        return None
    adaptation = _find(link, Path(settings.media or "").parent)
    if adaptation is None:
        problem = _("The adaptation {name} is missing or has changed.").format(name=link.name)
    else:
        problem = _mismatch(adaptation, link.name, settings.language, [model])
    if problem:
        job.notice_once(_("{problem} Recognition goes on without it.").format(problem=problem))
        return None
    return adaptation


def _find(link: AdaptationLink, recordings_folder: Path) -> Adaptation | None:
    """Look where the file was, and beside the recording. Only the very same content is taken."""
    for path in (reachable_path(link.path, recordings_folder), recordings_folder / link.name):
        with suppress(TalkcueError):
            data = read_bytes(path, limits.MAX_ADAPTATION_BYTES) if is_reachable_file(path) else None
            if data and _digest(data) == link.digest:
                return _parse(data, path)
    return None


def _mismatch(adaptation: Adaptation, name: str, language: str, models: list[str]) -> str:
    """Return why the adaptation does not suit the language, if that is known, or any of the models."""
    if language and not same_language(language, adaptation.language):
        return _("The adaptation {name} is for {learnt}, not {language}.").format(
            name=name, learnt=languages.name(adaptation.language), language=languages.name(language)
        )
    if adaptation.model not in models:
        message = _("The adaptation {name} was made for another speech model, {model}: train it again.")
        return message.format(name=name, model=adaptation.model)
    return ""


def _parse(data: bytes, path: Path) -> Adaptation:
    from talkcue.recognition.adaptation.storage import from_bytes  # keeps numpy out of the window's start

    return from_bytes(data, path)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
