"""The chain of stages from a recording to cues. Each is a generator, so cues come while audio is still read.

recognise           decode_recording -> code-switch check -> format -> correct -> house style -> cues
decode_recording    decode_audio, or several of them and a vote
decode_audio        audio -> speech windows -> the back end's decoder, and again in gaps -> stitch

A project's settings are taken apart here, so that each stage is given only what it needs.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from talkcue import languages
from talkcue.document.model import Cue, Gap, Recognised, Settings
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.media.audio import STEP, STEP_MS, AudioSource
from talkcue.media.reader import AudioReader, read_audio
from talkcue.media.windows import Window
from talkcue.models.catalogue import ModelTask
from talkcue.recognition import recording
from talkcue.recognition.adaptation.links import adaptation_of, recognised_with
from talkcue.recognition.backends.choice import SpeechModels
from talkcue.recognition.backends.protocol import (
    DecodingRequest,
    Ensemble,
    ForcedScorer,
    SpeechBackend,
    VoicesCallback,
    WindowDecoder,
)
from talkcue.recognition.corrector import Corrector
from talkcue.recognition.cue_builder import CueBuilder
from talkcue.recognition.decoding.windowed import decode_audio, decode_window
from talkcue.recognition.ensemble.run import decode_with_ensemble
from talkcue.recognition.hypothesis import RecognisedChunk, WordHypothesis
from talkcue.recognition.language_id.code_switch import CodeSwitchChecker
from talkcue.recognition.sounds import LevelTrack
from talkcue.recognition.terms.context_files import with_context_text
from talkcue.subtitles.rules import rules_or_default
from talkcue.text.house_style import in_house_style


class RecognitionStep(NamedTuple):
    """Whole sentences and gaps that are new to the project, and how far recognition has come."""

    cues: Sequence[Cue]
    gaps: Sequence[Gap]
    reached: Recognised


@dataclass(frozen=True, slots=True)
class DecodingPlan:
    """What to decode, and with which further systems. With none, it is one plain pass."""

    source: AudioSource
    request: DecodingRequest
    ensemble: Ensemble | None = None
    scorer: ForcedScorer | None = None  # is shown the windows as they are encoded
    on_voices: VoicesCallback | None = None
    levels: LevelTrack | None = None  # is shown the audio as it is read


def recognise(
    models: SpeechModels,
    settings: Settings,
    start_ms: int,
    end_ms: int | None,
    job: Job,
    on_voices: VoicesCallback | None = None,
    levels: LevelTrack | None = None,
) -> Iterator[RecognitionStep]:
    """Recognise the recording from `start_ms` to `end_ms`, or to its end. The last step is `finished`."""
    settings = with_context_text(settings, job)
    rules = rules_or_default(settings.profile, settings.language)
    builder = CueBuilder(settings.language, rules, start_ms, verbatim=settings.verbatim)
    whole_ms = recording.duration_ms(settings)
    job.progress(_("Loading the speech model"))
    backend = models.load(ModelTask.RECOGNITION, settings.language, job)
    adaptation = adaptation_of(settings, backend.name, job)
    used = recognised_with(settings, backend.name, adaptation)
    corrector = Corrector.of(settings, adaptation)
    source = AudioSource.of(settings)
    with ExitStack() as stack:
        scorer = stack.enter_context(_open_scorer(backend, source, job, keeps_windows=corrector.has_terms))
        plan = replace(_plan(backend, settings, scorer, job), on_voices=on_voices, levels=levels)
        checker = stack.enter_context(_open_code_switch_checker(models, backend, plan, job))
        chunks = stack.enter_context(closing(decode_recording(backend, plan, start_ms, end_ms, job)))
        waiting_gaps: list[Gap] = []
        for chunk in _with_ending(checker.check(chunks), start_ms):
            sentences = builder.format(chunk.words, chunk.until_ms, is_last=chunk.is_last)
            resume_ms = builder.formatted_until_ms
            sentences = corrector.correct(sentences, scorer, job)
            sentences = [in_house_style(words, settings.language, settings) for words in sentences]
            cues = builder.cut(sentences, end_ms if chunk.is_last else resume_ms)

            # Recognition may be resumed at `resume_ms`, so nothing after it may have been given out.
            given_until_ms = math.inf if chunk.is_last else resume_ms
            gaps, waiting_gaps = _split_gaps([*waiting_gaps, *chunk.gaps], given_until_ms)
            if scorer:
                scorer.forget(resume_ms)
            yield RecognitionStep(cues, gaps, replace(used, until_ms=resume_ms, finished=chunk.is_last))
            job.progress(_("Recognising speech"), _fraction(chunk.until_ms, end_ms or whole_ms))


def decode_for_script(
    models: SpeechModels,
    settings: Settings,
    script: Sequence[str],
    whole_ms: int,
    job: Job,
    on_voices: VoicesCallback | None = None,
) -> list[WordHypothesis]:
    """Return the whole recording's words as they are decoded, biased towards the phrases of a script."""
    backend = models.load(ModelTask.RECOGNITION, settings.language, job)
    words: list[WordHypothesis] = []
    with _open_scorer(backend, AudioSource.of(settings), job, keeps_windows=False) as scorer:
        plan = replace(_plan(backend, settings, scorer, job, script), on_voices=on_voices)
        with closing(decode_recording(backend, plan, 0, None, job)) as chunks:
            for chunk in chunks:
                words += chunk.words
                job.progress(_("Listening"), _fraction(chunk.until_ms, whole_ms))
    return words


