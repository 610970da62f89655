"""The whole job of `talkcue train speech`, from projects and recordings to an adaptation."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from talkcue import languages, limits
from talkcue.batch.saved_work import SavedWork
from talkcue.document.model import Document, Settings
from talkcue.errors import TalkcueError
from talkcue.i18n import _, number
from talkcue.job import Job, Progress
from talkcue.language_tags import base_language
from talkcue.learning import material
from talkcue.learning.material import CorrectedTalk
from talkcue.learning.passages import Excerpt, align
from talkcue.learning.trial import Trial, run_trial
from talkcue.models.time_left import TransferClock
from talkcue.pipeline import Engine
from talkcue.recognition import recording
from talkcue.recognition.adaptation.model import Adaptation
from talkcue.system.paths import is_same_client
from talkcue.text.words import word_texts

FEWEST_WORDS = 250  # with fewer, there are too few errors to tell whether anything helps

_PURPOSE = ("learning",)  # keeps the saved work apart from a batch's
_POOR_MATCH = 0.5  # the share of a talk's checked sentences under which the person is told


@dataclass(frozen=True, slots=True)
class TrainingOptions:
    language: str = ""  # of recordings; empty to go by their transcripts' names, or by ear
    encoding: str | None = None  # of transcripts
    client: str | None = None  # if not None, a project of any other client is refused; empty is nobody


def train_speech(
    engine: Engine, paths: Iterable[Path], job: Job, options: TrainingOptions | None = None
) -> Trial:
    """Learn from projects, and from recordings that have a transcript beside them.

    Each recording is recognised afresh. That work is saved, so a call after a cancel goes on from there.
    Raise TalkcueError if there is too little to learn from.
    """
    talks = _read_talks(engine, material.sources_in(paths), options or TrainingOptions(), job)
    language = _language_of(talks)
    recorded = [talk for talk in talks if talk.settings.media]
    if _count_words(text for talk in talks for text in talk.checked_texts) > limits.MAX_LEARNING_WORDS:
        message = _("The talks have more than the limit of {limit} words: leave out the oldest.")
        raise TalkcueError(message.format(limit=number(limits.MAX_LEARNING_WORDS)))
    _require_enough(text for talk in recorded for text in talk.checked_texts)

    listener = _Listener(engine, recorded, job)
    excerpts = [excerpt for excerpt in map(listener.excerpt_of, recorded) if excerpt.passages]
    _require_enough(passage.text for excerpt in excerpts for passage in excerpt.passages)
    other_texts = [text for talk in talks if not talk.settings.media for text in talk.checked_texts]
    trial = run_trial(Adaptation(listener.model, language), excerpts, other_texts, job)
    for talk in recorded:
        _saved_work(talk.settings).discard()
    return replace(trial, sources=[talk.path for talk in talks])


class _Listener:
    """Recognises one talk after another, and reports the progress of them all as one."""

    def __init__(self, engine: Engine, talks: Sequence[CorrectedTalk], job: Job) -> None:
        self.model = ""  # the name of the one that listened
        self._engine, self._job = engine, job
        self._durations_ms = {talk.path: recording.duration_ms(talk.settings) for talk in talks}
        self._whole_ms = max(sum(self._durations_ms.values()), 1)
        self._finished_ms = 0
        self._clock = TransferClock(self._whole_ms)
        self._stage = _("Listening to the recordings")
        job.progress(self._stage, 0)

    def excerpt_of(self, talk: CorrectedTalk) -> Excerpt:
        """Return the talk's checked sentences that match its speech, and say so if few of them do."""
        document = self._recognise(talk.settings)
        self.model = document.recognised.model
        self._finished_ms += self._durations_ms[talk.path]
        recognised = [list(sentence.words) for sentence in document.source_sentences.values()]
        excerpt = align(talk.sentences, recognised, talk.settings.language)
        matched, checked = len(excerpt.passages), len(talk.checked_texts)
        if matched < _POOR_MATCH * checked:
            message = _(
                "Only {matched} of the {count} sentences of {path} match the speech. The rest are left out."
            )
            self._job.notice(message.format(matched=matched, count=checked, path=talk.path))
        return excerpt

    def _recognise(self, settings: Settings) -> Document:
        saved_work = _saved_work(settings)
        begun = saved_work.load()

        def keep(document: Document) -> None:
            saved_work.keep(document)
            done_ms = min(self._finished_ms + document.recognised.until_ms, self._whole_ms)
            seconds_left = self._clock.seconds_left(time.monotonic(), done_ms)
            self._job.progress(self._stage, done_ms / self._whole_ms, seconds_left=seconds_left)

        if begun:
            self._job.notice_once(_("Going on from where the last attempt stopped."))
            self._clock = TransferClock(self._whole_ms)  # the saved part took no time
        return self._engine.subtitle(settings, _for_one_talk(self._job), begun, keep)


