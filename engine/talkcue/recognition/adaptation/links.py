"""Leads from a project's settings to the adaptation that they name, and lists those that are saved."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from talkcue import languages, limits
from talkcue.document.media_link import reachable_path, remember_share
from talkcue.document.model import UNDETECTED, Recognised, Settings
from talkcue.document.terms import AdaptationLink
from talkcue.errors import TalkcueError
from talkcue.files.io import is_reachable_file, read_bytes
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.language_tags import same_language
from talkcue.models.catalogue import ModelTask, models_for, with_override
from talkcue.recognition.adaptation.model import SUFFIX, Adaptation
from talkcue.system.paths import adaptations_dir

_MAX_NAME_LENGTH = 60  # characters
_NOT_IN_NAMES = '\\/:*?"<>|'  # of files, on one system or another


def with_adaptation(settings: Settings, path: Path) -> Settings:
    """Return the settings with the adaptation in that file.

    Raise TalkcueError if it cannot be read, or was made for another language or speech model.
    """
    data = read_bytes(path, limits.MAX_ADAPTATION_BYTES)
    adaptation = _parse(data, path)
    ranking = models_for(ModelTask.RECOGNITION, adaptation.language)
    known_models = [entry.id for entry in (*ranking, *(with_override(ranking) if ranking else ()))]
    if problem := _mismatch(adaptation, str(path), settings.language, known_models):
        raise TalkcueError(problem)
    remember_share(path.absolute())
    return replace(settings, adaptation=AdaptationLink(str(path.absolute()), _digest(data)))


def with_latest_adaptation(settings: Settings) -> Settings:
    """Return a client's or an event's settings with their adaptation as it is now, after any retraining.

    One that is lost or does not fit stops no work. Recognition tells of it.
    """
    if settings.adaptation:
        with suppress(TalkcueError):
            link = with_adaptation(Settings(UNDETECTED), Path(settings.adaptation.path)).adaptation
            return replace(settings, adaptation=link)
    return settings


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


def recognised_with(settings: Settings, model: str, adaptation: Adaptation | None) -> Recognised:
    """Return a project's record of the speech model, and of the adaptation that `adaptation_of` gave."""
    link = settings.adaptation if adaptation else None
    return Recognised(model=model, adaptation=link.digest if link else "")


def saved_adaptations(client: str) -> list[Path]:
    """Return the files that the window has made for a client, or for nobody, in alphabetical order."""
    return sorted(adaptations_dir(client).glob(f"*{SUFFIX}"), key=lambda path: path.name.casefold())


def path_for_adaptation(name: str, client: str) -> Path:
    """Return where the window keeps one of that name. Raise TalkcueError if no file can be named so."""
    name = " ".join(name.split())
    if not name:
        raise TalkcueError(_("Give the adaptation a name."))
    if len(name) > _MAX_NAME_LENGTH or not name.isprintable() or set(name) & set(_NOT_IN_NAMES):
        message = _("An adaptation's name has at most {limit} characters, and none of these: {characters}")
        raise TalkcueError(message.format(limit=_MAX_NAME_LENGTH, characters=" ".join(_NOT_IN_NAMES)))
    return adaptations_dir(client) / f"{name}{SUFFIX}"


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
