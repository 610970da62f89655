"""Runs a day of talks: audio goes in, and each talk's captions and files come out.

Recording never waits for recognition, nor recognition for translation or the disk. So besides the thread
that feeds it, a session has one that recognises, one that saves, one that translates for the screen, and one
that translates for the project.
"""

import math
import threading
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from talkcue.document.model import Gap, Item, Recognised, Settings, Word
from talkcue.glossary.model import Glossary
from talkcue.i18n import _
from talkcue.job import Job
from talkcue.live.audience.clearing import ClearingFilter
from talkcue.live.audience.screen import Screen
from talkcue.live.audio_buffer import AudioBlock, AudioBuffer
from talkcue.live.backend import LiveBackend
from talkcue.live.caption_step import CaptionStep
from talkcue.live.clauses import ClauseSplitter
from talkcue.live.correcting.correction import Correction
from talkcue.live.correcting.spellings import Spelling
from talkcue.live.correcting.transcript import Transcript
from talkcue.live.events import (
    CorrectionEvent,
    Event,
    FinishedEvent,
    RecognitionEvent,
    RetranslationEvent,
    TranslationEvent,
)
from talkcue.live.faults import FaultReporter, StandingNotices
from talkcue.live.messages import MessageBoard
from talkcue.live.outputs import TalkOutputs
from talkcue.live.translation import LiveTranslator
from talkcue.media.audio import RATE, Samples
from talkcue.media.resampling import Resampler

RETRY_AFTER_S = 2  # when recognition has failed
_LATE_MS = 3000  # from a step's first audio to its words, beyond which the operator is told


@dataclass(slots=True, eq=False)
class _Talk:
    """A talk, and how far its captions have come."""

    outputs: TalkOutputs
    resample: Resampler
    clauses: ClauseSplitter
    transcript: Transcript
    audio: AudioBuffer = field(default_factory=AudioBuffer)
    recognised: Recognised = field(default_factory=Recognised)  # names the speech model and the adaptation
    stream_settings: Settings | None = None  # with the glossary that the backend has
    next_sample: int | None = None  # which the backend expects, or None if it must begin again
    has_pending_words: bool = False  # the backend may be holding some back
    cued_ms: int = 0  # the project has cues or gaps up to here
    cleared_ms: int = 0  # words that start before this are not shown
    tentative: Sequence[Word] = ()


