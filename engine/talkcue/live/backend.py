"""All that a live session asks of the models, in plain values, so that they can run in another process."""

from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from talkcue.document.model import Document, Recognised, Settings
from talkcue.document.patch import Patch
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.live.caption_step import CaptionStep
from talkcue.media.audio import Samples
from talkcue.pipeline import Engine
from talkcue.translate.constraints.term_match import terms_for

if TYPE_CHECKING:
    from talkcue.live.captioner import LiveRecogniser


class LiveBackend(Protocol):
    """One thread calls `begin`, `use_glossary` and `recognise`. Others may translate meanwhile."""

    def begin(self, job: Job, settings: Settings, start_ms: int) -> Recognised:
        """Get ready for audio from `start_ms` of a recording, and return what it is recognised with."""

    def use_glossary(self, job: Job, settings: Settings) -> None:
        """Go on with the stream under these settings, which differ from its own in their glossary."""

    def recognise(self, job: Job, samples: Samples, then_stop: bool) -> CaptionStep:
        """Take the next 16 kHz samples. After an error, `begin` must be called again.

        With `then_stop`, no more audio is coming for now, so no word is left waiting.
        """

    def translate(self, job: Job, settings: Settings, text: str, start: str | None) -> str:
        """Translate into the first target. With `start`, quickly translate unfinished text, beginning so."""

    def translate_cues(self, job: Job, document: Document) -> Patch:
        """Translate every sentence of the document into its first target."""


def load_models(backend: LiveBackend, settings: Settings, job: Job) -> None:
    """Load all the models for these settings, and wait for them."""
    backend.begin(job, settings, 0)
    for target in settings.targets:
        backend.translate(job, replace(settings, targets=(target,)), "", None)


class LocalBackend:
    """A `LiveBackend` that runs an engine's models in this process."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._recogniser: LiveRecogniser | None = None

    def begin(self, job: Job, settings: Settings, start_ms: int) -> Recognised:
        job.progress(_("Loading the speech model"))
        if self._recogniser is None:
            from talkcue.live.captioner import LiveRecogniser  # the window imports this module, and no model

            self._recogniser = LiveRecogniser(self._engine.speech_models)
        return self._recogniser.begin(settings, start_ms, job)

    @property
    def _begun(self) -> "LiveRecogniser":
        if self._recogniser is None:
            raise RuntimeError("the engine was restarted")
        return self._recogniser

    def use_glossary(self, job: Job, settings: Settings) -> None:
        self._begun.use_glossary(settings, job)

    def recognise(self, job: Job, samples: Samples, then_stop: bool) -> CaptionStep:
        return self._begun.recognise(samples, job, then_stop=then_stop)

    def translate(self, job: Job, settings: Settings, text: str, start: str | None) -> str:
        translator = self._engine.translator(settings.language, settings.targets[0], job)
        if start is None:
            from talkcue.translate.translator import Brief  # the window imports this module, and no model

            brief = Brief(terms_for(settings.renderings, settings.targets[0]), settings.address)
            return translator.translate([text], job, brief)[0].text
        return translator.draft(text, start, job)

    def translate_cues(self, job: Job, document: Document) -> Patch:
        settings = document.settings
        sentences = document.sentences(settings.language)
        return self._engine.translate(document, settings.targets[0], sentences, job)
