"""From live audio to words for the screen, and to cues for the project."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from talkcue.acoustic.device import CPU, Device
from talkcue.document.model import Recognised, Settings, Word
from talkcue.job import Job
from talkcue.live.caption_step import CaptionStep
from talkcue.live.noise_filter import NoiseFilter
from talkcue.live.speaker_changes import SpeakerChanges
from talkcue.live.stability import CONTEXT_WORDS, CommitOptions, Committer
from talkcue.media.audio import Samples
from talkcue.media.decode import speech_channel
from talkcue.models.catalogue import ModelTask
from talkcue.recognition.adaptation.links import adaptation_of, recognised_with
from talkcue.recognition.adaptation.model import Adaptation
from talkcue.recognition.backends.choice import SpeechModels, required
from talkcue.recognition.backends.protocol import DecodingRequest, SpeechBackend, Streaming, StreamingDecoder
from talkcue.recognition.corrector import Corrector
from talkcue.recognition.cue_builder import CueBuilder
from talkcue.recognition.hypothesis import WordHypothesis
from talkcue.subtitles.rules import rules_for
from talkcue.text.house_style import in_house_style
from talkcue_resources import sample_talk

_FINISHED_WORDS_KEPT = 3 * CONTEXT_WORDS  # some are hidden, and some may not be committed yet
_RESPELT_MS = 2000  # before the last commit, from where a draft is searched for terms
_SAMPLE_GREETING = (0, 1500)  # when it is said, in ms


class Captioner:
    """Captions one stream, which begins at `start_ms`.

    The screen cannot wait for words to settle. The project can, and so gets the better hypothesis.
    """

    def __init__(
        self,
        decoder: StreamingDecoder,
        settings: Settings,
        start_ms: int,
        commit_options: CommitOptions | None = None,
        adaptation: Adaptation | None = None,
    ) -> None:
        self._decoder = decoder
        self._noise_filter = NoiseFilter()
        rules = rules_for(settings.profile, settings.language)
        self._builder = CueBuilder(settings.language, rules, start_ms, verbatim=settings.verbatim)
        self._in_house_style = partial(in_house_style, language=settings.language, settings=settings)
        self._committer = Committer(settings.language, commit_options)
        self._speaker_changes = SpeakerChanges(decoder.voice)
        self._adaptation = adaptation
        self._corrector = Corrector.of(settings, adaptation)
        self._committed_ms = start_ms
        self._finished: list[Word] = []  # the last words of the finished sentences
        self._draft: list[Word] = []  # the words after those
        self._drafted: Sequence[WordHypothesis] = []  # the tentative words that the draft was made from

    def use_glossary(self, settings: Settings, steered: StreamingDecoder) -> None:
        """Listen for the settings' terms from now on, as the `steered` stream does."""
        self._decoder.steer(steered)
        self._corrector = Corrector.of(settings, self._adaptation)

    def recognise(self, samples: Samples, *, then_stop: bool) -> CaptionStep:
        """Take the next audio. With `then_stop`, no more is coming for now, so no word is left waiting."""
        decoder, builder = self._decoder, self._builder
        settled = decoder.accept(samples)
        if then_stop:
            settled = [*settled, *decoder.flush()]
        self._noise_filter.note_speech(decoder.speech, decoder.decoded_ms)
        settled, tentative = self._noise_filter.filter(settled, decoder.tentative)
        sentences = builder.format(settled, decoder.settled_ms, is_last=then_stop)
        sentences = list(map(self._in_house_style, self._corrector.correct(sentences, decoder, Job())))

        may_have_changed = bool(settled or sentences or self._committer.tentative)
        if may_have_changed or tentative != self._drafted:
            self._drafted = tentative
            self._draft = self._in_house_style(self._respelt(builder.draft(tentative, decoder.decoded_ms)))
        finished = [*self._finished, *(word for sentence in sentences for word in sentence)]
        self._finished = finished[-_FINISHED_WORDS_KEPT:]
        committed = self._committer.commit(
            [*finished, *self._draft], None if then_stop else decoder.decoded_ms
        )
        committed = self._speaker_changes.marked(committed)
        if committed:
            self._committed_ms = committed[-1].end_ms or 0

        until_ms = decoder.decoded_ms if then_stop else builder.formatted_until_ms
        cues = builder.cut(sentences, until_ms)
        return CaptionStep(committed, self._committer.tentative, cues, max(until_ms, builder.cued_until_ms))

    def _respelt(self, draft: list[Word]) -> list[Word]:
        """Put the glossary's terms into the end of a draft. The rest is on the screen already."""
        old = sum((word.end_ms or 0) < self._committed_ms - _RESPELT_MS for word in draft)
        return [*draft[:old], *self._corrector.correct([draft[old:]], self._decoder, Job(), is_draft=True)[0]]