def _for_one_talk(job: Job) -> Job:
    """Return the job without the progress within one talk. That of getting a model still shows."""

    def pass_on(progress: Progress) -> None:
        if progress.is_unscheduled:
            job.on_progress(progress)

    return replace(job, on_progress=pass_on)


def _saved_work(settings: Settings) -> SavedWork:
    return SavedWork(settings.require_media(), settings, _PURPOSE)


def _read_talks(
    engine: Engine, sources: Sequence[Path], options: TrainingOptions, job: Job
) -> list[CorrectedTalk]:
    """Return a talk for each recording. Of several texts for one, the first that is named counts."""
    transcripts = {path: material.transcripts_of(path) for path in sources if not material.is_project(path)}
    talks: dict[object, CorrectedTalk] = {}
    for done, path in enumerate(sources):
        job.progress(_("Reading the talks"), done / len(sources))
        talk: CorrectedTalk | None
        if path in transcripts:
            quiet_job = _for_one_talk(job)
            language = options.language or _spoken_language(engine, path, transcripts[path], quiet_job)
            talk = material.read_transcript(path, transcripts[path], language, options.encoding, quiet_job)
        elif talk := material.read_project(path, job):
            _refuse_other_client(talk, options.client)
        if talk:
            first = talks.setdefault(_identity(talk), talk)
            if first is not talk:  # a talk that is learnt twice would be tested on itself
                message = _("{path} is of the same recording as {first}, so it is left out.")
                job.notice(message.format(path=talk.path, first=first.path))
    return list(talks.values())


def _identity(talk: CorrectedTalk) -> object:
    """Return what is equal for two talks of one recording, or of a copy of it."""
    fingerprint = recording.fingerprint(talk.settings)
    return (fingerprint, talk.settings.track, talk.settings.channel) if fingerprint else talk.path


def _spoken_language(
    engine: Engine, media: Path, transcripts: Sequence[material.Transcript], job: Job
) -> str:
    """Return the one language that the transcripts' names give, or else the one that is heard."""
    named = {transcript.language for transcript in transcripts}
    if len(named) == 1 and (language := named.pop()):
        return language
    settings = Settings("", media=str(media.absolute()))
    saved_work = _saved_work(settings)
    language = saved_work.detected_language(None, None) or engine.detect_language(settings, job)
    saved_work.note_language(None, None, language)
    return language


def _refuse_other_client(talk: CorrectedTalk, client: str | None) -> None:
    own = talk.client
    if client is not None and own and not is_same_client(own, client):
        message = _("{path} is a job for {client}. Choose that client, or leave the project out.")
        raise TalkcueError(message.format(path=talk.path, client=own))


def _language_of(talks: Sequence[CorrectedTalk]) -> str:
    """Return the language of all the talks. Raise TalkcueError if they have several."""
    firsts = {base_language(talk.settings.language): talk for talk in reversed(talks)}
    if len(firsts) > 1:
        message = _("An adaptation is for one language, but these talks differ: {talks}.")
        named = (f"{talk.path} ({languages.name(code)})" for code, talk in sorted(firsts.items()))
        raise TalkcueError(message.format(talks=", ".join(named)))
    return next(iter(firsts), "")


def _count_words(texts: Iterable[str]) -> int:
    return sum(len(word_texts(text)) for text in texts)


def _require_enough(texts: Iterable[str]) -> None:
    if (count := _count_words(texts)) < FEWEST_WORDS:
        message = _(
            "There is too little to learn from. Corrected words with their recording: {count}. It takes at "
            "least {fewest}, or about two minutes of speech, and half an hour is much better."
        )
        raise TalkcueError(message.format(count=count, fewest=FEWEST_WORDS))
