"""Chooses the speech back end for a task from the model catalogue, and holds each model once."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from talkcue import languages
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.models.catalogue import CatalogueEntry, ModelTask, models_for, with_override
from talkcue.models.fallback import OpenedModel, open_best
from talkcue.models.loaded import LoadedModels

if TYPE_CHECKING:  # every engine makes a `SpeechModels`, so this module must not import the speech detector
    from talkcue.recognition.backends.protocol import LanguageIdentification, SpeechBackend, SpeechTranslation

_Capability = TypeVar("_Capability")

Ranking = tuple[CatalogueEntry, ...]


class SpeechModels:
    """An engine's speech back ends. Any thread may call it. `device` is auto, cpu, cuda or mps."""

    def __init__(self, device: str = "auto") -> None:
        self._device = device
        self._backends: LoadedModels[str, SpeechBackend] = LoadedModels()
        self._chosen: LoadedModels[Ranking, OpenedModel[SpeechBackend]] = LoadedModels()

    def load(self, task: ModelTask, language: str, job: Job) -> SpeechBackend:
        """Return the best back end that can be had for the task, with its model loaded.

        An empty `language` gives the task's default model. Each job is told if it is a fallback model.
        """
        ranking = _ranking(task, language)
        opened = self._chosen.get(ranking, lambda: self._load_best(ranking, job), job)
        if notice := opened.fallback_notice(_("Listening with a weaker speech model.")):
            job.notice_once(notice)
        return opened.model

    def preferred(self, task: ModelTask, language: str, job: Job) -> SpeechBackend:
        """Return the best back end for the task without loading its model, to see what it is capable of."""
        return self._backend(_ranking(task, language)[0], job)

    def language_identifier(self, job: Job) -> LanguageIdentification:
        """Return the model that tells languages apart by ear."""
        backend = self.load(ModelTask.LANGUAGE_ID, "", job)
        return required(backend.language_identification, backend, ModelTask.LANGUAGE_ID)

    def speech_translator(self, language: str, job: Job) -> SpeechTranslation:
        """Return the model that translates where no text model can. Each job is told of that."""
        backend = self.load(ModelTask.SPEECH_TRANSLATION, "", job)
        message = _("No translator can be had for {language}, so the speech is translated by ear.")
        job.notice_once(message.format(language=languages.name(language)))
        return required(backend.speech_translation, backend, ModelTask.SPEECH_TRANSLATION)

    def _load_best(self, ranking: Ranking, job: Job) -> OpenedModel[SpeechBackend]:
        def load(entry: CatalogueEntry) -> SpeechBackend:
            backend = self._backend(entry, job)
            backend.load(job)
            return backend

        return open_best(ranking, load)

    def _backend(self, entry: CatalogueEntry, job: Job) -> SpeechBackend:
        def make() -> SpeechBackend:
            backend_class: Callable[[CatalogueEntry, str], SpeechBackend] = pkgutil.resolve_name(
                entry.backend
            )
            return backend_class(entry, self._device)

        return self._backends.get(entry.id, make, job)


def required(capability: _Capability | None, backend: SpeechBackend, task: ModelTask) -> _Capability:
    """Return a capability that the catalogue promises. If the back end lacks it, that is a bug."""
    if capability is None:
        raise TypeError(f"the catalogue lists {backend.name} for {task}, which its back end cannot do")
    return capability


def _ranking(task: ModelTask, language: str) -> Ranking:
    return with_override(models_for(task, language))