class LiveSession:
    """Captions and records one talk after another, from audio at `rate` samples a second.

    `report` and the job's callbacks are called on the session's threads. Cancelling the job ends the
    captions at once, and still leaves each talk's files complete after `close`.
    """

    def __init__(
        self, backend: LiveBackend, screen: Screen, rate: int, job: Job, report: Callable[[Event], None]
    ) -> None:
        self.screen = screen
        self.also_wanted: Collection[str] = ()  # languages to translate for `report`, even if nobody reads
        self.spellings: Sequence[Spelling] = ()  # which the operator's corrections have taught
        self.messages = MessageBoard(backend, screen, job)
        self._clearing = ClearingFilter()
        self._glossary_notices: list[str] = []
        self._is_model_loaded = False
        self._backend = backend
        self._rate = rate
        self._job = job
        self._report = report
        self._faults = FaultReporter(
            _("Recognition was interrupted by a fault ({cause}), and carries on."), job
        )
        self._lateness = StandingNotices(job)  # which a pause ends too
        self._talk: _Talk | None = None
        self._latest_talk: _Talk | None = None  # the same, but it stays when that has been stopped
        self._feed_lock = threading.Lock()  # so that no audio goes to a talk that has been stopped
        self._screen_lock = threading.Lock()  # so that no word gets past a `clear`
        self._recognition_thread = ThreadPoolExecutor(1, "recognition")
        self._saving_thread = ThreadPoolExecutor(1, "saving")
        self._project_translation_thread = ThreadPoolExecutor(1, "project translation")
        self._translator = LiveTranslator(backend, screen, job, self._on_translation, self._wanted_languages)

    @property
    def is_ready(self) -> bool:
        """Whether the models are loaded."""
        return self._is_model_loaded and self._translator.is_ready

    @property
    def talk(self) -> TalkOutputs | None:
        """The files of the talk that is running, if one is."""
        talk = self._talk
        return talk.outputs if talk else None

    @property
    def transcript(self) -> Transcript | None:
        """The words of the talk that is running, if it has captions."""
        talk = self._talk
        return talk.transcript if talk and talk.outputs.settings else None

    @property
    def is_paused(self) -> bool:
        """Whether audio is neither captioned nor recorded for now. The audience is told."""
        return self.screen.state == "paused" and self._talk is not None

    @is_paused.setter
    def is_paused(self, is_paused: bool) -> None:
        with self._feed_lock:
            if self._talk:
                self.screen.set_state("paused" if is_paused else "live")

    def prepare(self, settings: Settings) -> None:
        """Start loading the models before a talk, so that its first words are not missed."""

        def load() -> None:
            self._is_model_loaded = False
            self._faults.withdraw()
            self._lateness.withdraw()
            self._withdraw_glossary_notices()
            self._begin_stream(settings, 0)

        self._recognition_thread.submit(self._faults.run, load)

    def start(self, path: Path, settings: Settings | None, made_from: Path | None = None) -> None:
        """Record to `path` from now on, in place of any talk before. With no `settings`, only record.

        If the audio is `made_from` a file, the talk's files are no more open to other users than that.
        """
        outputs = TalkOutputs(path, self._rate, settings, self._job, made_from)
        language = (settings or Settings()).language
        talk = _Talk(outputs, Resampler(self._rate, RATE), ClauseSplitter(language), Transcript(language))
        self._switch_to(talk)
        self.clear([settings.language, *settings.targets] if settings else [])
        talk.cleared_ms = 0  # what was fed in the meantime belongs on the screen
        self._recognition_thread.submit(self._faults.run, partial(self._run_talk, talk))

    def stop(self) -> None:
        """End the talk, and return at once. A `FinishedEvent` is reported when its files are complete."""
        self._switch_to(None)

    def feed(self, samples: Samples) -> None:
        """Add audio to the running talk, without waiting. With no talk, or in a pause, it is dropped."""
        with self._feed_lock:
            if self._talk and not self.is_paused:
                self._talk.outputs.recording.write(samples)
                self._talk.audio.put(self._talk.resample(samples))

    def clear(self, languages: Sequence[str] | None = None) -> None:
        """Take all that has been said so far off the screen, including what has yet to reach it.

        If `languages` are given, the screen shows those from now on.
        """
        with self._screen_lock:
            if talk := self._talk:
                talk.cleared_ms = talk.audio.end_ms
                talk.clauses.unfinished = []
            self._clearing.note_clearing()
            self._translator.clear()
            self.messages.take_down()
            self.screen.clear(languages)

    def correct(self, corrections: Sequence[Correction]) -> None:
        """Change the running talk's words everywhere. One whose words have changed since is passed over."""
        with self._screen_lock:
            if not (talk := self._talk):
                return
            made = [correction for correction in corrections if talk.transcript.apply(correction)]
            for correction in made:
                self.screen.revise(talk.transcript.language, correction.old_ids, correction.new)
                talk.clauses.unfinished = correction.applied_to(talk.clauses.unfinished)
                self._clearing.last_words = correction.applied_to(self._clearing.last_words)
                self._translator.correct(correction.applied_to)
                self._report(CorrectionEvent(correction.old, correction.new))
            if made:
                self._write_and_translate(talk, partial(talk.outputs.correct, made))

    def set_glossary(self, glossary: Glossary) -> None:
        """Give the running talk this glossary, from its next step on."""
        talk = self._talk
        settings = talk.outputs.settings if talk else None
        if talk and settings and glossary != Glossary.of(settings):
            with self._screen_lock:
                talk.outputs.settings = glossary.applied_to(settings)
                self._translator.change_terms(talk.outputs.settings)
            self._write_and_translate(talk, partial(talk.outputs.set_glossary, glossary))

    def close(self) -> None:
        """Stop, and wait until every talk's files are complete."""
        self.stop()
        self._recognition_thread.shutdown()
        self._translator.close()
        self.messages.close()
        self._saving_thread.shutdown()
        self._project_translation_thread.shutdown()

    def _switch_to(self, talk: _Talk | None) -> None:
        with self._feed_lock:
            previous, self._talk = self._talk, talk
            if talk:
                self._latest_talk = talk
                self.screen.set_state("live")
        if previous:
            previous.audio.close()

    # On the recognising thread

    def _begin_stream(self, settings: Settings, start_ms: int) -> Recognised:
        """Load the models if need be, start a stream at `start_ms`, and return what it is recognised with."""
        recognised = self._backend.begin(self._glossary_job(), settings, start_ms)
        if not self._is_model_loaded:
            self._translator.prepare(settings)
        self._is_model_loaded = True
        return recognised

    def _glossary_job(self) -> Job:
        """Return a job whose notices, as of a term that cannot be spelt, hold until the glossary changes."""

        def tell(text: str) -> None:
            self._glossary_notices.append(text)
            self._job.notice(text)

        return replace(self._job, on_notice=tell)

    def _withdraw_glossary_notices(self) -> None:
        while self._glossary_notices:
            self._job.withdraw(self._glossary_notices.pop())

    def _run_talk(self, talk: _Talk) -> None:
        """Caption the talk until it is stopped, whatever goes wrong, and then have its files completed."""
        while not self._faults.run(partial(self._caption, talk)) and not talk.audio.is_closed:
            talk.next_sample = None
            time.sleep(RETRY_AFTER_S)
        with self._feed_lock:
            if self._talk is None:  # only now is it settled that no masked phrase goes on
                self.screen.set_state("ended")
                if settings := talk.outputs.settings:
                    self._translator.request(settings, [], [], is_last=True)
        self._after_saving(talk, partial(self._finish, talk.outputs))

    def _caption(self, talk: _Talk) -> None:
        """Take the talk's audio step by step, until all of it has been taken."""
        is_last = False
        while not is_last:
            is_last = talk.audio.is_closed
            block = talk.audio.take()
            settings = talk.outputs.settings
            if settings and (len(block.samples) or talk.has_pending_words):
                self._attempt_step(talk, settings, block)
            self._lateness.withdraw_gone()
        if talk.outputs.settings and talk.next_sample is None:
            self._leave_gap(talk, talk.audio.end_ms)

    def _attempt_step(self, talk: _Talk, settings: Settings, block: AudioBlock) -> None:
        """Caption the block. If that fails, tell the operator and rest before the next."""
        retry_at = time.monotonic() + RETRY_AFTER_S
        self._faults.run(partial(self._step, talk, settings, block))
        if talk.next_sample is None and not talk.audio.is_closed:
            self.screen.show(settings.language, [], [])  # nothing will confirm the tentative words
            time.sleep(max(retry_at - time.monotonic(), 0))

    def _step(self, talk: _Talk, settings: Settings, block: AudioBlock) -> None:
        """Caption the block, in a new stream unless it follows on from the last."""
        expected_sample = talk.next_sample
        was_streaming = expected_sample is not None
        talk.next_sample = None  # as it stays if the backend fails
        talk.has_pending_words = False
        if block.first_sample != expected_sample:
            if was_streaming:
                message = _("This computer cannot keep up, so the captions leave out some of the talk.")
                self._lateness.tell(message)
                last_words = self._backend.recognise(self._job, block.samples[:0], then_stop=True)
                self._publish(talk, settings, last_words, decoded_ms=None)
            self._leave_gap(talk, block.start_ms)
            talk.recognised = self._begin_stream(settings, block.start_ms)
        elif settings is not talk.stream_settings:
            self._withdraw_glossary_notices()
            self._backend.use_glossary(self._glossary_job(), settings)
        talk.stream_settings = settings

        step = self._backend.recognise(self._job, block.samples, block.then_stop)
        talk.next_sample = block.end_sample
        talk.has_pending_words = not block.then_stop
        self._publish(talk, settings, step, decoded_ms=None if block.then_stop else block.end_ms)
        if was_streaming and talk.audio.end_ms - block.start_ms > _LATE_MS:
            message = _("The captions are running late: close other programs, or do without translation.")
            self._lateness.tell(message)

    def _leave_gap(self, talk: _Talk, until_ms: int) -> None:
        """Mark what had no captions, so that the editor can recognise it."""
        if until_ms > talk.cued_ms:
            self._save(talk, [Gap(talk.cued_ms, until_ms)], until_ms)

    def _publish(self, talk: _Talk, settings: Settings, step: CaptionStep, decoded_ms: int | None) -> None:
        """Pass a step to the files, the screen and `report`. With no `decoded_ms`, the audio has stopped."""
        with self._screen_lock:
            committed, corrections = talk.transcript.add(step.committed, step.tentative, self.spellings)
            step = replace(step, committed=committed, tentative=talk.transcript.tentative)
            if committed:
                self._write(talk, partial(talk.outputs.add_committed, committed))
            if corrections:
                self._write(talk, partial(talk.outputs.correct, corrections))
            self._save(talk, step.cues, step.cued_ms)
            self._show(talk, talk.outputs.settings or settings, step, decoded_ms)
        if step.committed or _texts(step.tentative) != _texts(talk.tentative):
            self._report(RecognitionEvent(step.committed, step.tentative))
        talk.tentative = step.tentative

    def _show(self, talk: _Talk, settings: Settings, step: CaptionStep, decoded_ms: int | None) -> None:
        is_on_screen = self._talk in (talk, None)  # the next talk starts on a clear screen
        from_ms = talk.cleared_ms if is_on_screen else math.inf
        committed, tentative = self._clearing.shown(self.screen.mask, step.committed, step.tentative, from_ms)
        if not is_on_screen:
            return
        self.screen.show(settings.language, committed, tentative)
        if settings.targets:
            clauses = talk.clauses.add(committed, tentative, decoded_ms)
            self._translator.request(settings, clauses, talk.clauses.unfinished, tentative=tentative)

    def _save(self, talk: _Talk, items: Sequence[Item], cued_ms: int) -> None:
        talk.cued_ms = cued_ms
        if items or talk.outputs.awaits_words:
            reached = replace(talk.recognised, until_ms=cued_ms)
            self._write_and_translate(talk, partial(talk.outputs.add, items, reached))

    def _write_and_translate(self, talk: _Talk, work: Callable[[], None]) -> None:
        self._write(talk, work)
        self._after_saving(talk, partial(talk.outputs.translate, self._translator.languages(), self._backend))

    def _write(self, talk: _Talk, work: Callable[[], None]) -> None:
        self._saving_thread.submit(talk.outputs.faults.run, work)

    def _after_saving(self, talk: _Talk, work: Callable[[], None]) -> None:
        """Have slow work on the talk's files done once all that has been passed to them is written."""
        self._saving_thread.submit(self._project_translation_thread.submit, talk.outputs.faults.run, work)

    # On the thread that translates for the screen

    def _wanted_languages(self) -> list[str]:
        return [*self.screen.wanted_languages(), *self.also_wanted]

    def _on_translation(self, event: TranslationEvent | RetranslationEvent) -> None:
        talk = self._latest_talk
        if isinstance(event, RetranslationEvent):
            if talk:
                self._write(talk, partial(talk.outputs.replace_translated, event.clause))
        elif event.is_final and talk and event.start_ms < talk.audio.end_ms:  # or it is of the talk before
            self._write(talk, partial(talk.outputs.add_translated, event))
        self._report(event)

    # On the thread that translates for the project

    def _finish(self, outputs: TalkOutputs) -> None:
        finished = FinishedEvent(None, None)  # reported even after a fault, since the window waits for it
        try:
            finished = outputs.finish(self._backend)
        finally:
            self._report(finished)


def _texts(words: Sequence[Word]) -> list[str]:
    return [word.text for word in words]