def decode_recording(
    backend: SpeechBackend, plan: DecodingPlan, start_ms: int, end_ms: int | None, job: Job
) -> Generator[RecognisedChunk]:
    """Yield the words of part of the recording. If a GPU fails, the CPU goes on after the last chunk."""
    guard = backend.device.guard(job)
    try:
        with closing(_decode_passes(backend, plan, start_ms, end_ms, job)) as chunks:
            for chunk in chunks:
                yield chunk
                start_ms = chunk.until_ms
        return
    except RuntimeError as error:
        guard.fall_back_or_raise(error)
    if plan.scorer:
        plan.scorer.forget(math.inf)  # its windows are on the GPU that has just failed
    yield from _decode_passes(backend, plan, start_ms, end_ms, job)


def _decode_passes(
    backend: SpeechBackend, plan: DecodingPlan, start_ms: int, end_ms: int | None, job: Job
) -> Generator[RecognisedChunk]:
    """Yield the words of the one decoder, or those on which the ensemble's systems agree."""
    first_step = -(-start_ms // STEP_MS)
    decode = partial(_decode_span, plan, first_step, end_ms, job)
    on_encoded = plan.scorer.record if plan.scorer else None
    request = replace(plan.request, on_encoded=on_encoded, on_voices=plan.on_voices)
    if plan.ensemble:
        systems = plan.ensemble.systems(request, job)
        language_model = plan.ensemble.language_model(request.language, job)
        yield from decode_with_ensemble(
            systems, decode, first_step * STEP_MS, request.language, language_model
        )
    else:
        yield from decode(backend.decoder(request, job))


def _decode_span(
    plan: DecodingPlan,
    first_step: int,
    end_ms: int | None,
    job: Job,
    decoder: WindowDecoder,
    is_wanted: Callable[[Window], bool] = lambda window: True,
) -> Generator[RecognisedChunk]:
    end_sample = None if end_ms is None else end_ms // STEP_MS * STEP
    audio = read_audio(plan.source, first_step * STEP, end_sample, job)
    if plan.levels:
        audio = plan.levels.noting(audio, first_step)
    return decode_audio(decoder, audio, first_step, job, is_wanted)


def _plan(
    backend: SpeechBackend,
    settings: Settings,
    scorer: ForcedScorer | None,
    job: Job,
    script: Sequence[str] = (),
) -> DecodingPlan:
    """Return how to decode with these settings, and tell the user of any that the back end cannot follow.

    With a `script`, one plain pass is enough.
    """
    language = languages.name(settings.language)
    wants_best = settings.quality == "best"
    if wants_best and not backend.ensemble:
        message = _("There is one model for {language}, so best quality is the same as fast.")
        job.notice(message.format(language=language))
    request = DecodingRequest(settings.language, settings.glossary, script, is_respelt_later=not script)
    plan = DecodingPlan(AudioSource.of(settings), request, scorer=scorer)
    if script:
        return plan
    return replace(plan, ensemble=backend.ensemble if wants_best else None)


def _open_scorer(
    backend: SpeechBackend, source: AudioSource, job: Job, *, keeps_windows: bool
) -> AbstractContextManager[ForcedScorer | None]:
    """Open a scorer if the back end has one. Even with no terms, its note speeds up later suggestions."""
    if not backend.forced_scoring:
        return nullcontext()
    return closing(backend.forced_scoring.forced_scorer(source, job, keeps_windows=keeps_windows))


@contextmanager
def _open_code_switch_checker(
    models: SpeechModels, backend: SpeechBackend, plan: DecodingPlan, job: Job
) -> Iterator[CodeSwitchChecker]:
    request = DecodingRequest(plan.request.language, plan.request.glossary)
    with closing(AudioReader(plan.source, job)) as audio:
        yield CodeSwitchChecker(
            request.language,
            audio,
            lambda window: decode_window(backend, request, window, job),
            lambda: models.language_identifier(job),
            job,
            words_are_tagged=backend.tags_languages,
        )


class _CheckedChunk(NamedTuple):
    words: Sequence[WordHypothesis]
    gaps: Sequence[Gap]  # foreign or wordless, in order of time
    until_ms: int
    is_last: bool = False


def _with_ending(
    checked: Iterable[tuple[RecognisedChunk, list[Gap]]], start_ms: int
) -> Iterator[_CheckedChunk]:
    """Yield each chunk with all its gaps, and then an empty one that marks the end."""
    until_ms = start_ms
    for chunk, foreign in checked:
        gaps = sorted([*foreign, *(Gap(*span) for span in chunk.gaps)], key=lambda gap: gap.start_ms)
        until_ms = chunk.until_ms
        yield _CheckedChunk(chunk.words, gaps, until_ms)
    yield _CheckedChunk((), (), until_ms, is_last=True)


def _split_gaps(gaps: Sequence[Gap], at_ms: float) -> tuple[list[Gap], list[Gap]]:
    """Return the gaps that start before that time, and the rest."""
    return [gap for gap in gaps if gap.start_ms < at_ms], [gap for gap in gaps if gap.start_ms >= at_ms]


def _fraction(done_ms: int, whole_ms: int) -> float | None:
    return min(done_ms / whole_ms, 1) if whole_ms else None
