"""The jobs that need a speech model, in terms of projects. `stages` has the recognition that they share."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache

from talkcue.acoustic.scorer import Floats
from talkcue.compute.weights_file import release_mapped_weights
from talkcue.document.model import Cue, Document, Gap, Origin, Settings
from talkcue.document.patch import Patch
from talkcue.document.speakers import FoundSpeakers, parse_speaker_count, wants_speakers
from talkcue.document.suggestion import LearnedTerm, WordSuggestion
from talkcue.errors import TalkcueError
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.media.audio import AudioSource
from talkcue.media.reader import read_audio
from talkcue.media.windows import Window, WindowOptions, windows
from talkcue.models.catalogue import ModelTask, models_for, with_override
from talkcue.models.status import is_at_hand
from talkcue.recognition import recording, stages
from talkcue.recognition.backends.choice import SpeechModels, required
from talkcue.recognition.backends.protocol import DecodingRequest, ForcedScorer, VoicesCallback
from talkcue.recognition.decoding.windowed import decode_window
from talkcue.recognition.hypothesis import WordHypothesis
from talkcue.recognition.language_id.detect import detect_language
from talkcue.recognition.sounds import LevelTrack, find_sounds
from talkcue.recognition.speakers.finder import find_speakers
from talkcue.recognition.speakers.track import VoiceTrack
from talkcue.recognition.terms.context_files import with_context_text
from talkcue.recognition.terms.differences import suggest_differences
from talkcue.recognition.terms.suggest import suggest_terms
from talkcue.subtitles.frame_timing import on_frames

_KEPT_VOICE_TRACKS = 2  # the editor's and the batch's


class Recogniser:
    """Does each job with an engine's models. Between jobs it keeps only the last recordings' voices."""

    def __init__(self, models: SpeechModels) -> None:
        self._models = models
        self._voice_tracks = lru_cache(_KEPT_VOICE_TRACKS)(lambda source, fingerprint: VoiceTrack())

    def transcribe(self, document: Document, job: Job) -> Iterator[Patch]:
        """Recognise on from where `document` has come to. Patches add whole sentences, in order of time."""
        settings = document.settings
        fingerprint = recording.fingerprint(settings)
        on_voices, levels = self._on_voices(settings), LevelTrack(AudioSource.of(settings))
        for cues, gaps, reached in stages.recognise(
            self._models, settings, document.recognised.until_ms, None, job, on_voices, levels
        ):
            if reached.finished:
                gaps = [*gaps, *recording.damage_gaps(document, job)]
                whole = Patch.of(document, [*cues, *gaps]).applied_to(document)
                reached = replace(reached, awaits_speakers=wants_speakers(settings) and _has_speech(whole))
                gaps = [*gaps, *find_sounds(whole, levels.levels(job))]
                if not (cues or document.cues(settings.language)):
                    recording.mention_other_tracks(settings, job)
                release_mapped_weights()  # 750 MB, which leaves room for the translation
            patch = Patch.of(document, [*cues, *gaps, replace(reached, recording=fingerprint)])
            patch = on_frames(document, patch)
            yield patch.based_on(document)
            document = patch.applied_to(document)

    def decode_for_script(
        self, settings: Settings, phrases: Sequence[str], whole_ms: int, job: Job
    ) -> list[WordHypothesis]:
        """Return the whole recording's words as they are decoded, biased towards the phrases of a script."""
        on_voices = self._on_voices(settings)
        return stages.decode_for_script(self._models, settings, phrases, whole_ms, job, on_voices)

    def find_speakers(self, document: Document, job: Job, *, is_unasked: bool = False) -> FoundSpeakers:
        """Return who says each word. Speech that this has not just recognised is listened to again.

        Where the language's own model cannot tell voices apart, the default model listens. It is not
        downloaded for a search that `is_unasked`, like that after recognition, unless a number is given.
        """
        settings = document.settings
        wanted = parse_speaker_count(settings.speakers)
        count = wanted if isinstance(wanted, int) else None
        [entry, *_fallbacks] = with_override(models_for(ModelTask.RECOGNITION, ""))
        if (is_unasked or document.recognised.awaits_speakers) and count is None and not is_at_hand(entry):
            message = _(
                "Speakers were not looked for, since that takes {model}. Give their number to get it."
            )
            job.notice(message.format(model=entry.title))
            return {}

        def encode(window: Window) -> Floats:
            backend = self._models.load(ModelTask.RECOGNITION, "", job)
            return required(backend.voice_encoding, backend, ModelTask.RECOGNITION).voices(window, job)

        return find_speakers(document, count, self._voice_track(settings), encode, job)

    def recognise_span(
        self, settings: Settings, start_ms: int, end_ms: int | None, job: Job
    ) -> list[Cue | Gap]:
        """Return the cues and gaps of part of the recording."""
        found: list[Cue | Gap] = []
        for step in stages.recognise(self._models, settings, start_ms, end_ms, job):
            found.extend(step.cues)
            found.extend(step.gaps)
        return found

    def reconsider(self, document: Document, job: Job) -> list[WordSuggestion]:
        """Recognise the talk again with its present settings, and suggest what comes out differently."""
        steps = stages.recognise(self._models, document.settings, 0, None, job)
        words = [word for step in steps for cue in step.cues for word in cue.words]
        return suggest_differences(document, words)

    def suggest(
        self, document: Document, terms: Sequence[LearnedTerm] | None, job: Job
    ) -> list[WordSuggestion]:
        """Return where `terms` apply to untouched words. None stands for all the project's terms."""
        settings = document.settings
        settings = with_context_text(settings, job) if terms is None else replace(settings, context=())
        document = document.updated({settings.id: settings})
        return suggest_terms(document, terms, lambda: self._forced_scorer(settings, job), job)

    def detect_language(self, settings: Settings, job: Job) -> str | None:
        """Return the language that is spoken in the recording, or None if it has no speech."""

        def decode(window: Window) -> Sequence[WordHypothesis]:
            backend = self._models.load(ModelTask.RECOGNITION, "", job)
            job.progress(_("Finding the language"))
            return decode_window(backend, DecodingRequest(language=""), window, job)

        def identify_by_ear(window: Window) -> Mapping[str, float]:
            try:
                identifier = self._models.language_identifier(job)
            except TalkcueError as error:
                message = _("The language of {path} is in doubt, so say which it is. {cause}")
                raise TalkcueError(message.format(path=settings.media, cause=error)) from error
            job.progress(_("Finding the language"))
            return identifier.language_probabilities(window, job)

        decodable = self._models.preferred(ModelTask.RECOGNITION, "", job).languages
        with closing(read_audio(AudioSource.of(settings), 0, None, job)) as audio:
            # These are the windows of a recognition, which therefore finds their encoding in the cache.
            return detect_language(windows(audio, 0, WindowOptions()), decode, decodable, identify_by_ear)

    def _on_voices(self, settings: Settings) -> VoicesCallback | None:
        return self._voice_track(settings).record if wants_speakers(settings) else None

    def _voice_track(self, settings: Settings) -> VoiceTrack:
        return self._voice_tracks(AudioSource.of(settings), recording.fingerprint(settings))

    def _forced_scorer(self, settings: Settings, job: Job) -> ForcedScorer | None:
        """Return a scorer for the recording. If the language's model has none, nothing is loaded."""
        if not (settings.language and models_for(ModelTask.RECOGNITION, settings.language)):
            return None
        if not self._models.preferred(ModelTask.RECOGNITION, settings.language, job).forced_scoring:
            return None
        scoring = self._models.load(ModelTask.RECOGNITION, settings.language, job).forced_scoring
        return scoring.forced_scorer(AudioSource.of(settings), job) if scoring else None


def _has_speech(document: Document) -> bool:
    """Return whether any word was recognised. Cues that were typed over music have no voices to compare."""
    cues = document.cues(document.settings.language)
    return any(word.origin is Origin.RECOGNISED for cue in cues for word in cue.words)
