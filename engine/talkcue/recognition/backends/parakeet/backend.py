"""Parakeet as a `SpeechBackend`, with streaming, forced scoring, an ensemble and voices."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from talkcue.acoustic.device import CPU, Device, is_out_of_memory
from talkcue.acoustic.parakeet.frames import FRAME_MS, FRAME_SAMPLES
from talkcue.acoustic.parakeet.loading import Parakeet, choose_device, open_model
from talkcue.acoustic.scorer import Floats
from talkcue.caches.speech import SpeechCache
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.media.audio import AudioSource
from talkcue.media.windows import Window, WindowOptions
from talkcue.models.catalogue import CatalogueEntry, ModelTask, models_for
from talkcue.models.download import HubUnreachable, ModelRefused
from talkcue.models.loaded import LoadedModels
from talkcue.recognition.backends.parakeet.forced_scoring import ParakeetForcedScorer, StreamWindows
from talkcue.recognition.backends.parakeet.lattice_decoder import LatticeDecoder
from talkcue.recognition.backends.parakeet.streaming import ParakeetStream
from talkcue.recognition.backends.parakeet.words import CALIBRATION
from talkcue.recognition.backends.protocol import DecodingRequest, TextScorer
from talkcue.recognition.terms.biasing import graphs_for

# The ensemble's second system cuts its windows elsewhere, and keeps more of their pauses.
_SHIFTED_WINDOWS = WindowOptions(before=25, after=25, first=620, lead=90, tail=60)


class ParakeetBackend:
    """The default speech model. It runs on a GPU if there is one, and on the CPU once that has failed."""

    frame_ms = FRAME_MS
    calibration = CALIBRATION
    tags_languages = False
    language_identification = None
    speech_translation = None

    def __init__(self, entry: CatalogueEntry, device: str) -> None:
        # A user's own weights go by the model's name, so that no project records the path of their folder.
        self.name = models_for(ModelTask.RECOGNITION)[0].id if entry.is_custom else entry.id
        self.languages = entry.languages
        self.device = Device(choose_device(device), self._leave_gpu)
        self.streaming = self.forced_scoring = self.ensemble = self.voice_encoding = self
        self._entry = entry
        self._models: LoadedModels[str, Parakeet] = LoadedModels()  # by device
        self._language_models: LoadedModels[str, TextScorer] = LoadedModels()  # by id
        self._cache = SpeechCache()

    def load(self, job: Job) -> None:
        self.device.run(lambda: self._model(job), job)

    def decoder(self, request: DecodingRequest, job: Job) -> LatticeDecoder:
        model, vocabulary = self._model(job)
        graphs = graphs_for(
            vocabulary,
            request.language,
            request.glossary,
            job,
            script=request.script,
            is_respelt_later=request.is_respelt_later,
        )
        return LatticeDecoder(
            model.with_job(job),
            vocabulary.pieces,
            graphs,
            self.frame_ms,
            self.calibration,
            on_encoded=request.on_encoded,
            on_voices=request.on_voices,
        )

    def stream_opener(self, request: DecodingRequest, job: Job) -> Callable[[int], ParakeetStream]:
        decoder, vocabulary = self.decoder(request, job), self._model(job).vocabulary
        return lambda start_ms: ParakeetStream(decoder, start_ms, encoded=StreamWindows(vocabulary))

    def forced_scorer(
        self, source: AudioSource, job: Job, *, keeps_windows: bool = True
    ) -> ParakeetForcedScorer:
        current_model = partial(self._model, job)
        return ParakeetForcedScorer(current_model, self.device, source, job, keeps_windows=keeps_windows)

    def systems(self, request: DecodingRequest, job: Job) -> list[LatticeDecoder]:
        """Return the usual decoder, and the same on shifted windows."""
        first = self.decoder(request, job)
        return [first, replace(first, windows=_SHIFTED_WINDOWS, on_encoded=None, on_voices=None)]

    def language_model(self, language: str, job: Job) -> TextScorer | None:
        from talkcue.recognition.ensemble.language_model import NeuralLanguageModel, prepare  # loads slowly

        ranking = models_for(ModelTask.RESCORING, language)
        if not ranking:
            return None
        entry = ranking[0]
        try:
            return self._language_models.get(entry.id, lambda: NeuralLanguageModel(prepare(entry, job)), job)
        except (ModelRefused, HubUnreachable) as error:
            job.notice(_("{error} Best quality goes on with one model.").format(error=error))
            return None

    def voices(self, window: Window, job: Job) -> Floats:
        def encode() -> Floats:
            early_blocks = self._model(job).model.with_voices(only=True)
            return early_blocks.voices([window.samples(FRAME_SAMPLES)])[0]

        return self.device.run(encode, job)

    def _model(self, job: Job) -> Parakeet:
        """Return the model on the device that is in use now."""
        device = self.device.name

        def load() -> Parakeet:
            job.progress(_("Loading the speech model"))
            model, vocabulary = open_model(self._entry, device, job)
            # A GPU encodes a window sooner than the disk would take it.
            return Parakeet(model.with_cache(self._cache) if device == CPU else model, vocabulary)

        return self._models.get(device, load, job)

    def _leave_gpu(self, error: RuntimeError, job: Job) -> None:
        self._models.release(lambda device: device != CPU)
        if is_out_of_memory(error):
            job.notice(_("The GPU ran out of memory, so recognition goes on with the CPU."))
        else:
            cause = str(error).partition("\n")[0] or type(error).__name__
            job.notice(
                _("The GPU failed ({cause}), so recognition goes on with the CPU.").format(cause=cause)
            )