class LiveRecogniser:
    """Captions one stream after another. What is slow to set up is kept while the settings stay the same."""

    def __init__(self, models: SpeechModels) -> None:
        self._models = models
        self._prepared: tuple[Settings, Callable[[int], StreamingDecoder]] | None = None
        self._running: tuple[Captioner, Device] | None = None

    def begin(self, settings: Settings, start_ms: int, job: Job) -> Recognised:
        """Start a new stream at `start_ms`, and return what it is recognised with."""
        backend = self._models.load(ModelTask.LIVE_CAPTIONS, settings.language, job)
        stream = self._stream_opener(backend, settings, job)(start_ms)
        adaptation = adaptation_of(settings, backend.name, job)
        self._running = Captioner(stream, settings, start_ms, adaptation=adaptation), backend.device
        return recognised_with(settings, backend.name, adaptation)

    def use_glossary(self, settings: Settings, job: Job) -> None:
        """Give the running stream the settings' glossary."""
        if self._running is None:
            raise RuntimeError("no stream has begun")
        backend = self._models.load(ModelTask.LIVE_CAPTIONS, settings.language, job)
        self._running[0].use_glossary(settings, self._stream_opener(backend, settings, job)(0))

    def recognise(self, samples: Samples, job: Job, *, then_stop: bool) -> CaptionStep:
        """Take the stream's next audio. A GPU's failure is raised, and the next stream uses the CPU."""
        if self._running is None:
            raise RuntimeError("no stream has begun")
        captioner, device = self._running
        try:
            return captioner.recognise(samples, then_stop=then_stop)
        except RuntimeError as error:
            self._prepared = None  # it may be on the GPU, whichever thread gave that up
            if device.name != CPU:
                device.fall_back(error, job)
            raise

    def _stream_opener(
        self, backend: SpeechBackend, settings: Settings, job: Job
    ) -> Callable[[int], StreamingDecoder]:
        if self._prepared is None or self._prepared[0] != settings:
            streaming = required(backend.streaming, backend, ModelTask.LIVE_CAPTIONS)
            self._prepared = (
                settings,
                backend.device.run(lambda: self._prepare(streaming, settings, job), job),
            )
        return self._prepared[1]

    def _prepare(
        self, streaming: Streaming, settings: Settings, job: Job
    ) -> Callable[[int], StreamingDecoder]:
        """Return a function that starts a stream with these settings."""
        request = DecodingRequest(settings.language, settings.glossary, is_respelt_later=True)
        open_stream = streaming.stream_opener(request, job)
        if self._prepared is None:
            _warm_up(open_stream(0), settings)
        return open_stream


def _warm_up(stream: StreamingDecoder, settings: Settings) -> None:
    """Caption a little speech, so that the first real words wait for no compiler and no disk."""
    captioner = Captioner(stream, settings, 0)
    for samples in np.array_split(next(speech_channel(sample_talk())), 2):
        captioner.recognise(samples, then_stop=False)
    if window := stream.window_around(_SAMPLE_GREETING):
        window.scores(_SAMPLE_GREETING, "", ["Good evening"])  # untranslated
