"""Whisper as a `SpeechBackend`. It can also tell languages apart and translate speech into English."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from talkcue import languages
from talkcue.acoustic.device import CPU, Device
from talkcue.acoustic.whisper.loading import choose_device, open_model
from talkcue.acoustic.whisper.model import (
    FRAME_MS,
    MOST_SAMPLES,
    EncodedAudio,
    Whisper,
    WhisperHypothesis,
    releasing_buffers,
)
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.language_tags import base_language, nearest
from talkcue.media.audio import STEP
from talkcue.media.windows import Window, WindowOptions
from talkcue.models.catalogue import CatalogueEntry
from talkcue.models.loaded import LoadedModels
from talkcue.recognition.backends.protocol import DecodingOptions, DecodingRequest
from talkcue.recognition.backends.whisper.words import CALIBRATION, words_from_tokens
from talkcue.recognition.confidence import Calibration
from talkcue.recognition.decoding.second_pass import NEVER, GapOptions
from talkcue.recognition.decoding.stitch import without_overlaps
from talkcue.recognition.hypothesis import WordHypothesis
from talkcue.recognition.language_id.features import likely_language
from talkcue.recognition.voice import holds_clear_speech, holds_speech, kept_speech

MOST_STEPS = MOST_SAMPLES // STEP

_PART_STEPS = MOST_STEPS * 4 // 5  # leaves room for a margin, or to move a cut to a pause
# The encoder takes as long for any length, so windows are full, and a short first one would come no sooner.
_FULL_WINDOWS = WindowOptions(longest=MOST_STEPS, first=MOST_STEPS)
_SHORT_WINDOWS = WindowOptions(longest=_PART_STEPS, first=_PART_STEPS)
# These take a token or more for each letter, so the text of a full window might not fit in the decoder.
_MANY_TOKENS = "am bn gu hi hy ka km kn lo ml mr my ne pa si ta te th yi"  # untranslated
# Whisper finds words in any audio, so only detected speech is searched again.
_GAPS = GapOptions(speech_steps=45, audible_steps=NEVER, longest_steps=_PART_STEPS, least_confidence=0.75)
_MOST_GLOSSARY_CHARS = 200
# Left to itself, Whisper often writes these without punctuation, and Chinese in either script.
_OPENINGS = {
    "ar": "مرحبا بكم، سنبدأ الآن.",
    "ja": "皆さん、こんにちは。それでは、始めます。",
    "zh": "大家好，欢迎来听这场演讲。",
}  # untranslated


class WhisperBackend:
    """One size of Whisper. It runs on an NVIDIA GPU if there is one, and on the CPU once that has failed."""

    frame_ms = FRAME_MS
    calibration = CALIBRATION
    tags_languages = True
    streaming = None
    forced_scoring = None
    ensemble = None
    voice_encoding = None

    def __init__(self, entry: CatalogueEntry, device: str) -> None:
        self.name = entry.id
        self.languages = entry.languages
        self.device = Device(choose_device(device), self._leave_gpu)
        self.language_identification = self.speech_translation = self
        self._entry = entry
        self._models: LoadedModels[str, Whisper] = LoadedModels()  # by device

    def load(self, job: Job) -> None:
        self.device.run(lambda: self._model(job), job)

    def decoder(self, request: DecodingRequest, job: Job) -> "WhisperDecoder":
        model = self._model(job)
        job.progress(_("Recognising speech"))  # said now, since its first words take long to come
        return WhisperDecoder(model, self.calibration, request.language, job, _prompt(request))

    def language_probabilities(self, window: Window, job: Job) -> dict[str, float]:
        samples = replace(window, kept=window.kept[:MOST_STEPS]).samples(1)

        @releasing_buffers()
        def identify() -> dict[str, float]:
            model = self._model(job)
            return model.language_probabilities(model.encode(samples))

        return self.device.run(identify, job)

    def decode_as(self, window: Window, language: str, job: Job) -> list[WordHypothesis]:
        def decode() -> list[WordHypothesis]:
            [words] = WhisperDecoder(self._model(job), self.calibration, language, job).decode([window])
            return words

        return self.device.run(decode, job)

    def translate_to_english(self, window: Window, language: str, job: Job) -> str:
        @releasing_buffers()
        def translate() -> str:
            model = self._model(job)
            texts = []
            for part in _split_to_fit(window):
                [candidates] = model.n_best([model.encode(part.samples(1))], language, translate=True)
                if candidates:
                    texts.append(candidates[0].text.strip())
            return " ".join(texts).strip()

        return self.device.run(translate, job)

    def _model(self, job: Job) -> Whisper:
        """Return the model on the device that is in use now."""
        device = self.device.name
        return self._models.get(device, lambda: open_model(self._entry, device, job), job)

    def _leave_gpu(self, error: RuntimeError, job: Job) -> None:
        self._models.release(lambda device: device != CPU)
        job.notice(_("The GPU cannot run {model}, so the CPU does.").format(model=self._entry.title))


@dataclass(frozen=True, slots=True)
class _EncodedPart:
    """As much of a window as the model can take."""

    window_index: int
    window: Window  # with only this part's steps kept
    audio: EncodedAudio
    spoken: str  # the language that the model takes it for


@dataclass(frozen=True, slots=True)
class WhisperDecoder:
    """A `WindowDecoder` for windows of any length. The model takes `prompt` for the text that came before."""

    model: Whisper
    calibration: Calibration  # of `WhisperFeatures`
    language: str
    job: Job
    prompt: str = ""

    @property
    def options(self) -> DecodingOptions:
        windows = _SHORT_WINDOWS if base_language(self.language) in _MANY_TOKENS.split() else _FULL_WINDOWS
        return DecodingOptions(windows, _GAPS, self.model.workers, self.model.batch_size)

    def decode(self, windows: Sequence[Window]) -> list[list[WordHypothesis]]:
        words: list[list[WordHypothesis]] = [[] for _ in windows]
        parts = self._encode_speech(windows)
        with releasing_buffers():
            while batch := list(itertools.islice(parts, self.model.batch_size)):
                self.job.check()
                n_best_lists = self.model.n_best([part.audio for part in batch], self.language, self.prompt)
                for part, n_best in zip(batch, n_best_lists, strict=True):
                    words[part.window_index] += self._words(part, n_best)
        return [without_overlaps(own_words) for own_words in words]

    def _encode_speech(self, windows: Sequence[Window]) -> Iterator[_EncodedPart]:
        """Yield the parts of the windows that are worth a search.

        Whisper writes sure words for music, so they must hold clear speech, or speech in the language.
        """
        for index, window in enumerate(windows):
            for part in filter(holds_speech, _split_to_fit(window)):
                self.job.check()
                audio = self.model.encode(part.samples(1))
                spoken = likely_language(self.model.language_probabilities(audio))
                if holds_clear_speech(part) or languages.alike(spoken, self.language):
                    yield _EncodedPart(index, part, audio, spoken)

    def _words(self, part: _EncodedPart, n_best: Sequence[WhisperHypothesis]) -> list[WordHypothesis]:
        """Return the part's timed words, tagged with the language that the model takes it for."""
        if not (n_best and n_best[0].tokens):
            return []
        self.job.check()
        timed = self.model.align(part.audio, self.language, n_best[0].tokens)
        words = words_from_tokens(part.window, timed, n_best, self.language, self.calibration)
        return [replace(word, language=part.spoken) for word in words]


def _prompt(request: DecodingRequest) -> str:
    """Return as many of the glossary's first terms as fit, and then an opening sentence in the language."""
    listed = ", ".join(request.glossary) + ","
    terms = listed[:_MOST_GLOSSARY_CHARS].rpartition(",")[0]
    sentences = [f"{terms}."] if terms else []
    if opening := nearest(_OPENINGS, request.language):
        sentences.append(opening)
    return " ".join(sentences)


def _split_to_fit(window: Window) -> list[Window]:
    """Return the window in parts that the model can take, divided at pauses. An empty one has no parts."""
    count = len(window.kept)
    if count <= MOST_STEPS:
        return [window] if count else []
    size = count // math.ceil(count / _PART_STEPS)
    reach = size // 10
    quietness = np.convolve(1 - kept_speech(window), np.hanning(15), "same")
    even_cuts = range(size, count - size + 1, size)
    cuts = [at - reach + int(quietness[at - reach : at + reach].argmax()) for at in even_cuts]
    return [replace(window, kept=kept) for kept in np.split(window.kept, cuts)]
